"""The questions of a set on one screen."""

from collections.abc import Mapping
from dataclasses import dataclass, replace

from app.domain.backdrops import Backdrop
from app.domain.sets import SetRule
from app.services.questions.wordings import SHOWN_FIELD
from app.services.questions.wordings_shown import shown_title
from app.services.sessions.answer_form import AnswerForm
from app.services.sessions.batch import Batch
from app.services.sessions.drafts import Stored
from app.services.sessions.earlier import EarlierAnswer
from app.services.sessions.earlier_reveal import EarlierReveal
from app.services.sessions.set_answers import joined, prefix_of
from app.services.sessions.set_rule import OwnSet, own_set
from app.store.tables import Expert, Round


@dataclass(frozen=True)
class SetQuestion:
    """`place` is its position in the set. `before` is what the panel said when last asked."""

    question_id: int
    place: int
    title: str
    asked: AnswerForm
    before: EarlierReveal | None = None

    @property
    def prefix(self) -> str:
        return prefix_of(self.asked.round_id)


@dataclass(frozen=True)
class SetForm:
    """It says of the whole what an `AnswerForm` says of one question. Any of the set's questions
    that it lacks are not open with these, and stand in its picture as they were answered."""

    own: OwnSet
    questions: tuple[SetQuestion, ...]

    @property
    def rule(self) -> SetRule:
        return self.own.rule

    @property
    def forms(self) -> list[AnswerForm]:
        return [question.asked for question in self.questions]

    @property
    def backdrop(self) -> Backdrop | None:
        """If all of the set is drawn on one."""
        first = self.forms[0].backdrop
        return first if first and set(self.own.questions) <= set(first.questions) else None

    @property
    def round_id(self) -> int:
        return self.forms[0].round_id

    @property
    def path(self) -> str:
        return "-".join(str(form.round_id) for form in self.forms)

    @property
    def _shown(self) -> Stored:
        return joined({f.round_id: Stored(f.entries, f.sent, f.unsent) for f in self.forms})

    @property
    def entries(self) -> dict[str, str]:
        return self._shown.entries

    @property
    def sent(self) -> str:
        return self._shown.sent

    @property
    def partly_sent(self) -> bool:
        return not self.sent and any(form.sent for form in self.forms)

    @property
    def unsent(self) -> bool:
        return self._shown.unsent

    @property
    def locked(self) -> str:
        return self.forms[0].locked

    @property
    def earlier(self) -> EarlierAnswer | None:
        """Of several, one that the expert has most reason to check."""
        found = [form.earlier for form in self.forms if form.earlier]
        return max(found, key=lambda e: (e.origin.reworded, e.origin.source), default=None)

    @property
    def holds_earlier(self) -> bool:
        return any(form.holds_earlier for form in self.forms) and not self.unsent

    def as_stored(self, revision: int) -> dict[str, object]:
        held = joined({form.round_id: form.held for form in self.forms})
        wordings = " ".join(form.wording for form in self.forms)
        return vars(held) | {"revision": revision, SHOWN_FIELD: wordings}

    def with_forms(self, forms: list[AnswerForm]) -> "SetForm":
        pairs = zip(self.questions, forms, strict=True)
        return replace(self, questions=tuple(replace(q, asked=form) for q, form in pairs))


def set_form(
    batch: Batch,
    expert: Expert,
    forms: Mapping[Round, AnswerForm],
    before: Mapping[Round, EarlierReveal | None] | None = None,
) -> SetForm | None:
    """None unless the `forms`, which are in order, are of a set's questions."""
    own = own_set(batch, expert, list(forms))
    if own is None:
        return None
    places = {round_id: at for at, (round_id, _) in own.asked.items()}
    questions = (
        SetQuestion(
            r.question_id, places[r.id], shown_title(r.question), form, (before or {}).get(r)
        )
        for r, form in forms.items()
    )
    return SetForm(own, tuple(questions))
