"""The question editor and the preview."""

from dataclasses import dataclass
from typing import Any

from fastapi import APIRouter, Request, Response
from fastapi.responses import JSONResponse

from app.domain.answers import read_rationale, read_statement
from app.domain.curves import CURVES
from app.domain.errors import Invalid, Refused
from app.domain.forms import Entries, Fields
from app.domain.methods import CONTINUOUS, EDITABLE, METHODS, OTHER_KINDS
from app.domain.protocols import template_of
from app.domain.question_parts import Part
from app.domain.questions import read_spec, spec_entries
from app.domain.saves import Conflict
from app.services.changes import Staff
from app.services.hooks import gather
from app.services.questions import questions
from app.services.questions.conditions import suppositions
from app.services.questions.edit_effects import Effects
from app.services.questions.editing import Unconfirmed, edit_question
from app.services.questions.images import check_definition
from app.services.questions.questions import has_answers, question_in, spec_of
from app.services.questions.sections import add_question_to
from app.services.questions.versions import tally_answers
from app.services.studies.protocol import steps_of
from app.store import studies
from app.store.engine import Db
from app.web.access import Facilitator
from app.web.feedback import preview_form, preview_reply
from app.web.options import Choice, as_choices, as_options
from app.web.rendering import form_again, page, redirect
from app.web.site import DbHandle, Posted, chosen

router = APIRouter(prefix="/questions")

_EDITOR = "facilitator/question.html"
_CARRIED_OVER = (
    "method",
    "levels",
    "custom_levels",
    "common_level",
    "cuts",
    *(f"allow_{key}" for key in CONTINUOUS),
)


@dataclass(frozen=True)
class MethodChoices:
    """The editor shows `first`, and folds the others away."""

    first: list[Choice]
    for_one_quantity: list[Choice]
    for_other_kinds: list[Choice]

    @property
    def folded_keys(self) -> list[str]:
        return [key for key, _, _ in self.for_one_quantity + self.for_other_kinds]

    @property
    def keys(self) -> list[str]:
        return [key for key, _, _ in self.first] + self.folded_keys


def _allows_switching(entries: Entries) -> bool:
    return any(entries.get(f"allow_{key}") for key in CONTINUOUS)


def _offered(staff: Staff) -> dict[str, Any]:
    """The methods and the curves that the editor offers."""
    steps = steps_of(staff.study)
    continuous, others = as_choices(CONTINUOUS), as_choices(OTHER_KINDS)
    if steps.crossover:
        a, b = METHODS[steps.crossover_a], METHODS[steps.crossover_b]
        both = a.key, "By both methods", f"“{a.label}” and “{b.label}”, as set under Protocol."
        offered = MethodChoices([both], [], others)
    else:
        offered = MethodChoices(continuous[:3], continuous[3:], others)
    curves = [(key, label.capitalize()) for key, label in as_options(CURVES)]
    return {
        "offered": offered,
        "curve_options": [("", "Automatic"), *curves],
        "allows_switching": _allows_switching,
    }


def _list_url(staff: Staff) -> str:
    return f"/studies/{staff.study.id}/questions"


@router.get("/new")
def new_page(request: Request, db: DbHandle, staff: Facilitator) -> Response:
    """Starts from the last question's method, since a study usually keeps to one."""
    earlier = [q for q in studies.questions(db, staff.study.id) if q.prompt["method"] in CONTINUOUS]
    earlier = [question for question in earlier if question.part is not Part.B]
    steps = steps_of(staff.study)
    last = spec_entries(spec_of(earlier[-1])) if earlier else template_of(steps).editor
    entries = {name: last[name] for name in _CARRIED_OVER if name in last}
    entries |= {"method": steps.crossover_a} if steps.crossover else {}
    return page(request, _EDITOR, entries=entries, question=None, **_offered(staff))


