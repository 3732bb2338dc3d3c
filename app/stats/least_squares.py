"""Damped Gauss-Newton for a curve with a centre, a spread and perhaps a skew.

The problems are so small that the number of NumPy calls sets the time. So each step evaluates
the curve and its differences in one call, and does its algebra on plain floats.
"""

import math
from collections.abc import Callable, Sequence
from functools import lru_cache
from operator import mul

import numpy as np

from app.stats.distributions import Floats

Position = tuple[float, ...]
Residuals = Callable[[Sequence[Position]], Floats]

_MAX_STEPS = 100
# A power of two, so that dividing by it is exact and a flat curve has no slope at all.
_DIFFERENCE = 2**-20
# The search ends when a step would take less than this share off the sum of squares.
_SETTLED = 1e-7
# Further starts: how many of the lowest to consider, and how far above the best they may lie.
_TRIES = 6
_PROMISING = 2.0


def search(residuals: Residuals, first: Position, others: Sequence[Position]) -> Position:
    """Minimise from `first`, then from those of `others` that may lie in a lower valley."""
    total, best = minimise(residuals, first)
    if total < 1e-12 or not others:
        return best
    rows = residuals(others)
    valleys = [best]
    for height, start in sorted(zip(np.vecdot(rows, rows).tolist(), others, strict=True))[:_TRIES]:
        if height < total or (height < _PROMISING * total and _apart(start, valleys)):
            found, position = minimise(residuals, start)
            valleys.append(position)
            if found < total:
                total, best = found, position
    return best


def _apart(start: Position, valleys: list[Position]) -> bool:
    return all(
        not 0.6 < start[1] / valley[1] < 1.6 or (len(start) > 2 and start[2] * valley[2] < 0)
        for valley in valleys
    )


def minimise(residuals: Residuals, position: Position) -> tuple[float, Position]:
    """The least sum of squares near `position`, and where it is (Levenberg 1944, Marquardt 1963).

    `residuals` gives a row for each of several positions. Each step solves
    (J'J + damping I) step = -J'r, with the centre in spreads and the spread in logarithms.
    """
    total, gradient, curvature = _linearise(residuals, position)
    damping, reach = 1e-6, 1.0
    for _ in range(_MAX_STEPS):
        step = _solve(curvature, gradient, damping)
        promised = -sum(map(mul, step, gradient))
        if not promised > 1e-20:
            break
        trial = _move(position, step, reach)
        if promised < _SETTLED * total:
            # So short a step needs no check, and it adds a digit to the parameters.
            return total, trial if max(map(abs, step)) < 0.01 else position
        found = _linearise(residuals, trial)
        gain = (total - found[0]) / promised
        if gain > 0:
            position, (total, gradient, curvature) = trial, found
        # Large residuals make every step too short or too long by a steady factor. The parabola
        # through the last step shows that factor, which the next step makes up for.
        bend = (2 * reach - gain) / (reach * reach)
        reach = 1 / bend if promised < 0.1 * total and 0.3 < bend < 1.7 else 1.0
        if gain > 0.5:
            damping /= 5
        elif not gain > 0.25:
            damping = max(4 * damping, 0.01 * total)
    return total, position


def _move(position: Position, step: Sequence[float], reach: float) -> Position:
    """Take a step, shortened to where a straight-line model of a CDF can still be believed."""
    share = 1 / max(1 / reach, *map(abs, step))
    centre, spread = position[0], position[1]
    moved = centre + spread * share * step[0], spread * math.exp(share * step[1])
    return moved if len(step) == 2 else (*moved, position[2] + share * step[2])


def _linearise(
    residuals: Residuals, position: Position
) -> tuple[float, list[float], list[list[float]]]:
    """r'r, J'r and J'J, by forward differences."""
    centre, spread, skew = position[0], position[1], position[2:]
    # A narrow curve far from zero needs a longer difference to move its centre at all.
    h = _DIFFERENCE if abs(centre) < 1e7 * spread else min(0.1, 1e-13 * abs(centre) / spread)
    around = [position, (centre + h * spread, spread), (centre, spread * (1 + h))]
    if skew:
        around[1:] = around[1] + skew, around[2] + skew, (centre, spread, skew[0] + h)
    rows = residuals(around)
    rows = _differences(len(around), h).dot(rows)
    first, *others = rows.dot(rows.T).tolist()
    return first[0], first[1:], [row[1:] for row in others]


@lru_cache(maxsize=8)
def _differences(size: int, h: float) -> Floats:
    """The matrix that keeps the first row and turns each other into its slope from the first."""
    matrix = np.eye(size) / h
    matrix[:, 0] = -1 / h
    matrix[0, 0] = 1
    return matrix


def _solve(curvature: list[list[float]], gradient: list[float], damping: float) -> list[float]:
    """Solve the damped equations, by eliminating the skew if there is one."""
    if len(gradient) == 2:
        (a, b), (_, c) = curvature
        return _solve_two(a + damping, b, c + damping, *gradient)
    (a, b, d), (_, c, e), (_, _, f) = curvature
    g, h, k = gradient
    f += damping
    a, b, c = a + damping - d * d / f, b - d * e / f, c + damping - e * e / f
    x, y = _solve_two(a, b, c, g - d * k / f, h - e * k / f)
    return [x, y, -(k + d * x + e * y) / f]


def _solve_two(a: float, b: float, c: float, g: float, h: float) -> list[float]:
    determinant = a * c - b * b
    if not determinant > 0:
        return [0.0, 0.0]
    return [(b * h - c * g) / determinant, (b * g - a * h) / determinant]
