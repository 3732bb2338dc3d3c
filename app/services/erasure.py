"""Erasing an expert: who they are and what they wrote go, and their numbers stay."""

import re

from app.domain.people import LinkKind, alias
from app.domain.record import Record
from app.services.changes import Staff, changing, log, nudge
from app.services.experts import expert_in
from app.store import accounts, analyses, erasure, studies
from app.store.engine import Db
from app.store.tables import Analysis, Expert


def erase_expert(db: Db, staff: Staff, expert_id: int) -> bool:
    """Returns whether the database's files were cleared of the old rows too."""
    with changing(db, staff.study):
        expert = expert_in(db, staff.study, expert_id)
        known_as = alias(expert.number)
        accounts.delete_links(db, LinkKind.SEAT, expert_id=expert.id)
        erasure.delete_words(db, expert.id)
        _rename_analyses(db, expert, known_as)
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


def _rename_analyses(db: Db, expert: Expert, known_as: str) -> None:
    """People call an analysis "Without So-and-so", and the log quotes that."""
    if expert.name == known_as:
        return
    name = re.compile(rf"(?<!\w)(?<!Expert ){re.escape(expert.name)}(?!\w)", re.IGNORECASE)
    for analysis in analyses.analyses(db, expert.study_id):
        analysis.name = name.sub(known_as, analysis.name)
    for event in studies.events(db, expert.study_id):
        event.text = re.sub("“.*”", lambda quoted: name.sub(known_as, quoted[0]), event.text)


def _rename_subgroup(analysis: Analysis, old: str, new: str) -> None:
    if old in (subgroups := analysis.inputs.get("subgroups", ())):
        analysis.inputs = analysis.inputs | {
            "subgroups": [new if s == old else s for s in subgroups]
        }
        analysis.fingerprint = Record.from_json(analysis.inputs, {}).fingerprint
    if analysis.settings.get("subgroup") == old:
        analysis.settings = analysis.settings | {"subgroup": new}
        if analysis.result and "settings" in analysis.result:
            shown = analysis.result["settings"]
            renamed = [[name, new if name == "Subgroup" else value] for name, value in shown]
            analysis.result = analysis.result | {"settings": renamed}
