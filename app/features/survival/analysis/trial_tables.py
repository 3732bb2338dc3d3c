"""A run's tables on what its models rest on. None has a patient's row or time. No database."""

import math
from collections.abc import Iterator, Sequence

import numpy as np

from app.domain.table import Cell, Table, finite
from app.features.survival.analysis.arm_fits import ArmFits
from app.features.survival.rules.shown_curve import round_times, steps_until, usual_end
from app.features.survival.rules.stored import population_at
from app.features.survival.rules.trial_data import TrialData
from app.stats.distributions import Floats

RESULT_LEVELS = (0.05, 0.25, 0.5, 0.75, 0.95)
_POINTS = 80


def drawn_times(end: float, marks: Sequence[float] = ()) -> Floats:
    """Closer together early on, where the trial is. The `marks` are among them exactly."""
    grid = (float(f"{time:.4g}") for time in end * np.linspace(0, 1, _POINTS + 1)[:-1] ** 1.5)
    return np.unique([*grid, end, *marks])


def ceiling_at(trial: TrialData, times: Floats) -> Floats:
    """The general population's survival, and NaN where there is none."""
    if trial.population is None:
        return np.full(len(times), math.nan)
    return population_at(trial.population, times, trial.unit)


def _follow_ups(arm: ArmFits) -> Iterator[tuple[str, list[list[float]], list[tuple[float, int]]]]:
    data = arm.models.arm
    yield "trial", data.curve["steps"], list(data.curve["at_risk"])
    if (later := data.later) is not None:
        scored = [time for time in data.asked if later.at_risk_at(time)]
        if (end := max([usual_end(later), *scored])) > 0:
            # A count close to a scored time would be read as that time's.
            apart = (t for t in round_times(end) if all(abs(t - s) > end / 10 for s in scored))
            counts = [(t, int(later.at_risk_at(t))) for t in sorted({0.0, *scored, *apart})]
            yield "later", steps_until(later, end), counts


def _results(trial: TrialData, arm: ArmFits) -> Iterator[list[Cell]]:
    informing = {belief.time for belief in arm.models.beliefs}
    for time, result in arm.models.results.items():
        points = (value / 100 for value in result.pools.quantiles(result.formed, RESULT_LEVELS))
        ceiling = finite(float(ceiling_at(trial, np.array([time]))[0]))
        informs = "yes" if time in informing else "no"
        yield [arm.name, time, result.question.key, informs, *points, ceiling]


def trial_tables(trial: TrialData, arms: Sequence[ArmFits], times: Floats) -> dict[str, Table]:
    described: list[list[Cell]] = []
    steps: list[list[Cell]] = []
    at_risk: list[list[Cell]] = []
    for arm in arms:
        patients, at_end = arm.models.arm.patients, arm.models.arm.curve["steps"][-1][1]
        counts = patients.count, patients.event_count
        described.append([arm.name, *counts, arm.end, at_end, arm.fit, arm.models.why_plain])
        for follow_up, own_steps, own_counts in _follow_ups(arm):
            steps += [[arm.name, follow_up, *step] for step in own_steps]
            at_risk += [[arm.name, follow_up, *count] for count in own_counts]
    ceiling = zip(times.tolist(), ceiling_at(trial, times).tolist(), strict=True)
    levels = (f"q{round(100 * level)}" for level in RESULT_LEVELS)
    return {
        "arms": Table(
            ("arm", "patients", "events", "end", "survival_at_end", "fit", "why_plain"), described
        ),
        "kaplan-meier": Table(("arm", "follow_up", "time", "survival", "lower", "upper"), steps),
        "at-risk": Table(("arm", "follow_up", "time", "at_risk"), at_risk),
        "general-population": Table(
            ("time", "survival"), [row for row in ceiling if math.isfinite(row[1])]
        ),
        "results": Table(
            ("arm", "time", "question", "informs", *levels, "general_population"),
            [row for arm in arms for row in _results(trial, arm)],
        ),
    }
