"""An expert's drafts and answers. Each function commits before it returns."""

from collections.abc import Iterator
from contextlib import contextmanager
from datetime import datetime, timedelta

from app.domain.answers import own_entries, read_rationale, read_statement
from app.domain.errors import Invalid, NotFound, Refused
from app.domain.forms import Entries, Fields
from app.domain.people import alias
from app.domain.prompt import Prompt
from app.domain.quantity import Role
from app.domain.rounds import RoundState, Typist, typist_at
from app.domain.statement import CURVES
from app.services.changes import Staff, changing, log, nudge
from app.services.experts import Seat, changing_as, expert_in, require_consent
from app.services.order import progress_of
from app.services.series_shown import shown_in
from app.store import answers, sessions
from app.store.engine import Db
from app.store.tables import Answer, Draft, Expert, Exposure, Question, Round, now

_IN_FLIGHT = timedelta(seconds=30)
FINAL = (
    "You have seen the panel's answers to this question, or your scorecard, "
    "so yours can no longer change."
)
_LATE = (
    "This round closed before your answer arrived. What you entered is kept as a draft, "
    "and your facilitator can still accept it."
)

_OUT_OF_TURN = {
    Typist.EXPERT: "Not saved: your facilitator has taken a turn at typing for you.",
    Typist.FACILITATOR: "Not saved: the expert has taken a turn at typing.",
}


class TooLate(Refused):
    """An answer that could not be counted. It has been stored as a draft."""


def round_for(db: Db, seat: Seat, round_id: int) -> Round:
    """A round that has been put to this expert."""
    require_consent(seat)
    round_ = sessions.round_in(db, seat.study.id, round_id)
    if (
        round_ is None
        or round_.state is RoundState.WAITING
        or round_.session.expert_id not in (None, seat.expert.id)
    ):
        raise NotFound("This question is not open to you.")
    # A closed round takes nothing but drafts, which are never turned away.
    progress = progress_of(db, seat.study, seat.expert, round_.session)
    if progress and round_.state is not RoundState.CLOSED and not progress.allows(round_):
        raise NotFound("This question belongs to another part of the study.")
    return round_


def seen_round(db: Db, seat: Seat, round_id: int) -> Round:
    """A round whose answers have been revealed to this expert."""
    round_ = round_for(db, seat, round_id)
    if round_.state is not RoundState.REVEALED or not db.get(Exposure, (round_id, seat.expert.id)):
        raise NotFound("These answers have not been revealed to you.")
    return round_


def family_for(question: Question, prompt: Prompt) -> str | None:
    """The question's fixed family, where it suits the limits under which a round was asked."""
    family = question.family
    return family if family and CURVES[family].suits(*prompt.quantity.support) else None


def final_since(db: Db, expert: Expert, question: Question) -> int | None:
    """The revision at which an expert saw a seed's answers, after which theirs is final."""
    if question.role is not Role.SEED:
        return None
    seen = answers.exposures(db, expert.study_id, expert_id=expert.id, question_id=question.id)
    return seen.get((expert.id, question.id))


def _in_turn(round_: Round, entries: Entries, typist: Typist) -> bool:
    """A form names the turn at which it was drawn, so that it cannot undo the other's typing."""
    turn = round_.session.turn
    return typist is typist_at(turn) and entries.get("turn", "0") == str(turn)


@contextmanager
def _typing(db: Db, seat: Seat, typist: Typist) -> Iterator[None]:
    """A facilitator holds no link to the seat, and the expert's page follows what they type."""
    with changing_as(db, seat) if typist is Typist.EXPERT else changing(db, seat.study):
        yield
        if typist is Typist.FACILITATOR:
            nudge(seat.study, seat.expert)


def _typed_by(db: Db, seat: Seat, round_: Round, entries: Entries) -> Typist:
    turn = round_.session.turn
    if not turn:
        return Typist.EXPERT
    place = (round_.id, seat.expert.id)
    before = db.get(Draft, place) or answers.last_answer(db, *place)
    if before is None or before.typed_by is typist_at(turn):
        return typist_at(turn)
    return before.typed_by if before.entries == entries else Typist.BOTH


def save_draft(
    db: Db,
    seat: Seat,
    round_id: int,
    entries: Entries,
    age: int = 0,
    typist: Typist = Typist.EXPERT,
) -> bool:
    """Drafts are taken even after the close. Returns whether the entries differ from those sent.

    `age` is for entries that a browser held back: the seconds since they were typed. They give way
    to anything that was clearly saved later, from another device.
    """
    with _typing(db, seat, typist):
        round_ = round_for(db, seat, round_id)
        if not _in_turn(round_, entries, typist):
            if age:
                return False
            raise Refused(_OUT_OF_TURN[typist])
        if age and _saved_since(db, seat, round_, now() - timedelta(seconds=age) + _IN_FLIGHT):
            return False
        return _keep_draft(db, seat, round_, own_entries(entries, Prompt.from_json(round_.prompt)))


