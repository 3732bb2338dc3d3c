"""Running a session: start, open, close, reveal, ask again, move on, end."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager

from app.domain.errors import NotFound, Refused
from app.domain.log_kinds import Logged
from app.domain.participation import has_declined
from app.domain.quantity import Role
from app.domain.rounds import Move, RoundState, SessionKind, Sweep, Turnout, moves
from app.domain.steps import Steps
from app.services.changes import Staff, changing, log, log_as
from app.services.hooks import HOOKS
from app.services.panel.experts import expert_in, is_here
from app.services.questions.questions import question_in
from app.services.sessions.agenda import agenda_of, next_on
from app.services.sessions.question_order import own_order, questions_for
from app.services.sessions.rounds import add_round, advance, first_state
from app.services.sessions.set_rule import rounds_with
from app.services.sessions.standing import Standing, standing_in
from app.services.studies.protocol import steps_of
from app.services.studies.studies import checklist
from app.store import answers, sessions, studies
from app.store.engine import Db
from app.store.sessions import revealed_before
from app.store.tables import Expert, Round, Session, Study, now

_LOGGED = {
    Move.OPEN: Logged.ROUND_OPENED,
    Move.CLOSE: Logged.ROUND_CLOSED,
    Move.REOPEN: Logged.ROUND_REOPENED,
    Move.REVEAL: Logged.ANSWERS_REVEALED,
    Move.SHOW_REALIZATION: Logged.REALIZATION_REVEALED,
    Move.ASK_AGAIN: Logged.ROUND_OPENED,
    Move.CONSENSUS: Logged.CONSENSUS_BEGUN,
}


def session_in(db: Db, study: Study, session_id: int) -> Session:
    session = db.get(Session, session_id)
    if session is None or session.study_id != study.id:
        raise NotFound("There is no such session in this study.")
    return session


def round_in(db: Db, study: Study, round_id: int) -> Round:
    round_ = sessions.round_in(db, study.id, round_id)
    if round_ is None:
        raise NotFound("There is no such round in this study.")
    return round_


def round_of(db: Db, study: Study, session: Session, round_id: int) -> Round:
    round_ = round_in(db, study, round_id)
    if round_.session is not session:
        raise NotFound("There is no such round in this session.")
    return round_


def audience(db: Db, session: Session) -> list[Expert]:
    panel = studies.experts(db, session.study_id)
    return [expert for expert in panel if session.expert_id in (None, expert.id)]


def insert_session(
    db: Db, study: Study, kind: SessionKind, expert_id: int | None = None
) -> tuple[Session, list[Round]]:
    """A session with a round for each question, within the caller's transaction."""
    questions = questions_for(db, study.id, expert_id)
    session = Session(
        study_id=study.id,
        number=len(sessions.sessions(db, study.id)) + 1,
        kind=kind,
        expert_id=expert_id,
    )
    session.question_id = next((q.id for q in agenda_of(db, session).planned), None)
    db.add(session)
    db.flush()
    rounds = [add_round(db, session, q, None, first_state(session, q)) for q in questions]
    db.flush()
    return session, rounds


def start_session(
    db: Db,
    staff: Staff,
    kind: SessionKind,
    expert_id: int | None,
    after: int | None = None,
    *,
    prepare: Callable[[Session], None] | None = None,
) -> Session:
    """The panel has one session at a time, so the one whose id is `after` ends as this starts.
    One-to-one sessions can run beside it. `prepare` works on it before anyone sees it, and can
    refuse."""
    study = staff.study
    with changing(db, study):
        questions, panel = studies.questions(db, study.id), studies.count_experts(db, study.id)
        for check in checklist(db, study, questions, panel):
            if check.required and not check.done:
                raise Refused(f"The study is not ready. {check.text}")
        for hooks in HOOKS:
            hooks.before_session(db, study, kind)
        expert = expert_in(db, study, expert_id or 0) if kind is SessionKind.INTERVIEW else None
        if expert and expert.removed:
            raise Refused(f"{expert.name} has been removed from the panel.")
        expert_id = expert.id if expert else None
        for other in sessions.sessions(db, study.id):
            if other.ended_at is None and other.expert_id == expert_id:
                if other.id != after:
                    raise Refused(f"Session {other.number} is still running. End it first.")
                _end(db, staff, other)
        session, _ = insert_session(db, study, kind, expert_id)
        advance(db, study, session)
        if expert:
            log(db, staff, Logged.INTERVIEW_STARTED, session=session.number, expert=expert.number)
        else:
            log(db, staff, Logged.SESSION_STARTED, session=session.number)
        if prepare:
            prepare(session)
    return session


