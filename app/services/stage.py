"""The expert's read model. Their pages are built from this alone, so secrets are kept here."""

from dataclasses import dataclass, field, replace
from zlib import crc32

from app.domain.answers import reopened
from app.domain.crossover import PERIODS
from app.domain.people import alias
from app.domain.preparation import next_step
from app.domain.prompt import Prompt
from app.domain.quantity import Role
from app.domain.rounds import RoundState, SessionKind, Typist, typist_at
from app.domain.scenarios import Scenario
from app.services.answers import FINAL, family_for, final_since
from app.services.experts import Seat
from app.services.order import Progress, progress_of
from app.services.phases import group_tasks
from app.services.practice import tells_truth
from app.services.reveal import Reveal, panel_reveal, revealed_map
from app.services.room import Room
from app.services.series_shown import Past, past_for
from app.services.steps import steps_of
from app.store import answers, sessions, studies
from app.store.engine import Db
from app.store.tables import Draft, Question, Round, Session


@dataclass(frozen=True)
class Asked:
    """A question on an expert's screen.

    `sent` is "answer", "skip" or empty. `unsent` says that `entries` are a draft. `locked` is why
    the form cannot be changed, if it cannot. `earlier` is their answer from an earlier round.
    `tells_truth` marks a practice question whose true value is shown once it is answered.
    `revisiting` says that the form started from it. `turn` is an interview's.
    """

    round_id: int
    round_number: int
    prompt: Prompt
    family: str | None
    practice: bool
    entries: dict[str, str] = field(default_factory=dict)
    sent: str = ""
    unsent: bool = False
    locked: str = ""
    earlier: dict[str, str] | None = None
    has_earlier: bool = False
    reveal_on_offer: bool = False
    reveal: Reveal | None = None
    merged_map: tuple[Scenario, ...] = ()
    tells_truth: bool = False
    turn: int = 0
    revisiting: bool = False
    past: Past | None = None


@dataclass(frozen=True)
class Item:
    """A line of the list from which experts work at their own pace."""

    question_id: int
    text: str
    status: str
    to_do: bool
    number: int
    period: str = ""


@dataclass(frozen=True)
class Stage:
    """`screen` is before, lobby, question, list or ended. A new `key` redraws the page.

    `period` names the part of a cross-over that the question is in.
    """

    screen: str
    key: str
    title: str
    description: str
    alias: str
    self_paced: bool = False
    question_id: int | None = None
    position: int = 0
    count: int = 0
    asked: Asked | None = None
    items: list[Item] = field(default_factory=list)
    drafts_left: int = 0
    interview: bool = False
    period: str = ""


def stage_for(room: Room, seat: Seat, question_id: int | None = None) -> Stage:
    """What an expert sees now. `question_id` is their own choice in a self-paced session."""
    study, expert = seat.study, seat.expert
    key = f"{expert.id}.{study.stage_revision}.{expert.stage_revision}"
    stage = Stage("lobby", key, study.title, study.description, alias(expert.number))
    if next_step(steps_of(study), expert.progress):
        return replace(stage, screen="before")
    session = room.once(sessions.sessions_of, study.id, room.experts).get(expert.id)
    if session is None or session.kind is SessionKind.IMPORTED:
        return stage
    drafts = dict(room.once(answers.own_drafts, session.id, room.experts)[expert.id])
    if session.ended_at is not None:
        return replace(stage, screen="ended", drafts_left=len(drafts))

    self_paced = session.kind is SessionKind.SELF_PACED
    round_ = room.once(
        sessions.latest_round, session.id, question_id if self_paced else session.question_id
    )
    progress = progress_of(room.db, study, expert, session)
    if progress and round_ and not progress.allows(round_):
        round_ = None
    if round_ is None and self_paced:
        items = _items(room, seat, session, set(drafts), progress)
        key = _steady_key(seat, items) or key
        count = len(progress.questions if progress else items)
        return replace(stage, screen="list", key=key, self_paced=True, items=items, count=count)
    if round_ is None or round_.state is RoundState.WAITING:
        return replace(stage, drafts_left=len(drafts))

    question = round_.question
    asked = _asked(room, seat, round_, question, drafts.pop(round_.id, None))
    asked = _with_group_steps(seat, round_, asked)
    if asked.locked:
        key = _steady_key(seat, (asked, question.position), session.expert_id is not None) or key
    return replace(
        stage,
        screen="question",
        # An open form is redrawn only when its question changes, not as others act.
        key=key if asked.locked else f"{expert.id}.open.{round_.id}.{_fingerprint(asked)}",
        self_paced=self_paced,
        interview=session.expert_id is not None,
        question_id=question.id,
        position=(progress.questions.index(question) if progress else question.position) + 1,
        period=PERIODS[progress.period(question)] if progress else "",
        count=room.once(studies.count_questions, study.id),
        asked=asked,
        drafts_left=0 if self_paced else len(drafts),
    )


