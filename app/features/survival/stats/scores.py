"""Distances and scores of a distribution that is known by its quantiles at LEVELS."""

import numpy as np

from app.stats.distributions import Floats

# The middles of a thousand equally likely slices.
LEVELS = (np.arange(1000) + 0.5) / 1000


def expected_distance(quantiles: Floats, value: float) -> float:
    """E|X - value|. It goes on growing where X has no density, so two misses do not tie."""
    return float(np.abs(quantiles - value).mean())


def crps(quantiles: Floats, observed: float) -> float:
    """The continuous ranked probability score, as twice the mean check loss over all levels. It is
    in the unit of the values, and a forecast of one value scores its absolute error."""
    miss = observed - quantiles
    return float(2 * np.maximum(LEVELS * miss, (LEVELS - 1) * miss).mean())
