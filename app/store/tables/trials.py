"""A trial whose survival curves experts are asked to continue."""

from sqlalchemy import UniqueConstraint
from sqlalchemy.orm import Mapped, mapped_column, relationship

from app.domain.column_values import Endpoint, TimeUnit
from app.domain.json_shapes import EntriesJson, PatientsJson, PopulationJson, ShownCurveJson
from app.store.tables.base import FRESH_IDS, Base, Id, child_of, json_column


class Trial(Base):
    """Its runs know it by `key`, which survives an archive. Times are asked and shown in `unit`.
    Where they were chosen, its curves stop at `end` and its late period starts at `late_from`.
    `settings` are those last chosen for a run. `reading` says how its file was read."""

    __tablename__ = "trials"
    __table_args__ = (UniqueConstraint("study_id", "name"), FRESH_IDS)

    id: Mapped[Id]
    study_id: Mapped[int] = child_of("studies")
    key: Mapped[str]
    name: Mapped[str]
    reading: Mapped[str] = mapped_column(default="")
    endpoint: Mapped[Endpoint]
    unit: Mapped[TimeUnit]
    end: Mapped[float | None]
    late_from: Mapped[float | None]
    population: Mapped[PopulationJson | None] = json_column()
    settings: Mapped[EntriesJson] = json_column(default=dict)


class Arm(Base):
    """`label` is what its file calls it, and `name` what people read. Experts' pages are made from
    `curve` alone. `later` is longer follow-up of the same patients, which only scores use."""

    __tablename__ = "trial_arms"
    __table_args__ = FRESH_IDS

    id: Mapped[Id]
    trial_id: Mapped[int] = child_of("trials", index=True)
    label: Mapped[str]
    name: Mapped[str]
    curve: Mapped[ShownCurveJson] = json_column()
    patients: Mapped[PatientsJson] = json_column(deferred=True)
    later: Mapped[PatientsJson | None] = json_column(deferred=True)

    trial: Mapped[Trial] = relationship()
