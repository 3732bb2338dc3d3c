"""The facilitator's pages for a study's wordings."""

from contextlib import AbstractContextManager
from typing import Any

from fastapi import APIRouter, Request, Response

from app.domain.errors import Refused
from app.domain.language_choice import NO_BROWSER, languages_for
from app.domain.languages import LANGUAGES
from app.domain.translation import speaking
from app.domain.wordings import PARTS, language_name
from app.features.languages import wording_edits
from app.features.languages.wording_edits import (
    Undecided,
    entries_of,
    original_mark,
    require_language,
    wordable_in,
)
from app.features.languages.wording_progress import item_of, items_in, progress
from app.features.languages.wording_record import read_record
from app.services.changes import Staff
from app.services.questions.conditions import suppositions
from app.services.questions.questions import question_in
from app.services.questions.wordings_shown import in_wording, shown_text
from app.services.stale_forms import theirs_of
from app.store import studies
from app.store.engine import Db
from app.store.tables import Question
from app.web.access import Facilitator
from app.web.facilitator.questions import preview_answer
from app.web.feedback import preview_form, preview_reply
from app.web.rendering import form_again, page, redirect
from app.web.site import DbHandle, Posted

router = APIRouter(prefix="/languages")

_OVERVIEW, _EDITOR = "features/languages/wordings.html", "features/languages/wording.html"
_ITEM = "/{code}/{kind}/{item_id:id}"
_PREVIEW = "/{code}/question/{question_id:id}/preview"


def _home(staff: Staff) -> str:
    return f"/studies/{staff.study.id}/languages"


def _language(code: str) -> dict[str, str]:
    return {"code": require_language(code), "name": language_name(code)}


def _overview(db: Db, staff: Staff) -> dict[str, Any]:
    listed, unstated = progress(db, staff.study)
    options = sorted(LANGUAGES.items(), key=lambda each: each[1])
    return {"listed": listed, "unstated": unstated, "options": options}


@router.get("")
def overview(request: Request, db: DbHandle, staff: Facilitator, add: str = "") -> Response:
    if add in LANGUAGES:
        return redirect(request, f"{_home(staff)}/{add}")
    entries = {"language": staff.study.language}
    return page(request, _OVERVIEW, entries=entries, **_overview(db, staff))


@router.post("")
def state_language(request: Request, db: DbHandle, staff: Facilitator, entries: Posted) -> Response:
    try:
        wording_edits.state_language(db, staff, entries)
    except Refused as refusal:
        context = _overview(db, staff) | {"theirs": theirs_of(refusal)}
        return form_again(request, _OVERVIEW, entries, refusal, **context)
    return redirect(request, _home(staff), "The language of the original is saved.")


@router.get("/record")
def record_page(request: Request, db: DbHandle, staff: Facilitator) -> Response:
    return page(
        request,
        "features/languages/wording_record.html",
        record=read_record(db, staff),
        experts={expert.id: expert for expert in studies.experts(db, staff.study.id)},
        parts=PARTS,
    )


@router.post("/record/{question_id:id}")
def count_answers(
    request: Request, db: DbHandle, staff: Facilitator, question_id: int, entries: Posted
) -> Response:
    counts = entries.get("counts") == "yes"
    wording_edits.count_answers_to(
        db, staff, question_id, entries.get("wording", ""), counts=counts
    )
    notice = "Those answers count again." if counts else "Those answers no longer count."
    return redirect(request, f"{_home(staff)}/record", notice)


@router.get("/{code}")
def language_page(request: Request, db: DbHandle, staff: Facilitator, code: str) -> Response:
    context = {**_language(code), "items": items_in(db, staff.study, code)}
    return page(request, "features/languages/wordings_in.html", **context)


@router.post("/{code}/delete")
def delete(request: Request, db: DbHandle, staff: Facilitator, code: str) -> Response:
    wording_edits.delete_language(db, staff, require_language(code))
    return redirect(request, _home(staff), f"The wordings in {language_name(code)} are deleted.")


def _editing(db: Db, staff: Staff, code: str, kind: str, item_id: int) -> dict[str, Any]:
    item = item_of(wordable_in(db, staff.study, kind, item_id), code)
    return {**_language(code), "item": item, "original": original_mark(item)}


@router.get(_ITEM)
def edit_page(
    request: Request, db: DbHandle, staff: Facilitator, code: str, kind: str, item_id: int
) -> Response:
    context = _editing(db, staff, code, kind, item_id)
    return page(request, _EDITOR, entries=entries_of(context["item"]), **context)


@router.post(_ITEM)
def edit(
    request: Request,
    db: DbHandle,
    staff: Facilitator,
    code: str,
    kind: str,
    item_id: int,
    entries: Posted,
) -> Response:
    listing, own = f"{_home(staff)}/{require_language(code)}", f"{kind}/{item_id}"
    try:
        fate = wording_edits.save_wording(db, staff, kind, item_id, code, entries)
    except Refused as refusal:
        context = _editing(db, staff, code, kind, item_id) | {"theirs": theirs_of(refusal)}
        answered = refusal.experts if isinstance(refusal, Undecided) else 0
        return form_again(request, _EDITOR, entries, refusal, answered=answered, **context)
    onward = f"{listing}#{kind}-{item_id}"
    if entries.get("then") == "preview":
        onward = f"{listing}/{own}/preview"
    elif entries.get("then") == "next":
        items = items_in(db, staff.study, code)
        paths = [item.path for item in items]
        later = items[paths.index(own) + 1 :] if own in paths else items
        onward = next((f"{listing}/{item.path}" for item in later if item.to_do), listing)
    return redirect(request, onward, f"The wording is saved. {fate}".strip())


def _reading(code: str) -> AbstractContextManager[None]:
    return speaking(languages_for(NO_BROWSER, require_language(code)))


@router.get(f"{_ITEM}/preview")
def preview(
    request: Request, db: DbHandle, staff: Facilitator, code: str, kind: str, item_id: int
) -> Response:
    study = staff.study
    thing = wordable_in(db, study, kind, item_id)
    context: dict[str, Any] = {**_language(code), "item": item_of(thing, code)}
    with _reading(code):
        if isinstance(thing, Question):
            context["asked"] = preview_form(db, thing, in_wording(thing, thing.prompt))
            context["suppositions"] = suppositions(db, study.id).get(thing.id, ())
        else:
            parts = (text.part for text in context["item"].texts)
            context["texts"] = {part: shown_text(study, thing, part) for part in parts}
        return page(request, "features/languages/wording_preview.html", **context)


@router.post(f"{_PREVIEW}/feedback")
def preview_feedback(
    db: DbHandle, staff: Facilitator, code: str, question_id: int, entries: Posted
) -> Response:
    question = question_in(db, staff.study, question_id)
    with _reading(code):
        return preview_reply(db, entries, question, in_wording(question, question.prompt))


@router.post(f"{_PREVIEW}/answer")
def try_answer(
    db: DbHandle, staff: Facilitator, code: str, question_id: int, entries: Posted
) -> Response:
    with _reading(code):
        return preview_answer(db, staff, question_id, entries)
