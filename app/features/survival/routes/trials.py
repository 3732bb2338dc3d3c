"""A study's trials: their pages, their questions and their corrections."""

from collections.abc import Sequence
from typing import Any

from fastapi import APIRouter, Request, Response

from app.domain.errors import Invalid, NotFound, Refused
from app.domain.forms import Entries, Fields
from app.domain.rounds import SessionKind
from app.features.survival import store
from app.features.survival.charts.backdrop import ArmBackdrop
from app.features.survival.rules.times import read_time, read_times
from app.features.survival.rules.trial_fields import read_unit, read_way, way_entries
from app.features.survival.service import asking, corrections, tables
from app.features.survival.service.formula_inputs import models_using
from app.features.survival.service.shown import shown_arm
from app.features.survival.service.trial_view import (
    ArmView,
    arm_views,
    population_end,
    trial_lines,
)
from app.features.survival.service.trials import delete_trial, trial_in
from app.services.changes import Staff
from app.services.questions.questions import delete_questions, running_sessions, spec_of, uses_of
from app.services.stale_forms import theirs_of
from app.store.engine import Db
from app.store.tables import Trial
from app.web.access import Facilitator, Member
from app.web.rendering import form_again, page, plural, redirect, shortened
from app.web.site import DbHandle, Posted

router = APIRouter(prefix="/trials")
for_facilitators = APIRouter(prefix="/trials")

_PAGE = "features/survival/trial.html"


def trial_url(staff: Staff, trial_id: int) -> str:
    return f"/studies/{staff.study.id}/trials/{trial_id}"


def _context(db: Db, staff: Staff, trial: Trial) -> dict[str, Any]:
    views, own_use = arm_views(db, trial), f"the trial “{trial.name}”"
    return {
        "trial": trial,
        "arms": views,
        "pictures": {
            view.arm.id: [ArmBackdrop(shown_arm(db, view.arm, scenario=s)) for s in (False, True)]
            for view in views
        },
        "file_unit": views[0].arm.patients["unit"],
        "population_end": population_end(trial),
        "stored_runs": len(store.runs_of(db, trial)),
        "formula_models": models_using(db, trial),
        "uses": {
            each.question.id: [use for use in uses_of(db, each.question) if use != own_use]
            for view in views
            for each in view.asked
        },
        "untied": [
            (question.id, f"{question.key}: {shortened(question.heading, 60)}")
            for question in asking.untied_questions(db, staff.study)
        ],
    }


def _times_entries(trial: Trial, views: Sequence[ArmView]) -> dict[str, str]:
    """Another time is asked of the same arms as the others, and in the same way."""
    asked = [view for view in views if view.asked]
    way = way_entries(spec_of(asked[0].asked[-1].question).prompt) if asked else {}
    ticks = {f"ask{view.arm.id}": "yes" for view in asked or views}
    return {**way, **ticks, "time_unit": trial.unit.value}


def _again(
    request: Request,
    db: Db,
    staff: Staff,
    trial_id: int,
    typed: Entries,
    refusal: Refused,
    form: str,
) -> Response:
    if isinstance(refusal, NotFound):
        raise refusal
    trial = trial_in(db, staff.study, trial_id)
    context = _context(db, staff, trial)
    context.update(refused=form, theirs=theirs_of(refusal))
    times = {} if form == "times" else _times_entries(trial, context["arms"])
    entries = corrections.trial_entries(db, trial) | times | dict(typed)
    return form_again(request, _PAGE, entries, refusal, **context)


@router.get("")
def trials_page(request: Request, db: DbHandle, staff: Member) -> Response:
    return page(request, "features/survival/trials.html", trials=trial_lines(db, staff.study.id))


@router.get("/{trial_id:id}")
def trial_page(request: Request, db: DbHandle, staff: Member, trial_id: int) -> Response:
    trial = trial_in(db, staff.study, trial_id)
    context = _context(db, staff, trial)
    entries = corrections.trial_entries(db, trial) | _times_entries(trial, context["arms"])
    return page(request, _PAGE, entries=entries, refused="", **context)


@for_facilitators.post("/{trial_id:id}")
def correct(
    request: Request, db: DbHandle, staff: Facilitator, trial_id: int, entries: Posted
) -> Response:
    try:
        remarks = corrections.correct_trial(db, staff, trial_id, entries)
    except Refused as refusal:
        return _again(request, db, staff, trial_id, entries, refusal, "trial")
    return redirect(
        request, trial_url(staff, trial_id), " ".join(["The trial is saved.", *remarks])
    )


