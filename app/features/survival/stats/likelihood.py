"""The log-likelihood of right-censored times, exactly or from a few times that stand for many."""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from app.features.survival.stats.families import Clock, Family
from app.features.survival.stats.patients import Patients
from app.stats.distributions import Floats

CELLS_AT_ONCE = 100_000
_GROUPS = 24


def time_for_events_at_zero(patients: Patients) -> float | None:
    """Where the models put events at time 0, if there are any: half way to the first later time.

    Such an event came sooner than the file could record. At 0 itself most of the densities are 0
    or infinite, and leaving the patient out would flatter the arm.
    """
    if len(patients.times) > 1 and patients.times[0] == 0 and patients.events[0]:
        return float(patients.times[1] / 2)
    return None


@dataclass(frozen=True, eq=False)
class _Counted:
    times: Floats
    counts: Floats

    def grouped(self) -> "_Counted":
        """Two times for each group of neighbours, which keep its count and the first three moments
        of its log times (Gauss's rule). Groups are narrow in log time, in time and in patients."""
        if len(self.times) <= 2 * _GROUPS:
            return self
        x = np.log(self.times)
        scales = (x, self.times, np.cumsum(self.counts))
        along = np.mean([(each - each[0]) / (np.ptp(each) or 1) for each in scales], axis=0)
        group = np.unique(
            np.minimum(along * _GROUPS, _GROUPS - 1).astype(int), return_inverse=True
        )[1]
        total = np.bincount(group, self.counts)
        mean = np.bincount(group, self.counts * x) / total
        off = x - mean[group]
        variance, third = (np.bincount(group, self.counts * off**n) / total for n in (2, 3))
        variance = np.maximum(variance, 1e-28)
        lean = third / variance / 2
        reach = np.sqrt(variance + lean**2)
        upper = total * (1 - lean / reach) / 2
        times = np.exp(np.r_[mean + lean - reach, mean + lean + reach])
        return _Counted(times, np.r_[total - upper, upper])


@dataclass(frozen=True, eq=False)
class Likelihood:
    """Its values are for the logarithms of the times, so they have no unit. Adding `unit_term`
    gives the usual log-likelihood."""

    family: Family
    clock: Clock
    events: _Counted
    censored: _Counted

    @classmethod
    def of(cls, family: Family, patients: Patients) -> "Likelihood":
        """There must be an event, and a time after 0."""
        times = np.where(patients.times > 0, patients.times, time_for_events_at_zero(patients) or 0)
        had, left = patients.events > 0, (patients.censored > 0) & (patients.times > 0)
        events = _Counted(times[had], patients.events[had])
        typical = float(np.exp(np.average(np.log(events.times), weights=events.counts)))
        censored = _Counted(times[left], patients.censored[left])
        return cls(family, Clock(typical, float(times[-1])), events, censored)

    @property
    def unit_term(self) -> float:
        return -float(self.events.counts.sum() * np.log(self.clock.typical))

    @cached_property
    def grouped(self) -> "Likelihood":
        events, censored = self.events.grouped(), self.censored.grouped()
        if events is self.events and censored is self.censored:
            return self
        return replace(self, events=events, censored=censored)

    def __call__(self, points: Floats) -> Floats:
        """Minus infinity where the data are impossible, or too unlikely to compute."""
        rows = max(CELLS_AT_ONCE // (len(self.events.times) + len(self.censored.times)), 1)
        values = np.empty(len(points))
        for start in range(0, len(points), rows):
            some = points[start : start + rows]
            events = self.family.log_density(some, self.events.times, self.clock)
            censored = self.family.log_survival(some, self.censored.times, self.clock)
            # Not a matrix product, whose threads cost more than they save here.
            values[start : start + rows] = np.einsum("pt,t", events, self.events.counts)
            values[start : start + rows] += np.einsum("pt,t", censored, self.censored.counts)
        return np.where(np.isfinite(values), values, -np.inf)

    def starts(self) -> Floats:
        """For each of the family's starting shapes, the best of a rough grid around it."""
        levels, shifts = np.meshgrid([-12.0, -8, -5, -3, -2, -1, 0, 1], [-4.0, -2, 0, 2, 5])
        offsets = np.c_[levels.ravel(), shifts.ravel(), 0 * shifts.ravel()][:, : self.family.size]
        grids = [offsets + np.r_[0.0, shape] for shape in self.family.shapes]
        return np.array([grid[self(grid).argmax()] for grid in grids])
