"""An expert's distribution, said back to them in plain sentences."""

from itertools import groupby
from operator import itemgetter

import numpy as np

from app.domain.numbers import exact, percent, rounded
from app.domain.quantity import Quantity
from app.domain.statement import Statement
from app.stats.distributions import Distribution
from app.stats.points import QUANTILE_MISS, Points

_SAID_BACK = (
    (0.1, "there is a 1 in 10 chance that it is below {}."),
    (0.9, "there is a 1 in 10 chance that it is above {}."),
    (0.5, "it is as likely to be above {} as below."),
)


def describe(
    statement: Statement, curve: Distribution, quantity: Quantity, lead: str = "You think"
) -> tuple[str, ...]:
    """Where the chance gathers at one value, that is said in place of a figure beside it."""
    gathered = _gathered(statement, quantity)
    free = [(p, text) for p, text in _SAID_BACK if not any(a <= p <= b for _, a, b in gathered)]
    values = quantity.rounded(curve.ppf(np.array([p for p, _ in free])).tolist())
    sentences = [
        f"the chance is {percent(b - a)} that it is at or very near {quantity.label(exact(x))}."
        for x, a, b in gathered
    ]
    sentences += [text.format(quantity.label(x)) for (_, text), x in zip(free, values, strict=True)]
    return tuple(f"{lead} {sentence}" for sentence in sentences)


def _gathered(statement: Statement, quantity: Quantity) -> list[tuple[float, float, float]]:
    """Each tied value, or value on a limit, whose levels a to b take in one that is said back."""
    if statement.has_ends:
        return []
    lower, upper = quantity.support
    points = [
        (lower, 0.0),
        *zip(statement.values, statement.probabilities, strict=True),
        (upper, 1.0),
    ]
    runs = ([*run] for _, run in groupby(points, itemgetter(0)))
    spans = [(run[0][0], run[0][1], run[-1][1]) for run in runs if len(run) > 1]
    return [(x, a, b) for x, a, b in spans if any(a <= p <= b for p, _ in _SAID_BACK)]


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
