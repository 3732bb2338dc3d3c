"""The schema. Migrations make it; a test checks that the two agree."""

from datetime import UTC, datetime
from enum import StrEnum
from typing import Annotated, Any, ClassVar

from sqlalchemy import JSON, Double, Enum, ForeignKey, Index, MetaData, Text, UniqueConstraint
from sqlalchemy.orm import DeclarativeBase, Mapped, mapped_column, relationship

from app.domain.analyses import AnalysisKind, AnalysisState
from app.domain.crossover import Part
from app.domain.evidence import EvidenceState
from app.domain.people import AccountRole, LinkKind
from app.domain.preparation import Outcome
from app.domain.quantity import Role
from app.domain.rounds import RoundState, SessionKind, Typist
from app.domain.series import Scale, Showing


def now() -> datetime:
    """Times are stored as UTC without a zone, which both engines return unchanged."""
    return datetime.now(UTC).replace(tzinfo=None)


def _child_of(table: str, **options: Any) -> Any:
    return mapped_column(ForeignKey(f"{table}.id", ondelete="CASCADE"), **options)


Id = Annotated[int, mapped_column(primary_key=True)]
Created = Annotated[datetime, mapped_column(default=now)]
Json = dict[str, Any]

# Without this SQLite reuses the id of a deleted row, and a stale page would act on its successor.
_FRESH_IDS = {"sqlite_autoincrement": True}


class Base(DeclarativeBase):
    metadata = MetaData(
        naming_convention={
            "ix": "ix_%(table_name)s_%(column_0_N_name)s",
            "uq": "uq_%(table_name)s_%(column_0_N_name)s",
            "fk": "fk_%(table_name)s_%(column_0_name)s",
            "pk": "pk_%(table_name)s",
        }
    )
    type_annotation_map: ClassVar[dict[Any, Any]] = {
        str: Text,
        float: Double,
        Json: JSON(none_as_null=True),
        StrEnum: Enum(
            StrEnum, native_enum=False, length=20, values_callable=lambda e: [m.value for m in e]
        ),
    }


class Account(Base):
    __tablename__ = "accounts"
    __table_args__ = _FRESH_IDS

    id: Mapped[Id]
    email: Mapped[str] = mapped_column(unique=True)
    name: Mapped[str]
    password_hash: Mapped[str]
    role: Mapped[AccountRole]
    created_at: Mapped[Created]


class Login(Base):
    """A signed-in browser."""

    __tablename__ = "logins"

    token_hash: Mapped[str] = mapped_column(primary_key=True)
    account_id: Mapped[int] = _child_of("accounts", index=True)
    expires_at: Mapped[datetime]


class Failure(Base):
    """A failed attempt to get in, counted against an account or an address."""

    __tablename__ = "failures"

    id: Mapped[Id]
    subject_hash: Mapped[str] = mapped_column(index=True)
    at: Mapped[Created] = mapped_column(index=True)


class Study(Base):
    """`revision` rises with every change and is the study's clock: answers, drafts and exposures
    note its value. `stage_revision` is its value when the whole panel's pages last changed."""

    __tablename__ = "studies"
    __table_args__ = _FRESH_IDS

    id: Mapped[Id]
    title: Mapped[str]
    description: Mapped[str] = mapped_column(default="")
    steps: Mapped[Json] = mapped_column(default=dict)
    report_notes: Mapped[Json] = mapped_column(default=dict)
    is_example: Mapped[bool] = mapped_column(default=False)
    joining_locked: Mapped[bool] = mapped_column(default=False)
    aliases_used: Mapped[int] = mapped_column(default=0)
    revision: Mapped[int] = mapped_column(default=0)
    stage_revision: Mapped[int] = mapped_column(default=0)
    created_at: Mapped[Created]


class Member(Base):
    __tablename__ = "members"

    study_id: Mapped[int] = _child_of("studies", primary_key=True)
    account_id: Mapped[int] = _child_of("accounts", primary_key=True, index=True)
    role: Mapped[AccountRole]


class Series(Base):
    """`observations` are by year: the history up to `until`, and later ones, which are not
    realizations. `offered` is the forecast that experts are shown."""

    __tablename__ = "series"
    __table_args__ = (UniqueConstraint("study_id", "name"), _FRESH_IDS)

    id: Mapped[Id]
    study_id: Mapped[int] = _child_of("studies")
    name: Mapped[str]
    scale: Mapped[Scale]
    until: Mapped[int]
    observations: Mapped[Json] = mapped_column(default=dict)
    source: Mapped[str] = mapped_column(default="")
    showing: Mapped[Showing] = mapped_column(default=Showing.NOTHING)
    offered: Mapped[Json | None]


