"""Every model of an arm with its draws. No database."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from app.features.survival.analysis.arm_models import ArmModels
from app.features.survival.rules.shown_curve import curve_end
from app.features.survival.stats.draws import Draws
from app.features.survival.stats.families import MODELS
from app.features.survival.stats.fitting import Fitted, NotFitted
from app.features.survival.stats.scores import LEVELS, expected_distance
from app.stats.distributions import Floats

INTERVAL = (0.025, 0.975)


@dataclass(frozen=True, eq=False)
class DrawnModel:
    """`fit` is "plain" or "informed". There are no `draws` if they could not be trusted, and
    `caution` then says why. `means` are their restricted means, and `mean` is the estimate's."""

    fit: str
    fitted: Fitted
    draws: Draws | None
    caution: str
    mean: float
    means: Floats | None

    @property
    def key(self) -> str:
        return self.fitted.family.key

    @cached_property
    def log_density(self) -> float:
        """Of its survival, under the results that inform it."""
        with np.errstate(all="ignore"):
            return sum(
                float(belief.log_density(np.log(self.fitted.survival([belief.time])))[0])
                for belief in self.fitted.evidence.beliefs
            )

    @property
    def aic(self) -> float:
        """Of all that was maximised, so an informed model's counts the experts too."""
        return self.fitted.aic - 2 * self.log_density


@dataclass(frozen=True, eq=False)
class ArmFits:
    """`made` is by fit and model."""

    models: ArmModels
    made: dict[tuple[str, str], DrawnModel | NotFitted]

    @property
    def name(self) -> str:
        return self.models.arm.name or "All patients"

    @property
    def end(self) -> float:
        return curve_end(self.models.arm.curve)

    @property
    def fit(self) -> str:
        """The fit that stands for the arm."""
        return "informed" if self.models.beliefs else "plain"

    @property
    def converged(self) -> list[DrawnModel]:
        return [each for each in self.made.values() if isinstance(each, DrawnModel)]

    def get(self, fit: str, model: str) -> DrawnModel | None:
        """Plain models stand in for informed ones only where the arm has none at all."""
        found = self.made[fit if self.models.beliefs else "plain", model]
        return found if isinstance(found, DrawnModel) else None

    @cached_property
    def quantiles(self) -> dict[float, Floats]:
        """The study's result at each time, in percent, at LEVELS."""
        return {time: each.distribution.ppf(LEVELS) for time, each in self.models.results.items()}

    def distance(self, model: DrawnModel) -> float | None:
        """In percentage points, averaged over every time with a result, informing or not."""
        gaps = [
            expected_distance(quantiles, 100 * float(model.fitted.survival(time)))
            for time, quantiles in self.quantiles.items()
        ]
        return sum(gaps) / len(gaps) if gaps else None


def every_model(
    models: ArmModels, horizon: float, count: int, random_seed: int
) -> Iterator[tuple[tuple[str, str], DrawnModel | NotFitted]]:
    for fit in ("plain", "informed") if models.beliefs else ("plain",):
        for key in MODELS:
            fitted = models.fit(key, informed=fit == "informed")
            if isinstance(fitted, NotFitted):
                yield (fit, key), fitted
                continue
            draws, mean = models.draws(fitted, count, random_seed), fitted.restricted_mean(horizon)
            if draws.problem:
                yield (fit, key), DrawnModel(fit, fitted, None, draws.problem, mean, None)
            else:
                means = draws.restricted_mean(horizon)
                yield (fit, key), DrawnModel(fit, fitted, draws, "", mean, means)
