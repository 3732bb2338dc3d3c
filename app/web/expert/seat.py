"""An expert's page, and what its script calls."""

from collections.abc import AsyncIterator

from fastapi import APIRouter, Request, Response
from fastapi.responses import HTMLResponse, JSONResponse
from fastapi.sse import EventSourceResponse, ServerSentEvent

from app.services.panel.experts import Seat
from app.services.sessions import answers, interview
from app.services.sessions.batch import Batch
from app.services.sessions.expert_view import expert_view, next_to_do
from app.services.sessions.group_view import group_view
from app.services.sessions.practice import practice_verdict
from app.web.access import SEAT_COOKIE, Queued, Seated
from app.web.expert.screen import screen_context, screen_html
from app.web.feedback import round_feedback
from app.web.rendering import fragment, page, redirect
from app.web.sending import answer_reply, draft_reply, verdict_reply
from app.web.site import DbHandle, Posted, chosen
from app.web.streams import nudges

router, queued = APIRouter(), APIRouter()


@queued.get("")
async def seat_page(request: Request, seat_token: Queued, question: str = "") -> Response:
    def draw(batch: Batch, seat: Seat) -> Response:
        current = expert_view(batch, seat, chosen(question))
        return page(
            request,
            "expert/seat.html",
            name=seat.expert.name,
            token=request.cookies[f"{SEAT_COOKIE}{seat.link_id}"],
            chosen=chosen(question),
            **screen_context(seat, current),
            group=group_view(batch, seat, current),
        )

    return await seat_token.read("stage", draw)


@queued.get("/stage")
async def view(request: Request, seat_token: Queued) -> Response:
    # Declared as parameters, these two would take a tenth of the time to open a question.
    key, question = map(request.query_params.get, ("key", "question"))

    def draw(batch: Batch, seat: Seat) -> Response:
        current = expert_view(batch, seat, chosen(question))
        if current.key == key:
            return Response(status_code=204)
        return HTMLResponse(screen_html(request, batch, seat, current))

    return await seat_token.read("stage", draw)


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


@queued.post("/rounds/{round_id:id}/feedback")
async def feedback(seat_token: Queued, round_id: int, entries: Posted) -> Response:
    def explain(batch: Batch, seat: Seat) -> Response:
        return round_feedback(batch.db, entries, answers.round_put_to(batch, seat, round_id))

    return await seat_token.read(round_id, explain)


@queued.post("/rounds/{round_id:id}/draft")
async def save_draft(seat_token: Queued, round_id: int, entries: Posted) -> Response:
    def save(batch: Batch, seat: Seat) -> Response:
        return draft_reply(seat.study, lambda: answers.save_draft(batch, seat, round_id, entries))

    return await seat_token.change(round_id, save)


@queued.post("/rounds/{round_id:id}/answer")
async def submit(seat_token: Queued, round_id: int, entries: Posted) -> Response:
    def send(batch: Batch, seat: Seat) -> Response:
        return answer_reply(
            seat.study,
            entries,
            lambda skip: answers.submit_answer(batch, seat, round_id, entries, skip=skip),
        )

    return await seat_token.change(round_id, send)


@router.post("/rounds/{round_id:id}/reveal")
def see_reveal(request: Request, db: DbHandle, seat: Seated, round_id: int) -> Response:
    question_id = answers.see_reveal(db, seat, round_id)
    return redirect(request, f"/seat/{seat.link_id}?question={question_id}")


@queued.get("/group")
async def group_part(request: Request, seat_token: Queued, question: str = "") -> Response:
    def draw(batch: Batch, seat: Seat) -> Response:
        view, home = expert_view(batch, seat, chosen(question)), f"/seat/{seat.link_id}"
        group = group_view(batch, seat, view)
        return fragment(request, "expert/group.html", view=view, home=home, group=group)

    return await seat_token.read("group", draw)


@router.post("/keyboard")
def take_keyboard(request: Request, db: DbHandle, seat: Seated) -> Response:
    interview.take_keyboard(db, seat)
    return redirect(request, f"/seat/{seat.link_id}")


@router.post("/rounds/{round_id:id}/truth")
def truth(db: DbHandle, seat: Seated, round_id: int) -> Response:
    return JSONResponse(verdict_reply(practice_verdict(db, seat, round_id)))