class Question(Base):
    """Where the true value is itself an estimate, `evidence_*` are its 95% interval.

    A dependence seed has a `reference`, and a dependence question may have a `merged_map`.
    """

    __tablename__ = "questions"
    __table_args__ = (UniqueConstraint("study_id", "key"), _FRESH_IDS)

    id: Mapped[Id]
    study_id: Mapped[int] = _child_of("studies")
    position: Mapped[int]
    key: Mapped[str]
    role: Mapped[Role]
    part: Mapped[Part] = mapped_column(default=Part.ONCE)
    prompt: Mapped[Json]
    family: Mapped[str | None]
    realization: Mapped[float | None]
    evidence_low: Mapped[float | None]
    evidence_high: Mapped[float | None]
    reference: Mapped[Json | None]
    merged_map: Mapped[Json | None]
    series_id: Mapped[int | None] = mapped_column(ForeignKey("series.id", ondelete="SET NULL"))
    year: Mapped[int | None]

    series: Mapped[Series | None] = relationship()


class Expert(Base):
    """`number` gives the alias and the colour. `stage_revision` is the study's revision when this
    expert's page alone last changed. `progress` holds their latest outcome of each step before
    the questions, so that letting them through costs no query."""

    __tablename__ = "experts"
    __table_args__ = (UniqueConstraint("study_id", "number"), _FRESH_IDS)

    id: Mapped[Id]
    study_id: Mapped[int] = _child_of("studies")
    number: Mapped[int]
    name: Mapped[str]
    subgroup: Mapped[str] = mapped_column(default="")
    removed: Mapped[bool] = mapped_column(default=False)
    starts_with: Mapped[Part | None]  # Their first method in a cross-over.
    progress: Mapped[Json] = mapped_column(default=dict)
    # Stored analyses know them by the alias numbers of seats that were merged into this one, too.
    merged_numbers: Mapped[list[int]] = mapped_column(JSON, default=list)
    stage_revision: Mapped[int] = mapped_column(default=0)
    seen_at: Mapped[datetime | None]
    created_at: Mapped[Created]


class Attestation(Base):
    """An expert's consent, declaration or training. Appended, with the `wording` they saw."""

    __tablename__ = "attestations"

    id: Mapped[Id]
    expert_id: Mapped[int] = _child_of("experts", index=True)
    step: Mapped[str]
    outcome: Mapped[Outcome]
    wording: Mapped[str] = mapped_column(default="")
    text: Mapped[str] = mapped_column(default="")
    at: Mapped[Created]


class BackgroundAnswer(Base):
    """`entries` is what was sent, or None before that. No `statement` then means a skip."""

    __tablename__ = "background_answers"

    expert_id: Mapped[int] = _child_of("experts", primary_key=True)
    key: Mapped[str] = mapped_column(primary_key=True)
    draft: Mapped[Json | None]
    entries: Mapped[Json | None]
    statement: Mapped[Json | None]
    saved_at: Mapped[Created]


class Evidence(Base):
    """An item of the dossier, for one question or the whole study. `expert_id` proposed it."""

    __tablename__ = "evidence"
    __table_args__ = _FRESH_IDS

    id: Mapped[Id]
    study_id: Mapped[int] = _child_of("studies", index=True)
    question_id: Mapped[int | None] = _child_of("questions", index=True)
    expert_id: Mapped[int | None] = _child_of("experts", index=True)
    state: Mapped[EvidenceState]
    title: Mapped[str]
    text: Mapped[str]
    file_name: Mapped[str] = mapped_column(default="")
    file_size: Mapped[int] = mapped_column(default=0)
    content: Mapped[bytes | None] = mapped_column(deferred=True)
    changed_at: Mapped[Created]


class Link(Base):
    """A secret address. Only its hash is stored; with the link key, `nonce` gives it back."""

    __tablename__ = "links"
    __table_args__ = _FRESH_IDS

    id: Mapped[Id]
    kind: Mapped[LinkKind]
    token_hash: Mapped[str] = mapped_column(unique=True)
    nonce: Mapped[str]
    study_id: Mapped[int | None] = _child_of("studies", index=True)
    expert_id: Mapped[int | None] = _child_of("experts", index=True)
    session_id: Mapped[int | None] = _child_of("sessions", index=True)
    role: Mapped[AccountRole | None]
    expires_at: Mapped[datetime | None]