@contextmanager
def steering(db: Db, staff: Staff, session_id: int, step: int) -> Iterator[Session]:
    """Of two moves made from the same view of a session, only the first counts."""
    with changing(db, staff.study):
        session = session_in(db, staff.study, session_id)
        if session.ended_at is not None:
            raise Refused("This session has ended.")
        if session.step != step:
            raise Refused("The session had already moved on, so nothing more was done.")
        session.countdown_ends = None
        yield session
        for hooks in HOOKS:
            hooks.after_move(db, session)
        advance(db, staff.study, session)


def _just_revealed(round_: Round) -> bool:
    """Whether a panel has seen the round's answers, and no consensus has been begun."""
    revealed = round_.state is RoundState.REVEALED
    return revealed and round_.session.expert_id is None and round_.consensus_entries is None


def second_round_due(db: Db, steps: Steps, round_: Round) -> bool:
    wanted = steps.second_round and round_.question.role is Role.TARGET
    return wanted and _just_revealed(round_) and not revealed_before(db, round_)


def _due(db: Db, steps: Steps, round_: Round) -> list[Move]:
    """What the protocol still asks for after a reveal."""
    if not _just_revealed(round_):
        return []
    due = [Move.ASK_AGAIN] if second_round_due(db, steps, round_) else []
    if due and round_ is not _moved_with(db, round_, Move.ASK_AGAIN)[-1]:
        return []  # The panel has yet to look at the rest of the set.
    return due + [move for hooks in HOOKS for move in hooks.moves_due(steps, round_)]


def turnout(experts: Sequence[Expert], standing: Mapping[Expert, Standing]) -> Turnout:
    if not any(each.answer.statement for each in standing.values()):
        return Turnout.NOBODY
    everyone = all(expert in standing or has_declined(expert.progress) for expert in experts)
    return Turnout.EVERYONE if everyone else Turnout.SOME


def moves_on_offer(
    db: Db, study: Study, round_: Round, *, last: bool, answered_by: Turnout
) -> list[Move]:
    question = round_.question
    truth = None if question.role is Role.TARGET else question.realization
    return moves(
        round_.state,
        seed=question.role is Role.SEED,
        realization_to_show=truth not in (None, round_.shown_realization),
        last=last,
        answered_by=answered_by,
        due=_due(db, steps_of(study), round_),
    )


def make_move(db: Db, staff: Staff, session_id: int, step: int, move: Move) -> None:
    with steering(db, staff, session_id, step) as session:
        move_session(db, staff, session, move)


def move_session(db: Db, staff: Staff, session: Session, move: Move) -> None:
    """Within `steering`."""
    round_ = sessions.latest_round(db, session.id, session.question_id)
    if round_ is None:
        raise Refused("Choose a question first.")
    following, answered_by = next_on(db, session, agenda_of(db, session)), Turnout.NOBODY
    if round_.state is RoundState.WAITING and move is Move.REVEAL:
        experts = audience(db, session)
        answered_by = turnout(experts, standing_in(db, round_, experts))
    offered = moves_on_offer(
        db, staff.study, round_, last=following is None, answered_by=answered_by
    )
    if move not in offered:
        raise Refused(f"That cannot be done while the round is {round_.state}.")
    if following and move is Move.NEXT:
        session.question_id = following.id
    else:
        moved = _moved_with(db, round_, move)
        for each in moved:
            apply_move(db, staff.study, staff.account.name, session, each, move)
        session.question_id = moved[0].question_id
        if session.expert_id and move is not Move.CLOSE:
            _refuse_out_of_order(db, staff.study, session, round_)


def _moved_with(db: Db, round_: Round, move: Move) -> list[Round]:
    """A set is opened, closed and revealed as one. Its answers are then discussed one question at a
    time, from the first."""
    if move in (Move.SHOW_REALIZATION, Move.CONSENSUS):
        return [round_]
    return [each for each in rounds_with(db, round_) if each.state is round_.state]


def _refuse_out_of_order(db: Db, study: Study, session: Session, round_: Round) -> None:
    db.flush()
    order = own_order(db, study, db.get_one(Expert, session.expert_id), session)
    if order and not order.allows(round_):
        raise Refused(order.refusal)


