"""Running a session: start, open, close, reveal, ask again, move on, end."""

from collections.abc import Iterator
from contextlib import contextmanager

from app.domain.errors import NotFound, Refused
from app.domain.people import alias
from app.domain.quantity import Role
from app.domain.rounds import Move, RoundState, SessionKind, moves
from app.services.changes import Staff, changing, log
from app.services.experts import expert_in, is_here
from app.services.questions import question_in
from app.services.rounds import add_round, advance, first_state
from app.services.studies import checklist
from app.store import answers, sessions, studies
from app.store.engine import Db
from app.store.tables import Expert, Exposure, Question, Round, Session, Study, now

_LOGGED = {
    Move.OPEN: "Opened",
    Move.CLOSE: "Closed",
    Move.REOPEN: "Reopened",
    Move.REVEAL: "Revealed the answers to",
    Move.SHOW_REALIZATION: "Revealed the realization of",
    Move.ASK_AGAIN: "Opened",
}


def session_in(db: Db, study: Study, session_id: int) -> Session:
    session = db.get(Session, session_id)
    if session is None or session.study_id != study.id:
        raise NotFound("There is no such session in this study.")
    return session


def audience(db: Db, session: Session) -> list[Expert]:
    panel = studies.experts(db, session.study_id)
    return [expert for expert in panel if session.expert_id in (None, expert.id)]


def insert_session(
    db: Db, study: Study, kind: SessionKind, expert_id: int | None = None
) -> tuple[Session, list[Round]]:
    """A session with a round for each question, within the caller's transaction."""
    questions = studies.questions(db, study.id)
    session = Session(
        study_id=study.id,
        number=len(sessions.sessions(db, study.id)) + 1,
        kind=kind,
        expert_id=expert_id,
        question_id=questions[0].id if questions else None,
    )
    db.add(session)
    db.flush()
    rounds = [add_round(db, session, q, None, first_state(session)) for q in questions]
    db.flush()
    return session, rounds


def start_session(db: Db, staff: Staff, kind: SessionKind, expert_id: int | None) -> Session:
    """The panel has one session at a time. One-to-one sessions can run beside it."""
    study = staff.study
    with changing(db, study):
        questions, panel = studies.questions(db, study.id), studies.count_experts(db, study.id)
        for check in checklist(study, questions, panel):
            if check.required and not check.done:
                raise Refused(f"The study is not ready. {check.text}")
        expert = expert_in(db, study, expert_id or 0) if kind is SessionKind.INTERVIEW else None
        if expert and expert.removed:
            raise Refused(f"{expert.name} has been removed from the panel.")
        expert_id = expert.id if expert else None
        for other in sessions.sessions(db, study.id):
            if other.ended_at is None and other.expert_id == expert_id:
                raise Refused(f"Session {other.number} is still running. End it first.")
        session, _ = insert_session(db, study, kind, expert_id)
        advance(db, study, session)
        whom = alias(expert.number) if expert else "the panel"
        log(db, staff, f"Started session {session.number} with {whom}")
    return session


@contextmanager
def _steering(db: Db, staff: Staff, session_id: int, step: int) -> Iterator[Session]:
    """Of two moves made from the same view of a session, only the first counts."""
    with changing(db, staff.study):
        session = session_in(db, staff.study, session_id)
        if session.ended_at is not None:
            raise Refused("This session has ended.")
        if session.step != step:
            raise Refused("The session had already moved on, so nothing more was done.")
        yield session
        advance(db, staff.study, session)


def moves_on_offer(round_: Round, question: Question, last: bool) -> list[Move]:
    truth = None if question.role is Role.TARGET else question.realization
    unshown = truth not in (None, round_.shown_realization)
    return moves(
        round_.state, seed=question.role is Role.SEED, realization_to_show=unshown, last=last
    )


def make_move(db: Db, staff: Staff, session_id: int, step: int, move: Move) -> None:
    with _steering(db, staff, session_id, step) as session:
        round_ = sessions.latest_round(db, session.id, session.question_id)
        if round_ is None:
            raise Refused("Choose a question first.")
        question = round_.question
        later = studies.questions(db, staff.study.id)[question.position + 1 :]
        if move not in moves_on_offer(round_, question, last=not later):
            raise Refused(f"That cannot be done while the round is {round_.state}.")
        match move:
            case Move.OPEN | Move.REOPEN:
                round_.state = RoundState.OPEN
            case Move.CLOSE:
                round_.state = RoundState.CLOSED
            case Move.REVEAL:
                round_.state = RoundState.REVEALED
                _expose(db, staff.study, session, round_)
            case Move.SHOW_REALIZATION:
                round_.shown_realization = question.realization
            case Move.ASK_AGAIN:
                round_ = add_round(db, session, question, round_, RoundState.OPEN)
            case Move.NEXT:
                session.question_id = later[0].id
                return
        _log_round(db, staff, _LOGGED[move], session, round_, question)


def _log_round(
    db: Db, staff: Staff, verb: str, session: Session, round_: Round, question: Question
) -> None:
    log(db, staff, f"{verb} {question.key}, round {round_.number} of session {session.number}")


def _expose(db: Db, study: Study, session: Session, round_: Round) -> None:
    """Those in the room see a reveal at once, perhaps on a shared screen. Others must ask for it,
    so that someone who missed the meeting can still answer its seeds."""
    in_room = {expert for _, expert in answers.skips(db, session.id, round_id=round_.id)}
    if session.kind is not SessionKind.SELF_PACED:
        running = [s for s in sessions.sessions(db, study.id) if s.ended_at is None]
        elsewhere = {other.expert_id for other in running if other is not session}
        in_room |= {draft.expert_id for draft in answers.drafts(db, session.id, round_id=round_.id)}
        in_room |= {expert.id for expert in audience(db, session) if is_here(expert)} - elsewhere
    db.add_all(
        Exposure(round_id=round_.id, expert_id=expert, revision=study.revision)
        for expert in in_room - answers.exposed(db, round_.id)
    )


def go_to(db: Db, staff: Staff, session_id: int, step: int, question_id: int) -> None:
    """In a live session, leaving an open question closes it."""
    with _steering(db, staff, session_id, step) as session:
        question = question_in(db, staff.study, question_id)
        current = sessions.latest_round(db, session.id, session.question_id)
        leaving = session.kind is not SessionKind.SELF_PACED and session.question_id != question.id
        if leaving and current and current.state is RoundState.OPEN:
            current.state = RoundState.CLOSED
            _log_round(db, staff, "Closed", session, current, current.question)
        session.question_id = question.id


def end_session(db: Db, staff: Staff, session_id: int, step: int) -> None:
    with _steering(db, staff, session_id, step) as session:
        for round_ in sessions.latest_rounds(db, session.id).values():
            if round_.state is RoundState.OPEN:
                round_.state = RoundState.CLOSED
        session.ended_at = now()
        log(db, staff, f"Ended session {session.number}")
