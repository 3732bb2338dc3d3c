"""The search for the highest point of likelihood times belief, which may have steps and peaks.

Smooth stand-ins for the beliefs lead Newton's method to every part of what the experts allow. A
random search, which needs no slopes, climbs from there. Draws from around all those places then
show any higher ground that it missed. The random numbers are always the same.
"""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from app.features.survival.stats.beliefs import RULED_OUT
from app.features.survival.stats.evidence import Evidence
from app.features.survival.stats.newton import Summits, ascend
from app.features.survival.stats.proposal import Proposal, adapted
from app.stats.distributions import Floats

_LEVELS = np.r_[0.001, 0.02, np.linspace(0.08, 0.92, 8), 0.98, 0.999]
_TRIES = 24
_EXPLORED = 6000


@dataclass(frozen=True, eq=False)
class Found:
    """The best point, and a proposal with a part near every peak."""

    point: Floats
    proposal: Proposal


def _risk(log_survival: Floats) -> Floats:
    """The log of the cumulative hazard, in which the models are nearly straight."""
    return np.asarray(np.log(np.clip(-log_survival, 1e-300, 1e300)))


def _pulled(
    evidence: Evidence, starts: Floats, targets: Floats, width: float, steps: int
) -> Summits:
    """Maxima of the likelihood, where a spring holds each start's risks near its `targets`."""

    def objective(points: Floats, which: NDArray[np.intp]) -> Floats:
        misses = np.nan_to_num(_risk(evidence.log_survival(points)) - targets[which], nan=1e9)
        return np.asarray(evidence.likelihood(points) - (misses**2).sum(axis=1) / (2 * width**2))

    return ascend(objective, starts, evidence.limits, steps)


def held(evidence: Evidence, point: Floats) -> Summits:
    """The likelihood's maximum among curves that agree with this one at the beliefs' times."""
    risks = _risk(evidence.log_survival(point[None]))
    return _pulled(evidence, point[None], risks, 0.01, 60)


def _first_places(evidence: Evidence, rng: np.random.Generator) -> Proposal:
    """The beliefs' quantiles are taken in step and, if there are several beliefs, at random."""
    count, starts = len(evidence.beliefs), evidence.likelihood.starts()
    levels = np.tile(_LEVELS, (count, 1))
    if count > 1:
        levels = np.c_[levels, rng.permuted(levels, axis=1), rng.permuted(levels, axis=1)]
    shares = [belief.quantiles(row) for belief, row in zip(evidence.beliefs, levels, strict=True)]
    targets = _risk(np.log(shares).T)
    loose = _pulled(evidence, np.resize(starts, (len(targets), starts.shape[1])), targets, 0.2, 25)
    tight = _pulled(evidence, loose.points, targets, 0.02, 10)
    free = ascend(lambda points, _: evidence.likelihood(points), starts, evidence.limits, 25)
    return Proposal.around(
        np.r_[tight.points, free.points], np.r_[loose.curvatures, free.curvatures]
    )


def _climbed(
    evidence: Evidence, points: Floats, scales: Floats, steps: int, rng: np.random.Generator
) -> tuple[Floats, Floats, Floats]:
    """The points, their values and their scales, from the best. Each keeps the best of its random
    tries, and draws its next tries along the directions that did well."""
    points, values, rows = points.copy(), evidence(points), np.arange(len(points))
    size = points.shape[1]
    for _ in range(steps):
        floor = (1e-24 + 1e-12 * np.trace(scales, axis1=1, axis2=2))[:, None, None] * np.eye(size)
        noise = rng.standard_normal((len(points), _TRIES, size))
        noise *= np.exp(rng.uniform(-1.2, 0.8, (len(points), _TRIES, 1)))
        moves = noise @ np.linalg.cholesky(scales + floor).transpose(0, 2, 1)
        tried = (points[:, None] + moves).clip(-evidence.limits, evidence.limits)
        found = evidence(tried.reshape(-1, size)).reshape(len(points), _TRIES)
        best = np.argsort(-found, axis=1)[:, : _TRIES // 6]
        good = moves[rows[:, None], best]
        scales = 0.4 * scales + 0.6 * (good.transpose(0, 2, 1) @ good) / best.shape[1]
        better = found[rows, best[:, 0]] > values
        points[better] = tried[rows, best[:, 0]][better]
        values[better] = found[rows, best[:, 0]][better]
    order = np.argsort(-values)
    return points[order], values[order], scales[order]


def _apart(evidence: Evidence, points: Floats, count: int) -> Floats:
    """The best points, leaving out any whose survival is nearly that of a better one."""
    points = points[np.argsort(-evidence(points))[: len(points) // 4]]
    shares = np.exp(evidence.log_survival(points))
    near = 0.1 * shares.std(axis=0)
    chosen: list[Floats] = []
    while len(points) and len(chosen) < count:
        chosen.append(points[0])
        others = (np.abs(shares - shares[0]) > near).any(axis=1)
        points, shares = points[others], shares[others]
    return np.array(chosen)


def _near(known: Proposal, points: Floats) -> Proposal:
    """A part at each point, shaped like the closest of those that are known."""
    closest = np.linalg.norm(points[:, None] - known.centres, axis=2).argmin(axis=1)
    return Proposal(np.full(len(points), 1 / len(points)), points, known.scales[closest])


def search(evidence: Evidence) -> Found | None:
    """None if no curve of the family has a survival that every belief allows."""
    rng = np.random.default_rng(0)
    first = _first_places(evidence, rng)
    peaks, values, _ = _climbed(evidence, first.centres, first.scales, 15, rng)
    for _attempt in range(4):
        if values[0] < RULED_OUT / 2:
            peaks, values, _ = _climbed(evidence, peaks, _near(first, peaks).scales, 40, rng)
    if values[0] < RULED_OUT / 2:
        return None
    around = adapted(first.joined(_near(first, peaks[:8]), 0.4), evidence.log_posterior, rng)
    # Steps at several times cut the ground into slivers, so the best place gets a closer look.
    for closeness in (25, 400) if len(evidence.beliefs) > 1 else (25,):
        points = np.r_[peaks[:4], _apart(evidence, around.sample(_EXPLORED, rng), 20)]
        found, _, scales = _climbed(
            evidence, points, _near(first, points).scales / closeness, 20, rng
        )
        peaks = _climbed(evidence, found[:4], 4 * scales[:4], 50, rng)[0]
        best = _near(first, peaks[:1])
        around = Proposal(best.shares, best.centres, best.scales / 25)
    return Found(peaks[0], first.joined(_near(first, found[::3]), 0.5))
