"""Statistical accuracy from the continuous ranked probability score (Nane and Cooke 2024)."""

from functools import lru_cache

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float64]


def crps_accuracy(total: Floats, count: NDArray[np.int64]) -> Floats:
    """P(U1² + ... + Un² > total) for n = `count` independent uniforms; NaN where n is 0.

    `total` is the sum of (2v - 1)² over the seeds, with v the expert's CDF at the realization.
    """
    chance = np.full(total.shape, np.nan)
    for n in np.unique(count[count > 0]).tolist():
        rows = count == n
        if n == 1:
            chance[rows] = 1 - np.sqrt(np.minimum(total[rows], 1))
        else:
            chance[rows] = np.interp(total[rows], *_survival_root(n)) ** n
    return chance


@lru_cache(maxsize=64)
def _survival_root(n: int) -> tuple[Floats, Floats]:
    """The n-th root of the survival function, which is nearly straight in the far tail.

    Direct convolution adds only positive terms. Unlike a Fourier series it keeps the relative
    precision of tiny scores, which decide the weights in a panel where nobody scores well.
    """
    steps = max(12_000 // n, 64)
    one = _squared_uniform(steps)
    mass = one
    for bit in f"{n:b}"[1:]:
        mass = np.convolve(mass, mass)
        if bit == "1":
            mass = np.convolve(mass, one)
    above = np.minimum(np.cumsum(mass[:0:-1])[::-1], 1)
    points = (np.arange(above.size) + 0.5) / steps
    return np.r_[0, points, n], np.r_[1, above ** (1 / n), 0]


def _squared_uniform(steps: int) -> Floats:
    """U² on a lattice. Each cell's mass is split between its ends so that the mean is kept."""
    edges = np.linspace(0, 1, steps + 1)
    cell = np.diff(np.sqrt(edges))
    upper = (np.diff(edges**1.5) / 3 - edges[:-1] * cell) * steps
    mass: Floats = np.append(cell - upper, 0) + np.append(0, upper)
    return mass
