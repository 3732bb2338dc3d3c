"""Experts, the study's result and the models, scored on later follow-up. No database."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from app.analysis.result import QuestionResult
from app.domain.table import Cell, Table
from app.features.survival.analysis.arm_fits import ArmFits
from app.features.survival.stats.kaplan_meier import kaplan_meier
from app.features.survival.stats.scores import LEVELS, crps
from app.stats.distributions import Distribution, Floats

_ENDS = (0.05, 0.5, 0.95)
_ALL = np.r_[_ENDS, LEVELS]


class Forecaster(NamedTuple):
    """`kind` is "expert", "result", "plain" or "informed"."""

    name: str
    kind: str
    model: str | None = None


class Score(NamedTuple):
    arm: str
    time: float
    q5: float
    q50: float
    q95: float
    later: float
    crps: float
    within_90: int


def _experts(result: QuestionResult) -> Iterator[tuple[str, Distribution]]:
    """In the form in which the result takes them: as fitted curves, or as they were stated."""
    pools = result.pools
    labels = (pools.scored_study.data.labels[expert] for expert in pools.statements)
    return zip(labels, pools.components(result.pooling or "fitted"), strict=True)


def _forecasts(arm: ArmFits, time: float) -> Iterator[tuple[Forecaster, Floats]]:
    """Quantiles at _ALL, as shares. A model's are those of its draws."""
    if result := arm.models.results.get(time):
        yield Forecaster("The study's result", "result"), result.distribution.ppf(_ALL) / 100
    for each in arm.converged:
        if each.draws:
            name = f"{each.fitted.family.label}, {each.fit}"
            yield Forecaster(name, each.fit, each.key), each.draws.quantiles(time, _ALL)[:, 0]
    if result := arm.models.asked.get(time):
        for name, curve in _experts(result):
            yield Forecaster(name, "expert"), curve.ppf(_ALL) / 100


def _score(arm: ArmFits, time: float, quantiles: Floats, later: float) -> Score:
    (low, median, high), rest = quantiles[: len(_ENDS)].tolist(), quantiles[len(_ENDS) :]
    held = int(low <= later <= high)
    return Score(arm.name, time, low, median, high, later, 100 * crps(rest, later), held)


def later_tables(arms: Sequence[ArmFits]) -> dict[str, Table]:
    """A time is reached if someone is still at risk then. Names come first, where the core looks
    for aliases."""
    estimates: list[list[Cell]] = []
    scores: dict[Forecaster, list[Score]] = {}
    for arm in arms:
        if (patients := arm.models.arm.later) is None:
            continue
        for time in arm.models.arm.asked:
            if not (at_risk := int(patients.at_risk_at(time))):
                estimates.append([arm.name, time, None, None, None, 0])
                continue
            found = kaplan_meier(patients, time)
            later, lower, upper = map(float, (found.survival, found.lower, found.upper))
            estimates.append([arm.name, time, later, lower, upper, at_risk])
            for who, quantiles in _forecasts(arm, time):
                scores.setdefault(who, []).append(_score(arm, time, quantiles, later))
    means = {who: float(np.mean([score.crps for score in own])) for who, own in scores.items()}
    return {
        "later-estimates": Table(
            ("arm", "time", "survival", "lower", "upper", "at_risk"), estimates
        ),
        "later-scores": Table(
            (*Forecaster._fields, *Score._fields),
            [[*who, *score] for who, own in scores.items() for score in own],
        ),
        "mean-scores": Table(
            (*Forecaster._fields, "estimates", "crps", "within_90"),
            [
                [*who, len(scores[who]), means[who], sum(s.within_90 for s in scores[who])]
                for who in sorted(means, key=means.__getitem__)
            ],
        ),
    }