@for_facilitators.post("/{trial_id:id}/times")
def ask(
    request: Request, db: DbHandle, staff: Facilitator, trial_id: int, entries: Posted
) -> Response:
    """A form without `ticks` asks about every arm."""
    fields, arms = Fields(entries), store.arms(db, trial_in(db, staff.study, trial_id).id)
    unit = read_unit(fields, "time_unit")
    needed = "Enter the times, such as 5, 10."
    times = fields.value("times", lambda text: read_times(text, unit), needed=needed)
    ticked = [arm.id for arm in arms if fields.raw(f"ask{arm.id}") or not fields.raw("ticks")]
    if not ticked:
        fields.problems["ticks"] = "Tick at least one arm."
    try:
        way = read_way(fields)
        if not (added := asking.ask_times(db, staff, trial_id, times or (), unit, way, ticked)):
            raise Invalid({"times": "Experts are already asked about that."})
    except Refused as refusal:
        return _again(request, db, staff, trial_id, entries, refusal, "times")
    notice = f"Added {plural(len(added), 'question')}, listed beneath the curves."
    if any(s.kind is not SessionKind.SELF_PACED for s in running_sessions(db, staff.study)):
        notice += " They are on the running session's agenda, and open if their set is."
    return redirect(request, trial_url(staff, trial_id), notice)


@for_facilitators.post("/{trial_id:id}/tie")
def tie(
    request: Request, db: DbHandle, staff: Facilitator, trial_id: int, entries: Posted
) -> Response:
    fields, trial = Fields(entries), trial_in(db, staff.study, trial_id)
    arms = {str(arm.id): arm.id for arm in store.arms(db, trial.id)}
    free = {str(each.id): each.id for each in asking.untied_questions(db, staff.study)}
    arm_id = fields.choice("tie_arm", arms, next(iter(arms)))
    if (question_id := free.get(fields.raw("question"))) is None:
        fields.problems["question"] = "Choose a question."
    unit = read_unit(fields, "tie_unit")
    time = fields.value("time", lambda text: read_time(text, unit), needed="Enter the time.")
    try:
        fields.finish()
        assert time is not None
        assert question_id is not None
        asking.tie_question(db, staff, trial_id, arm_id, time, unit, question_id)
    except Refused as refusal:
        return _again(request, db, staff, trial_id, entries, refusal, "tie")
    return redirect(request, trial_url(staff, trial_id), "The question is now in the trial.")


@for_facilitators.post("/{trial_id:id}/questions/{question_id:id}/remove")
def remove_question(
    request: Request,
    db: DbHandle,
    staff: Facilitator,
    trial_id: int,
    question_id: int,
    entries: Posted,
) -> Response:
    if entries.get("keep"):
        asking.untie_question(db, staff, trial_id, question_id)
        notice = "The question is out of the trial. It is still on the Questions tab."
    else:
        question = asking.tied_question(db, staff.study, trial_id, question_id)
        delete_questions(db, staff, [question.id])
        notice = "The question is deleted."
    return redirect(request, trial_url(staff, trial_id), notice)


@for_facilitators.post("/{trial_id:id}/arms/{arm_id:id}/set")
def restore_set(
    request: Request, db: DbHandle, staff: Facilitator, trial_id: int, arm_id: int
) -> Response:
    corrections.put_in_order(db, staff, trial_id, arm_id)
    return redirect(request, trial_url(staff, trial_id), "The questions are a falling set.")


@for_facilitators.post("/{trial_id:id}/population/delete")
def remove_population(
    request: Request, db: DbHandle, staff: Facilitator, trial_id: int
) -> Response:
    tables.put_population(db, staff, trial_id, None)
    return redirect(request, trial_url(staff, trial_id), "The general population is removed.")


@router.post("/{trial_id:id}/later/delete")
def remove_later(request: Request, db: DbHandle, staff: Member, trial_id: int) -> Response:
    tables.remove_later(db, staff, trial_id)
    return redirect(request, trial_url(staff, trial_id), "The later follow-up is removed.")


@for_facilitators.post("/{trial_id:id}/delete")
def delete(request: Request, db: DbHandle, staff: Facilitator, trial_id: int) -> Response:
    delete_trial(db, staff, trial_id)
    return redirect(request, f"/studies/{staff.study.id}/trials", "The trial is deleted.")
