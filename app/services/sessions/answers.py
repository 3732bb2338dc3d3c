"""An expert's drafts and answers. A function that takes a batch leaves the commit to its caller."""

from collections.abc import Mapping
from functools import partial

from app.domain.answers import (
    needs_rationale,
    own_entries,
    read_rationale,
    read_statement,
    reopened,
    repeats,
)
from app.domain.column_values import Showing
from app.domain.errors import Invalid, NotFound, Refused
from app.domain.forms import Entries, Fields
from app.domain.log_kinds import Logged
from app.domain.prompt import Prompt
from app.domain.quantity import Role
from app.domain.rounds import RoundState, Typist, typist_at
from app.domain.sets import breaches
from app.domain.statement import Statement
from app.domain.steps import Steps
from app.domain.switching import read_chosen
from app.domain.translation import N_, gettext, speaking
from app.domain.worded_prompts import for_original
from app.services.changes import Staff, changing, log, nudge
from app.services.hooks import HOOKS
from app.services.panel.experts import Seat, changing_as, expert_in, languages_of, require_consent
from app.services.questions.wordings import wording_on_form
from app.services.questions.wordings_shown import shown_prompt, wording_seen
from app.services.saves import is_behind
from app.services.sessions.backdrops import drawn_with, full_backdrop, sees_scenario
from app.services.sessions.batch import Batch
from app.services.sessions.drafts import Stored, own_last_save, take_typed
from app.services.sessions.own_time import is_open_to, state_for
from app.services.sessions.question_order import own_order
from app.services.sessions.rounds import family_for
from app.services.sessions.set_rule import own_set
from app.services.studies.protocol import steps_of
from app.services.texts.corrections import keep_corrections
from app.store import answers, sessions
from app.store.engine import Db
from app.store.tables import Answer, Draft, Expert, Exposure, Question, Round, now

FINAL = N_(
    "You have seen the panel's answers to this question, or your scorecard, "
    "so yours can no longer change."
)
_LATE = N_(
    "This round closed before your answer arrived. What you entered is kept as a draft, "
    "and your facilitator can still accept it."
)

_OUT_OF_TURN = {
    Typist.EXPERT: N_("Your facilitator has taken a turn at typing for you."),
    Typist.FACILITATOR: "Not saved: the expert has taken a turn at typing.",
}


class KeptAsDraft(Refused):
    """An answer that could not be counted. It has been stored as a draft."""


class TooLate(KeptAsDraft):
    pass


def round_for(db: Db, seat: Seat, round_id: int) -> Round:
    return round_put_to(Batch(db, [seat.expert]), seat, round_id)


def round_put_to(batch: Batch, seat: Seat, round_id: int) -> Round:
    """Raises NotFound for a round that has not been put to this expert."""
    require_consent(seat)
    round_ = batch.once(sessions.round_in, seat.study.id, round_id)
    if (
        round_ is None
        or round_.state is RoundState.WAITING
        or round_.session.expert_id not in (None, seat.expert.id)
    ):
        raise NotFound(gettext("This question is not open to you."))
    # A closed round takes nothing but drafts, which are never turned away.
    order = own_order(batch.db, seat.study, seat.expert, round_.session)
    if (
        order
        and not order.allows(round_)
        and state_for(batch, seat.expert, round_) is not RoundState.CLOSED
    ):
        raise NotFound(gettext("This question belongs to another part of the study."))
    return round_


def seen_round(db: Db, seat: Seat, round_id: int) -> Round:
    """A round whose answers have been revealed to this expert."""
    round_ = round_for(db, seat, round_id)
    if round_.state is not RoundState.REVEALED or not db.get(Exposure, (round_id, seat.expert.id)):
        raise NotFound(gettext("These answers have not been revealed to you."))
    return round_


def final_since(batch: Batch, expert: Expert, question: Question) -> int | None:
    """The revision at which an expert saw a seed's answers, after which theirs is final."""
    if question.role is not Role.SEED:
        return None
    seen = batch.once(answers.own_exposures, question.id, batch.experts)[expert.id]
    return min(seen.values(), default=None)


def data_shown(db: Db, round_: Round) -> Showing:
    return max((round_.shown, *(h.data_shown(db, round_) for h in HOOKS)), key=list(Showing).index)


def _came(expert: Expert, round_: Round) -> bool:
    return expert.seen_at is not None and expert.seen_at >= round_.session.started_at


def _shown_to(batch: Batch, expert: Expert, round_: Round, typed_by: Typist) -> Showing:
    """Data are beside a question on the expert's own page alone, which someone who is typed for may
    never have opened."""
    if typed_by is Typist.FACILITATOR and not _came(expert, round_):
        return Showing.NOTHING
    shown = batch.once(data_shown, round_)
    withheld = shown is Showing.SCENARIO and not sees_scenario(batch, expert, round_)
    return Showing.CURVE if withheld else shown