@router.post("/new")
def add(request: Request, db: DbHandle, staff: Facilitator, entries: Posted) -> Response:
    section_id = chosen(request.query_params.get("section"))
    try:
        spec = read_spec(entries)
        check_definition(db, staff.study, spec, None)
        question = add_question_to(db, staff, section_id, spec)
    except Refused as refusal:
        return form_again(request, _EDITOR, entries, refusal, question=None, **_offered(staff))
    return onward(request, staff, entries, question.id, f"{question.key} is added.")


def onward(
    request: Request, staff: Staff, entries: dict[str, str], question_id: int, notice: str
) -> Response:
    another = f"/new?{request.url.query}".rstrip("?")  # It may name a section.
    then = {"another": another, "preview": f"/{question_id}/preview"}.get(
        entries.get("then", ""), ""
    )
    return redirect(request, _list_url(staff) + then, notice)


def editing(
    db: Db, staff: Staff, question_id: int, refusal: Refused | None = None
) -> dict[str, Any]:
    question = question_in(db, staff.study, question_id)
    return {
        "question": question,
        "answered": any(has_answers(db, each) for each in questions.with_twin(db, question)),
        "suppositions": suppositions(db, staff.study.id).get(question.id, ()),
        "uses": questions.uses_of(db, question),
        **gather(lambda hooks: hooks.on_question_editor(db, question)),
        "tally": tally_answers(db, staff.study, [question])[question.id],
        "stored": spec_of(question) if isinstance(refusal, Conflict) else None,
        "unconfirmed": refusal if isinstance(refusal, Unconfirmed) else None,
    }


@router.get("/{question_id:id}")
def edit_page(request: Request, db: DbHandle, staff: Facilitator, question_id: int) -> Response:
    context = editing(db, staff, question_id)
    if context["question"].part is Part.B:
        written, _ = questions.with_twin(db, context["question"])
        return redirect(request, f"{_list_url(staff)}/{written.id}")
    spec = spec_of(context["question"])
    if spec.prompt.method not in EDITABLE:
        editor = METHODS[spec.prompt.method].editor
        return redirect(request, f"/studies/{staff.study.id}/{editor}/{question_id}")
    entries = spec_entries(spec)
    return page(request, _EDITOR, entries=entries, **context, **_offered(staff))


@router.post("/{question_id:id}")
def edit(
    request: Request, db: DbHandle, staff: Facilitator, question_id: int, entries: Posted
) -> Response:
    before = spec_of(question_in(db, staff.study, question_id))
    try:
        spec = read_spec(entries, before)
        check_definition(db, staff.study, spec, before)
        effects = edit_question(db, staff, question_id, spec, entries)
    except Refused as refusal:
        context = editing(db, staff, question_id, refusal)
        return form_again(request, _EDITOR, entries, refusal, **context, **_offered(staff))
    return onward(request, staff, entries, question_id, saved_notice(effects))


def saved_notice(effects: Effects, done: str = "The question is saved.") -> str:
    return " ".join([done, *(effect.text for effect in effects)])


@router.get("/{question_id:id}/preview")
def preview(request: Request, db: DbHandle, staff: Facilitator, question_id: int) -> Response:
    question = question_in(db, staff.study, question_id)
    return page(
        request,
        "facilitator/preview.html",
        question_id=question_id,
        suppositions=suppositions(db, staff.study.id).get(question_id, ()),
        asked=preview_form(db, question, spec_of(question).prompt),
    )


@router.post("/{question_id:id}/preview/feedback")
def preview_feedback(
    db: DbHandle, staff: Facilitator, question_id: int, entries: Posted
) -> Response:
    question = question_in(db, staff.study, question_id)
    return preview_reply(db, entries, question, spec_of(question).prompt)


@router.post("/{question_id:id}/preview/answer")
def preview_answer(db: DbHandle, staff: Facilitator, question_id: int, entries: Posted) -> Response:
    prompt = spec_of(question_in(db, staff.study, question_id)).prompt
    fields = Fields(entries)
    read_rationale(fields)
    try:
        if entries.get("intent") != "skip":
            read_statement(fields, prompt)
    except Invalid as refusal:
        return JSONResponse({"problems": refusal.problems}, 422)
    return JSONResponse({"sent": "preview"})
