"""An expert's part in the group steps: comments, sign-off, their scorecard and the keyboard."""

from typing import Any

from fastapi import APIRouter, Request, Response
from fastapi.responses import JSONResponse

from app.charts.group import seed_figure
from app.charts.ranges import range_caption
from app.services import comments, consensus, interview
from app.services.experts import Seat
from app.services.room import Room
from app.services.scorecards import own_scorecard
from app.services.stage import Stage, stage_for
from app.services.together import together_for
from app.web.access import Queued, Seated
from app.web.feedback import feedback_json
from app.web.rendering import fragment, page, redirect
from app.web.site import DbHandle, Posted, chosen

router, queued = APIRouter(), APIRouter()


def group_context(room: Room, seat: Seat, stage: Stage) -> dict[str, Any]:
    group = together_for(room, seat, stage)
    typed = group.typed
    feedback = typed and feedback_json(typed.entries, typed.prompt, typed.family)
    return {"group": group, "typed_feedback": feedback}


@queued.get("/group")
async def group_part(request: Request, ticket: Queued, question: str = "") -> Response:
    def draw(room: Room, seat: Seat) -> Response:
        stage = stage_for(room, seat, chosen(question))
        context, home = group_context(room, seat, stage), f"/seat/{seat.link_id}"
        return fragment(request, "group/expert.html", stage=stage, home=home, **context)

    return await ticket.read("group", draw)


@router.post("/rounds/{round_id:id}/comment")
def comment(db: DbHandle, seat: Seated, round_id: int, entries: Posted) -> Response:
    comments.add_comment(db, seat, round_id, entries)
    return JSONResponse({})


@router.post("/rounds/{round_id:id}/discussed")
def discussed(request: Request, db: DbHandle, seat: Seated, round_id: int) -> Response:
    question_id = comments.finish_discussing(db, seat, round_id)
    return redirect(request, f"/seat/{seat.link_id}/next?after={question_id}")


@router.post("/rounds/{round_id:id}/sign")
def sign(db: DbHandle, seat: Seated, round_id: int, entries: Posted) -> Response:
    consensus.sign_off(db, seat, round_id, entries)
    return JSONResponse({})


@router.post("/keyboard")
def take_keyboard(request: Request, db: DbHandle, seat: Seated) -> Response:
    interview.take_keyboard(db, seat)
    return redirect(request, f"/seat/{seat.link_id}")


@router.get("/scorecard")
def scorecard(request: Request, db: DbHandle, seat: Seated) -> Response:
    card = own_scorecard(db, seat)
    return page(
        request,
        "expert/scorecard.html",
        card=card,
        figures=[seed_figure(seed, card.levels) for seed in card.seeds],
        caption=range_caption(card.levels),
        home=f"/seat/{seat.link_id}",
    )
