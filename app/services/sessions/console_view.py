"""The read model of the facilitator's console."""

from collections import Counter
from dataclasses import dataclass, replace

from app.domain.errors import Refused
from app.domain.participation import has_declined
from app.domain.prompt import Prompt
from app.domain.provenance import provenance
from app.domain.quantity import Role
from app.domain.rounds import Move, Origin, RoundState, SessionKind
from app.domain.slips import Slip
from app.domain.titles import told_apart
from app.services.panel.experts import is_here
from app.services.sessions.agenda import agenda_of, next_on, taken_with
from app.services.sessions.answers import draft_as_answer
from app.services.sessions.batch import Batch
from app.services.sessions.countdown import Countdown, countdown_of
from app.services.sessions.late_breaches import late_breaches
from app.services.sessions.own_time import is_open_to
from app.services.sessions.reveal import Reveal, reveal_of
from app.services.sessions.sessions import audience, moves_on_offer, round_of, turnout
from app.services.sessions.set_progress import Progress, progress_in
from app.services.sessions.set_rule import names_in_set
from app.services.sessions.standing import slips_among, standing_in
from app.store import answers, outline, sessions
from app.store.engine import Db
from app.store.tables import Draft, Expert, Question, Round, Session, Study


@dataclass(frozen=True)
class AgendaItem:
    question: Question
    round: Round
    answered: int
    # Of a seed: how many of the session's experts have seen its answers, and so cannot answer.
    have_seen: int
    planned: bool
    section: str

    @property
    def prompt(self) -> Prompt:
        return Prompt.from_json(self.round.prompt)


@dataclass(frozen=True)
class Attendee:
    """`status` is away, here, answering, more to do, done, skipped, seen it, declined or one to
    one. The last are held in an `interview`, and see nothing of this session."""

    expert: Expert
    status: str
    questions_done: int
    has_namesake: bool
    answered_before: bool
    interview: Session | None


@dataclass(frozen=True)
class LateDraft:
    """A draft left in a round that has closed. `obstacle` is why it cannot be accepted, and
    `breach` how it would break the rule of its set."""

    draft: Draft
    expert: Expert
    question: Question
    prompt: Prompt
    obstacle: str
    breach: str = ""


@dataclass(frozen=True)
class Console:
    """`held` are the origins of the answers that stand in the current round without having been
    sent in it. Once the session has ended, `rounds` are all those of the current question."""

    session: Session
    agenda: list[AgendaItem]
    current: AgendaItem | None
    moves: list[Move]
    attendees: list[Attendee]
    late_drafts: list[LateDraft]
    reveal: Reveal | None
    rounds: list[Round]
    held: list[Origin]
    slips: dict[Expert, Slip]
    countdown: Countdown | None
    last: bool
    progress: Progress

    @property
    def self_paced(self) -> bool:
        return self.session.kind is SessionKind.SELF_PACED

    @property
    def status(self) -> str:
        if self.session.ended_at:
            return "ended"
        if self.self_paced:
            return "at their own pace"
        return "one to one" if self.session.expert_id else "live"

    @property
    def together(self) -> list[Question]:
        """The questions that move with the current one, and itself."""
        if self.current is None:
            return []
        whole = taken_with(self.current.question, [item.question for item in self.agenda])
        state = self.current.round.state
        return [i.question for i in self.agenda if i.question in whole and i.round.state is state]

    @property
    def named_together(self) -> list[tuple[Question, str]]:
        return list(zip(self.together, told_apart(names_in_set(self.together)), strict=True))

    @property
    def held_from(self) -> str:
        return provenance(self.held)

    @property
    def expected(self) -> int:
        """How many experts can answer the current question, or have."""
        return sum(person.status not in ("declined", "seen it") for person in self.attendees)

    @property
    def seen_by_everyone(self) -> bool:
        """Whether all who take part have seen the answers to the current seed."""
        taking_part = sum(person.status != "declined" for person in self.attendees)
        return self.current is not None and self.current.have_seen == taking_part


