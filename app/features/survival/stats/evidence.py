"""The likelihood of the patients times the density of each belief."""

from dataclasses import dataclass

import numpy as np

from app.features.survival.stats.beliefs import Belief
from app.features.survival.stats.likelihood import Likelihood
from app.stats.distributions import Floats


@dataclass(frozen=True, eq=False)
class Evidence:
    likelihood: Likelihood
    beliefs: tuple[Belief, ...]

    @property
    def limits(self) -> Floats:
        return np.array(self.likelihood.family.limits)

    def log_survival(self, points: Floats) -> Floats:
        """At the beliefs' times."""
        times = np.array([belief.time for belief in self.beliefs], dtype=float)
        return self.likelihood.family.log_survival(points, times, self.likelihood.clock)

    def __call__(self, points: Floats) -> Floats:
        """Its logarithm, which is minus infinity beyond the family's limits."""
        inside = (np.abs(points) <= self.limits).all(axis=1)
        values = np.full(len(points), -np.inf)
        values[inside] = self.likelihood(points[inside])
        for belief, column in zip(self.beliefs, self.log_survival(points[inside]).T, strict=True):
            values[inside] += belief.log_density(column)
        return values

    def log_posterior(self, points: Floats) -> Floats:
        return self(points) + self.likelihood.family.log_prior(points)
