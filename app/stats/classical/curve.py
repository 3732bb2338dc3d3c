"""A piecewise linear CDF in real units, for drawing and sampling."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from app.stats.classical.answers import Floats, Mask


@dataclass(frozen=True, eq=False)
class Curve:
    """Points (x, cdf) from 0 to 1, joined by lines that are straight in x, or in ln x if `log`.

    A repeated x is a step: tied quantiles, or probability gathered at a hard limit.
    """

    x: Floats
    cdf: Floats
    log: bool

    def quantile(self, levels: ArrayLike) -> Floats:
        """The inverse CDF. Uniform random levels give a sample."""
        values = np.interp(np.asarray(levels, dtype=float), self.cdf, self._scaled(self.x))
        quantiles: Floats = np.clip(from_scale(values, self.log), self.x[0], self.x[-1])
        return quantiles

    def at(self, x: ArrayLike) -> Floats:
        """P(X <= x)."""
        values = np.asarray(x, dtype=float)
        inside = self._scaled(np.maximum(values, self.x[0]))
        return np.where(values < self.x[0], 0, np.interp(inside, self._scaled(self.x), self.cdf))

    def _scaled(self, x: Floats) -> Floats:
        return np.log(x) if self.log else x


def from_scale(values: Floats, log: Mask | bool) -> Floats:
    """Back to real units. The clip keeps a very wide range finite and above 0."""
    return np.where(log, np.exp(np.clip(values, -700, 700)), values)


def clamped_curve(points: Floats, cdf: Floats, log: bool, lower: float, upper: float) -> Curve:
    """A CDF on the scoring scale as a curve, with what lies beyond a limit moved onto it."""
    whole = Curve(from_scale(points, log), cdf, log)
    x = whole.x
    for limit in (lower, upper):
        if x[0] < limit < x[-1]:
            place = np.searchsorted(x, limit, side="right")
            x, cdf = np.insert(x, place, limit), np.insert(cdf, place, whole.at(limit))
    x = np.clip(x, lower, upper)
    # Of several points at one x, the first and last say everything.
    keep = np.r_[True, x[2:] > x[:-2], True]
    return Curve(x[keep], np.maximum.accumulate(cdf[keep]), log)