def console_for(
    db: Db, study: Study, session: Session, round_id: int | None = None, *, peek: bool = False
) -> Console:
    """A session that has ended can be read at any `round_id`. Answers that are still arriving are
    there only for a facilitator who asks to `peek`."""
    experts = audience(db, session)
    seated = {expert.id for expert in experts}
    rounds = sessions.latest_rounds(db, session.id)
    question_id = session.question_id
    if round_id and session.ended_at:
        chosen = round_of(db, study, session, round_id)
        question_id = chosen.question_id
        rounds[question_id] = chosen
    latest = {round_.id for round_ in rounds.values()}
    skips = {
        (round_id, expert): skipped
        for (round_id, expert), skipped in answers.skips(db, session.id).items()
        if expert in seated and round_id in latest
    }
    by_round, by_expert = Counter(r for r, _ in skips), Counter(e for _, e in skips)
    plan = agenda_of(db, session)
    questions = [*plan.planned, *plan.others]
    seen = answers.exposures(db, study.id)
    seeds = {question.id for question in questions if question.role is Role.SEED}
    taking_part = {expert.id for expert in experts if not has_declined(expert.progress)}
    final = {(e, q) for e, q in seen if q in seeds and e in taking_part}
    final = {(e, q) for e, q in final if q in rounds and rounds[q].state is not RoundState.REVEALED}
    have_seen = Counter(question for _, question in final)
    titles = {section.id: section.title for section in outline.sections(db, study.id)}
    agenda = [
        AgendaItem(
            q,
            rounds[q.id],
            by_round[rounds[q.id].id],
            have_seen[q.id],
            at < len(plan.planned),
            titles.get(q.section_id or 0, ""),
        )
        for at, q in enumerate(questions)
        if q.id in rounds
    ]
    current = next((item for item in agenda if item.question.id == question_id), None)
    drafts = [draft for draft in answers.drafts(db, session.id) if draft.expert_id in seated]
    progress = progress_in(db, current.round, experts) if current else Progress()
    is_open = current is not None and current.round.state is RoundState.OPEN
    typing = {
        draft.expert_id for draft in drafts if is_open and draft.round_id in progress.round_ids
    }

    others = (s for s in sessions.sessions(db, study.id) if s.ended_at is None and s is not session)
    apart = session.ended_at or session.expert_id
    interviews = {} if apart else {other.expert_id: other for other in others}

    def status(expert: Expert) -> str:
        skipped = progress.finished.get(expert.id)
        if has_declined(expert.progress):
            return "declined"
        part_way = expert.id in progress.part_way
        if skipped is None and not part_way and (expert.id, question_id) in final:
            return "seen it"
        if expert.id in typing and is_here(expert):
            return "answering"
        if skipped is not None:
            return "skipped" if skipped else "done"
        if expert.id in interviews:
            return "one to one"
        if part_way:
            return "more to do"
        return "here" if is_here(expert) else "away"

    standing = standing_in(db, current.round, experts) if current else {}
    held = {
        e: each.origin for e, each in standing.items() if each.answer.statement and not each.here
    }
    running, last = session.ended_at is None, next_on(db, session, plan) is None
    moves, reveal, slips = [], None, {}
    if current and running:
        answered_by = turnout(experts, standing)
        moves = moves_on_offer(db, study, current.round, last=last, answered_by=answered_by)
        if 0 < len(taking_part) == current.have_seen:
            moves.sort(key=lambda move: move is not Move.NEXT)
        slips = slips_among(current.prompt, {e: each.answer for e, each in standing.items()})
    if current and (peek or current.round.state in (RoundState.CLOSED, RoundState.REVEALED)):
        reveal = reveal_of(db, current.round, standing, rationales=True)
        reveal = replace(reveal, realization=current.round.shown_realization)
    names = Counter(expert.name.casefold() for expert in experts)
    attendees = [
        Attendee(
            e,
            status(e),
            by_expert[e.id],
            names[e.name.casefold()] > 1,
            e in held,
            interviews.get(e.id),
        )
        for e in experts
    ]
    asked = sessions.rounds(db, study.id, question_id) if current and not running else ()
    return Console(
        session,
        agenda,
        current,
        moves,
        attendees,
        _late_drafts(db, study, drafts, experts, seen),
        reveal,
        rounds=[round_ for round_ in asked if round_.session is session],
        held=list(held.values()),
        slips=slips,
        countdown=countdown_of(session),
        last=last,
        progress=progress,
    )


def _late_drafts(
    db: Db,
    study: Study,
    drafts: list[Draft],
    experts: list[Expert],
    seen: dict[tuple[int, int], int],
) -> list[LateDraft]:
    if not drafts:
        return []
    rounds = {round_.id: round_ for round_ in sessions.rounds(db, study.id)}
    by_id = {expert.id: expert for expert in experts}
    late, made, batch = [], {}, Batch(db, experts)
    for draft in drafts:
        round_ = rounds[draft.round_id]
        if is_open_to(batch, by_id[draft.expert_id], round_):
            continue
        question = round_.question
        final_at = seen.get((draft.expert_id, question.id)) if question.role is Role.SEED else None
        try:
            made[draft.expert_id, question] = draft_as_answer(round_, draft, final_at)
            obstacle = ""
        except Refused as refusal:
            obstacle = str(refusal)
        prompt = Prompt.from_json(round_.prompt)
        late.append(LateDraft(draft, by_id[draft.expert_id], question, prompt, obstacle))
    broken = late_breaches(db, study.id, made)
    return [replace(each, breach=broken.get((each.expert.id, each.question), "")) for each in late]
