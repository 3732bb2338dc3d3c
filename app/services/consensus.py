"""SHELF's group answer: entered by the facilitator, watched by the panel, then signed off."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from datetime import datetime

from app.domain.answers import own_entries, read_rationale, read_statement
from app.domain.errors import Invalid, Refused
from app.domain.forms import Entries, Fields
from app.domain.limits import MAX_TEXT
from app.domain.methods import METHODS
from app.domain.preparation import has_declined
from app.domain.prompt import Prompt
from app.domain.statement import Statement
from app.services.answers import family_for, seen_round
from app.services.changes import Staff, changing, log, nudge
from app.services.experts import Seat, changing_as
from app.services.sessions import round_in
from app.store import group, sessions, studies
from app.store.engine import Db
from app.store.tables import Consensus, Expert, Round, SignOff

_CHOICES = {"agree": True, "disagree": False}


@dataclass(frozen=True)
class Signature:
    """`agrees` is None for an expert who has not signed."""

    number: int
    agrees: bool | None
    reason: str = ""


@dataclass(frozen=True)
class Proposal:
    """A version of a round's consensus. No `statement` means that none was reached."""

    id: int
    question: str
    session: int
    round: int
    version: int
    statement: Statement | None
    rationale: str
    at: datetime
    signatures: tuple[Signature, ...]

    def count(self, agrees: bool | None) -> int:
        return sum(signature.agrees is agrees for signature in self.signatures)


@dataclass(frozen=True)
class Deliberation:
    """A consensus under way. `statement` follows the facilitator's form, and `revising` says that
    the form holds something other than the `proposal` last put to the panel."""

    statement: Statement | None
    revising: bool
    proposal: Proposal | None

    @property
    def to_sign(self) -> bool:
        return not self.revising and self.statement is not None

    def without_words(self) -> "Deliberation":
        """For a shared screen: reasons could name people."""
        if self.proposal is None:
            return self
        signatures = tuple(replace(each, reason="") for each in self.proposal.signatures)
        return replace(self, proposal=replace(self.proposal, rationale="", signatures=signatures))


def _consensus_round(db: Db, staff: Staff, round_id: int) -> Round:
    round_ = round_in(db, staff.study, round_id)
    if round_.consensus_entries is None or round_.superseded or round_.session.ended_at:
        raise Refused("Not saved: this consensus is no longer open.")
    return round_


def _latest(db: Db, round_: Round) -> Consensus | None:
    versions = group.consensuses(db, round_.session.study_id, round_id=round_.id)
    return versions[-1] if versions else None


def _stated(version: Consensus) -> Statement | None:
    return Statement.from_json(version.statement) if version.statement else None


def draft_consensus(db: Db, staff: Staff, round_id: int, entries: Entries) -> bool:
    """Returns whether the entries differ from those put to the panel."""
    with changing(db, staff.study):
        round_ = _consensus_round(db, staff, round_id)
        round_.consensus_entries = own_entries(entries, Prompt.from_json(round_.prompt))
        nudge(staff.study)
        latest = _latest(db, round_)
        return round_.consensus_entries != (latest.entries if latest else {})


def propose(db: Db, staff: Staff, round_id: int, entries: Entries, *, reached: bool) -> None:
    """Put a version to the panel. Sign-offs belong to a version, so a change needs them anew.

    Raises Invalid only after the entries are safe as a draft.
    """
    draft_consensus(db, staff, round_id, entries)
    with changing(db, staff.study):
        round_ = _consensus_round(db, staff, round_id)
        prompt = Prompt.from_json(round_.prompt)
        own = own_entries(entries, prompt)
        fields = Fields(own)
        rationale = read_rationale(fields)
        family = family_for(round_.question, prompt)
        statement = read_statement(fields, prompt, family) if reached else None
        fields.finish()
        latest = _latest(db, round_)
        if latest and (_stated(latest), latest.rationale) == (statement, rationale):
            latest.entries = own  # Typed differently, such as 5.0 for 5, and the same answer.
        else:
            stored = statement.to_json() if statement else None
            db.add(
                Consensus(round_id=round_.id, entries=own, statement=stored, rationale=rationale)
            )
            what = "Put a consensus to the panel" if reached else "Recorded no consensus"
            log(db, staff, f"{what} on {round_.question.key}")
        nudge(staff.study)


def sign_off(db: Db, seat: Seat, round_id: int, entries: Entries) -> None:
    """`entries` name the version that the expert was looking at."""
    with changing_as(db, seat):
        round_ = seen_round(db, seat, round_id)
        if round_.session.ended_at is not None:
            raise Refused("This session has ended.")
        latest = _latest(db, round_)
        if not (latest and latest.statement and entries.get("version") == str(latest.id)):
            raise Refused("The group's answer has changed. Please look at it again.")
        fields = Fields(entries)
        agrees = _CHOICES.get(fields.raw("verdict"))
        if agrees is None:
            raise Invalid({"verdict": "Choose whether you agree."})
        needed = "" if agrees else "Please say why you disagree."
        reason = fields.text("reason", needed=needed, longest=MAX_TEXT)
        fields.finish()
        if before := group.sign_offs(db, [latest.id]).get((latest.id, seat.expert.id)):
            db.delete(before)
        db.add(
            SignOff(consensus_id=latest.id, expert_id=seat.expert.id, agrees=agrees, reason=reason)
        )
        nudge(seat.study, seat.expert)


def _proposal(
    db: Db, round_: Round, versions: Sequence[Consensus], experts: Sequence[Expert]
) -> Proposal:
    """The last of `versions`."""
    row = versions[-1]
    signed = group.sign_offs(db, [row.id])
    signatures = (
        Signature(expert.number, word.agrees, word.reason)
        if (word := signed.get((row.id, expert.id)))
        else Signature(expert.number, None)
        for expert in experts
        if not has_declined(expert.progress)
    )
    return Proposal(
        row.id,
        round_.question.key,
        round_.session.number,
        round_.number,
        len(versions),
        _stated(row),
        row.rationale,
        row.created_at,
        tuple(signatures) if row.statement else (),
    )


def deliberation_on(db: Db, round_: Round, experts: Sequence[Expert]) -> Deliberation | None:
    """With the signatures of `experts` alone. None until the facilitator opens the consensus."""
    entries = round_.consensus_entries
    if entries is None:
        return None
    versions = group.consensuses(db, round_.session.study_id, round_id=round_.id)
    proposal = _proposal(db, round_, versions, experts) if versions else None
    if proposal and versions[-1].entries == entries:
        return Deliberation(proposal.statement, False, proposal)
    prompt = Prompt.from_json(round_.prompt)
    said = METHODS[prompt.method].read(Fields(entries), prompt).statement
    return Deliberation(said if isinstance(said, Statement) else None, True, proposal)


def study_proposals(db: Db, study_id: int) -> dict[str, list[Proposal]]:
    """Every version for the present wording, by question key. The last one stands."""
    rows = group.consensuses(db, study_id)
    if not rows:
        return {}
    rounds = {r.id: r for r in sessions.rounds(db, study_id) if not r.superseded}
    experts = studies.experts(db, study_id)
    versions: dict[int, list[Consensus]] = {}
    found: dict[str, list[Proposal]] = {}
    for row in rows:
        if round_ := rounds.get(row.round_id):
            versions.setdefault(round_.id, []).append(row)
            proposal = _proposal(db, round_, versions[round_.id], experts)
            found.setdefault(proposal.question, []).append(proposal)
    return found