def _saved_since(db: Db, seat: Seat, round_: Round, time: datetime) -> bool:
    if draft := db.get(Draft, (round_.id, seat.expert.id)):
        return draft.saved_at > time
    sent = answers.last_answer(db, round_.id, seat.expert.id)
    return sent is not None and sent.created_at > time


def _keep_draft(db: Db, seat: Seat, round_: Round, entries: dict[str, str]) -> bool:
    sent = answers.last_answer(db, round_.id, seat.expert.id)
    if entries == (sent.entries if sent else {}):
        answers.delete_draft(db, round_.id, seat.expert.id)
        return False
    typed_by = _typed_by(db, seat, round_, entries)
    answers.put_draft(db, round_.id, seat.expert.id, seat.study.revision, entries, typed_by)
    return True


def submit_answer(
    db: Db,
    seat: Seat,
    round_id: int,
    entries: Entries,
    *,
    skip: bool,
    typist: Typist = Typist.EXPERT,
) -> None:
    """Append an answer or a skip. Sending the same again is a success that adds nothing.

    Raises Invalid or TooLate only after the entries are safe as a draft.
    """
    refusal: Refused | None = None
    with _typing(db, seat, typist):
        round_ = round_for(db, seat, round_id)
        if not _in_turn(round_, entries, typist):
            raise Refused(_OUT_OF_TURN[typist])
        own = own_entries(entries, Prompt.from_json(round_.prompt))
        try:
            _submit(db, seat, round_, own, skip)
        except (Invalid, TooLate) as problem:
            _keep_draft(db, seat, round_, own)
            refusal = problem
    if refusal:
        raise refusal


def _submit(db: Db, seat: Seat, round_: Round, entries: dict[str, str], skip: bool) -> None:
    sent = answers.last_answer(db, round_.id, seat.expert.id)
    if not (sent and sent.entries == entries and (sent.statement is None) == skip):
        if final_since(db, seat.expert, round_.question) is not None:
            raise TooLate(FINAL)
        if round_.state is not RoundState.OPEN:
            raise TooLate(_LATE)
        answer = _answer(round_, seat.expert.id, seat.study.revision, entries, skip)
        answer.typed_by = _typed_by(db, seat, round_, entries)
        answer.shown = shown_in(db, round_)
        db.add(answer)
    answers.delete_draft(db, round_.id, seat.expert.id)


def _answer(round_: Round, expert_id: int, revision: int, entries: Entries, skip: bool) -> Answer:
    fields = Fields(entries)
    rationale = read_rationale(fields)
    statement = None if skip else read_statement(fields, Prompt.from_json(round_.prompt))
    fields.finish()
    return Answer(
        round_id=round_.id,
        expert_id=expert_id,
        revision=revision,
        entries=dict(entries),
        statement=statement.to_json() if statement else None,
        rationale=rationale,
    )


def draft_as_answer(round_: Round, draft: Draft, final_at: int | None) -> Answer:
    """The answer that a draft would make, dated when it was saved. Refused says why it cannot."""
    if round_.superseded:
        raise Refused("It answers an earlier wording.")
    if final_at is not None and draft.revision > final_at:
        raise Refused("It arrived after this seed was revealed to them.")
    try:
        answer = _answer(round_, draft.expert_id, draft.revision, draft.entries, skip=False)
    except Invalid:
        raise Refused("It is unfinished.") from None
    answer.from_draft, answer.typed_by = True, draft.typed_by
    return answer


def accept_draft(db: Db, staff: Staff, round_id: int, expert_id: int, revision: int) -> None:
    """Count the draft that the facilitator saw at `revision` as the expert's answer."""
    with changing(db, staff.study):
        expert = expert_in(db, staff.study, expert_id)
        round_ = sessions.round_in(db, staff.study.id, round_id)
        draft = db.get(Draft, (round_id, expert.id))
        if round_ is None or draft is None or draft.revision != revision:
            raise Refused("That draft has changed or has been accepted already.")
        if round_.state is RoundState.OPEN:
            raise Refused("The round is open, so the expert can send this answer themselves.")
        answer = draft_as_answer(round_, draft, final_since(db, expert, round_.question))
        answer.shown = shown_in(db, round_)
        db.add(answer)
        db.delete(draft)
        nudge(staff.study)
        log(db, staff, f"Accepted the draft of {alias(expert.number)} for {round_.question.key}")


def see_reveal(db: Db, seat: Seat, round_id: int) -> int:
    """An expert who was away at a reveal asks to see it. Returns the question's id."""
    with changing_as(db, seat):
        round_ = round_for(db, seat, round_id)
        if round_.state is not RoundState.REVEALED:
            raise NotFound("These answers have not been revealed.")
        if db.get(Exposure, (round_.id, seat.expert.id)) is None:
            db.add(
                Exposure(round_id=round_.id, expert_id=seat.expert.id, revision=seat.study.revision)
            )
        nudge(seat.study, seat.expert)
        return round_.question_id
