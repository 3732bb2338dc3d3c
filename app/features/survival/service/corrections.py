"""Correcting a trial's names, event, units and curves."""

from collections.abc import Mapping, Sequence

from app.domain.column_values import TimeUnit
from app.domain.errors import Invalid, Refused
from app.domain.forms import Entries, Fields
from app.domain.json_shapes import ShownCurveJson
from app.domain.numbers import as_given
from app.features.survival import store
from app.features.survival.log_kinds import SurvivalLog
from app.features.survival.rules.times import as_shown, converted, read_time
from app.features.survival.rules.trial_fields import read_endpoint, read_name, read_unit
from app.features.survival.rules.units import time_in_words
from app.features.survival.rules.usual_texts import Subject, group_name
from app.features.survival.service.arm_sets import follow_names, restore_set
from app.features.survival.service.asking import (
    arm_in,
    change_unit,
    follow_keys,
    follow_subject,
    subject_of,
    why_too_early,
)
from app.features.survival.service.formula_inputs import before_rename
from app.features.survival.service.trials import curve_of, name_problem, trial_in, usual_unit
from app.services.changes import Staff, changing, log, nudge
from app.services.questions.edit_effects import Effect, some_of
from app.services.questions.questions import has_answers, with_twin
from app.services.stale_forms import take_edit
from app.store.engine import Db
from app.store.tables import Arm, Question, Trial

ALREADY_ANSWERED = (
    "Experts have answered beside the earlier curves. Those answers still count, so ask again if "
    "the change could matter to them."
)
_CORRECTED = {
    "endpoint": "the event",
    "file_unit": "the file's unit",
    "unit": "the unit of time",
    "end": "the curves' end",
    "late_from": "the start of the late period",
}


def _subjects(db: Db, trial: Trial) -> dict[Question, Subject]:
    return {
        question: subject_of(arm, time)
        for arm in store.arms(db, trial.id)
        for time, question in store.asked_of(db, arm.id).items()
    }


def _is_answered(db: Db, question: Question) -> bool:
    return any(has_answers(db, copy) for copy in with_twin(db, question))


def answered(db: Db, trial: Trial) -> list[Question]:
    return [question for question in _subjects(db, trial) if _is_answered(db, question)]


def trial_entries(db: Db, trial: Trial) -> dict[str, str]:
    """`typed_in` is the unit that the form shows beside its two times."""
    arms = store.arms(db, trial.id)
    return {
        "name": trial.name,
        **{f"arm{arm.id}": arm.name for arm in arms},
        "endpoint": trial.endpoint.value,
        "file_unit": arms[0].patients["unit"],
        "unit": trial.unit.value,
        "typed_in": trial.unit.value,
        "end": "" if trial.end is None else as_given(trial.end),
        "late_from": "" if trial.late_from is None else as_given(trial.late_from),
    }


def check_asked(db: Db, arm: Arm, curve: ShownCurveJson) -> None:
    """Refuses a curve that would reach a time that is asked about."""
    for time, question in store.asked_of(db, arm.id).items():
        if problem := why_too_early(arm, curve, time):
            raise Refused(
                f"With this change, {question.key} would ask about a time that experts can see. "
                f"{problem} Take it out of the trial first, or end the curves earlier."
            )


def remake_curves(db: Db, trial: Trial) -> None:
    for arm in store.arms(db, trial.id):
        arm.curve = curve_of(trial, arm)
        check_asked(db, arm, arm.curve)


def _read_arm_names(fields: Fields, arms: Sequence[Arm]) -> dict[Arm, str]:
    names: dict[Arm, str] = {}
    for arm in arms:
        field, needed = f"arm{arm.id}", "Give the arm a name." if len(arms) > 1 else ""
        name = read_name(fields, field, needed) if field in fields.entries else arm.name
        if name.casefold() in map(str.casefold, names.values()):
            fields.problems[field] = "Another arm has this name."
        names[arm] = name
    return names


def _read_period(fields: Fields, trial: Trial) -> list[float | None]:
    typed_in = fields.choice("typed_in", {unit.value: unit for unit in TimeUnit}, trial.unit)
    end, start = (fields.value(n, lambda t: read_time(t, typed_in)) for n in ("end", "late_from"))
    if end == 0:
        fields.problems["end"] = "This must be above 0."
    return [time and converted(time, typed_in, trial.unit) for time in (end, start)]


def _correct_file_unit(arms: Sequence[Arm], unit: TimeUnit) -> None:
    """Later follow-up was held against the patients, so it has the same mistake."""
    for arm in arms:
        if arm.later and arm.later["unit"] != arm.patients["unit"]:
            raise Invalid({"file_unit": "Remove the later follow-up first. It has another unit."})
        arm.patients = {**arm.patients, "unit": unit.value}
        if arm.later:
            arm.later = {**arm.later, "unit": unit.value}


