"""The questions about a trial: one for each arm and later time."""

import re
from collections.abc import Collection, Mapping, Sequence
from dataclasses import replace
from itertools import chain, count

from app.domain.column_values import TimeUnit
from app.domain.errors import Invalid, NotFound
from app.domain.json_shapes import ShownCurveJson
from app.domain.limits import MAX_ASKED_TIMES
from app.domain.log_kinds import Logged
from app.domain.methods import CONTINUOUS
from app.domain.prompt import Prompt
from app.domain.quantity import Role
from app.domain.questions import QuestionSpec
from app.domain.statement import DEFAULT_LEVELS
from app.features.survival import store
from app.features.survival.log_kinds import SurvivalLog
from app.features.survival.rules.shown_curve import curve_end
from app.features.survival.rules.times import as_shown, converted
from app.features.survival.rules.units import time_in_words
from app.features.survival.rules.usual_texts import SURVIVING, Subject, is_usual_question
from app.features.survival.service.arm_sets import leave_set, slot_in
from app.features.survival.service.trials import called, curve_of, trial_in
from app.services.changes import Staff, changing, log, nudge
from app.services.hooks import HOOKS
from app.services.questions.edit_effects import Effect, Effects
from app.services.questions.editing import apply_edit, completed_spec
from app.services.questions.keys import change_key
from app.services.questions.questions import (
    insert_questions,
    question_in,
    redefine,
    spec_of,
    with_twin,
    written_questions,
)
from app.services.stale_forms import outdate
from app.store import studies
from app.store.engine import Db
from app.store.tables import Arm, Question, Study, Trial

BY_QUANTILES = Prompt("", SURVIVING, "quantiles", {"levels": list(DEFAULT_LEVELS)})


def subject_of(arm: Arm, time: float) -> Subject:
    return Subject(arm.trial.name, arm.name, arm.trial.endpoint, time, arm.trial.unit)


def tie_of(db: Db, question: Question) -> tuple[Arm, Subject] | None:
    if (asked := store.tied(db, question)) is None:
        return None
    arm = db.get_one(Arm, asked.arm_id)
    return arm, subject_of(arm, asked.time or 0.0)


def asks_a_percentage(prompt: Prompt) -> bool:
    quantity = prompt.quantity
    lower, upper = quantity.support
    in_percent = quantity.in_percent or quantity.whole == 100
    return prompt.method in CONTINUOUS and in_percent and lower >= 0 and upper <= 100


def untied_questions(db: Db, study: Study) -> list[Question]:
    """Those that could ask for an arm's survival."""
    return [
        question
        for question in written_questions(db, study)
        if question.arm_id is None and asks_a_percentage(spec_of(question).prompt)
    ]


def _free_key(wanted: str, taken: Collection[str]) -> str:
    keys = chain([wanted], (f"{wanted}_{number}" for number in count(2)))
    return next(key for key in keys if key not in taken)


def why_too_early(arm: Arm, curve: ShownCurveJson, time: float) -> str:
    last = curve_end(curve)
    if as_shown(time) > as_shown(last):
        return ""
    end, when = (time_in_words(as_shown(each), arm.trial.unit) for each in (last, time))
    return f"{called(arm)} has a curve up to {end}, and {when} is not after that."


def _new_times(db: Db, arm: Arm, times: Sequence[float], field: str) -> list[float]:
    asked = {as_shown(time) for time in store.asked_of(db, arm.id)}
    new = [*{as_shown(time): time for time in times if as_shown(time) not in asked}.values()]
    if new and (problem := why_too_early(arm, arm.curve, min(new))):
        raise Invalid({field: f"{problem} Ask about later times, or end the curves earlier."})
    if len(asked) + len(new) > MAX_ASKED_TIMES:
        raise Invalid({field: f"An arm can be asked about at most {MAX_ASKED_TIMES} times."})
    return new


