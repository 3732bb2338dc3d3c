"""Erasing an expert: who they are and what they wrote go, and their numbers stay."""

import re
from collections.abc import Callable, Iterable

from app.domain.people import LinkKind, alias
from app.services.changes import Staff, changing, log, nudge
from app.services.experts import expert_in
from app.store import accounts, analyses, answers, erasure, group, preparation, sessions, studies
from app.store.engine import Db
from app.store.tables import Analysis, Expert

_WORDED = ("trigger", "cause", "path")


def erase_expert(db: Db, staff: Staff, expert_id: int) -> bool:
    """Returns whether the database's files were cleared of the old rows too."""
    with changing(db, staff.study):
        expert = expert_in(db, staff.study, expert_id)
        known_as = alias(expert.number)
        accounts.delete_links(db, LinkKind.SEAT, expert_id=expert.id)
        withdraw_from_merged_maps(db, expert)
        erasure.delete_words(db, expert.id)
        preparation.delete_personal(db, expert.id)
        _rename_in_texts(db, expert, known_as)
        panel = studies.experts(db, expert.study_id, removed_too=True)
        # A subgroup of one is as good as a name.
        if expert.subgroup and [other.subgroup for other in panel].count(expert.subgroup) == 1:
            for analysis in analyses.analyses(db, expert.study_id):
                _rename_subgroup(analysis, expert.subgroup, known_as)
            expert.subgroup = known_as
        expert.name, expert.seen_at = known_as, None
        nudge(staff.study)
        log(db, staff, f"Erased the identity of {known_as}")
    return erasure.rewrite_files(db)


def withdraw_from_merged_maps(db: Db, expert: Expert) -> None:
    """A merged scenario map copies its authors' words. Those that nobody else wrote go."""
    for question in studies.questions(db, expert.study_id):
        if not question.merged_map:
            continue
        given = answers.study_answers(db, expert.study_id, question.id)
        theirs = _phrases(answer for answer in given if answer.expert_id == expert.id)
        theirs -= _phrases(answer for answer in given if answer.expert_id != expert.id)
        rows = [
            row | {part: _without(row[part], theirs) for part in _WORDED}
            for row in question.merged_map["scenarios"]
        ]
        question.merged_map = question.merged_map | {"scenarios": [r for r in rows if r["trigger"]]}


def _phrases(given: Iterable[answers.StoredAnswer]) -> set[str]:
    rows = (row for answer in given for row in (answer.statement or {}).get("map", ()))
    return {_plain(phrase) for row in rows for part in _WORDED for phrase in row[part].split("; ")}


def _without(text: str, phrases: set[str]) -> str:
    return "; ".join(phrase for phrase in text.split("; ") if _plain(phrase) not in phrases)


def _plain(phrase: str) -> str:
    return " ".join(phrase.casefold().split()).rstrip(".")


def _rename_in_texts(db: Db, expert: Expert, known_as: str) -> None:
    """People call an analysis "Without So-and-so", and the log quotes that. Notes and the
    reasons for a consensus name people too."""
    if expert.name == known_as:
        return
    name = re.compile(rf"(?<!\w)(?<!Expert ){re.escape(expert.name)}(?!\w)", re.IGNORECASE)
    for analysis in analyses.analyses(db, expert.study_id):
        analysis.name = name.sub(known_as, analysis.name)
    for event in studies.events(db, expert.study_id):
        event.text = re.sub("“.*”", lambda quoted: name.sub(known_as, quoted[0]), event.text)
    _rename_in_group_work(db, expert.study_id, lambda text: name.sub(known_as, text))


def _rename_in_group_work(db: Db, study_id: int, rename: Callable[[str], str]) -> None:
    def renamed(entries: dict[str, str]) -> dict[str, str]:
        return {
            name: rename(text) if name == "rationale" else text for name, text in entries.items()
        }

    for note, _, _ in group.notes(db, study_id):
        note.text = rename(note.text)
    for comment in group.comments(db, study_id):
        comment.text = rename(comment.text)
    for version in group.consensuses(db, study_id):
        version.rationale, version.entries = rename(version.rationale), renamed(version.entries)
    for round_ in sessions.rounds(db, study_id):
        if round_.consensus_entries:
            round_.consensus_entries = renamed(round_.consensus_entries)


def _rename_subgroup(analysis: Analysis, old: str, new: str) -> None:
    subgroups = dict(analysis.inputs["subgroups"])
    if old in subgroups.values():
        pairs = [[number, new if name == old else name] for number, name in subgroups.items()]
        analysis.inputs = analysis.inputs | {"subgroups": pairs}
    if analysis.settings.get("subgroup") == old:
        analysis.settings = analysis.settings | {"subgroup": new}
        if analysis.result and "settings" in analysis.result:
            shown = analysis.result["settings"]
            renamed = [[name, new if name == "Subgroup" else value] for name, value in shown]
            analysis.result = analysis.result | {"settings": renamed}
