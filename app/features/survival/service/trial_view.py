"""A trial as its page shows it to staff."""

from dataclasses import dataclass

from app.domain.column_values import TimeUnit
from app.features.survival import store
from app.features.survival.rules.shown_curve import LEAST_AT_RISK, curve_end, usual_end
from app.features.survival.rules.stored import patients_in
from app.features.survival.rules.times import as_shown, converted, when
from app.features.survival.service.arm_sets import set_problem
from app.features.survival.service.corrections import answered
from app.features.survival.stats.patients import Patients
from app.store.engine import Db
from app.store.tables import Arm, Question, Trial


@dataclass(frozen=True)
class Asked:
    when: str
    question: Question
    answered: bool


@dataclass(frozen=True)
class ArmView:
    """`ending` says where the curve stops, and why."""

    arm: Arm
    counts: str
    ending: str
    later: str
    asked: list[Asked]
    set_problem: str


@dataclass(frozen=True)
class TrialLine:
    trial: Trial
    arms: int
    patients: int
    times: list[str]


def _counts(patients: Patients, unit: TimeUnit) -> str:
    return (
        f"{patients.count:,} patients, of whom {patients.event_count:,} had the event and "
        f"{patients.count - patients.event_count:,} were censored. The longest follow-up is "
        f"{when(patients.times[-1], unit)}."
    )


def _ending(arm: Arm, patients: Patients) -> str:
    trial, end, late = arm.trial, curve_end(arm.curve), arm.curve["late"]
    left, few = int(patients.at_risk_at(end)), min(LEAST_AT_RISK, max(patients.count // 4, 1))
    if trial.end is not None and end > usual_end(patients) and left < few:
        why = f", as chosen. Its tail is unsteady, with only {left} still at risk."
    elif trial.end is not None:
        why = ", as chosen."
    elif end < 0.99 * patients.times[-1]:
        why = f", since fewer than {few} patients are left after that. The models use them all."
    else:
        why = "."
    return (
        f"The curve stops at {when(end, trial.unit)}{why} Its late period starts at "
        f"{when(late['start'], trial.unit)} and has {late['events']:,} of the events."
    )


def arm_views(db: Db, trial: Trial) -> list[ArmView]:
    views, unit, with_answers = [], trial.unit, answered(db, trial)
    for arm in store.arms(db, trial.id):
        patients = patients_in(arm.patients, unit)
        later = _counts(patients_in(arm.later, unit), unit) if arm.later else ""
        asked = [
            Asked(when(time, unit), question, question in with_answers)
            for time, question in store.asked_of(db, arm.id).items()
        ]
        counts, ending = _counts(patients, unit), _ending(arm, patients)
        views.append(ArmView(arm, counts, ending, later, asked, set_problem(db, arm)))
    return views


def population_end(trial: Trial) -> str:
    if (stored := trial.population) is None:
        return ""
    return when(converted(stored["times"][-1], TimeUnit(stored["unit"]), trial.unit), trial.unit)


def trial_lines(db: Db, study_id: int) -> list[TrialLine]:
    lines = []
    for trial in store.trials(db, study_id):
        arms = store.arms(db, trial.id)
        times = sorted({as_shown(time) for arm in arms for time in store.asked_of(db, arm.id)})
        patients = sum(arm.curve["patients"] for arm in arms)
        lines.append(TrialLine(trial, len(arms), patients, [when(t, trial.unit) for t in times]))
    return lines