def _adopt_unit(db: Db, study: Study, trial: Trial, unit: TimeUnit) -> None:
    """Experts are asked in the unit in which the first times were given."""
    arms = store.arms(db, trial.id)
    if unit is not trial.unit and not any(store.asked_of(db, arm.id) for arm in arms):
        change_unit(db, trial, unit)
        for arm in arms:
            arm.curve = curve_of(trial, arm)
        outdate(db, study, f"trial {trial.id}")


def change_unit(db: Db, trial: Trial, unit: TimeUnit) -> None:
    """Every time stays the same moment. The caller remakes the curves."""
    trial.end = trial.end and converted(trial.end, trial.unit, unit)
    trial.late_from = trial.late_from and converted(trial.late_from, trial.unit, unit)
    for arm in store.arms(db, trial.id):
        for time, question in store.asked_of(db, arm.id).items():
            question.time = converted(time, trial.unit, unit)
    trial.unit = unit


def ask_times(
    db: Db,
    staff: Staff,
    trial_id: int,
    times: Sequence[float],
    unit: TimeUnit,
    way: Prompt = BY_QUANTILES,
    arm_ids: Collection[int] | None = None,
) -> list[Question]:
    """Of every arm, unless `arm_ids` says which. Each question is `way` with our wording. A time
    that an arm has already is passed over."""
    study = staff.study
    with changing(db, study):
        trial = trial_in(db, study, trial_id)
        _adopt_unit(db, study, trial, unit)
        own = [converted(time, unit, trial.unit) for time in sorted(times)]
        arms = [arm for arm in store.arms(db, trial.id) if arm_ids is None or arm.id in arm_ids]
        added = [
            _ask(db, staff, arm, time, way)
            for arm in arms
            for time in _new_times(db, arm, own, "times")
        ]
        nudge(study)
    return added


def _ask(db: Db, staff: Staff, arm: Arm, time: float, way: Prompt) -> Question:
    """A target that reads just so, as after a trial was deleted and added again, is used."""
    study, subject = staff.study, subject_of(arm, time)
    targets = (q for q in written_questions(db, study) if q.role is Role.TARGET)
    worded_so = (q for q in targets if q.prompt["text"] == subject.text)
    question = next((q for q in worded_so if q in untied_questions(db, study)), None)
    if question is None:
        key = _free_key(subject.key, {q.key for q in studies.questions(db, study.id)})
        spec = QuestionSpec(key, Role.TARGET, replace(way, text=subject.text), title=subject.title)
        [question] = insert_questions(db, study, [spec])
        log(db, staff, Logged.QUESTIONS_ADDED, keys=[key])
    _tie(db, staff, arm, time, question)
    return question


def _tie(db: Db, staff: Staff, arm: Arm, time: float, question: Question) -> None:
    question.arm_id, question.time = arm.id, time
    db.flush()
    slot_in(db, staff, arm, question)
    name, when = arm.trial.name, subject_of(arm, time).when
    joined = SurvivalLog.TRIAL_JOINED
    log(db, staff, joined, key=question.key, name=name, about=arm.name or name, detail=when)


def arm_in(db: Db, trial: Trial, arm_id: int) -> Arm:
    arm = db.get(Arm, arm_id)
    if arm is None or arm.trial_id != trial.id:
        raise NotFound("There is no such arm in this trial.")
    return arm


def tie_question(
    db: Db, staff: Staff, trial_id: int, arm_id: int, time: float, unit: TimeUnit, question_id: int
) -> None:
    """One that the facilitator wrote."""
    with changing(db, staff.study):
        arm = arm_in(db, trial_in(db, staff.study, trial_id), arm_id)
        question = question_in(db, staff.study, question_id)
        if question not in untied_questions(db, staff.study):
            raise Invalid({"question": "This is in a trial already, or is not a percentage."})
        time = converted(time, unit, arm.trial.unit)
        if not _new_times(db, arm, [time], "time"):
            raise Invalid({"time": "Another question asks about this time. Take that out first."})
        _tie(db, staff, arm, time, question)
        nudge(staff.study)


