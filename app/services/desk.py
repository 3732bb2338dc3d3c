"""What the console shows besides the agenda: notes, the group steps and an interview's form."""

from dataclasses import dataclass, field, replace

from app.domain.answers import reopened
from app.domain.rounds import RoundState, SessionKind, Sweep, Typist, typist_at
from app.domain.steps import Steps
from app.services.answers import family_for
from app.services.comments import Remark, remarks_on
from app.services.consensus import Deliberation, deliberation_on
from app.services.console import AgendaItem, Console
from app.services.interview import sheet_of, watched
from app.services.movement import Movement, movement_in
from app.services.observers import observer_token
from app.services.sessions import second_round_due, sweeps_on_offer
from app.services.stage import Asked
from app.services.steps import steps_of
from app.store import group
from app.store.engine import Db
from app.store.tables import Note, Round, Study


@dataclass(frozen=True)
class Desk:
    """`form` is the consensus or, in an interview, the expert's answer. `sweeps` says how many
    questions each would move, and `next_sweep` is the one that the protocol leads to."""

    steps: Steps
    observer_token: str | None
    sweeps: dict[Sweep, int] = field(default_factory=dict)
    next_sweep: Sweep | None = None
    second_round_due: bool = False
    note: Note | None = None
    form: Asked | None = None
    remarks: tuple[Remark, ...] | None = None
    movement: Movement | None = None
    deliberation: Deliberation | None = None


def desk_for(db: Db, key: bytes, study: Study, console: Console) -> Desk:
    session, current, steps = console.session, console.current, steps_of(study)
    desk = Desk(steps, observer_token(db, key, session))
    if session.kind is SessionKind.SELF_PACED and session.ended_at is None:
        offered = sweeps_on_offer([item.round for item in console.agenda])
        counts = {sweep: len(rounds) for sweep, rounds in offered.items()}
        desk = replace(desk, sweeps=counts, next_sweep=_next_sweep(db, steps, offered))
    if current is None:
        return desk
    desk = replace(desk, note=db.get(Note, (session.id, current.question.id)))
    if sheet := sheet_of(db, current.round):
        typing = typist_at(session.turn) is Typist.FACILITATOR
        return replace(desk, form=sheet if typing else watched(sheet))
    return desk if session.expert_id else _with_group_steps(db, desk, console, current)


def _next_sweep(db: Db, steps: Steps, offered: dict[Sweep, list[Round]]) -> Sweep | None:
    if not steps.follow_a_reveal:
        return None
    for sweep in (Sweep.CLOSE, Sweep.REVEAL):
        if sweep in offered:
            return sweep
    due = any(second_round_due(db, steps, r) for r in offered.get(Sweep.ASK_AGAIN, ()))
    return Sweep.ASK_AGAIN if due else None


def _with_group_steps(db: Db, desk: Desk, console: Console, current: AgendaItem) -> Desk:
    round_, experts = current.round, [person.expert for person in console.attendees]
    desk = replace(desk, second_round_due=second_round_due(db, desk.steps, round_))
    if desk.steps.comments and (
        round_.state is RoundState.REVEALED or group.revealed_before(db, round_)
    ):
        desk = replace(desk, remarks=remarks_on(db, round_))
    if desk.steps.second_round and console.reveal:
        desk = replace(desk, movement=movement_in(db, round_, experts))
    if desk.steps.consensus and (found := deliberation_on(db, round_, experts)):
        form = None if console.session.ended_at else _consensus_form(current, found)
        desk = replace(desk, deliberation=found, form=form)
    return desk


def _consensus_form(current: AgendaItem, deliberation: Deliberation) -> Asked:
    round_, proposal = current.round, deliberation.proposal
    entries = round_.consensus_entries or {}
    if not deliberation.revising:
        entries = reopened(entries, current.prompt)
    return Asked(
        round_.id,
        round_.number,
        current.prompt,
        family_for(current.question, current.prompt),
        practice=False,
        entries=entries,
        sent="" if proposal is None else "answer" if proposal.statement else "skip",
        unsent=deliberation.revising and bool(entries or proposal),
    )
