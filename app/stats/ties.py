"""The one rule for tied quantiles, such as 0, 0, 5."""

import math
from collections.abc import Sequence
from itertools import groupby

STEP = 0.01


def parted(
    values: Sequence[float],
    levels: Sequence[float],
    limits: tuple[float, float],
    log: bool = False,
    panel: tuple[float, float] | None = None,
) -> list[float]:
    """The values with ties moved apart by 1% of their outer range, on the question's scale.

    They move away from the median, or inwards where that would pass a limit, and never as far as
    the next value. If all are equal the range is the `panel`'s, and failing that a hundredth of
    the value. So 2400, 2500, 2500 gives 2400, 2500, 2501, and 0, 0, 5 above 0 gives 0, 0.05, 5.
    """
    if len(set(values)) == len(values):
        return list(values)

    def scaled(x: float) -> float:
        return (math.log(x) if x > 0 else -math.inf) if log else x

    y, (lower, upper) = [scaled(x) for x in values], map(scaled, limits)
    alone = STEP * min(1.0 if log else abs(y[0]) or 1.0, upper - lower)
    width = y[-1] - y[0] or (scaled(panel[1]) - scaled(panel[0]) if panel else 0) or alone
    median = (sum(p < 0.5 for p in levels) + sum(p <= 0.5 for p in levels) - 1) / 2
    moved = list(values)
    for _, run in groupby(range(len(y)), values.__getitem__):
        places = list(run)
        first, last, at = places[0], places[-1], y[places[0]]
        step, anchor = STEP * width, min(max(median, first), last)
        if at - (anchor - first) * step < lower:
            anchor = first
        elif at + (last - anchor) * step > upper:
            anchor = last
        if anchor > first and first > 0:
            step = min(step, (at - y[first - 1]) / (anchor - first + 1))
        if anchor < last < len(y) - 1:
            step = min(step, (y[last + 1] - at) / (last - anchor + 1))
        for i in places:
            shift = (i - anchor) * step
            y[i], moved[i] = at + shift, values[i] * math.exp(shift) if log else at + shift
    return [min(max(x, limits[0]), limits[1]) for x in moved]