def stored_form(prompt: Prompt, draft: Draft | None, sent: Answer | None) -> Stored:
    return Stored(
        draft.entries if draft else reopened(sent.entries, prompt) if sent else {},
        sent="" if sent is None else "answer" if sent.statement else "skip",
        unsent=draft is not None,
    )


class OpenForm:
    """One expert's form in one round, while a save of it is being served."""

    def __init__(self, batch: Batch, seat: Seat, round_: Round, typist: Typist) -> None:
        if typist is not typist_at(round_.session.turn):
            raise Refused(gettext(_OUT_OF_TURN[typist]))
        self.batch, self.seat, self.round, self._typist = batch, seat, round_, typist
        self.prompt, expert_id = Prompt.from_json(round_.prompt), seat.expert.id
        drafts = batch.once(answers.own_drafts, round_.session_id, batch.experts)
        self.draft = drafts[expert_id].get(round_.id)
        self.sent = batch.once(answers.last_answers, round_.id, batch.experts).get(expert_id)
        self.stored = stored_form(self.prompt, self.draft, self.sent)
        self._wording = ""
        self._is_open = is_open_to(batch, seat.expert, round_)
        self._save = own_last_save(batch, seat, f"round {round_.id}")
        # A merge brings in another seat's draft or answer, with no save of this seat's.
        self._changed_at = max((row.revision for row in (self.draft, self.sent) if row), default=0)

    @property
    def shown(self) -> Prompt:
        return self.batch.shared((shown_prompt, self.round.id), lambda: shown_prompt(self.round))

    @property
    def last_revision(self) -> int:
        return max(self._save.revision or 0, self._changed_at)

    def is_behind(self, entries: Entries) -> bool:
        return is_behind(self._save, entries, self._changed_at)

    def take(self, entries: Entries) -> dict[str, str]:
        """The form's own entries, once it is clear that they may replace what is stored."""
        save, study = self._save, self.seat.study
        page, shared = save.page, bool(save.outcome)
        take_typed(self.batch.db, study, save, entries, self.shown, self.stored, self._changed_at)
        self._wording = self._wording_seen(entries)
        # Waking an expert's pages at each save is worth its cost only where a second one has typed.
        if shared or page not in (None, save.page):
            save.outcome = {"shared": True}
        if save.outcome or not self._is_open:
            nudge(study, self.seat.expert)
        return for_original(own_entries(entries, self.prompt), self.shown)

    def _wording_seen(self, entries: Entries) -> str:
        """Someone who is typed for reads their own page, if they have opened it."""
        expert = self.seat.expert
        if self._typist is Typist.EXPERT:
            return wording_on_form(self.batch.db, self.round, entries)
        if not (_came(expert, self.round) and (expert.chosen_language or expert.language)):
            return ""
        with speaking(languages_of(expert)):
            return str(wording_seen(self.round))

    def _typed_by(self, entries: Entries) -> Typist:
        before = self.draft or self.sent
        if not self.round.session.turn or before is None or before.typed_by is self._typist:
            return self._typist
        return before.typed_by if before.entries == entries else Typist.BOTH

    def keep_draft(self, entries: dict[str, str]) -> bool:
        """Returns whether the entries differ from those sent."""
        if repeats(entries, self.sent.entries, self.prompt) if self.sent else not entries:
            self._drop_draft()
            return False
        typed_by = self._typed_by(entries)
        draft = self.draft or Draft(round_id=self.round.id, expert_id=self.seat.expert.id)
        # A repeat must not date a draft after a reveal that it came before.
        if draft.entries != entries:
            draft.entries, draft.typed_by, draft.wording = entries, typed_by, self._wording
            draft.revision, draft.saved_at = self.seat.study.revision, now()
            self.batch.db.add(draft)
        return True

    def _drop_draft(self) -> None:
        if self.draft:
            self.batch.db.delete(self.draft)

    def answer(self, entries: dict[str, str], *, skip: bool) -> Answer:
        """What sending the entries would make their answer: the one `sent`, if they repeat it."""
        sent, seat, round_ = self.sent, self.seat, self.round
        if sent and repeats(entries, sent.entries, self.prompt) and (not sent.statement) == skip:
            return sent
        if final_since(self.batch, seat.expert, round_.question) is not None:
            raise TooLate(gettext(FINAL))
        if not self._is_open:
            raise TooLate(gettext(_LATE))
        steps = steps_of(seat.study)
        made = partial(_answer, round_, seat.expert.id, seat.study.revision, entries, skip, steps)
        try:
            answer = made(self.prompt)
        except Invalid:
            made(self.shown)  # The same refusal, with the unit and the choices that they read.
            raise
        answer.typed_by, answer.wording = self._typed_by(entries), self._wording
        answer.shown = _shown_to(self.batch, seat.expert, round_, answer.typed_by)
        return answer

    def store(self, answer: Answer) -> None:
        if answer is not self.sent:
            self.batch.db.add(answer)
            keep_corrections(self.batch, self.round, answer)
        self._drop_draft()


