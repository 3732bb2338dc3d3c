"""The seven standard models, in working coordinates that have no unit of time.

A point's first coordinate sets the level of risk at the clock's typical time, and the others set
the shape. Functions take a row for each point and positive times, and give [point, time]. They may
overflow on the way to a right answer, so callers silence NumPy's warnings.
"""

from abc import ABC, abstractmethod
from dataclasses import dataclass

import numpy as np
from scipy import special

from app.features.survival.stats import log_gamma
from app.stats.distributions import Floats

LARGEST_Q = 10.0
_LARGEST_LEVEL = 200.0
_LARGEST_LOG_SLOPE = 12.0


@dataclass(frozen=True)
class Clock:
    """The geometric mean of the events' times, and the longest follow-up."""

    typical: float
    longest: float

    def log(self, times: Floats) -> Floats:
        return np.log(times / self.typical)


class Family(ABC):
    """A point's coordinates stay within plus and minus `limits`. Searches begin at `shapes`."""

    key: str
    label: str
    limits: tuple[float, ...] = (_LARGEST_LEVEL, _LARGEST_LOG_SLOPE)
    shapes: tuple[tuple[float, ...], ...] = ((0.0,),)

    @property
    def size(self) -> int:
        return len(self.limits)

    @abstractmethod
    def log_survival(self, points: Floats, times: Floats, clock: Clock) -> Floats: ...

    @abstractmethod
    def log_density(self, points: Floats, times: Floats, clock: Clock) -> Floats:
        """The density is that of the logarithm of time."""

    @abstractmethod
    def parameters(self, points: Floats, clock: Clock) -> dict[str, Floats]:
        """As R's flexsurv names and defines them."""

    def log_prior(self, points: Floats) -> Floats:
        """What draws are weighted by before any evidence. It plays no part in an estimate."""
        return np.zeros(len(points))


def _line(points: Floats, times: Floats, clock: Clock) -> Floats:
    return points[:, :1] + np.exp(points[:, 1:2]) * clock.log(times)


def _shape_and_scale(points: Floats, clock: Clock) -> dict[str, Floats]:
    shape = np.exp(points[:, 1])
    return {"shape": shape, "scale": clock.typical * np.exp(-points[:, 0] / shape)}


class _Exponential(Family):
    key, label = "exponential", "Exponential"
    limits, shapes = (_LARGEST_LEVEL,), ((),)

    def log_survival(self, points: Floats, times: Floats, clock: Clock) -> Floats:
        return -np.exp(points) * (times / clock.typical)

    def log_density(self, points: Floats, times: Floats, clock: Clock) -> Floats:
        return points + clock.log(times) + self.log_survival(points, times, clock)

    def parameters(self, points: Floats, clock: Clock) -> dict[str, Floats]:
        return {"rate": np.exp(points[:, 0]) / clock.typical}


class _Weibull(Family):
    key, label = "weibull", "Weibull"

    def log_survival(self, points: Floats, times: Floats, clock: Clock) -> Floats:
        return -np.exp(_line(points, times, clock))

    def log_density(self, points: Floats, times: Floats, clock: Clock) -> Floats:
        z = _line(points, times, clock)
        return points[:, 1:] + z - np.exp(z)

    def parameters(self, points: Floats, clock: Clock) -> dict[str, Floats]:
        return _shape_and_scale(points, clock)


class _LogLogistic(Family):
    key, label = "loglogistic", "Log-logistic"

    def log_survival(self, points: Floats, times: Floats, clock: Clock) -> Floats:
        return np.asarray(special.log_expit(-_line(points, times, clock)))

    def log_density(self, points: Floats, times: Floats, clock: Clock) -> Floats:
        z = _line(points, times, clock)
        return np.asarray(points[:, 1:] + z + 2 * special.log_expit(-z))

    def parameters(self, points: Floats, clock: Clock) -> dict[str, Floats]:
        return _shape_and_scale(points, clock)


class _Lognormal(Family):
    key, label = "lognormal", "Lognormal"

    def log_survival(self, points: Floats, times: Floats, clock: Clock) -> Floats:
        return np.asarray(special.log_ndtr(-_line(points, times, clock)))

    def log_density(self, points: Floats, times: Floats, clock: Clock) -> Floats:
        z = _line(points, times, clock)
        return np.asarray(points[:, 1:] - (z**2 + np.log(2 * np.pi)) / 2)

    def parameters(self, points: Floats, clock: Clock) -> dict[str, Floats]:
        spread = np.exp(-points[:, 1])
        return {"meanlog": np.log(clock.typical) - points[:, 0] * spread, "sdlog": spread}


