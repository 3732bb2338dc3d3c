"""The read model of the presenter page, which is shared on a screen."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace

from app.domain.backdrops import Backdrop
from app.domain.participation import has_declined
from app.domain.prompt import Prompt
from app.domain.quantity import Role
from app.domain.rounds import RoundState
from app.domain.versions import asks_the_same
from app.services.accounts import links
from app.services.hooks import Context, gather
from app.services.questions.wordings_shown import (
    shown_heading,
    shown_prompt,
    shown_text,
    study_text,
)
from app.services.sessions.backdrops import shared_backdrop
from app.services.sessions.countdown import Countdown, countdown_of
from app.services.sessions.marker import marker_among
from app.services.sessions.reveal import Reveal, reveal_of
from app.services.sessions.rounds import protocol_number
from app.services.sessions.sessions import audience, round_of
from app.services.sessions.set_progress import progress_in
from app.services.sessions.set_rule import rounds_with
from app.services.sessions.shared_reads import shared_read
from app.services.sessions.standing import Standing, standing_in
from app.store import sessions
from app.store.engine import Db
from app.store.tables import Expert, QuestionSet, Round, Session, Study


@dataclass(frozen=True)
class Answered:
    """Skips count too. `others_stand` says that there are earlier answers besides."""

    experts: int = 0
    others_stand: bool = False


@dataclass(frozen=True)
class RevealedRound:
    """`reworded` says that the question reads otherwise now."""

    number: int
    reveal: Reveal
    answered: Answered
    reworded: bool = False


@dataclass(frozen=True)
class ShownSet:
    name: str
    rule: str
    headings: list[str]


@dataclass(frozen=True)
class Presentation:
    """Holds no name, rationale or realization.

    `latest` is the last round of the question that the room has been shown, which stays while the
    next is answered. `earlier` is the one before that.
    """

    title: str
    join_token: str | None
    ended: bool
    experts: int
    prompt: Prompt | None = None
    together: ShownSet | None = None
    round_id: int = 0
    round_number: int = 0
    state: RoundState = RoundState.WAITING
    answered: Answered = Answered()
    latest: RevealedRound | None = None
    earlier: RevealedRound | None = None
    marker: float | None = None
    countdown: Countdown | None = None
    backdrop: Backdrop | None = None
    parts: Context = field(default_factory=dict)


def presentation_for(
    db: Db, key: bytes | None, study: Study, session: Session, round_id: int | None = None
) -> Presentation:
    """Without the link `key` it is an observer's, which must not let them join. A session that has
    ended can be shown again at any `round_id`."""
    experts = audience(db, session)
    ended = session.ended_at is not None
    joinable = session.expert_id is None and not study.joining_locked and not ended
    token = links.join_token(db, key, study.id) if key and joinable else None
    shown = Presentation(
        study_text(study, "study"), token, ended, sum(not has_declined(e.progress) for e in experts)
    )
    if ended:
        round_ = round_of(db, study, session, round_id) if round_id else None
    else:
        round_ = sessions.latest_round(db, session.id, session.question_id)
    if round_ is None or round_.state is RoundState.WAITING:
        return shown
    prompt = shown_prompt(round_)
    # A target can be made a seed, whose answers nobody who may still answer must see.
    withheld = round_.question.role is Role.SEED and round_.state is not RoundState.REVEALED
    before = sessions.revealed_before(db, round_)
    rounds, number = [*([] if withheld else before), round_], protocol_number(before)
    last_two = [r for r in rounds if r.state is RoundState.REVEALED][-2:]
    revealed = [shared_read(db, _revealed, r) for r in last_two]
    revealed = [replace(r, reworded=not asks_the_same(r.reveal.prompt, prompt)) for r in revealed]
    latest = revealed.pop() if revealed else None
    if round_.state is RoundState.OPEN:
        answered = Answered(len(progress_in(db, round_, experts).finished))
    elif latest and round_.state is RoundState.REVEALED:
        answered = latest.answered
    else:
        answered = _answered(number, standing_in(db, round_, experts))
    return replace(
        shown,
        prompt=prompt,
        together=_shown_set(db, round_, prompt),
        round_id=round_.id,
        round_number=number,
        state=round_.state,
        answered=answered,
        latest=latest,
        earlier=revealed.pop() if revealed else None,
        marker=marker_among(rounds, latest.reveal.prompt.quantity) if latest else None,
        countdown=countdown_of(session),
        backdrop=shared_backdrop(db, round_, experts),
        parts=gather(lambda hooks: hooks.on_presenter(db, study, round_, experts)),
    )


def _shown_set(db: Db, round_: Round, prompt: Prompt) -> ShownSet | None:
    rounds = [each for each in rounds_with(db, round_) if each.state is round_.state]
    if len(rounds) < 2:
        return None
    row = db.get_one(QuestionSet, round_.question.set_id)
    headings = [shown_heading(each.question) for each in rounds]
    return ShownSet(
        shown_text(round_.question.study, row, "set"), row.rule.in_words(prompt.quantity), headings
    )


def _revealed(db: Db, round_: Round) -> RevealedRound:
    standing = standing_in(db, round_, audience(db, round_.session))
    reveal = reveal_of(db, round_, standing, rationales=False)
    number = protocol_number(sessions.revealed_before(db, round_))
    return RevealedRound(number, reveal, _answered(number, standing))


def _answered(number: int, standing: Mapping[Expert, Standing]) -> Answered:
    """In this round, unless it is a first one that shows only what was given beforehand."""
    here = sum(each.here for each in standing.values())
    if number == 1 and not here:
        return Answered(len(standing))
    return Answered(here, here < len(standing))