def apply_move(
    db: Db, study: Study, actor: str, session: Session, round_: Round, move: Move
) -> None:
    """Within the caller's change, which also has to `advance` the session."""
    question = round_.question
    match move:
        case Move.OPEN | Move.REOPEN:
            round_.state = RoundState.OPEN
        case Move.CLOSE:
            round_.state = RoundState.CLOSED
        case Move.REVEAL:
            round_.state, round_.revealed_at = RoundState.REVEALED, now()
            _expose(db, study, session, round_)
        case Move.SHOW_REALIZATION:
            round_.shown_realization = question.realization
        case Move.ASK_AGAIN:
            round_ = add_round(db, session, question, round_, RoundState.OPEN)
        case Move.CONSENSUS:
            round_.consensus_entries = {}
    log_as(
        db,
        study,
        actor,
        _LOGGED[move],
        key=question.key,
        round=round_.number,
        session=session.number,
    )


def sweeps_on_offer(rounds: Sequence[Round]) -> dict[Sweep, list[Round]]:
    """Of a session's latest rounds, those that each sweep would move.

    Seeds are revealed apart and never asked again, because a reveal makes their answers final.
    """
    swept = {
        Sweep.CLOSE: (RoundState.OPEN, tuple(Role)),
        Sweep.REVEAL: (RoundState.CLOSED, (Role.TARGET,)),
        Sweep.ASK_AGAIN: (RoundState.REVEALED, (Role.TARGET,)),
        Sweep.REVEAL_SEEDS: (RoundState.CLOSED, (Role.SEED,)),
    }
    return {
        sweep: moved
        for sweep, (state, roles) in swept.items()
        if (moved := [r for r in rounds if r.state is state and r.question.role in roles])
    }


def make_sweep(db: Db, staff: Staff, session_id: int, step: int, sweep: Sweep) -> None:
    with steering(db, staff, session_id, step) as session:
        latest = list(sessions.latest_rounds(db, session.id).values())
        rounds = sweeps_on_offer(latest).get(sweep)
        if session.kind is not SessionKind.SELF_PACED or not rounds:
            raise Refused("There is no question to which that applies.")
        move = Move.REVEAL if sweep is Sweep.REVEAL_SEEDS else Move(sweep.value)
        for round_ in sorted(rounds, key=lambda each: each.question.position):
            apply_move(db, staff.study, staff.account.name, session, round_, move)


def _expose(db: Db, study: Study, session: Session, round_: Round) -> None:
    """Those in the room see a reveal at once, perhaps on a shared screen, and whoever has answered
    may be there. Others must ask for it, so that someone who missed the meeting can still answer
    its seeds."""
    in_room = {expert for _, expert in answers.skips(db, session.id, round_id=round_.id)}
    if session.kind is not SessionKind.SELF_PACED:
        running = [s for s in sessions.sessions(db, study.id) if s.ended_at is None]
        elsewhere = {other.expert_id for other in running if other is not session}
        experts = audience(db, session)
        standing = standing_in(db, round_, experts)
        in_room |= {draft.expert_id for draft in answers.drafts(db, session.id, round_id=round_.id)}
        in_room |= {e.id for e in experts if is_here(e) or e in standing} - elsewhere
    answers.insert_exposures(
        db, round_.id, in_room - answers.exposed(db, round_.id), study.revision
    )


def go_to(db: Db, staff: Staff, session_id: int, step: int, question_id: int) -> None:
    """In a live session, leaving an open question, or an open set, closes it."""
    with steering(db, staff, session_id, step) as session:
        question = question_in(db, staff.study, question_id)
        current = sessions.latest_round(db, session.id, session.question_id)
        leaving = session.kind is not SessionKind.SELF_PACED and session.question_id != question.id
        if leaving and current and current.state is RoundState.OPEN:
            open_rounds = _moved_with(db, current, Move.CLOSE)
            if all(each.question is not question for each in open_rounds):
                for each in open_rounds:
                    apply_move(db, staff.study, staff.account.name, session, each, Move.CLOSE)
        session.question_id = question.id


def end_session(db: Db, staff: Staff, session_id: int, step: int) -> None:
    with steering(db, staff, session_id, step) as session:
        _end(db, staff, session)


def _end(db: Db, staff: Staff, session: Session) -> None:
    for round_ in sessions.latest_rounds(db, session.id).values():
        if round_.state is RoundState.OPEN:
            round_.state = RoundState.CLOSED
    session.ended_at = now()
    log(db, staff, Logged.SESSION_ENDED, session=session.number)
