"""Survival curves of one family: an estimate, or many draws."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from app.features.survival.stats.families import Clock, Family
from app.features.survival.stats.likelihood import CELLS_AT_ONCE
from app.stats.distributions import Floats

_NODES, _WEIGHTS = np.polynomial.legendre.leggauss(6)
_FALLS = np.array([1e-6, 1e-4, 0.005, 0.05, 0.25, 0.5, 0.75, 0.95, 0.995, 0.9999, 1 - 1e-6])


@dataclass(frozen=True, eq=False)
class Curves:
    """A curve for each row of `points`, which are in the family's working coordinates."""

    family: Family
    clock: Clock
    points: Floats

    @property
    def parameters(self) -> dict[str, Floats]:
        with np.errstate(all="ignore"):
            return self.family.parameters(self.points, self.clock)

    def _blocks(self, times: Floats) -> Iterator[tuple[slice, Floats]]:
        rows, later = max(CELLS_AT_ONCE // max(len(times), 1), 1), times > 0
        for start in range(0, len(self.points), rows):
            some = slice(start, start + rows)
            block = np.ones((len(self.points[some]), len(times)))
            with np.errstate(all="ignore"):
                logs = self.family.log_survival(self.points[some], times[later], self.clock)
                block[:, later] = np.exp(np.minimum(logs, 0))
            yield some, block

    def survival(self, times: ArrayLike) -> Floats:
        """[curve, time]. It needs little memory beyond the result's own."""
        times = np.asarray(times, dtype=float)
        result = np.empty((len(self.points), times.size))
        for some, block in self._blocks(times.ravel()):
            result[some] = block
        return result.reshape(len(self.points), *times.shape)

    def quantiles(self, times: ArrayLike, levels: ArrayLike) -> Floats:
        """[level, time], without holding every curve at every time."""
        times = np.atleast_1d(np.asarray(times, dtype=float))
        parts = np.array_split(times, 1 + len(times) * len(self.points) // (10 * CELLS_AT_ONCE))
        levels = np.asarray(levels, dtype=float)
        return np.concatenate([np.quantile(self.survival(p), levels, axis=0) for p in parts], -1)

    def restricted_mean(self, horizon: float, discount: float = 0.0) -> Floats:
        """The area under each curve up to the horizon. Time t counts (1 + discount)^-t."""
        edges = self._panels(horizon)
        halves = np.diff(edges)[:, None] / 2
        times = (edges[:-1, None] + halves * (1 + _NODES)).ravel()
        weights = (halves * _WEIGHTS).ravel() * np.exp(-np.log1p(discount) * times)
        result = np.empty(len(self.points))
        for some, block in self._blocks(times):
            result[some] = np.einsum("pt,t", block, weights)
        return result

    def _panels(self, horizon: float) -> Floats:
        """Edges for Gauss's rule: even, closer near 0, and wherever a typical few curves fall."""
        few = Curves(self.family, self.clock, self.points[:16])
        low, high = np.full(len(_FALLS), -60.0), np.zeros(len(_FALLS))
        for _ in range(24):
            middle = (low + high) / 2
            before = few.survival(horizon * np.exp(middle)).mean(axis=0) > _FALLS
            low, high = np.where(before, middle, low), np.where(before, high, middle)
        falls = np.exp(high)
        near_zero = 0.125 / 3.0 ** np.arange(1, 8 - min(high[len(high) // 2], 0))
        return np.asarray(horizon * np.unique(np.r_[np.linspace(0, 1, 9), near_zero, falls]))
