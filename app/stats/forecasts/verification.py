"""Forecasts as quantiles, scored on what was later observed."""

from dataclasses import dataclass

import numpy as np

from app.stats.classical.answers import Floats, Mask, on_ranges
from app.stats.classical.scores import Rules, mark, mean_where, score

LEVELS = (0.05, 0.25, 0.5, 0.75, 0.95)


@dataclass(frozen=True, eq=False)
class Verdicts:
    """A value for each forecaster, over the `count` questions that they answered."""

    count: Floats
    within_50: Floats
    within_90: Floats
    loss: Floats
    accuracy: Floats
    information: Floats


def quantile_loss(quantiles: Floats, observed: Floats) -> Floats:
    """The mean over LEVELS p of max(p (y - q), (p - 1)(y - q)), Koenker and Bassett's check loss,
    for `quantiles[..., question, level]` and `observed[question]`."""
    miss, levels = observed[:, None] - quantiles, np.array(LEVELS)
    loss: Floats = np.maximum(levels * miss, (levels - 1) * miss).mean(axis=-1)
    return loss


def verify(quantiles: Floats, observed: Floats, log: Mask) -> Verdicts:
    """Score `quantiles[forecaster, question, level]`, which are NaN where none were given.

    Intervals include their ends. Accuracy and information are the Classical Model's (Colson et al.
    2019), on ranges that span all forecasters, and on logs where `log` asks and all is positive.
    """
    given = ~np.isnan(quantiles[..., 0])
    inner, outer = (
        ((quantiles[..., low] <= observed) & (observed <= quantiles[..., high])).astype(float)
        for low, high in ((1, 3), (0, 4))
    )
    log = log & (observed > 0) & ~(quantiles <= 0).any(axis=(0, 2))
    scaled, truth = quantiles.transpose(2, 0, 1).copy(), observed.copy()
    np.log(scaled, out=scaled, where=log)
    np.log(truth, out=truth, where=log)
    rules = Rules()
    answers = on_ranges(np.array(LEVELS), scaled, truth, rules.overshoot)
    scores = score(mark(answers, scaled, rules), answers.seeds, np.inf, answers.bin_chances, rules)
    return Verdicts(
        given.sum(axis=1),
        mean_where(inner, given),
        mean_where(outer, given),
        mean_where(quantile_loss(quantiles, observed), given),
        scores.accuracy,
        scores.information,
    )
