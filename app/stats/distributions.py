"""What every distribution offers, and the one that joins an expert's points with straight lines."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Protocol

import numpy as np
from numpy.typing import ArrayLike, NDArray

Floats = NDArray[np.float64]
Numbers = Sequence[float] | Floats

# Shares such as 0.1 + 0.2 carry rounding noise. Probabilities this close are one probability.
SAME_PROBABILITY = 1e-12


class Distribution(Protocol):
    """A continuous distribution. Each array that comes back has the shape of the argument."""

    def cdf(self, x: ArrayLike, /) -> Floats:
        """P(X <= x)."""

    def pdf(self, x: ArrayLike, /) -> Floats:
        """The density for each unit of x, on a log scale too."""

    def ppf(self, p: ArrayLike, /) -> Floats:
        """The quantile at p. At 0 and 1 it is an end of the range that holds the probability."""

    def mean(self) -> float:
        """The expected value: infinite or NaN where there is none."""


@dataclass(frozen=True, init=False)
class Stated:
    """The CDF that runs straight between points (value, probability), on logarithms if `log`.

    Values rise strictly. Probabilities run from 0 to 1 and may stay level over an empty bin.
    """

    values: tuple[float, ...]
    probabilities: tuple[float, ...]
    log: bool

    def __init__(self, values: Numbers, probabilities: Numbers, log: bool = False) -> None:
        x, p = np.asarray(values, dtype=float), np.asarray(probabilities, dtype=float)
        if x.ndim != 1 or x.shape != p.shape or x.size < 2:
            raise ValueError("A stated distribution needs two or more points.")
        if not (np.isfinite(x).all() and (np.diff(x) > 0).all()) or (log and x[0] <= 0):
            raise ValueError("Values must be finite and rising, and positive on a log scale.")
        if not (abs(p[0]) < 1e-9 and abs(p[-1] - 1) < 1e-9 and (np.diff(p) > -1e-9).all()):
            raise ValueError("Probabilities must run from 0 to 1 without falling.")
        p = np.maximum.accumulate(np.where(p <= p[0], 0.0, np.where(p >= p[-1], 1.0, p)))
        object.__setattr__(self, "values", tuple(x.tolist()))
        object.__setattr__(self, "probabilities", tuple(p.clip(0, 1).tolist()))
        object.__setattr__(self, "log", log)

    @cached_property
    def _arrays(self) -> tuple[Floats, Floats, Floats]:
        """The values, the width of each bin on the scale in use, and the probabilities."""
        x = np.array(self.values)
        return x, self._distance(x[:-1], x[1:]), np.array(self.probabilities)

    def _distance(self, start: Floats, end: Floats) -> Floats:
        if not self.log:
            return end - start
        # Close values can share a logarithm, and distant ones can overflow a ratio.
        near = np.log1p(np.minimum(end - start, start) / start)
        return np.where(end < 2 * start, near, np.log(end) - np.log(start))

    def _locate(self, x: ArrayLike) -> tuple[Floats, NDArray[np.intp]]:
        edges = self._arrays[0]
        held = np.clip(np.asarray(x, dtype=float), edges[0], edges[-1])
        return held, np.searchsorted(edges[1:-1], held, side="right")

    def cdf(self, x: ArrayLike) -> Floats:
        edges, widths, p = self._arrays
        held, i = self._locate(x)
        return np.asarray(p[i] + (p[i + 1] - p[i]) * (self._distance(edges[i], held) / widths[i]))

    def pdf(self, x: ArrayLike) -> Floats:
        """The density. On an edge it is that of the bin above, or of the last bin."""
        _, widths, p = self._arrays
        held, i = self._locate(x)
        density = (p[i + 1] - p[i]) / widths[i] / (held if self.log else 1.0)
        return np.where(held == np.asarray(x), density, 0.0)

    def ppf(self, p: ArrayLike) -> Floats:
        """The quantile. Where the CDF is level at p, it is the middle of the level stretch.

        That favours neither camp, as with the median of an even sample. Empty bins at the ends
        do not count: 0 and 1 give the outer edges of the occupied bins.
        """
        edges, widths, levels = self._arrays
        p = np.asarray(p, dtype=float)
        lowest = np.searchsorted(levels, 0, side="right") - 1
        highest = np.searchsorted(levels, 1)
        first = np.searchsorted(levels, p * (1 - SAME_PROBABILITY)).clip(lowest, highest)
        beyond = np.searchsorted(levels, p * (1 + SAME_PROBABILITY), side="right")
        last = (beyond - 1).clip(lowest, highest)
        i = np.minimum(last, highest - 1)
        with np.errstate(all="ignore"):
            step = widths[i] * (p - levels[i]) / (levels[i + 1] - levels[i])
            between = np.exp(np.log(edges[i]) + step) if self.log else edges[i] + step
        a, b = edges[first], edges[last]
        middle = np.where(a == b, a, np.sqrt(a) * np.sqrt(b)) if self.log else (a + b) / 2
        x = np.where(first <= last, middle, np.clip(between, edges[i], edges[i + 1]))
        return np.where((p >= 0) & (p <= 1), x, math.nan)

    def mean(self) -> float:
        """The sum over bins of share x (a + b) / 2, or share x (b - a) / ln(b / a) if `log`."""
        edges, widths, p = self._arrays
        centres = np.diff(edges) / widths if self.log else (edges[:-1] + edges[1:]) / 2
        return float(np.diff(p) @ centres)
