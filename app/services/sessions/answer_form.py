"""One question's form, as it stands for one expert."""

from dataclasses import dataclass, field, replace

from app.domain.answers import needs_rationale
from app.domain.backdrops import Backdrop
from app.domain.prompt import Prompt
from app.domain.quantity import Role
from app.domain.rounds import RoundState, SessionKind, Typist, typist_at
from app.domain.translation import gettext
from app.services.hooks import Context, gather
from app.services.panel.experts import Seat
from app.services.questions.wordings import SHOWN_FIELD, shown_entry
from app.services.questions.wordings_shown import shown_prompt, wording_seen
from app.services.sessions.answers import FINAL, final_since, stored_form
from app.services.sessions.backdrops import backdrop_for
from app.services.sessions.batch import Batch
from app.services.sessions.drafts import Stored
from app.services.sessions.earlier import (
    EarlierAnswer,
    EarlierEntries,
    earlier_answer,
    earlier_entries,
    own_answers,
)
from app.services.sessions.own_time import is_open_to
from app.services.sessions.practice import tells_truth
from app.services.sessions.reveal import Reveal, shared_reveal
from app.services.sessions.rounds import family_for, protocol_number
from app.services.studies.protocol import steps_of
from app.store import answers, sessions
from app.store.tables import Draft, Round


@dataclass(frozen=True)
class AnswerForm:
    """A question on an expert's screen.

    `sent` is "answer", "skip" or empty. `unsent` says that `entries` are a draft. `locked` is why
    the form cannot be changed, if it cannot. `tells_truth` marks a practice question whose true
    value is shown once it is answered. `beside` is what features show with it. `wording` tells
    the record which one `prompt` is in. Any `backdrop` knows the question by its `question_id`.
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
    needs_rationale: bool = False
    earlier: EarlierAnswer | None = None
    reveal_on_offer: bool = False
    reveal: Reveal | None = None
    tells_truth: bool = False
    left: EarlierEntries | None = None
    beside: Context = field(default_factory=dict)
    wording: str = ""
    question_id: int = 0
    backdrop: Backdrop | None = None

    @property
    def holds_earlier(self) -> bool:
        """Whether `entries` are their earlier answer, and nothing has been done in this round."""
        return bool(self.earlier and self.earlier.entries) and not (self.sent or self.unsent)

    @property
    def held(self) -> Stored:
        """What the server holds. An earlier answer that the form only starts from is not held."""
        return Stored({} if self.holds_earlier else self.entries, self.sent, self.unsent)

    def as_stored(self, revision: int) -> dict[str, object]:
        return vars(self.held) | {"revision": revision, SHOWN_FIELD: self.wording}


def own_form(batch: Batch, seat: Seat, round_: Round, draft: Draft | None) -> AnswerForm:
    """With what they have entered in this round or, until then, their earlier answer."""
    question, prompt = round_.question, shown_prompt(round_)
    own = own_answers(batch, seat.expert, round_)
    sent = next((answer for answer, asked_in in reversed(own) if asked_in is round_), None)
    earlier = earlier_answer(batch, seat.expert, round_)
    stored = stored_form(prompt, draft, sent)
    if earlier and earlier.entries and not (draft or sent):
        stored = Stored(earlier.entries)
    return AnswerForm(
        round_.id,
        protocol_number(batch.once(sessions.revealed_before, round_)),
        prompt,
        family_for(question, prompt),
        practice=question.role is Role.PRACTICE,
        **vars(stored),
        needs_rationale=needs_rationale(steps_of(seat.study), question.role, prompt),
        earlier=earlier,
        tells_truth=tells_truth(round_),
        wording=shown_entry(round_.id, wording_seen(round_)),
        question_id=question.id,
        backdrop=backdrop_for(batch, seat.expert, round_),
    )


def form_on_screen(batch: Batch, seat: Seat, round_: Round, draft: Draft | None) -> AnswerForm:
    expert, question, is_open = seat.expert, round_.question, is_open_to(batch, seat.expert, round_)
    # At their own pace, an extension can follow a closing, and they would then answer it again.
    over = round_.state is RoundState.REVEALED or not (
        is_open or round_.session.kind is SessionKind.SELF_PACED
    )
    answered = any(r is not round_ or over for _, r in own_answers(batch, expert, round_))
    asked = replace(
        own_form(batch, seat, round_, draft),
        left=earlier_entries(batch, expert, round_),
        beside=gather(
            lambda hooks: hooks.beside_question(batch, round_, is_open=is_open, answered=answered)
        ),
    )
    if is_open and final_since(batch, expert, question) is not None:
        return replace(asked, locked=gettext(FINAL))
    if is_open and typist_at(round_.session.turn) is Typist.FACILITATOR:
        locked = gettext("Your facilitator is typing for you. Please check what appears below.")
        return replace(asked, locked=locked, entries={}, sent="", unsent=False, earlier=None)
    if is_open:
        return asked
    asked = replace(asked, locked=gettext("This round has closed."))
    if round_.state is not RoundState.REVEALED:
        return asked
    if round_.id not in batch.once(answers.own_exposures, question.id, batch.experts)[expert.id]:
        return replace(asked, reveal_on_offer=True)
    beside = asked.beside | gather(lambda hooks: hooks.beside_reveal(batch, seat, round_))
    return replace(asked, reveal=batch.once(shared_reveal, round_), beside=beside)
