"""Stored results."""

from sqlalchemy import ForeignKey, true
from sqlalchemy.orm import Mapped, mapped_column

from app.domain.analyses import AnalysisKind, AnalysisState
from app.domain.json_shapes import EntriesJson, InputsJson, ModelJson, ResultJson, RunOptionsJson
from app.store.tables.base import FRESH_IDS, Base, Created, Id, child_of, json_column


class Analysis(Base):
    """A result with all that made it. Experts appear in it under their aliases.

    `fingerprint` is a hash of what it rests on, to tell when that has changed. A run in progress
    counts `done` up to `total` and renews `alive_at`.
    """

    __tablename__ = "analyses"
    __table_args__ = FRESH_IDS

    id: Mapped[Id]
    study_id: Mapped[int] = child_of("studies", index=True)
    kind: Mapped[AnalysisKind]
    name: Mapped[str]
    author: Mapped[str]
    account_id: Mapped[int | None] = mapped_column(ForeignKey("accounts.id", ondelete="SET NULL"))
    version: Mapped[str]
    settings: Mapped[EntriesJson] = json_column()
    options: Mapped[RunOptionsJson] = json_column()
    inputs: Mapped[InputsJson] = json_column(deferred=True)
    model: Mapped[ModelJson | None] = json_column(deferred=True)
    fingerprint: Mapped[str]
    state: Mapped[AnalysisState]
    done: Mapped[int] = mapped_column(default=0)
    total: Mapped[int] = mapped_column(default=0)
    result: Mapped[ResultJson | None] = json_column(deferred=True)
    in_report: Mapped[bool] = mapped_column(default=True, server_default=true())
    created_at: Mapped[Created]
    alive_at: Mapped[Created]
