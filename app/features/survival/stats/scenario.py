"""The constant-hazard scenario: the Kaplan-Meier estimate at a time late in the trial, times an
exponential fitted to what followed it."""

import math

import numpy as np
from numpy.typing import ArrayLike

from app.stats.distributions import Floats
from app.stats.streams import stream

_DRAWS = 20_000


def constant_hazard(
    survival: float, log_error: float, events: int, exposure: float, elapsed: ArrayLike
) -> Floats:
    """`[estimate or 2.5% or 97.5%, time]`, for the times `elapsed` since the start.

    The logarithms of the survival at the start and of the hazard are drawn from their normal
    approximations. They rest on different events, so they are independent.
    """
    times, hazard = np.asarray(elapsed, dtype=float), events / exposure
    first, second = stream(0, "constant hazard").standard_normal((2, _DRAWS, 1))
    starts = np.minimum(math.log(survival) + log_error * first, 0)
    logs = starts - hazard * np.exp(second / math.sqrt(events)) * times
    interval = np.exp(np.quantile(logs, [0.025, 0.975], axis=0))
    return np.vstack([survival * np.exp(-hazard * times), interval])
