"""What an expert stated, whatever the method: points (x, P(X <= x))."""

import math
from collections.abc import Sequence
from dataclasses import astuple, dataclass, replace
from typing import Any

import numpy as np

from app.domain.quantity import Quantity
from app.stats.distributions import Distribution, Stated
from app.stats.fitting import FAMILIES, Fit, fit_points

Span = tuple[float, float]

DEFAULT_LEVELS = (0.05, 0.5, 0.95)

BETA_ON_VALUES = "beta_on_values"
# The curves that a question can fix. Each one's `name` is that of its family.
CURVES = {
    "beta": FAMILIES["beta"],
    BETA_ON_VALUES: replace(FAMILIES["beta"], label="Beta (least squares on the values)"),
    **FAMILIES,
}

_TAIL = (0.001, 0.01, 0.025)
_BETA_LEVELS = (*_TAIL, *(step / 20 for step in range(1, 20)), *(1 - p for p in _TAIL[::-1]))


def widened(values: Sequence[float], quantity: Quantity, overshoot: float = 0.1) -> Span:
    """The range of `values`, with a share of its width added at each end, within the limits."""
    low, high = min(values), max(values)
    if quantity.log:
        factor = (high / low) ** overshoot if high > low else 1 + overshoot
        low, high = low / factor, high * factor
    else:
        margin = overshoot * (high - low or abs(high) or 1.0)
        low, high = low - margin, high + margin
    lower, upper = quantity.support
    return max(low, lower), min(high, upper)


@dataclass(frozen=True)
class OwnBeta:
    """A beta from `low` to `high` that an answer gives directly, from the values `said`."""

    alpha: float
    beta: float
    low: float
    high: float
    said: tuple[float, ...]

    @classmethod
    def from_json(cls, stored: Sequence[Any] | None) -> "OwnBeta | None":
        if stored is None:
            return None
        alpha, beta, low, high, said = stored
        return cls(alpha, beta, low, high, tuple(said))

    @property
    def fit(self) -> Fit:
        parameters = {"alpha": self.alpha, "beta": self.beta}
        return Fit("beta", parameters, self.low, self.high, (0.0, 1.0), 0.0, 0.0, math.nan)

    def statement(self, summary: str) -> "Statement":
        """Its points trace the curve. They stop where all but 1 in 10,000 of it lies, unless the
        expert named that end: a distant limit would stretch the question's range for everyone."""
        first, *inner, last = self.fit.ppf([1e-4, *_BETA_LEVELS, 1 - 1e-4]).tolist()
        values = (min(first, *self.said), *inner, max(last, *self.said))
        return Statement(values, (0.0, *_BETA_LEVELS, 1.0), summary, own_beta=self)


@dataclass(frozen=True)
class Statement:
    """`summary` is the answer in the method's own terms. With `keep_shape`, the expert chose
    their stated shape over the fitted curve. An `own_beta` takes the place of any fit.
    `switched_to` is the method used, where it was not the question's own."""

    values: tuple[float, ...]
    probabilities: tuple[float, ...]
    summary: str = ""
    keep_shape: bool = False
    own_beta: OwnBeta | None = None
    switched_to: str = ""

    def to_json(self) -> dict[str, Any]:
        return vars(self) | {
            "values": [*self.values],
            "probabilities": [*self.probabilities],
            "own_beta": self.own_beta and astuple(self.own_beta),
        }

    @classmethod
    def from_json(cls, stored: dict[str, Any]) -> "Statement":
        values, probabilities = tuple(stored["values"]), tuple(stored["probabilities"])
        own_beta = OwnBeta.from_json(stored["own_beta"])
        return cls(
            values,
            probabilities,
            stored["summary"],
            stored["keep_shape"],
            own_beta,
            stored["switched_to"],
        )

    @property
    def has_ends(self) -> bool:
        """Whether the expert said where the distribution starts and stops."""
        return self.probabilities[0] == 0 and self.probabilities[-1] == 1

    def stated(self, quantity: Quantity, span: Span | None = None) -> Stated:
        """The points joined by straight lines. Open tails run out to `span`."""
        values, probabilities = list(self.values), list(self.probabilities)
        if not self.has_ends:
            low, high = span or widened(values, quantity)
            values = [min(low, values[0]), *values, max(high, values[-1])]
            probabilities = [0.0, *probabilities, 1.0]
        return Stated(_apart(values, quantity), probabilities, log=quantity.log)

    def quantiles(
        self, levels: Sequence[float], quantity: Quantity, span: Span | None = None
    ) -> list[float]:
        if not self.has_ends and self.probabilities == tuple(levels):
            return list(self.values)
        curve: Distribution = self.own_beta.fit if self.own_beta else self.stated(quantity, span)
        read_off = curve.ppf(np.array(levels))
        return [float(f"{value:.14g}") for value in read_off]

    def fit(self, quantity: Quantity, family: str | None = None) -> Fit:
        """`family` is a key of CURVES."""
        if self.own_beta:
            return self.own_beta.fit
        lower, upper = quantity.support
        return fit_points(
            _apart(list(self.values), quantity),
            self.probabilities,
            lower=lower,
            upper=upper,
            log=quantity.log,
            family=family and CURVES[family].name,
            on_values=family == BETA_ON_VALUES,
        )

    def curve(self, quantity: Quantity, family: str | None = None) -> Distribution:
        """What the expert confirmed: the fit or, where that missed and they chose so, their own
        shape."""
        fit = self.fit(quantity, family)
        return self.stated(quantity) if self.keeps_shape_over(fit) else fit

    def keeps_shape_over(self, fit: Fit) -> bool:
        return self.keep_shape and fit.misses


def _apart(values: list[float], quantity: Quantity) -> list[float]:
    """Part equal neighbours by a hair, inwards: a quantile may sit on a hard limit, and old files
    hold ties."""
    parted = list(values)
    if parted[0] == parted[-1]:
        parted[0], parted[-1] = widened(values, quantity, 1e-9)

    def hair(value: float) -> float:
        return 1e-13 * max(abs(value), 0 if quantity.log else parted[-1] - parted[0])

    for index in range(1, len(parted) - 1):
        parted[index] = max(parted[index], parted[index - 1] + hair(parted[index - 1]))
    for index in range(len(parted) - 2, 0, -1):
        parted[index] = min(parted[index], parted[index + 1] - hair(parted[index + 1]))
    return parted