class Session(Base):
    """`step` rises with each move, so that a move made from a stale page can be refused.

    In an interview `turn` rises each time the keyboard changes hands.
    """

    __tablename__ = "sessions"
    __table_args__ = _FRESH_IDS

    id: Mapped[Id]
    study_id: Mapped[int] = _child_of("studies", index=True)
    number: Mapped[int]
    kind: Mapped[SessionKind]
    expert_id: Mapped[int | None] = _child_of("experts", index=True)
    question_id: Mapped[int | None] = mapped_column(ForeignKey("questions.id", ondelete="SET NULL"))
    step: Mapped[int] = mapped_column(default=0)
    turn: Mapped[int] = mapped_column(default=0)
    started_at: Mapped[Created]
    ended_at: Mapped[datetime | None]


class Round(Base):
    """`superseded` marks a round whose question has since been reworded.

    `consensus_entries` are what the facilitator's consensus form holds, once it has been opened.
    """

    __tablename__ = "rounds"
    __table_args__ = (UniqueConstraint("session_id", "question_id", "number"), _FRESH_IDS)

    id: Mapped[Id]
    session_id: Mapped[int] = _child_of("sessions")
    question_id: Mapped[int] = _child_of("questions", index=True)
    number: Mapped[int]
    state: Mapped[RoundState]
    prompt: Mapped[Json]
    superseded: Mapped[bool] = mapped_column(default=False)
    shown_realization: Mapped[float | None]
    # What was shown of a series while the round was open, before that setting last changed.
    shown: Mapped[Showing] = mapped_column(default=Showing.NOTHING)
    consensus_entries: Mapped[Json | None]

    session: Mapped[Session] = relationship()
    question: Mapped[Question] = relationship()


class Answer(Base):
    """Appended, never overwritten. `entries` is what was typed. No `statement` means a skip."""

    __tablename__ = "answers"
    __table_args__ = (Index(None, "round_id", "expert_id"), _FRESH_IDS)

    id: Mapped[Id]
    round_id: Mapped[int] = _child_of("rounds")
    expert_id: Mapped[int] = _child_of("experts", index=True)
    revision: Mapped[int]
    entries: Mapped[Json]
    statement: Mapped[Json | None]
    rationale: Mapped[str] = mapped_column(default="")
    from_draft: Mapped[bool] = mapped_column(default=False)
    shown: Mapped[Showing] = mapped_column(default=Showing.NOTHING)
    typed_by: Mapped[Typist] = mapped_column(default=Typist.EXPERT)
    created_at: Mapped[Created]


class Draft(Base):
    """What an expert has typed and not sent."""

    __tablename__ = "drafts"

    round_id: Mapped[int] = _child_of("rounds", primary_key=True)
    expert_id: Mapped[int] = _child_of("experts", primary_key=True, index=True)
    revision: Mapped[int]
    entries: Mapped[Json]
    typed_by: Mapped[Typist] = mapped_column(default=Typist.EXPERT)
    saved_at: Mapped[Created]


class Exposure(Base):
    """An expert was shown a round's answers or, for a seed, was given a scorecard.

    `discussed` says that they have commented on the answers, or had nothing to add.
    """

    __tablename__ = "exposures"

    round_id: Mapped[int] = _child_of("rounds", primary_key=True)
    expert_id: Mapped[int] = _child_of("experts", primary_key=True, index=True)
    revision: Mapped[int]
    discussed: Mapped[bool] = mapped_column(default=False)


class Comment(Base):
    """On a revealed round. No page, report or table says who wrote it, but the archive does."""

    __tablename__ = "comments"
    __table_args__ = _FRESH_IDS

    id: Mapped[Id]
    round_id: Mapped[int] = _child_of("rounds", index=True)
    expert_id: Mapped[int] = _child_of("experts", index=True)
    text: Mapped[str]
    hidden: Mapped[bool] = mapped_column(default=False)
    created_at: Mapped[Created]


class Note(Base):
    """The facilitator's notes on a question in a session. `writer` is the page that last saved."""

    __tablename__ = "notes"

    session_id: Mapped[int] = _child_of("sessions", primary_key=True)
    question_id: Mapped[int] = _child_of("questions", primary_key=True, index=True)
    text: Mapped[str]
    revision: Mapped[int]
    writer: Mapped[str]


