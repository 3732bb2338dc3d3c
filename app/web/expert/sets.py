"""What the script of a set's screen calls."""

from fastapi import APIRouter, Response

from app.services.panel.experts import Seat
from app.services.sessions import set_answers
from app.services.sessions.batch import Batch
from app.web.access import Queued
from app.web.sending import answer_reply, draft_reply
from app.web.set_feedback import set_feedback_reply
from app.web.site import Posted, RoundIds
from app.web.speakers import EXPERT

queued = APIRouter(prefix="/sets/{round_ids:ids}")


@queued.post("/feedback")
async def feedback(seat_token: Queued, round_ids: RoundIds, entries: Posted) -> Response:
    def explain(batch: Batch, seat: Seat) -> Response:
        rounds = set_answers.rounds_put_to(batch, seat, round_ids)
        return set_feedback_reply(batch, seat.expert, rounds, entries, EXPERT)

    return await seat_token.read(round_ids[0], explain)


@queued.post("/draft")
async def save_drafts(seat_token: Queued, round_ids: RoundIds, entries: Posted) -> Response:
    def save(batch: Batch, seat: Seat) -> Response:
        return draft_reply(
            seat.study, lambda: set_answers.save_drafts(batch, seat, round_ids, entries)
        )

    return await seat_token.change(round_ids[0], save)


@queued.post("/answer")
async def submit(seat_token: Queued, round_ids: RoundIds, entries: Posted) -> Response:
    def send(batch: Batch, seat: Seat) -> Response:
        return answer_reply(
            seat.study,
            entries,
            lambda skip: set_answers.submit_answers(batch, seat, round_ids, entries, skip=skip),
        )

    return await seat_token.change(round_ids[0], send)