def _fingerprint(asked: Asked) -> int:
    parts = (asked.prompt, asked.tells_truth, asked.merged_map, asked.turn, asked.past)
    return crc32(repr(parts).encode())


def _steady_key(seat: Seat, content: object, interview: bool = False) -> str | None:
    """Where others' typing nudges the page, it is redrawn only when its own content changes."""
    if not (interview or steps_of(seat.study).follow_a_reveal):
        return None
    mark = crc32(repr((content, seat.study.title, seat.study.steps)).encode())
    return f"{seat.expert.id}.steady.{mark}"


def _with_group_steps(seat: Seat, round_: Round, asked: Asked) -> Asked:
    if asked.locked:
        return asked
    turn = round_.session.turn
    if typist_at(turn) is Typist.FACILITATOR:
        locked = "Your facilitator is typing for you. Please check what appears below."
        return replace(asked, locked=locked, entries={}, sent="", unsent=False)
    if asked.earlier and steps_of(seat.study).second_round:
        started = asked.sent or asked.unsent
        asked = replace(asked, revisiting=True, entries=asked.entries if started else asked.earlier)
    return replace(asked, turn=turn)


def _asked(room: Room, seat: Seat, round_: Round, question: Question, draft: Draft | None) -> Asked:
    own = room.once(answers.own_answers, question.id, room.experts)[seat.expert.id]
    sent = next((answer for answer, asked_in in reversed(own) if asked_in is round_), None)
    before = [(a, r) for a, r in own if r is not round_ and not r.superseded and a.statement]
    same_form = [answer for answer, asked_in in before if asked_in.prompt == round_.prompt]
    prompt = Prompt.from_json(round_.prompt)
    asked = Asked(
        round_.id,
        round_.number,
        prompt,
        family_for(question, prompt),
        practice=question.role is Role.PRACTICE,
        entries=draft.entries if draft else reopened(sent.entries, prompt) if sent else {},
        sent="" if sent is None else "answer" if sent.statement else "skip",
        unsent=draft is not None,
        earlier=reopened(same_form[-1].entries, prompt) if same_form else None,
        has_earlier=bool(before),
        tells_truth=tells_truth(round_),
    )
    # An expert's first map is their own: the panel's comes only after it.
    if any(r is not round_ or r.state is not RoundState.OPEN for _, r in own):
        asked = replace(asked, merged_map=revealed_map(question))
    if round_.state is RoundState.OPEN:
        final = final_since(room, seat.expert, question) is not None
        return replace(asked, locked=FINAL if final else "", past=room.once(past_for, question))
    asked = replace(asked, locked="This round has closed.")
    if round_.state is not RoundState.REVEALED:
        return asked
    if round_.id not in room.once(answers.own_exposures, question.id, room.experts)[seat.expert.id]:
        return replace(asked, reveal_on_offer=True)
    reveal = room.once(panel_reveal, round_)
    return replace(asked, reveal=replace(reveal, realization=round_.shown_realization))


def _items(
    room: Room, seat: Seat, session: Session, drafted: set[int], progress: Progress | None
) -> list[Item]:
    db, rounds = room.db, room.once(sessions.latest_rounds, session.id)
    skips = answers.skips(db, session.id, expert_id=seat.expert.id)
    seen = answers.exposures(db, seat.study.id, expert_id=seat.expert.id)
    tasks = group_tasks(db, steps_of(seat.study), session, seat.expert)
    items = []
    questions = progress.questions if progress else room.once(studies.questions, seat.study.id)
    for number, question in enumerate(questions, start=1):
        round_ = rounds[question.id]
        if progress and not progress.allows(round_):
            continue
        skipped = skips.get((round_.id, seat.expert.id))
        final = question.role is Role.SEED and (seat.expert.id, question.id) in seen
        if round_.state is not RoundState.OPEN or final:
            status = "revealed" if round_.state is RoundState.REVEALED else "closed"
        elif round_.id in drafted:
            status = "not sent"
        else:
            status = "to do" if skipped is None else "skipped" if skipped else "done"
        to_do = status in ("to do", "not sent")
        if status in ("to do", "revealed") and round_.id in tasks:
            status, to_do = tasks[round_.id], True
        period = PERIODS[progress.period(question)] if progress else ""
        items.append(Item(question.id, round_.prompt["text"], status, to_do, number, period))
    return items


def next_to_do(db: Db, seat: Seat, after: int) -> int | None:
    """The next question that a self-paced expert has still to answer."""
    items = stage_for(Room(db, [seat.expert]), seat).items
    ids = [item.question_id for item in items]
    later = items[ids.index(after) + 1 :] if after in ids else items
    return next((item.question_id for item in later if item.to_do), None)