class Consensus(Base):
    """A group answer as it was put to the panel. Appended, never overwritten. No `statement` means
    that none was reached."""

    __tablename__ = "consensuses"
    __table_args__ = _FRESH_IDS

    id: Mapped[Id]
    round_id: Mapped[int] = _child_of("rounds", index=True)
    entries: Mapped[Json]
    statement: Mapped[Json | None]
    rationale: Mapped[str]
    created_at: Mapped[Created]


class SignOff(Base):
    """An expert's word on one version of a consensus. Their latest counts."""

    __tablename__ = "sign_offs"
    __table_args__ = _FRESH_IDS

    id: Mapped[Id]
    consensus_id: Mapped[int] = _child_of("consensuses", index=True)
    expert_id: Mapped[int] = _child_of("experts", index=True)
    agrees: Mapped[bool]
    reason: Mapped[str]
    created_at: Mapped[Created]


class GivenScorecard(Base):
    """Frozen when given, so that a realization entered later reaches nobody unasked."""

    __tablename__ = "scorecards"
    __table_args__ = _FRESH_IDS

    id: Mapped[Id]
    expert_id: Mapped[int] = _child_of("experts", index=True)
    content: Mapped[Json] = mapped_column(deferred=True)
    created_at: Mapped[Created]


class Event(Base):
    """A line of a study's log. Appended only, and experts appear in it under their aliases."""

    __tablename__ = "events"

    id: Mapped[Id]
    study_id: Mapped[int] = _child_of("studies", index=True)
    actor: Mapped[str]
    text: Mapped[str]
    at: Mapped[Created]


class Analysis(Base):
    """A result with all that made it. Experts appear in it under their aliases.

    `fingerprint` is a hash of what it rests on, to tell when that has changed. A run in progress
    counts `done` up to `total` and renews `alive_at`.
    """

    __tablename__ = "analyses"
    __table_args__ = _FRESH_IDS

    id: Mapped[Id]
    study_id: Mapped[int] = _child_of("studies", index=True)
    kind: Mapped[AnalysisKind]
    name: Mapped[str]
    author: Mapped[str]
    version: Mapped[str]
    settings: Mapped[Json]
    options: Mapped[Json]
    inputs: Mapped[Json] = mapped_column(deferred=True)
    model: Mapped[Json | None] = mapped_column(deferred=True)
    fingerprint: Mapped[str]
    state: Mapped[AnalysisState]
    done: Mapped[int] = mapped_column(default=0)
    total: Mapped[int] = mapped_column(default=0)
    result: Mapped[Json | None] = mapped_column(deferred=True)
    created_at: Mapped[Created]
    alive_at: Mapped[Created]


class DecisionModel(Base):
    """A formula model, a population model or a table of simulations. Its runs know it by `key`,
    which survives an archive. `settings` are those last chosen for a run."""

    __tablename__ = "decision_models"
    __table_args__ = _FRESH_IDS

    id: Mapped[Id]
    study_id: Mapped[int] = _child_of("studies", index=True)
    key: Mapped[str]
    kind: Mapped[AnalysisKind]
    name: Mapped[str]
    definition: Mapped[Json] = mapped_column(deferred=True)
    settings: Mapped[Json]


class StoredNetwork(Base):
    """`revision` counts changes, so that a stale page cannot fill the wrong rows. `scheme` and
    `pooling` say how answers become probabilities."""

    __tablename__ = "networks"
    __table_args__ = (UniqueConstraint("study_id", "name"), _FRESH_IDS)

    id: Mapped[Id]
    study_id: Mapped[int] = _child_of("studies")
    name: Mapped[str]
    revision: Mapped[int] = mapped_column(default=0)
    scheme: Mapped[str] = mapped_column(default="equal")
    pooling: Mapped[str] = mapped_column(default="consensus")
    content: Mapped[Json] = mapped_column(deferred=True)


class NetworkLink(Base):
    """The question behind the row that holds `link`. `asked` has its categories at that time."""

    __tablename__ = "network_links"

    network_id: Mapped[int] = _child_of("networks", primary_key=True)
    link: Mapped[str] = mapped_column(primary_key=True)
    question_id: Mapped[int] = _child_of("questions", index=True)
    asked: Mapped[Json]
