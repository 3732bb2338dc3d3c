"""The model recomputed on many subsets of the seeds or experts, a block of cases at a time.

Every function takes `answers` to the seeds alone and yields (case numbers, `[measure, case]`).
"""

from collections.abc import Iterator

import numpy as np

from app.stats.classical.answers import Answers, Floats, Ints, Mask, on_ranges
from app.stats.classical.mixture import BLOCK, Grid
from app.stats.classical.scores import Marks, Rules, mark, score, score_experts
from app.stats.classical.weights import Weighting, cut, optimise, raw_weights, shares

Blocks = Iterator[tuple[Ints, Floats]]


def without_seeds(answers: Answers, out: Mask, weighting: Weighting, rules: Rules) -> Blocks:
    """The pool's accuracy, information and cut-off without the seeds `out[case, seed]`."""
    grid, marks = Grid(answers), mark(answers, answers.quantiles, rules)
    for cases in _blocks(np.arange(len(out)), grid.points.size):
        everyone = np.ones((len(cases), len(answers.answered)), dtype=bool)
        yield cases, _pool_scores(grid, marks, ~out[cases], everyone, weighting, rules)


def without_experts(answers: Answers, out: Mask, weighting: Weighting, rules: Rules) -> Blocks:
    """The pool's accuracy, information and cut-off without the experts `out[case, expert]`.

    A range shrinks only when an outermost expert goes, so most cases share their ranges with
    others and are computed with them.
    """
    for group in _same_ranges(answers, out):
        quantiles = np.where(out[group, :, None].all(axis=0), np.nan, answers.quantiles)
        shrunk = on_ranges(answers.levels, quantiles, answers.realizations, rules.overshoot)
        grid, marks = Grid(shrunk), mark(shrunk, quantiles, rules)
        for cases in _blocks(group, grid.points.size):
            seeds = np.ones((len(cases), len(answers.realizations)), dtype=bool)
            yield cases, _pool_scores(grid, marks, seeds, ~out[cases], weighting, rules)


def out_of_sample(answers: Answers, training: Mask, weighting: Weighting, rules: Rules) -> Blocks:
    """Weigh on `training[case, seed]` and score on the other seeds.

    The measures are the pool's accuracy, information and cut-off, then the equal pool's accuracy
    and information. Both pools are scored on the same seeds: those where both exist.
    """
    grid, marks = Grid(answers), mark(answers, answers.quantiles, rules)
    equal = mark(answers, grid.invert(grid.mix(answers.answered[None].astype(float))), rules)
    for cases in _blocks(np.arange(len(training)), grid.points.size):
        everyone = np.ones((len(cases), len(answers.answered)), dtype=bool)
        pooled, cutoffs, _ = _pool(grid, marks, training[cases], everyone, weighting, rules)
        test = ~training[cases] & pooled.answered
        own, plain = (score(m, test, np.inf, answers.bin_chances, rules) for m in (pooled, equal))
        measures = [own.accuracy, own.information, cutoffs, plain.accuracy, plain.information]
        yield cases, np.stack(measures)


def work_per_case(answers: Answers, weighting: Weighting) -> int:
    """Roughly the array elements that one case touches, which its running time follows."""
    passes = len(answers.answered) if weighting.optimised else 0
    return answers.quantiles.size * (passes + 25)


def _pool_scores(
    grid: Grid, marks: Marks, seeds: Mask, experts: Mask, weighting: Weighting, rules: Rules
) -> Floats:
    pooled, cutoffs, size = _pool(grid, marks, seeds, experts, weighting, rules)
    scores = score(pooled, seeds, size, grid.answers.bin_chances, rules)
    return np.stack([scores.accuracy, scores.information, cutoffs])


def _pool(
    grid: Grid, marks: Marks, seeds: Mask, experts: Mask, weighting: Weighting, rules: Rules
) -> tuple[Marks, Floats, Floats]:
    """Each case's pool marked on every seed, with its cut-off and the N of its accuracy test."""
    scores, size = score_experts(marks, seeds, experts, grid.answers.bin_chances, rules)
    weights = raw_weights(weighting, marks, scores, experts)
    if weighting.optimised:
        cutoffs, quantiles = optimise(grid, weights, scores.accuracy, seeds, size, rules)
    else:
        cutoffs = np.full(len(seeds), weighting.cutoff, dtype=float)
        if weighting.given is None:
            weights = cut(weights, scores.accuracy, cutoffs)
        quantiles = grid.invert(grid.mix(shares(weights)))
    return mark(grid.answers, quantiles, rules), cutoffs, size


def _same_ranges(answers: Answers, out: Mask) -> list[Ints]:
    beyond = np.concatenate([-answers.quantiles[0], answers.quantiles[-1]], axis=1)
    truths = np.concatenate([-answers.realizations, answers.realizations])
    groups: dict[bytes, list[int]] = {}
    for cases in _blocks(np.arange(len(out)), beyond.size):
        reach = np.fmax.reduce(np.where(out[cases, :, None], np.nan, beyond), axis=1)
        for case, ends in zip(cases.tolist(), np.fmax(reach, truths), strict=True):
            groups.setdefault(ends.tobytes(), []).append(case)
    return [np.array(group) for group in groups.values()]


def _blocks(cases: Ints, elements: int) -> Iterator[Ints]:
    step = max(BLOCK // elements, 1)
    return (cases[start : start + step] for start in range(0, len(cases), step))
