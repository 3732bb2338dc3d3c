"""An expert's page, and what its script calls."""

from collections.abc import AsyncIterator
from typing import Any

from fastapi import APIRouter, Request, Response
from fastapi.responses import JSONResponse
from fastapi.sse import EventSourceResponse, ServerSentEvent

from app.domain.prompt import Prompt
from app.services import answers
from app.services.experts import Seat
from app.services.stage import Stage, next_to_do, stage_for
from app.services.together import has_group_part
from app.web.access import SEAT_COOKIE, Seated
from app.web.expert.group import group_context
from app.web.feedback import feedback_json
from app.web.rendering import fragment, page, redirect
from app.web.sending import sent_json
from app.web.site import DbHandle, Posted, chosen, whole
from app.web.streams import nudges

router = APIRouter()


def _context(seat: Seat, stage: Stage) -> dict[str, Any]:
    asked = stage.asked
    feedback = asked and feedback_json(asked.entries, asked.prompt, asked.family)
    shown = {"seat": seat, "stage": stage, "home": f"/seat/{seat.link_id}", "feedback": feedback}
    return shown | {"together": has_group_part(seat, stage)}


@router.get("")
def seat_page(request: Request, db: DbHandle, seat: Seated, question: str = "") -> Response:
    current = stage_for(db, seat, chosen(question))
    return page(
        request,
        "expert/seat.html",
        name=seat.expert.name,
        token=request.cookies[f"{SEAT_COOKIE}{seat.link_id}"],
        chosen=chosen(question),
        **_context(seat, current),
        **group_context(db, seat, current),
    )


@router.get("/stage")
def stage(
    request: Request, db: DbHandle, seat: Seated, key: str = "", question: str = ""
) -> Response:
    current = stage_for(db, seat, chosen(question))
    if current.key == key:
        return Response(status_code=204)
    return fragment(request, "expert/stage.html", **_context(seat, current))


@router.get("/next")
def next_question(request: Request, db: DbHandle, seat: Seated, after: int = 0) -> Response:
    question = next_to_do(db, seat, after)
    return redirect(
        request, f"/seat/{seat.link_id}" + (f"?question={question}" if question else "")
    )


@router.get("/events", response_class=EventSourceResponse)
async def events(request: Request, seat: Seated) -> AsyncIterator[ServerSentEvent]:
    async for event in nudges(request, seat.study, seat.expert.id):
        yield event


@router.post("/rounds/{round_id:id}/feedback")
def feedback(db: DbHandle, seat: Seated, round_id: int, entries: Posted) -> Response:
    round_ = answers.round_for(db, seat, round_id)
    prompt = Prompt.from_json(round_.prompt)
    return JSONResponse(feedback_json(entries, prompt, answers.family_for(round_.question, prompt)))


@router.post("/rounds/{round_id:id}/draft")
def save_draft(db: DbHandle, seat: Seated, round_id: int, entries: Posted) -> Response:
    age = whole(entries.get("age", "0"))
    return JSONResponse({"unsent": answers.save_draft(db, seat, round_id, entries, age)})


@router.post("/rounds/{round_id:id}/answer")
def submit(db: DbHandle, seat: Seated, round_id: int, entries: Posted) -> Response:
    return sent_json(
        entries, lambda skip: answers.submit_answer(db, seat, round_id, entries, skip=skip)
    )


@router.post("/rounds/{round_id:id}/reveal")
def see_reveal(request: Request, db: DbHandle, seat: Seated, round_id: int) -> Response:
    question_id = answers.see_reveal(db, seat, round_id)
    return redirect(request, f"/seat/{seat.link_id}?question={question_id}")
