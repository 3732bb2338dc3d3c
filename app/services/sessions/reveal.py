"""The answers that stand in a round, as others may see them: under aliases, with no realization."""

from collections.abc import Mapping
from dataclasses import dataclass, field, fields, replace
from functools import cached_property
from hashlib import blake2b

from app.domain.backdrops import Backdrop
from app.domain.errors import NotFound
from app.domain.json_shapes import Json
from app.domain.methods import METHODS
from app.domain.methods.base import Said
from app.domain.people import shown_alias
from app.domain.prompt import Prompt
from app.domain.provenance import provenance
from app.domain.rounds import Origin
from app.domain.statement import Statement
from app.domain.study_data import without_words
from app.domain.translation import N_, gettext, in_english
from app.services.hooks import HOOKS
from app.services.questions.wordings_shown import shown_prompt
from app.services.sessions.backdrops import drawn_with, full_backdrop
from app.services.sessions.rounds import family_for
from app.services.sessions.sessions import audience, round_in
from app.services.sessions.shared_reads import shared_read
from app.services.sessions.standing import Standing, standing_in
from app.store.engine import Db
from app.store.tables import Expert, Round, Study

_SUPERSEDED = N_("These answers are to another version of the question, and do not count.")


@dataclass(frozen=True)
class RevealedAnswer:
    """One expert's answer. `number` gives their alias and colour. `note` says where it comes
    from, unless that is this round or is the same for everyone."""

    number: int
    statement: Said
    rationale: str = ""
    note: str = ""

    @property
    def label(self) -> str:
        return shown_alias(self.number) + (f" ({self.note})" if self.note else "")


@dataclass(frozen=True, eq=False, repr=False)
class Digested:
    """Known by a digest of all that it holds. Each page of a large panel compares it with the
    last, which must not mean reading it all."""

    @cached_property
    def digest(self) -> str:
        parts = [getattr(self, part.name) for part in fields(self)]
        return blake2b(repr(parts).encode(), digest_size=16).hexdigest()

    def __repr__(self) -> str:
        return f"{type(self).__name__}({self.digest})"

    def __hash__(self) -> int:
        return hash(self.digest)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, type(self)) and self.digest == other.digest


@dataclass(frozen=True, eq=False, repr=False)
class Reveal(Digested):
    """`provenance` has to be shown with the answers: it says which were not given to this round
    as it now reads. On any `backdrop` it is drawn with the `others` of its set, and with what the
    group has `agreed` on for those, by question."""

    prompt: Prompt
    answers: tuple[RevealedAnswer, ...]
    family: str | None = None
    realization: float | None = None
    provenance: str = ""
    round_id: int = 0
    question_id: int = 0
    backdrop: Backdrop | None = None
    others: tuple["Reveal", ...] = ()
    agreed: Mapping[int, Statement] = field(default_factory=dict)

    @cached_property
    def by_number(self) -> dict[int, RevealedAnswer]:
        return {answer.number: answer for answer in self.answers}


def _read(stored: Json, prompt: Prompt) -> Said | None:
    """None for an answer that corrected limits rule out, as it does not count."""
    said = METHODS[prompt.method].load(stored)
    if not isinstance(said, Statement):
        return said
    return said.within(prompt.quantity) if said.beyond(prompt.quantity) is None else None


# Answers that have no note yet, each with where it comes from.
_Given = list[tuple[RevealedAnswer, Origin]]


def _given(round_: Round, standing: Mapping[Expert, Standing], *, rationales: bool) -> _Given:
    prompt = Prompt.from_json(round_.prompt)
    return [
        (
            RevealedAnswer(expert.number, said, each.answer.rationale if rationales else ""),
            each.origin,
        )
        for expert, each in standing.items()
        if (stored := each.answer.statement)
        if (said := _read(stored if rationales else without_words(stored), prompt))
    ]


def _in_words(round_: Round, given: _Given, realization: float | None = None) -> Reveal:
    prompt, origins = shown_prompt(round_), [origin for _, origin in given]
    alike = len(set(origins)) == 1
    shown = tuple(each if alike else replace(each, note=origin.note) for each, origin in given)
    told = gettext(_SUPERSEDED) if round_.superseded and shown else provenance(origins)
    family = family_for(round_.question, prompt)
    return Reveal(prompt, shown, family, realization, told, round_.id, round_.question_id)


def _given_by_panel(db: Db, round_: Round, *, rationales: bool = True) -> _Given:
    standing = standing_in(db, round_, audience(db, round_.session))
    return _given(round_, standing, rationales=rationales)


def _on_backdrop(db: Db, round_: Round, reveal: Reveal) -> Reveal:
    if (backdrop := full_backdrop(db, round_)) is None:
        return reveal
    rounds = drawn_with(db, round_, backdrop)
    others = tuple(_in_words(r, _given_by_panel(db, r, rationales=False)) for r in rounds)
    agreed = {
        each.question_id: said
        for each in rounds
        if each.consensus_entries is not None
        for hooks in HOOKS
        for said in hooks.standing_group_answers(db, each.question).values()
    }
    return replace(reveal, backdrop=backdrop, others=others, agreed=agreed)


def reveal_of(
    db: Db, round_: Round, standing: Mapping[Expert, Standing], *, rationales: bool
) -> Reveal:
    reveal = _in_words(round_, _given(round_, standing, rationales=rationales))
    return _on_backdrop(db, round_, reveal)


def panel_reveal(db: Db, round_: Round) -> Reveal:
    """As those in its session see it on their own screens."""
    return _in_words(round_, _given_by_panel(db, round_), round_.shown_realization)


def _for_readers(db: Db, round_: Round) -> Reveal:
    with in_english():
        given = shared_read(db, _given_by_panel, round_)
    return _on_backdrop(db, round_, _in_words(round_, given, round_.shown_realization))


def shared_reveal(db: Db, round_: Round) -> Reveal:
    """`panel_reveal` as a `shared_read`. The answers are read once for all languages."""
    return shared_read(db, _for_readers, round_)


def session_round(db: Db, study: Study, session_id: int, round_id: int) -> Round:
    round_ = round_in(db, study, round_id)
    if round_.session_id != session_id:
        raise NotFound("There is no such round in this session.")
    return round_