def tied_question(db: Db, study: Study, trial_id: int, question_id: int) -> Question:
    question = question_in(db, study, question_id)
    tie = tie_of(db, question)
    if tie is None or tie[0].trial is not trial_in(db, study, trial_id):
        raise NotFound("That question is no longer in this trial.")
    return question


def untie_question(db: Db, staff: Staff, trial_id: int, question_id: int) -> None:
    """It stays in the study, with its answers."""
    with changing(db, staff.study):
        question = tied_question(db, staff.study, trial_id, question_id)
        _untie(db, staff, question, trial_in(db, staff.study, trial_id))
        leave_set(db, staff, question)


def _untie(db: Db, staff: Staff, question: Question, trial: Trial) -> None:
    written = with_twin(db, question)[0]
    written.arm_id = written.time = None
    log(db, staff, SurvivalLog.TRIAL_LEFT, key=question.key, name=trial.name)
    nudge(staff.study)


def follow_edit(
    db: Db, staff: Staff, question: Question, new: Prompt, *, same_meaning: bool
) -> Effects:
    """Call before a question takes a `new` prompt. Models read its answers as an arm's survival at
    one time, so it leaves the trial if it may no longer ask for that."""
    if (tie := tie_of(db, question)) is None:
        return ()
    arm, subject = tie
    text = " ".join(new.text.split())
    reworded = text not in (" ".join(question.prompt["text"].split()), subject.text)
    if not asks_a_percentage(new):
        why = "it is no longer a percentage from 0 to 100, answered with a distribution"
    elif reworded and is_usual_question(text):
        why = "it now names another time, arm or event"
    elif reworded and not same_meaning:
        why = "it asks something else"
    elif reworded:
        return (Effect("stays in trial", f"It still stands for “{subject.title}”.", grave=False),)
    else:
        return ()
    _untie(db, staff, question, arm.trial)
    # A set whose questions all change their unit at once still holds.
    and_set = " and its set" if reworded and leave_set(db, staff, question) else ""
    told = (
        f"It leaves the trial “{arm.trial.name}”{and_set}, as {why}. Experts no longer see the "
        "curve beside it, and survival models no longer use its answers. On the trial's page you "
        "can tie a question to a time again."
    )
    return (Effect("left trial", told),)


def follow_subject(db: Db, staff: Staff, question: Question, was: Subject, now: Subject) -> Effects:
    """Whatever of the question still reads as we wrote it is corrected. Its answers stand, unless
    it now names another event."""
    old = new = spec_of(question)
    if old.prompt.text == was.text:
        new = replace(new, prompt=replace(old.prompt, text=now.text))
    if old.title == was.title:
        new = replace(new, title=now.title)
    if new == old:
        return ()
    outdate(db, staff.study, f"question {question.id}")
    new = completed_spec(db, staff, question, new)
    return apply_edit(db, staff, with_twin(db, question), new, was.endpoint is now.endpoint)


def follow_keys(
    db: Db, staff: Staff, before: Mapping[Question, Subject], now: Mapping[Question, Subject]
) -> None:
    """Keys that we made follow a new name, though not a new unit: such a key is still true, and may
    be in someone's script. Two arms may have swapped names, so the old keys are given up first."""
    wanted = {}
    for question, was in before.items():
        found = re.fullmatch(rf"{re.escape(was.stem)}(_[\dp]+[dwmy])(_\d+)?", question.key)
        if found and now[question].stem != was.stem:
            wanted[question] = question.key, now[question].stem + found[1]
            for copy in with_twin(db, question):
                change_key(db, copy, f" {copy.id}")
    for question, (old, new) in wanted.items():
        taken = {other.key for other in studies.questions(db, question.study_id)}
        redefine(db, staff.study, question, replace(spec_of(question), key=_free_key(new, taken)))
        for hooks in HOOKS:
            hooks.after_edit(db, staff.study, question)
        outdate(db, staff.study, f"question {question.id}")
        log(db, staff, Logged.QUESTION_RENAMED, old_key=old, key=question.key)