def save_draft(
    batch: Batch, seat: Seat, round_id: int, entries: Entries, typist: Typist = Typist.EXPERT
) -> bool:
    """Drafts are taken even after the close. Returns whether the entries differ from those sent."""
    form = OpenForm(batch, seat, round_put_to(batch, seat, round_id), typist)
    return form.keep_draft(form.take(entries))


def submit_answer(
    batch: Batch,
    seat: Seat,
    round_id: int,
    entries: Entries,
    *,
    skip: bool,
    typist: Typist = Typist.EXPERT,
) -> None:
    """Append an answer or a skip. Sending the same again is a success that adds nothing.

    With Invalid or KeptAsDraft the entries are now a draft, so the caller commits then too.
    """
    form = OpenForm(batch, seat, round_put_to(batch, seat, round_id), typist)
    own = form.take(entries)
    try:
        send({form: form.answer(own, skip=skip)})
    except (Invalid, KeptAsDraft):
        form.keep_draft(own)
        raise


def send(made: Mapping[OpenForm, Answer]) -> None:
    """Store one expert's answers, unless they break the rule of their set."""
    first = next(iter(made))
    own = own_set(first.batch, first.seat.expert, [form.round for form in made])
    if own and any(answer is not form.sent and answer.statement for form, answer in made.items()):
        asked = {round_id for round_id, _ in own.asked.values()}
        stated = {
            form.round.id: Statement.from_json(answer.statement) if answer.statement else None
            for form, answer in made.items()
            if form.round.id in asked
        }
        whose = "their" if typist_at(first.round.session.turn) is Typist.FACILITATOR else "your"
        for breach in breaches(own.rule, own.with_statements(stated), whose)[:1]:
            raise KeptAsDraft(gettext("Not sent. %(reason)s", reason=breach.words))
    for form, answer in made.items():
        form.store(answer)


def _answer(
    round_: Round,
    expert_id: int,
    revision: int,
    entries: Entries,
    skip: bool,
    steps: Steps,
    prompt: Prompt,
) -> Answer:
    fields = Fields(entries)
    needed = not skip and needs_rationale(steps, round_.question.role, prompt)
    rationale = read_rationale(fields, needed=needed)
    family = family_for(round_.question, prompt)
    statement = None if skip else read_statement(fields, prompt, family)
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
        raise Refused("It answers another version of the question.")
    if final_at is not None and draft.revision > final_at:
        raise Refused("It arrived after this seed was revealed to them.")
    prompt = Prompt.from_json(round_.prompt)
    try:
        # Someone who ran out of time for their reasons need not lose their numbers too.
        answer = _answer(
            round_, draft.expert_id, draft.revision, draft.entries, False, Steps(), prompt
        )
    except Invalid:
        fields = Fields(draft.entries)
        read_chosen(fields, prompt)
        wrong = next(iter(fields.problems.values()), "")
        raise Refused("It is unfinished." + (wrong and f" Its form says: {wrong}")) from None
    answer.from_draft, answer.typed_by, answer.created_at = True, draft.typed_by, draft.saved_at
    answer.wording = draft.wording
    return answer


def accept_draft(db: Db, staff: Staff, round_id: int, expert_id: int, revision: int) -> None:
    """Count the draft that the facilitator saw at `revision` as the expert's answer."""
    with changing(db, staff.study):
        expert = expert_in(db, staff.study, expert_id)
        round_ = sessions.round_in(db, staff.study.id, round_id)
        draft = db.get(Draft, (round_id, expert.id))
        if round_ is None or draft is None or draft.revision != revision:
            raise Refused("That draft has changed or has been accepted already.")
        batch = Batch(db, [expert])
        if is_open_to(batch, expert, round_):
            raise Refused("The round is open, so the expert can send this answer themselves.")
        answer = draft_as_answer(round_, draft, final_since(batch, expert, round_.question))
        answer.shown = _shown_to(batch, expert, round_, answer.typed_by)
        db.add(answer)
        keep_corrections(batch, round_, answer)
        db.delete(draft)
        nudge(staff.study)
        log(db, staff, Logged.DRAFT_ACCEPTED, expert=expert.number, key=round_.question.key)


def see_reveal(db: Db, seat: Seat, round_id: int) -> int:
    """An expert who was away at a reveal asks to see it. Returns the question's id."""
    with changing_as(db, seat):
        round_ = round_for(db, seat, round_id)
        if round_.state is not RoundState.REVEALED:
            raise NotFound(gettext("These answers have not been revealed."))
        for seen in (round_, *drawn_with(db, round_, full_backdrop(db, round_))):
            if db.get(Exposure, (seen.id, seat.expert.id)) is None:
                revision = seat.study.revision
                db.add(Exposure(round_id=seen.id, expert_id=seat.expert.id, revision=revision))
        nudge(seat.study, seat.expert)
        return round_.question_id