def _refuse_other_event(db: Db, subjects: Mapping[Question, Subject]) -> None:
    for question, subject in subjects.items():
        if question.prompt["text"] == subject.text and _is_answered(db, question):
            problem = (
                f"Experts have answered {question.key}, which names the event. Take the answered "
                "questions out of the trial first."
            )
            raise Invalid({"endpoint": problem})


def correct_trial(db: Db, staff: Staff, trial_id: int, entries: Entries) -> list[str]:
    """Returns what the facilitator should look into."""
    with changing(db, staff.study):
        trial = trial_in(db, staff.study, trial_id)
        arms, before = store.arms(db, trial.id), trial_entries(db, trial)
        take_edit(db, staff.study, f"trial {trial.id}", entries, before)
        fields = Fields(entries)
        name, names = read_name(fields), _read_arm_names(fields, arms)
        if problem := name_problem(db, staff.study, name, trial):
            fields.problems["name"] = problem
        endpoint, period = read_endpoint(fields), _read_period(fields, trial)
        file_unit, unit = read_unit(fields, "file_unit"), read_unit(fields, "unit")
        fields.finish()
        subjects, facts = _subjects(db, trial), _facts(trial, arms)
        redrawn = period != [trial.end, trial.late_from]
        if endpoint is not trial.endpoint:
            _refuse_other_event(db, subjects)
        if file_unit != before["file_unit"]:
            _correct_file_unit(arms, file_unit)
            # What was chosen for the old curves says nothing of these.
            kept = zip(period, (trial.end, trial.late_from), strict=True)
            period, redrawn = [None if new == old else new for new, old in kept], True
            if not subjects and unit is trial.unit:
                unit = usual_unit([arm.patients for arm in arms])
        trial.endpoint, (trial.end, trial.late_from) = endpoint, period
        change_unit(db, trial, unit)
        _rename(db, staff, trial, name, names)
        remake_curves(db, trial)
        for field, now in _facts(trial, arms).items():
            if now != facts[field] and (redrawn or field not in ("end", "late_from")):
                done, what = SurvivalLog.TRIAL_CORRECTED, _CORRECTED[field]
                log(db, staff, done, name=name, detail=what, was=facts[field], value=now)
        nudge(staff.study)
        remarks = [ALREADY_ANSWERED] if redrawn and answered(db, trial) else []
        return [*remarks, *_follow(db, staff, subjects, _subjects(db, trial))]


def _follow(
    db: Db, staff: Staff, before: Mapping[Question, Subject], now: Mapping[Question, Subject]
) -> list[str]:
    follow_keys(db, staff, before, now)
    own_words, effects = [], list[Effect]()
    for question, subject in now.items():
        effects += follow_subject(db, staff, question, before[question], subject)
        if subject.text not in (before[question].text, question.prompt["text"]):
            own_words.append(question.key)
    remarks = [f"Check your own wording of {some_of(own_words)}."] if own_words else []
    if any(effect.kind == "out of date" for effect in effects):
        remarks.append("Check the questions' other wordings on the Languages page.")
    return remarks


def _facts(trial: Trial, arms: Sequence[Arm]) -> dict[str, str]:
    end, start = (
        "automatic" if time is None else time_in_words(as_shown(time), trial.unit)
        for time in (trial.end, trial.late_from)
    )
    values = (trial.endpoint.value, arms[0].patients["unit"], trial.unit.value, end, start)
    return dict(zip(_CORRECTED, values, strict=True))


def _rename(db: Db, staff: Staff, trial: Trial, name: str, names: Mapping[Arm, str]) -> None:
    groups = {arm: group_name(trial.name, arm.name) for arm in names}
    before_rename(db, trial, name, {arm.name: new for arm, new in names.items()})
    if name != trial.name:
        log(db, staff, SurvivalLog.TRIAL_RENAMED, old_name=trial.name, name=name)
    trial.name = name
    for arm, new in names.items():
        if new != arm.name:
            old, now = arm.name or name, new or name
            log(db, staff, SurvivalLog.TRIAL_ARM_RENAMED, name=name, old_name=old, about=now)
        arm.name = new
    follow_names(db, staff, groups)


def put_in_order(db: Db, staff: Staff, trial_id: int, arm_id: int) -> None:
    """Make an arm's questions a falling set again."""
    with changing(db, staff.study):
        restore_set(db, staff, arm_in(db, trial_in(db, staff.study, trial_id), arm_id))
