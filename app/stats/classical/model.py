"""One study scored and pooled in full."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from app.stats.classical.answers import Answers, Floats
from app.stats.classical.mixture import Grid, pool_quantiles
from app.stats.classical.scores import Rules, Scores, mark, mean_where, score, score_experts
from app.stats.classical.weights import Weighting, cut, optimise, raw_weights, shares


@dataclass(frozen=True, eq=False)
class Model:
    """Scores `[expert]` and `[pool]`. `size` is the N of the accuracy test, 0 if there is none."""

    experts: Scores
    expert_information_all: Floats
    size: int
    pools: Scores
    pool_information_all: Floats
    cutoffs: Floats
    weights: Floats  # [pool, expert, question]
    overall_weights: Floats  # [pool, expert]
    quantiles: Floats  # [level, pool, question]


def classical_model(answers: Answers, weightings: Sequence[Weighting], rules: Rules) -> Model:
    """Score the experts, pool them under each weighting, and score each pool like an expert."""
    seeds, chances = answers.seeds, answers.bin_chances
    everyone = np.ones((1, len(answers.answered)), dtype=bool)
    marks = mark(answers, answers.quantiles, rules)
    scores, size = score_experts(marks, seeds[None], everyone, chances, rules)
    weights = np.concatenate([raw_weights(w, marks, scores, everyone) for w in weightings])

    earned = np.array([w.given is None for w in weightings])
    cutoffs = np.array([np.nan if w.cutoff is None else w.cutoff for w in weightings])
    sought = np.array([w.optimised for w in weightings])
    if (count := int(sought.sum())) and seeds.any():
        cutoffs[sought], _ = optimise(
            Grid(answers.select(seeds)),
            weights[sought][..., seeds],
            scores.accuracy.repeat(count, axis=0),
            np.ones((count, seeds.sum()), dtype=bool),
            size.repeat(count),
            rules,
        )
    weights[earned] = cut(weights[earned], scores.accuracy, cutoffs[earned])
    # Other weights are the same on every question answered, so the largest is that weight.
    per_item = np.array([[w.per_item] for w in weightings])
    overall = weights.max(axis=2)
    weights = shares(weights)
    overall = np.where(per_item, weights.sum(axis=2), overall)

    quantiles = pool_quantiles(answers, weights)
    pool_marks = mark(answers, quantiles, rules)
    return Model(
        experts=Scores(scores.accuracy[0], scores.information[0], scores.counts[:, 0]),
        expert_information_all=mean_where(marks.information, marks.answered),
        size=int(size[0]) if np.isfinite(size[0]) else 0,
        pools=score(pool_marks, seeds, size, chances, rules),
        pool_information_all=mean_where(pool_marks.information, pool_marks.answered),
        cutoffs=cutoffs,
        weights=weights,
        overall_weights=shares(overall[..., None])[..., 0],
        quantiles=quantiles,
    )
