"""A run's tables on its models. Survival is a share of 1. No database."""

import math
from collections.abc import Iterator, Sequence

import numpy as np

from app.domain.table import Cell, Table
from app.features.survival.analysis.arm_fits import INTERVAL, ArmFits, DrawnModel
from app.features.survival.analysis.trial_tables import ceiling_at
from app.features.survival.rules.trial_data import TrialData
from app.features.survival.stats.families import MODELS
from app.features.survival.stats.fitting import NotFitted
from app.stats.distributions import Floats

Rows = Iterator[list[Cell]]

_WHICH = ("arm", "fit", "model")
_ESTIMATE = ("estimate", "lower", "upper")
_MEAN = ("horizon", *_ESTIMATE, "mean_of_draws")
# Less than this above the general population would not show in a picture.
_HAIR = 1e-4
# Once survival is below this, its hazard no longer matters.
_FEW_LEFT = 1e-3
_CHECKS = 1000


def _interval(draws: Floats | None) -> list[Cell]:
    if draws is None:
        return [None, None]
    with np.errstate(invalid="ignore"):
        return [*np.quantile(draws, INTERVAL).tolist()]


def _summary(draws: Floats | None) -> list[Cell]:
    return [*_interval(draws), None if draws is None else float(draws.mean())]


def _rank(value: float | None, among: Sequence[float | None]) -> int | None:
    return None if value is None else 1 + sum(o is not None and o < value for o in among)


def _against_population(model: DrawnModel, times: Floats, ceiling: Floats) -> list[Cell]:
    """The first times at which its survival is higher, and from which its hazard is lower."""
    survival = model.fitted.survival(times)
    above = times[1:][survival[1:] > ceiling[1:] + _HAIR]
    safer = survival[1:] * ceiling[:-1] > survival[:-1] * ceiling[1:] * (1 + 1e-9)
    below = times[:-1][safer & (survival[:-1] > _FEW_LEFT)]
    return [float(f"{found[0]:.4g}") if len(found) else None for found in (above, below)]


def _fits(trial: TrialData, arm: ArmFits, until: float) -> Rows:
    # Within the trial, its own patients decide.
    times = np.unique(np.linspace(arm.end, until, _CHECKS + 1))
    ceiling, patients = ceiling_at(trial, times), arm.models.arm.patients.count
    for (fit, key), each in arm.made.items():
        if isinstance(each, NotFitted):
            yield [arm.name, fit, key, *[None] * 13, each.reason, ""]
            continue
        rivals = [rival for rival in arm.converged if rival.fit == fit]
        distance, size = arm.distance(each), each.fitted.family.size
        yield [
            *(arm.name, fit, key, size, each.fitted.log_likelihood),
            each.log_density if fit == "informed" else None,
            *(each.fitted.aic, each.aic, _rank(each.aic, [rival.aic for rival in rivals])),
            *(size * math.log(patients) - 2 * each.fitted.log_likelihood, patients),
            *(distance, _rank(distance, [*map(arm.distance, rivals)])),
            *_against_population(each, times, ceiling),
            min(each.fitted.missed, default=None),
            *("", each.caution),
        ]


def fits_table(trial: TrialData, arms: Sequence[ArmFits], until: float) -> Table:
    """Models are set against any general population from their arm's end `until` that time."""
    columns = [*_WHICH, "parameters", "log_likelihood", "log_density", "aic"]
    columns += ["aic_with_experts", "aic_rank", "bic", "bic_n", "distance", "distance_rank"]
    columns += ["above_population_from", "hazard_below_population_from", "first_time_missed"]
    columns += ["reason", "caution"]
    return Table(columns, [row for arm in arms for row in _fits(trial, arm, until)])


def curve_rows(arm: ArmFits, each: DrawnModel, times: Floats) -> Rows:
    blank = [[None] * len(times)] * 2
    ends = each.draws.quantiles(times, INTERVAL).tolist() if each.draws else blank
    for row in zip(times.tolist(), each.fitted.survival(times).tolist(), *ends, strict=True):
        yield [arm.name, each.fit, each.key, *row]


CURVE_COLUMNS = (*_WHICH, "time", "survival", "lower", "upper")


def means_table(arms: Sequence[ArmFits], horizon: float) -> Table:
    rows: list[list[Cell]] = [
        [arm.name, each.fit, each.key, horizon, each.mean, *_summary(each.means)]
        for arm in arms
        for each in arm.converged
    ]
    return Table((*_WHICH, *_MEAN), rows)


def _differences(arm: ArmFits, reference: ArmFits, horizon: float) -> Rows:
    for fit in dict.fromkeys(("plain", arm.fit, reference.fit)):
        for key in MODELS:
            if (own := arm.get(fit, key)) and (other := reference.get(fit, key)):
                gaps = None if own.means is None or other.means is None else own.means - other.means
                estimate = own.mean - other.mean
                yield [arm.name, reference.name, fit, key, horizon, estimate, *_summary(gaps)]


def differences_table(arms: Sequence[ArmFits], reference: ArmFits, horizon: float) -> Table:
    """Each other arm minus the reference."""
    others = (arm for arm in arms if arm is not reference)
    rows = [row for arm in others for row in _differences(arm, reference, horizon)]
    return Table(("arm", "minus_arm", "fit", "model", *_MEAN), rows)


def parameters_table(arms: Sequence[ArmFits]) -> Table:
    rows: list[list[Cell]] = []
    for arm in arms:
        for each in arm.converged:
            drawn = each.draws.parameters if each.draws else {}
            for name, value in each.fitted.parameters.items():
                ends = _interval(drawn.get(name))
                rows.append([arm.name, each.fit, each.key, name, value, *ends])
    return Table((*_WHICH, "parameter", *_ESTIMATE), rows)


def draw_column(fit: str, model: str, parameter: str) -> str:
    return f"{fit}_{model}_{parameter}"


def _written(name: str, values: Floats) -> list[float]:
    """A rate or scale of 0 was too small for a number. It is left blank, as one too large is."""
    lost = (values == 0) & (name in ("rate", "scale"))
    written: list[float] = np.where(lost, np.nan, values).tolist()
    return written


def parameter_draws_table(arms: Sequence[ArmFits], count: int) -> Table:
    """A row for each arm and draw, which takes less room than one for each model too."""
    drawn = [
        {
            draw_column(each.fit, each.key, name): _written(name, values)
            for each in arm.converged
            if each.draws
            for name, values in each.draws.parameters.items()
        }
        for arm in arms
    ]
    columns = list(dict.fromkeys(column for own in drawn for column in own))
    rows = [
        [arm.name, *row]
        for arm, own in zip(arms, drawn, strict=True)
        for row in zip(
            range(1, count + 1), *(own.get(name, [None] * count) for name in columns), strict=True
        )
    ]
    return Table(("arm", "draw", *columns), rows)
