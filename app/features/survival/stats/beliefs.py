"""What experts believe about survival at a time, as a density that is quick to read."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy import special

from app.stats.distributions import Distribution, Floats

# The log density of what a belief rules out is below this, and falls with the distance from what
# it allows, so that a search can find its way back.
RULED_OUT = -1e12
_CELLS = 4000
_TIE_REACH = 10
_TAIL = np.r_[np.geomspace(460, 36, 40), np.arange(35, 9.2, -0.25)]
_FAR = 1e4


@dataclass(frozen=True, eq=False)
class Belief:
    """`distribution` is of survival at `time`, on a scale on which everyone is `whole`.

    Its density is averaged over 4,000 cells and kept, so use one belief for all the models.
    """

    time: float
    distribution: Distribution
    whole: float = 1.0

    @classmethod
    def in_percent(cls, time: float, distribution: Distribution) -> "Belief":
        return cls(time, distribution, 100.0)

    def log_density(self, log_survival: Floats) -> Floats:
        odds = log_survival - np.log(-np.expm1(np.minimum(log_survival, 0)))
        return np.interp(np.nan_to_num(odds, nan=-_FAR), *self._table)

    def quantiles(self, levels: Floats) -> Floats:
        """As shares of 1, and never quite 0 or 1."""
        edges, masses = self._cells
        cell = np.searchsorted(np.cumsum(masses) / masses.sum(), levels).clip(0, _CELLS - 1)
        return np.asarray((edges[cell] + edges[cell + 1]) / 2)

    def _pdf(self, shares: Floats) -> Floats:
        return np.nan_to_num(self.distribution.pdf(shares * self.whole) * self.whole)

    @cached_property
    def _cells(self) -> tuple[Floats, Floats]:
        """Edges and masses. The ends of the belief's range are among the edges."""
        edges = np.linspace(0, 1, _CELLS + 1)
        ends = (self.distribution.ppf([0.0, 1.0]) / self.whole).clip(0, 1)
        first, last = np.rint(ends * _CELLS).astype(int)
        if last - first > 1:
            edges[[first, last]] = ends
        else:
            first, last = 0, _CELLS
        below = self.distribution.cdf(edges * self.whole)
        masses = np.maximum(np.diff(below), 0)
        # A difference of two chances has no digits left in a far tail.
        faint = masses < 1e-11
        centres, widths = (edges[:-1] + edges[1:])[faint] / 2, np.diff(edges)[faint]
        masses[faint] = np.minimum(self._pdf(centres) * widths, 1e-11)
        masses[first:last] = _ties_spread(masses[first:last])
        return edges, masses

    @cached_property
    def _table(self) -> tuple[Floats, Floats]:
        """Log odds of survival, and the log density there."""
        edges, masses = self._cells
        density, held = masses / np.diff(edges), masses > 0
        # Beside an empty cell, the density stays level up to the edge and then ends.
        walls = np.flatnonzero(held[:-1] != held[1:]) + 1
        at, beside = special.logit(edges[walls]), np.maximum(density[walls - 1], density[walls])
        inward = np.where(held[walls], 1e-9, -1e-9)
        parts = [
            (special.logit((edges[:-1] + edges[1:]) / 2), density),
            (at + inward, beside),
            (at, 0 * beside),
            self._tail(np.r_[-_FAR, -_TAIL], density[0], density[1]),
            self._tail(np.r_[_FAR, _TAIL], density[-1], density[-2]),
        ]
        odds, values = np.concatenate(parts, axis=1)
        order = np.argsort(odds)
        odds, values = odds[order], values[order]
        allowed = np.r_[-4 * _FAR, odds[values > 0], 4 * _FAR]
        after = allowed.searchsorted(odds)
        away = np.minimum(odds - allowed[after - 1], allowed[after] - odds)
        with np.errstate(divide="ignore"):
            return odds, np.where(values > 0, np.log(values), RULED_OUT * (1 + away))

    def _tail(self, odds: Floats, last: float, before: float) -> tuple[Floats, Floats]:
        """Within an end cell, a falling density is followed and a rising one is held level, as it
        may rise without limit."""
        if last >= before * (1 - 1e-6):
            return odds, np.full(len(odds), last)
        return odds, np.minimum(self._pdf(special.expit(odds).clip(1e-200, 1 - 1e-16)), last)


def _ties_spread(masses: Floats) -> Floats:
    """A tie puts a chance on one value, where its density would outweigh any data. It is spread
    over a triangle that reaches a quarter of a percentage point to each side."""
    padded = np.pad(masses, 2)
    around = np.maximum(padded[:-4], padded[4:])
    excess = np.where((masses > 4 * around) & (masses > 1e-6), masses - around, 0)
    if len(masses) <= 2 * _TIE_REACH or not excess.any():
        return masses
    triangle = np.bartlett(2 * _TIE_REACH + 1)
    room = np.convolve(np.ones(len(masses)), triangle, "same")
    return masses - excess + np.convolve(excess / room, triangle, "same")
