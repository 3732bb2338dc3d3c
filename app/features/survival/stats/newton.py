"""Newton's method for a smooth function of a few coordinates, from many starts at once."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cache
from itertools import combinations

import numpy as np
from numpy.typing import NDArray

from app.stats.distributions import Floats

# From points, and the number of the start that each belongs to.
Objective = Callable[[Floats, NDArray[np.intp]], Floats]

_STEP = 2e-4
_LONGEST_MOVE = 2.0
_SETTLED = 1e-10


@dataclass(frozen=True, eq=False)
class Summits:
    """For each start: where it ended, the value, minus the Hessian, and the rise still expected."""

    points: Floats
    values: Floats
    curvatures: Floats
    rises: Floats


@cache
def _stencil(size: int) -> tuple[Floats, Floats, Floats]:
    """Offsets, and the weights on their values that give the gradient and the Hessian."""
    axes = np.eye(size)
    pairs = list(combinations(range(size), 2))
    lines = np.array([*axes, *(axes[i] + axes[j] for i, j in pairs)])
    ahead, behind = np.split(np.eye(2 * len(lines)), 2)
    second = ahead + behind
    hessian = np.zeros((size, size, 2 * len(lines)))
    hessian[range(size), range(size)] = second[:size]
    for line, (i, j) in enumerate(pairs, size):
        hessian[i, j] = hessian[j, i] = (second[line] - second[i] - second[j]) / 2
    return np.r_[lines, -lines] * _STEP, (ahead - behind)[:size] / (2 * _STEP), hessian / _STEP**2


def derivatives(
    objective: Objective, points: Floats, values: Floats, starts: NDArray[np.intp]
) -> tuple[Floats, Floats]:
    """The gradient and minus the Hessian. Both are 0 beside a point that has no value."""
    offsets, first, second = _stencil(points.shape[1])
    around = (points[:, None] + offsets).reshape(-1, points.shape[1])
    rises = (
        objective(around, starts.repeat(len(offsets))).reshape(len(points), -1) - values[:, None]
    )
    rises[~(np.abs(rises) < 1e100).all(axis=1)] = 0
    return rises @ first.T, -np.einsum("ijk,pk->pij", second, rises)


def ascend(objective: Objective, starts: Floats, limits: Floats, steps: int = 200) -> Summits:
    """Each start climbs until it settles, sticks or reaches plus or minus `limits`."""
    points, active = starts.clip(-limits, limits), np.arange(len(starts))
    values = objective(points, active)
    curvatures = np.zeros((*points.shape, points.shape[1]))
    rises = np.full(len(points), np.inf)
    for _ in range(steps):
        slopes, curvatures[active] = derivatives(objective, points[active], values[active], active)
        bends, axes = np.linalg.eigh(curvatures[active])
        # Taking each bend's size turns a saddle's step uphill.
        along = np.einsum("pij,pi->pj", axes, slopes) / np.maximum(np.abs(bends), 1e-8)
        rises[active] = np.einsum("pij,pj,pi->p", axes, along, slopes) / 2
        moves = np.einsum("pij,pj->pi", axes, along.clip(-_LONGEST_MOVE, _LONGEST_MOVE))
        going = rises[active] > _SETTLED + 1e-14 * np.abs(values[active])
        active = _advance(objective, points, values, active[going], moves[going], limits)
        active = active[(np.abs(points[active]) < limits).all(axis=1)]
        if not active.size:
            break
    return Summits(points, values, curvatures, rises)


def _advance(
    objective: Objective,
    points: Floats,
    values: Floats,
    active: NDArray[np.intp],
    moves: Floats,
    limits: Floats,
) -> NDArray[np.intp]:
    """Makes as much of each move as goes uphill, in place, and gives the starts that moved."""
    waiting = np.ones(len(active), dtype=bool)
    for share in 0.4 ** np.arange(12):
        if not waiting.any():
            break
        which = active[waiting]
        tried = (points[which] + share * moves[waiting]).clip(-limits, limits)
        found = objective(tried, which)
        better = found > values[which]
        points[which[better]], values[which[better]] = tried[better], found[better]
        waiting[waiting] = ~better
    return active[~waiting]
