"""A facilitator types an interviewee's answer."""

from fastapi import APIRouter, Request, Response

from app.domain.rounds import Typist
from app.services.sessions import answers, interview, set_answers
from app.services.sessions.sessions import round_in
from app.web.access import Facilitator
from app.web.facilitator.sessions import to_console
from app.web.feedback import round_feedback
from app.web.sending import answer_reply, draft_reply
from app.web.set_feedback import set_feedback_reply
from app.web.site import DbHandle, Posted, RoundIds
from app.web.speakers import INTERVIEWEE

router = APIRouter()

_SESSION = "/sessions/{session_id:id}"
_TYPING = "/rounds/{round_id:id}/turns/{turn:id}"
_TYPING_SET = "/typing/sets/{round_ids:ids}/turns/{turn:id}"


@router.post(f"{_TYPING}/feedback")
def feedback(db: DbHandle, staff: Facilitator, round_id: int, entries: Posted) -> Response:
    return round_feedback(db, entries, round_in(db, staff.study, round_id), INTERVIEWEE)


@router.post(f"{_TYPING}/draft")
def type_draft(db: DbHandle, staff: Facilitator, round_id: int, entries: Posted) -> Response:
    with interview.typing_for(db, staff, round_id) as (batch, seat):

        def save() -> bool:
            return answers.save_draft(batch, seat, round_id, entries, Typist.FACILITATOR)

        return draft_reply(staff.study, save)


@router.post(f"{_TYPING}/answer")
def type_answer(db: DbHandle, staff: Facilitator, round_id: int, entries: Posted) -> Response:
    with interview.typing_for(db, staff, round_id) as (batch, seat):

        def send(skip: bool) -> None:
            answers.submit_answer(
                batch, seat, round_id, entries, skip=skip, typist=Typist.FACILITATOR
            )

        return answer_reply(staff.study, entries, send)


@router.post(f"{_TYPING_SET}/feedback")
def set_feedback(
    db: DbHandle, staff: Facilitator, round_ids: RoundIds, entries: Posted
) -> Response:
    batch, seat = interview.seat_of_interviewee(db, staff, round_ids[0])
    rounds = set_answers.rounds_put_to(batch, seat, round_ids)
    return set_feedback_reply(batch, seat.expert, rounds, entries, INTERVIEWEE)


@router.post(f"{_TYPING_SET}/draft")
def type_drafts(db: DbHandle, staff: Facilitator, round_ids: RoundIds, entries: Posted) -> Response:
    with interview.typing_for(db, staff, round_ids[0]) as (batch, seat):

        def save() -> bool:
            return set_answers.save_drafts(batch, seat, round_ids, entries, Typist.FACILITATOR)

        return draft_reply(staff.study, save)


@router.post(f"{_TYPING_SET}/answer")
def type_answers(
    db: DbHandle, staff: Facilitator, round_ids: RoundIds, entries: Posted
) -> Response:
    with interview.typing_for(db, staff, round_ids[0]) as (batch, seat):

        def send(skip: bool) -> None:
            set_answers.submit_answers(
                batch, seat, round_ids, entries, skip=skip, typist=Typist.FACILITATOR
            )

        return answer_reply(staff.study, entries, send)


@router.post(f"{_SESSION}/keyboard")
def keyboard(
    request: Request, db: DbHandle, staff: Facilitator, session_id: int, entries: Posted
) -> Response:
    typist = Typist.FACILITATOR if "take" in entries else Typist.EXPERT
    interview.give_keyboard(db, staff, session_id, typist)
    return to_console(request, staff, session_id)
