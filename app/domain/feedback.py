"""An expert's distribution, said back to them in plain sentences."""

import numpy as np

from app.domain.numbers import exact, percent, rounded
from app.domain.quantity import Quantity
from app.stats.distributions import Distribution
from app.stats.points import QUANTILE_MISS, Points


def describe(curve: Distribution, quantity: Quantity, lead: str = "You think") -> tuple[str, ...]:
    values = curve.ppf(np.array([0.1, 0.5, 0.9])).tolist()
    low, middle, high = (quantity.label(text) for text in quantity.rounded(values))
    sides = [f"below {low}", f"above {high}"]
    # A quantile on a limit, as in 0, 0, 5, would otherwise be said back as "below 0.00134".
    for side, (limit, value) in enumerate(zip(quantity.support, values[::2], strict=True)):
        near = min(abs(values[1] - limit) / 20, (values[2] - values[0]) / 1000)
        if not quantity.log and abs(value - limit) < near:
            sides[side] = f"at or very near {quantity.label(exact(limit))}"
    return (
        *(f"{lead} there is a 1 in 10 chance that it is {side}." for side in sides),
        f"{lead} it is as likely to be above {middle} as below.",
    )


def describe_miss(
    points: Points, curve: Distribution, quantity: Quantity, instead: str = "{} was stated"
) -> str:
    """Where a curve is furthest from an answer, to follow "The curve …"."""
    miss = points.miss(curve)
    if miss.share > QUANTILE_MISS and not points.binned:
        stated, returned = map(quantity.label, quantity.rounded([miss.stated, miss.returned]))
        level = rounded(100 * miss.level)
        return f"has its {level}% value at {returned}, where {instead.format(stated)}"
    pairs = zip(points.values, points.probabilities, curve.cdf(points.values).tolist(), strict=True)
    value, said, found = max(pairs, key=lambda point: abs(point[2] - point[1]))
    stated, returned = percent(said), percent(round(found, 4))
    return (
        f"gives a {returned} chance of being below {quantity.label(rounded(value, 6))}, "
        f"where {instead.format(stated)}"
    )
