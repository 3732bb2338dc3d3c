"""The Kaplan-Meier estimate, with Greenwood's standard error and an interval on the log scale."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from app.features.survival.stats.patients import Patients
from app.stats.distributions import Floats

_NORMAL_975 = 1.959963984540054


@dataclass(frozen=True, eq=False)
class Estimate:
    """`log_error` is the standard error of the survival's logarithm. It is 0 where nobody is
    left, as that has none."""

    survival: Floats
    log_error: Floats

    @property
    def standard_error(self) -> Floats:
        return self.survival * self.log_error

    @property
    def lower(self) -> Floats:
        return self.survival * np.exp(-_NORMAL_975 * self.log_error)

    @property
    def upper(self) -> Floats:
        return np.minimum(self.survival * np.exp(_NORMAL_975 * self.log_error), 1.0)


def kaplan_meier(patients: Patients, times: ArrayLike) -> Estimate:
    """At these times. It stays level beyond the last patient, where it says nothing."""
    at_risk, events = patients.at_risk, patients.events
    left = at_risk - events
    survival = np.r_[1.0, np.cumprod(left / at_risk)]
    variance = np.r_[0.0, np.cumsum(events / (at_risk * np.maximum(left, 1)))]
    place = np.searchsorted(patients.times, times, side="right")
    return Estimate(survival[place], np.sqrt(variance[place]) * (survival[place] > 0))
