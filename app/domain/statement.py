"""What an expert stated, whatever the method: points (x, P(X <= x))."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from app.domain.quantity import Quantity
from app.stats.distributions import Distribution, Stated
from app.stats.fitting import Fit, fit_points

Span = tuple[float, float]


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
class Statement:
    """`summary` is the answer in the method's own terms. With `keep_shape`, the expert chose
    their stated shape over the fitted curve."""

    values: tuple[float, ...]
    probabilities: tuple[float, ...]
    summary: str = ""
    keep_shape: bool = False

    def to_json(self) -> dict[str, Any]:
        return vars(self) | {"values": [*self.values], "probabilities": [*self.probabilities]}

    @classmethod
    def from_json(cls, stored: dict[str, Any]) -> "Statement":
        values, probabilities = tuple(stored["values"]), tuple(stored["probabilities"])
        return cls(values, probabilities, stored["summary"], stored["keep_shape"])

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
        read_off = self.stated(quantity, span).ppf(np.array(levels))
        return [float(f"{value:.14g}") for value in read_off]

    def fit(self, quantity: Quantity, family: str | None = None) -> Fit:
        lower, upper = quantity.support
        return fit_points(
            _apart(list(self.values), quantity),
            self.probabilities,
            lower=lower,
            upper=upper,
            log=quantity.log,
            family=family,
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
