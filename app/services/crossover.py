"""Switching the cross-over on and off, and choosing its methods."""

from dataclasses import replace
from secrets import randbelow

from app.domain.crossover import ARMS, WRITTEN, Part, by_method, extra_questions
from app.domain.errors import Invalid, Refused
from app.domain.forms import Entries, Fields
from app.domain.methods import CONTINUOUS
from app.domain.steps import Steps
from app.services.changes import Staff, changing, log, nudge
from app.services.order import allocate
from app.services.questions import (
    definition_of,
    insert_parts,
    redefine,
    renumber,
    running_sessions,
    twin_definition,
)
from app.services.steps import steps_of
from app.store import crossover, studies
from app.store.engine import Db
from app.store.tables import Study


def fresh_seed() -> int:
    return randbelow(10**9)


def _take_apart(db: Db, study: Study) -> None:
    for question in studies.questions(db, study.id):
        if question.part in WRITTEN:
            question.part = Part.ONCE
        else:
            db.delete(question)
    for expert in studies.experts(db, study.id, removed_too=True):
        expert.starts_with = None
    db.flush()
    renumber(studies.questions(db, study.id))


def set_up(db: Db, study: Study) -> None:
    """Add the second copies and the extra questions, within the caller's transaction."""
    steps = steps_of(study)
    steps = replace(steps, crossover_seed=steps.crossover_seed or fresh_seed())
    study.steps = steps.to_json()
    added = extra_questions(steps.crossover_a, steps.crossover_b)
    for question in studies.questions(db, study.id):
        if question.prompt["method"] in CONTINUOUS:
            redefine(db, study, question, by_method(definition_of(question), steps.crossover_a))
            question.part = Part.A
            added.append((Part.B, twin_definition(steps, question)))
    insert_parts(db, study, added)
    allocate(db, study)


def _read(steps: Steps, entries: Entries) -> Steps:
    if "switch" in entries:
        return replace(steps, crossover=entries["switch"] == "on")
    fields, keys = Fields(entries), {key: key for key in CONTINUOUS}
    a = fields.choice("crossover_a", keys, steps.crossover_a)
    b = fields.choice("crossover_b", keys, steps.crossover_b)
    counted = fields.choice("crossover_counted", {arm.value: arm.value for arm in ARMS}, "a")
    fields.finish()
    if a == b:
        raise Invalid({"crossover_b": "Choose two different methods."})
    return replace(steps, crossover_a=a, crossover_b=b, crossover_counted=counted)


def edit_crossover(db: Db, staff: Staff, entries: Entries) -> None:
    study = staff.study
    with changing(db, study):
        before = steps_of(study)
        steps = _read(before, entries)
        if steps == before:
            return
        study.steps = steps.to_json()
        if replace(steps, crossover_counted=before.crossover_counted) != before:
            if crossover.begun(db, study.id):
                raise Refused(
                    "Experts have begun to answer, so the cross-over and its methods are fixed. "
                    "To try another design, clone the study under Settings."
                )
            if running_sessions(db, study):
                raise Refused("End the running sessions before you change the cross-over.")
            _take_apart(db, study)
            if steps.crossover:
                set_up(db, study)
        log(db, staff, "Changed the protocol: cross-over")
        nudge(study)