class _Gompertz(Family):
    """The coordinates are log H(typical) and asinh(shape x longest)."""

    key, label = "gompertz", "Gompertz"
    limits = (_LARGEST_LEVEL, 60.0)

    def _shape(self, points: Floats, clock: Clock) -> Floats:
        return np.sinh(points[:, 1:]) / clock.longest

    def _log_cumulative(self, points: Floats, times: Floats, clock: Clock) -> Floats:
        shape = self._shape(points, clock)
        now, then = (special.exprel(-np.abs(shape) * each) for each in (times, clock.typical))
        growth = np.maximum(shape, 0) * (times - clock.typical)
        return np.asarray(points[:, :1] + clock.log(times) + growth + np.log(now / then))

    def _log_hazard(self, points: Floats, times: Floats, clock: Clock) -> Floats:
        """For each typical time."""
        shape = self._shape(points, clock)
        level = points[:, :1] - np.log(special.exprel(-np.abs(shape) * clock.typical))
        return np.asarray(level + shape * (times - clock.typical * (shape > 0)))

    def log_survival(self, points: Floats, times: Floats, clock: Clock) -> Floats:
        return -np.exp(self._log_cumulative(points, times, clock))

    def log_density(self, points: Floats, times: Floats, clock: Clock) -> Floats:
        log_hazard = self._log_hazard(points, times, clock) + clock.log(times)
        return log_hazard + self.log_survival(points, times, clock)

    def parameters(self, points: Floats, clock: Clock) -> dict[str, Floats]:
        rate = np.exp(self._log_hazard(points, np.zeros(1), clock)) / clock.typical
        return {"shape": self._shape(points, clock)[:, 0], "rate": rate[:, 0]}

    def log_prior(self, points: Floats) -> Floats:
        """Flat in the shape itself."""
        return np.logaddexp(points[:, 1], -points[:, 1])


class _GeneralisedGamma(Family):
    """Level and slope are divided by sqrt(1 + Q^2), which straightens the likelihood's ridge."""

    key, label = "generalised_gamma", "Generalised gamma"
    limits: tuple[float, ...] = (_LARGEST_LEVEL, _LARGEST_LOG_SLOPE, LARGEST_Q)
    shapes: tuple[tuple[float, ...], ...] = ((0.0, -1.5), (0.0, 0.0), (0.0, 1.5))

    def _terms(self, points: Floats) -> tuple[Floats, Floats, Floats]:
        """Columns of w at the typical time, 1 / sigma and Q."""
        stretch = np.hypot(1, points[:, 2:])
        return points[:, :1] * stretch, np.exp(points[:, 1:2]) * stretch, points[:, 2:]

    def log_survival(self, points: Floats, times: Floats, clock: Clock) -> Floats:
        level, slope, q = self._terms(points)
        return log_gamma.log_survival(level + slope * clock.log(times), q)

    def log_density(self, points: Floats, times: Floats, clock: Clock) -> Floats:
        level, slope, q = self._terms(points)
        return np.log(slope) + log_gamma.log_density(level + slope * clock.log(times), q)

    def parameters(self, points: Floats, clock: Clock) -> dict[str, Floats]:
        level, slope, q = (column[:, 0] for column in self._terms(points))
        return {"mu": np.log(clock.typical) - level / slope, "sigma": 1 / slope, "Q": q}

    def log_prior(self, points: Floats) -> Floats:
        """Cauchy in Q. The likelihood levels out as Q grows, so a flat weight has no total."""
        return -np.log1p(points[:, 2] ** 2)


class _Gamma(_GeneralisedGamma):
    """The generalised gamma with Q = sigma. The second coordinate is the log of the shape."""

    key, label = "gamma", "Gamma"
    limits, shapes = (_LARGEST_LEVEL, 2 * _LARGEST_LOG_SLOPE), ((0.0,),)

    def _terms(self, points: Floats) -> tuple[Floats, Floats, Floats]:
        q = np.exp(-points[:, 1:] / 2)
        return points[:, :1] * np.hypot(1, q), 1 / q, q

    def parameters(self, points: Floats, clock: Clock) -> dict[str, Floats]:
        shape = np.exp(points[:, 1])
        return {"shape": shape, "rate": shape * np.exp(-super().parameters(points, clock)["mu"])}

    def log_prior(self, points: Floats) -> Floats:
        return np.zeros(len(points))


MODELS: dict[str, Family] = {
    family.key: family
    for family in (
        _Exponential(),
        _Weibull(),
        _Gamma(),
        _Gompertz(),
        _LogLogistic(),
        _Lognormal(),
        _GeneralisedGamma(),
    )
}
