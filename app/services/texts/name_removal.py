"""Taking experts' names out of everything that a study stores, for good."""

import re
from collections.abc import Collection
from dataclasses import dataclass, field
from typing import Any

from app.domain.log import TYPED_FIELDS
from app.domain.names import ANYONE, Mention, Names, fold, spellings, substituted
from app.services.hooks import HOOKS
from app.services.questions.keys import change_key
from app.services.stale_forms import outdate
from app.services.studies.protocol import steps_of
from app.services.texts.free_texts import free_texts
from app.services.texts.names import addresses_of, panel_names
from app.store import studies, texts
from app.store.engine import Db
from app.store.tables import Expert, Study

# In these any part of the name goes. Everything else may hold words that the program or a question
# depends on, such as the Frank copula or Parkinson's disease, so only a full name goes there.
_PROSE = {
    "mailings.texts",
    *("answers.rationale", "attestations.text", "comments.text", "consensuses.rationale"),
    *("corrections.original", "corrections.text", "evidence.file_name", "evidence.text"),
    *("evidence.title", "notes.text", "sign_offs.reason", "studies.description"),
    *("analyses.name", "studies.report_notes", "trials.reading"),
}
_PROSE_ENTRY = re.compile(r"rationale|reason|words|welcome|reading|(trigger|cause|path)\d*")
# An alias beside a post, an interest, a paper or a model's name would tell who the alias is.
_WITHOUT_ALIAS = (
    *("analyses.name", "attestations.text", "background_answers.", "evidence."),
    *("studies.description", "trials.reading"),
)
# Other people, who may have the same name.
_PEOPLE = {
    *("mailings.author", "meetings.organizer"),
    *("analyses.author", "events.actor", "events.kind", "experts.language"),
    "experts.chosen_language",
    *("experts.name", "experts.former_names", "experts.email", "experts.former_emails"),
}
# Looking for so few parts of names is quicker than reading a value word by word.
_FEW_PARTS = 100


@dataclass(frozen=True)
class _Renamer:
    names: Names
    numbers: set[int]
    parts: set[str]
    replaced: set[str] = field(default_factory=set)

    def stored(self, column: str, value: Any) -> Any:
        if column in _PEOPLE or not self._may_be_in(value):
            return value
        if column == "events.fields":
            return {name: self._logged(name, part) for name, part in value.items()}
        return self._within(column, "", value)

    def _may_be_in(self, value: Any) -> bool:
        return len(self.parts) > _FEW_PARTS or any(map(fold(str(value)).__contains__, self.parts))

    def _logged(self, field: str, value: Any) -> Any:
        if field == "colleague":
            return value
        return self._within("analyses.name" if field in TYPED_FIELDS else "", "", value)

    def _within(self, column: str, entry: str, value: Any) -> Any:
        if isinstance(value, dict):
            return {self.label(n): self._within(column, n, part) for n, part in value.items()}
        if isinstance(value, list):
            return [self._within(column, entry, part) for part in value]
        if not isinstance(value, str):
            return value
        if column not in _PROSE and not _PROSE_ENTRY.fullmatch(entry):
            return self.label(value)
        unlinked = column.startswith(_WITHOUT_ALIAS) or entry in ("selection", "welcome", "reading")
        found = self._own(value)
        self.replaced.update(mention.key for mention in found)
        return substituted(value, [(m, f"[{ANYONE if unlinked else m.alias}]") for m in found])

    def label(self, text: str) -> str:
        """A name in one word, as in a formula's `jane_smith`, must stay what refers to it."""
        full = (m for m in self._own(text) if m.full and {" ", "@"} & {*text[m.start : m.end]})
        return substituted(text, [(mention, mention.alias) for mention in full])

    def _own(self, text: str) -> list[Mention]:
        return [m for m in self.names.find(text) if m.replaced and self.numbers & m.numbers]


def _held_by_forms(db: Db, study: Study) -> dict[str, str]:
    """By the subject of its saves, so that a form that is still open cannot put the name back."""
    held = {f"report {topic}": text for topic, text in study.report_notes.items()}
    return held | {text.subject: text.text for text in free_texts(db, study, "notes")}


def remove_names(db: Db, study: Study, experts: Collection[Expert]) -> None:
    """Within the caller's transaction, and before the experts' own rows lose the names."""
    names = (name for expert in experts for name in (expert.name, *expert.former_names))
    parts = {part for name in names for part in spellings(name)}
    parts |= {fold(address) for _, address in addresses_of(experts)}
    if parts:
        numbers = {expert.number for expert in experts}
        _rewrite(db, study, _Renamer(panel_names(db, study), numbers, parts))


def remove_addresses(db: Db, study: Study, expert: Expert) -> None:
    """Likewise, but their name stays."""
    addresses = addresses_of([expert])
    parts = {fold(address) for _, address in addresses}
    _rewrite(db, study, _Renamer(Names((), addresses=addresses), {expert.number}, parts))


def _rewrite(db: Db, study: Study, renamer: _Renamer) -> None:
    for question in studies.questions(db, study.id):
        change_key(db, question, renamer.label(question.key))
    before = steps_of(study)
    in_forms = _held_by_forms(db, study)
    texts.rewrite_texts(db, study.id, renamer.stored)
    for subject, text in _held_by_forms(db, study).items():
        if text != in_forms[subject]:
            outdate(db, study, subject)
    for hooks in HOOKS:
        hooks.texts_rewritten(db, study, before)
    kept = study.name_choices.items()
    study.name_choices = {key: choice for key, choice in kept if key not in renamer.replaced}
