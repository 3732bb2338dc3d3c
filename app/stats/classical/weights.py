"""Weights from scores, and the search for the best cut-off."""

from dataclasses import dataclass

import numpy as np

from app.stats.classical.answers import Floats, Ints, Mask
from app.stats.classical.mixture import BLOCK, Grid
from app.stats.classical.scores import Marks, Rules, Scores, mark, score

# Scores within this relative distance are one value, so rounding cannot part tied experts.
SAME = 1e-12
# An answer that equals the background has no information, but alone it must still make a pool.
_LEAST_INFORMATION = 1e-12


@dataclass(frozen=True, eq=False)
class Weighting:
    """Weights `given[expert]`, or else global or item weights. No `cutoff` means optimise it."""

    given: Floats | None = None
    per_item: bool = False
    cutoff: float | None = None

    @property
    def optimised(self) -> bool:
        return self.given is None and self.cutoff is None


def raw_weights(weighting: Weighting, marks: Marks, scores: Scores, experts: Mask) -> Floats:
    """Unscaled weights `[case, expert, question]`, before any cut-off.

    Global: accuracy × mean information on the seeds. Item: accuracy × information on that
    question (Colson et al. 2019).
    """
    if weighting.given is not None:
        weights = (weighting.given * experts)[..., None]
    else:
        information = marks.information if weighting.per_item else scores.information[..., None]
        weights = np.fmax(scores.accuracy, 0)[..., None] * np.fmax(information, _LEAST_INFORMATION)
    raw: Floats = weights * marks.answered
    return raw


def cut(weights: Floats, accuracy: Floats, cutoffs: Floats) -> Floats:
    """Zero the weights of those below `cutoffs[case]`."""
    kept: Floats = weights * (accuracy >= cutoffs[:, None] * (1 - SAME))[..., None]
    return kept


def shares(weights: Floats) -> Floats:
    """Scale `weights[..., expert, question]` to add to 1 on each question that has any."""
    total = weights.sum(axis=-2, keepdims=True)
    scaled: Floats = weights / np.where(total > 0, total, 1)
    return scaled


def optimise(
    grid: Grid, weights: Floats, accuracy: Floats, seeds: Mask, size: Floats, rules: Rules
) -> tuple[Floats, Floats]:
    """Each case's best cut-off, and that pool's quantiles `[level, case, question]`.

    Every distinct accuracy is tried. The pool with the highest accuracy × information on
    `seeds[case, question]` wins, and the lowest cut-off on a tie. NaN where nobody has weight.
    """
    answers = grid.answers
    accuracy = np.fmax(accuracy, 0)
    order = np.argsort(-accuracy, axis=1, kind="stable")
    ranked = np.take_along_axis(accuracy, order, axis=1)
    stops = ranked > 0
    stops[:, :-1] &= ranked[:, 1:] < ranked[:, :-1] * (1 - SAME)
    cutoffs = np.full(len(order), np.nan)
    best = np.full((len(answers.levels), *seeds.shape), np.nan)
    if not stops.any():
        return cutoffs, best

    quantiles = _growing_pools(grid, weights, order, stops)
    ranks, cases = np.nonzero(stops.T)
    marks = mark(answers, quantiles, rules)
    combined = np.full(stops.shape, -1.0)
    scores = score(marks, seeds[cases], size[cases], answers.bin_chances, rules)
    combined[cases, ranks] = scores.combined
    tied = combined >= combined.max(axis=1, keepdims=True) * (1 - SAME)
    lowest = tied.shape[1] - 1 - tied[:, ::-1].argmax(axis=1)
    won = ranks == lowest[cases]
    cutoffs[cases[won]] = ranked[cases[won], ranks[won]]
    best[:, cases[won]] = quantiles[:, won]
    return cutoffs, best


def _growing_pools(grid: Grid, weights: Floats, order: Ints, stops: Mask) -> Floats:
    """Add the experts in `order[case, rank]`, and give the pool's quantiles at each stop.

    Each cut-off's pool is the one before plus some experts, so all of them together cost one
    pass over the panel.
    """
    ranked = np.take_along_axis(weights, order[..., None], axis=1).swapaxes(0, 1)
    ranks = np.flatnonzero(stops.any(axis=0))[-1] + 1
    step = max(BLOCK // (len(order) * grid.points.size), 1)
    mass: Floats | float = 0.0
    found = []
    for start in range(0, ranks, step):
        block = slice(start, min(start + step, ranks))
        pools = grid.cdfs(order.T[block].ravel()).reshape(-1, len(order), *grid.points.shape)
        pools *= ranked[block, ..., None]
        for pool in pools:
            mass = np.add(pool, mass, out=pool)
        found.append(grid.invert(pools.reshape(-1, *grid.points.shape), stops.T[block].ravel()))
    return np.concatenate(found, axis=1)
