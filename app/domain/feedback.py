"""An expert's distribution, said back to them in plain sentences."""

from dataclasses import dataclass

import numpy as np

from app.domain.numbers import rounded, rounded_apart
from app.domain.quantity import Quantity
from app.domain.statement import Statement
from app.stats.distributions import Distribution
from app.stats.fitting import MISFIT_LIMIT, Fit


@dataclass(frozen=True)
class Feedback:
    """The sentences describe `curve`: the fit, or the stated shape if the expert kept it."""

    curve: Distribution
    sentences: tuple[str, ...]
    misfit: str


def give_feedback(statement: Statement, quantity: Quantity, family: str | None) -> Feedback:
    fit = statement.fit(quantity, family)
    curve: Distribution = statement.stated(quantity) if statement.keeps_shape_over(fit) else fit
    return Feedback(curve, describe(curve, quantity), describe_misfit(fit, quantity))


def describe(curve: Distribution, quantity: Quantity, lead: str = "You think") -> tuple[str, ...]:
    values = curve.ppf(np.array([0.1, 0.5, 0.9])).tolist()
    low, middle, high = (quantity.label(text) for text in rounded_apart(values))
    return (
        f"{lead} there is a 1 in 10 chance that it is below {low}.",
        f"{lead} there is a 1 in 10 chance that it is above {high}.",
        f"{lead} it is as likely to be above {middle} as below.",
    )


def describe_misfit(fit: Fit, quantity: Quantity) -> str:
    if not fit.misses:
        return ""
    if fit.misfit <= MISFIT_LIMIT and fit.lost_tail_at is not None:
        side = "above" if fit.cdf(fit.lost_tail_at) > 0.5 else "below"
        return (
            f"A smooth curve cannot follow your answer closely. It leaves almost no chance {side} "
            f"{quantity.label(rounded(fit.lost_tail_at, 6))}, where you left some."
        )
    return (
        "A smooth curve cannot follow your answer closely. For the chance of being below "
        f"{quantity.label(rounded(fit.misfit_at, 6))}, it differs from what you said by "
        f"{fit.misfit * 100:.0f} percentage points."
    )
