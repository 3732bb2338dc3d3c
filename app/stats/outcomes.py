"""Summaries of simulated outcomes, and of predictions against what happened."""

import math

import numpy as np
from numpy.typing import NDArray

from app.stats.distributions import Floats

_BINS = 200


def varies(draws: Floats) -> bool:
    return bool(draws.size and np.ptp(draws) > 1e-12 * np.abs(draws).max())


def density(draws: Floats) -> tuple[Floats, Floats]:
    """A histogram of the central 99.8%, smoothed by a normal kernel that is reflected at the ends.

    The bandwidth is Silverman's, 0.9 min(SD, IQR / 1.34) n^(-1/5).
    """
    from scipy.ndimage import gaussian_filter1d

    low, first, third, high = np.quantile(draws, [0.001, 0.25, 0.75, 0.999])
    if not varies(np.array([low, high])):
        return np.empty(0), np.empty(0)
    counts, edges = np.histogram(draws, _BINS, (low, high))
    width = edges[1] - edges[0]
    bandwidth = 0.9 * min(draws.std(), (third - first) / 1.34) * draws.size**-0.2
    heights = gaussian_filter1d(counts / (draws.size * width), max(bandwidth / width, 1))
    return edges[:-1] + width / 2, heights


def summary(draws: Floats) -> list[float]:
    """Mean, median, mode (the peak of `density`), SD, and the 2.5% and 97.5% quantiles."""
    if not draws.size:
        return [math.nan] * 6
    low, median, high = np.quantile(draws, [0.025, 0.5, 0.975])
    x, heights = density(draws)
    mode = x[heights.argmax()] if x.size else median
    sd = draws.std(ddof=1) if varies(draws) else 0
    return [float(value) for value in (draws.mean(), median, mode, sd, low, high)]


def beta_interval(mean: float, sd: float) -> list[float]:
    """The central 95% of the beta with these moments (Graziadio and Wilson):
    a = mean k and b = (1 - mean) k, where k = mean (1 - mean) / sd^2 - 1."""
    from scipy.special import betaincinv

    if not 0 < sd**2 < mean * (1 - mean):
        return [math.nan] * 2
    k = mean * (1 - mean) / sd**2 - 1
    return [float(betaincinv(mean * k, (1 - mean) * k, level)) for level in (0.025, 0.975)]


def roc(scores: Floats, happened: NDArray[np.bool_]) -> tuple[Floats, Floats, Floats, float]:
    """Falling thresholds, the false and true positive rates of "score >= threshold", and the area
    by trapezoids, which counts a tie as half."""
    levels, index = np.unique(-scores.round(12), return_inverse=True)
    false, true = (
        np.append(0, np.bincount(index[group], minlength=levels.size).cumsum() / group.sum())
        for group in (~happened, happened)
    )
    return np.append(np.nan, -levels), false, true, float(np.trapezoid(true, false))
