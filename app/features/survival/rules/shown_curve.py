"""All that experts are told of an arm: its curve, and its hazard late in the trial."""

import math

import numpy as np

from app.domain.column_values import TimeUnit
from app.domain.errors import Refused
from app.domain.json_shapes import LatePeriodJson, ShownCurveJson
from app.features.survival.rules.units import time_in_words
from app.features.survival.stats.kaplan_meier import kaplan_meier
from app.features.survival.stats.patients import Patients

# A curve's tail rests on few patients, and falls to 0 if the last of them has the event.
LEAST_AT_RISK = 10
LEAST_LATE_EVENTS = 10
# Steps are moved to the next of so many even times, so the curve gives no patient's exact time.
_STEPS = 200


def _rounded_down(time: float, digits: int) -> float:
    if time <= 0:
        return 0.0
    decimals = digits - 1 - math.floor(math.log10(time))
    return float(round(math.floor(time * 10.0**decimals + 1e-9) / 10.0**decimals, decimals))


def curve_end(curve: ShownCurveJson) -> float:
    return curve["steps"][-1][0]


def usual_end(patients: Patients) -> float:
    """The last time with enough patients at risk and some still free of the event."""
    enough = min(LEAST_AT_RISK, max(patients.count // 4, 1))
    followed = patients.times[patients.at_risk >= enough][-1]
    if kaplan_meier(patients, followed).survival == 0:
        followed *= 1 - 1e-6
    return _rounded_down(followed, 3)


def _usual_late_start(patients: Patients, end: float) -> float:
    """Half way, or earlier if too few events follow that."""
    starts = (_rounded_down(end * share, 2) for share in (1 / 2, 1 / 3, 1 / 4))
    return next((s for s in starts if patients.after(s, end)[0] >= LEAST_LATE_EVENTS), 0.0)


def _late_period(patients: Patients, start: float, end: float) -> LatePeriodJson:
    estimate, (events, exposure) = kaplan_meier(patients, start), patients.after(start, end)
    return {
        "start": start,
        "survival": float(estimate.survival),
        "log_error": float(estimate.log_error),
        "events": events,
        "exposure": exposure,
    }


def shown_curve(
    patients: Patients, unit: TimeUnit, end: float | None = None, late_from: float | None = None
) -> ShownCurveJson:
    """`end` and `late_from` are the facilitator's choices, if any. A refusal says why they do not
    suit these patients."""
    end = usual_end(patients) if end is None else min(end, float(patients.times[-1]))
    if not end > 0 or kaplan_meier(patients, end).survival == 0:
        raise Refused("Nobody is left at the end of its curve. Choose an earlier end.")
    start = _usual_late_start(patients, end) if late_from is None else late_from
    if start >= end:
        raise Refused(
            f"Its late period must start before its curve ends, at {time_in_words(end, unit)}."
        )
    late = _late_period(patients, start, end)
    if not late["events"]:
        span = " and ".join(time_in_words(each, unit) for each in (start, end))
        raise Refused(f"It has no events between {span}, so its risk there is unknown.")
    marks = round_times(end)
    return {
        "patients": patients.count,
        "events": patients.after(-1, end)[0],
        "steps": steps_until(patients, end),
        "at_risk": [*zip(marks, patients.at_risk_at(marks).astype(int).tolist(), strict=True)],
        "late": late,
    }


def steps_until(patients: Patients, end: float) -> list[list[float]]:
    """Each is a time, the survival from then on, and its 95% interval."""
    grid = np.linspace(0, end, _STEPS + 1)
    estimate = kaplan_meier(patients, grid)
    columns = np.column_stack([grid, estimate.survival, estimate.lower, estimate.upper])
    steps: list[list[float]] = columns[
        np.r_[True, np.diff(estimate.survival)[:-1] != 0, True]
    ].tolist()
    return steps


def round_times(end: float) -> list[float]:
    """From 0 to the end, in at most six steps that suit years, months and days alike."""
    power = 10.0 ** math.floor(math.log10(end / 5))
    sizes = (1, 2, 3, 6, 12) if 6 < end <= 72 else (power * size for size in (1, 2, 5, 10))
    step = next(size for size in sizes if end / size <= 5 + 1e-9 or size == 12)
    inner = [round(step * at, 12) for at in range(6) if step * (at + 0.5) <= end]
    return [*map(float, inner), end]
