"""Right-censored times, counted at each distinct time."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from app.stats.distributions import Floats


@dataclass(frozen=True, eq=False)
class Patients:
    """`times` rise strictly. At each, so many had the event and so many were censored."""

    times: Floats
    events: Floats
    censored: Floats

    @classmethod
    def of(cls, times: ArrayLike, had_event: ArrayLike) -> "Patients":
        """From a row for each patient."""
        distinct, place = np.unique(np.asarray(times, dtype=float), return_inverse=True)
        events = np.bincount(place, np.asarray(had_event, dtype=float)).astype(float)
        return cls(distinct, events, np.bincount(place, minlength=len(distinct)) - events)

    @property
    def count(self) -> int:
        return int(self.events.sum() + self.censored.sum())

    @property
    def event_count(self) -> int:
        return int(self.events.sum())

    @property
    def at_risk(self) -> Floats:
        """Just before each of `times`."""
        return np.cumsum((self.events + self.censored)[::-1])[::-1]

    def at_risk_at(self, times: ArrayLike) -> Floats:
        return np.append(self.at_risk, 0.0)[np.searchsorted(self.times, times)]

    def after(self, start: float, end: float) -> tuple[int, float]:
        """The events in (start, end], and the time that patients spent at risk there."""
        inside = (self.times > start) & (self.times <= end)
        spent = np.clip(self.times, start, end) - start
        return int(self.events[inside].sum()), float(spent @ (self.events + self.censored))
