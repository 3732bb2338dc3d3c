"""Making rounds, which sessions and edits to questions both do."""

from app.domain.rounds import RoundState, SessionKind
from app.services.changes import nudge
from app.store.engine import Db
from app.store.tables import Expert, Question, Round, Session, Study


def add_round(
    db: Db, session: Session, question: Question, previous: Round | None, state: RoundState
) -> Round:
    if previous is not None and previous.state is RoundState.OPEN:
        previous.state = RoundState.CLOSED
    round_ = Round(
        session_id=session.id,
        question_id=question.id,
        number=previous.number + 1 if previous else 1,
        state=state,
        prompt=question.prompt,
    )
    db.add(round_)
    return round_


def first_state(session: Session) -> RoundState:
    """Experts who work at their own pace have nobody to open a round for them."""
    return RoundState.OPEN if session.kind is SessionKind.SELF_PACED else RoundState.WAITING


def advance(db: Db, study: Study, session: Session) -> None:
    """Mark a session as changed: older consoles go stale, and its experts' pages refresh."""
    session.step += 1
    nudge(study, db.get(Expert, session.expert_id) if session.expert_id else None)
