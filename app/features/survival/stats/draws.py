"""Draws of a fitted model's curve, in proportion to likelihood times belief, by importance
resampling. A normal approximation would merge a pool's peaks and run past its limits."""

from dataclasses import dataclass

import numpy as np

from app.features.survival.stats.curves import Curves
from app.features.survival.stats.fitting import Fitted
from app.features.survival.stats.proposal import adapted, effective_size, weights_of

LEAST_EFFECTIVE = 400
_BATCH = 4000


@dataclass(frozen=True, eq=False)
class Draws(Curves):
    """`effective` is the number of independent draws that the weighted candidates were worth."""

    effective: float

    @property
    def problem(self) -> str:
        """Why intervals from these draws cannot be trusted, if they cannot."""
        if self.effective >= LEAST_EFFECTIVE:
            return ""
        return (
            f"Its draws are worth only {self.effective:.0f} independent ones, "
            "so its intervals are unreliable."
        )


def parameter_draws(fitted: Fitted, draws: int, rng: np.random.Generator) -> Draws:
    """In random order. Candidates are added until they are worth as many as are asked for."""
    wanted, log_density = max(draws, 5 * LEAST_EFFECTIVE), fitted.evidence.log_posterior
    batches, logs = [], np.empty(0)
    with np.errstate(all="ignore"):
        proposal = adapted(fitted.proposal, log_density, rng)
        while len(logs) < max(5 * wanted, 100_000):
            batches.append(proposal.sample(max(_BATCH, wanted // 10), rng))
            logs = np.r_[logs, log_density(batches[-1]) - proposal.log_density(batches[-1])]
            weights = weights_of(logs)
            if effective_size(weights) >= wanted:
                break
    # Systematic resampling repeats a candidate no more often than its weight demands.
    marks = (rng.random() + np.arange(draws)) / draws * weights.sum()
    chosen = np.cumsum(weights).searchsorted(marks).clip(0, len(weights) - 1)
    points = np.concatenate(batches)[rng.permutation(chosen)]
    return Draws(fitted.family, fitted.curve.clock, points, effective_size(weights))
