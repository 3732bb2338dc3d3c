"""What is asked, and the evidence that goes with it."""

from sqlalchemy import ForeignKey, UniqueConstraint, false
from sqlalchemy.orm import Mapped, mapped_column, relationship

from app.domain.column_values import EvidenceState, Scale, Showing
from app.domain.json_shapes import (
    MergedMapJson,
    OfferedForecastJson,
    PromptJson,
    ReferenceJson,
    TranslationsJson,
)
from app.domain.quantity import Role
from app.domain.question_parts import Part
from app.domain.sets import Relation, SetRule
from app.store.tables.base import FRESH_IDS, Base, Created, Id, child_of, json_column
from app.store.tables.studies import Study


class Series(Base):
    """`observations` are by year: the history up to `until`, and later ones, which are not
    realizations. `offered` is the forecast that experts are shown."""

    __tablename__ = "series"
    __table_args__ = (UniqueConstraint("study_id", "name"), FRESH_IDS)

    id: Mapped[Id]
    study_id: Mapped[int] = child_of("studies")
    name: Mapped[str]
    scale: Mapped[Scale]
    until: Mapped[int]
    observations: Mapped[dict[str, float]] = json_column(default=dict)
    source: Mapped[str] = mapped_column(default="")
    showing: Mapped[Showing] = mapped_column(default=Showing.NOTHING)
    offered: Mapped[OfferedForecastJson | None] = json_column()
    by_facilitator: Mapped[bool] = mapped_column(default=False, server_default=false())


class Section(Base):
    """Its questions are neighbours in the list, so their positions give it its place. While it
    has none, `place` does: the number of sections, sets and questions that stand above it, without
    counting what is inside them."""

    __tablename__ = "sections"
    __table_args__ = FRESH_IDS

    id: Mapped[Id]
    study_id: Mapped[int] = child_of("studies", index=True)
    title: Mapped[str]
    introduction: Mapped[str] = mapped_column(default="")
    place: Mapped[int | None]
    translations: Mapped[TranslationsJson] = json_column(default=dict, server_default="{}")


class QuestionSet(Base):
    """Its questions are neighbours in one section, and their positions give its order."""

    __tablename__ = "question_sets"
    __table_args__ = FRESH_IDS

    id: Mapped[Id]
    study_id: Mapped[int] = child_of("studies", index=True)
    name: Mapped[str]
    relation: Mapped[Relation]
    total: Mapped[float | None]
    translations: Mapped[TranslationsJson] = json_column(default=dict, server_default="{}")

    @property
    def rule(self) -> SetRule:
        return SetRule(self.relation, self.total)


class Image(Base):
    """Texts name it by its `digest`, which comes through a clone and an archive unchanged."""

    __tablename__ = "images"
    __table_args__ = FRESH_IDS

    id: Mapped[Id]
    study_id: Mapped[int] = child_of("studies", index=True)
    digest: Mapped[str]
    media_type: Mapped[str]
    width: Mapped[int]
    height: Mapped[int]
    content: Mapped[bytes] = mapped_column(deferred=True)
    added_at: Mapped[Created]


class Question(Base):
    """Where the true value is itself an estimate, `evidence_*` are its 95% interval.

    A dependence seed has a `reference`, and a dependence question may have a `merged_map`.
    `version` is the number of the version that `prompt` words. A twin asks the question
    `twin_of_id` by a second method. In a clone, `inherited` has the origin of each side of a pair
    as the earlier panel left it. If no question has an `agenda_place`, a meeting takes them all.
    A target event has an `outcome_revision` while it has an outcome: the study's, when it got one.
    One with an `arm_id` asks for that arm's survival, in percent, at a `time` in its trial's unit.
    """

    __tablename__ = "questions"
    __table_args__ = (UniqueConstraint("study_id", "key"), FRESH_IDS)

    id: Mapped[Id]
    study_id: Mapped[int] = child_of("studies")
    position: Mapped[int]
    agenda_place: Mapped[int | None]
    key: Mapped[str]
    title: Mapped[str] = mapped_column(default="", server_default="")
    section_id: Mapped[int | None] = mapped_column(ForeignKey("sections.id", ondelete="SET NULL"))
    set_id: Mapped[int | None] = mapped_column(ForeignKey("question_sets.id", ondelete="SET NULL"))
    role: Mapped[Role]
    part: Mapped[Part] = mapped_column(default=Part.ONCE)
    twin_of_id: Mapped[int | None] = child_of("questions", index=True)
    prompt: Mapped[PromptJson] = json_column()
    translations: Mapped[TranslationsJson] = json_column(default=dict, server_default="{}")
    version: Mapped[int] = mapped_column(default=1)
    family: Mapped[str | None]
    realization: Mapped[float | None]
    outcome_revision: Mapped[int | None]
    evidence_low: Mapped[float | None]
    evidence_high: Mapped[float | None]
    reference: Mapped[ReferenceJson | None] = json_column()
    merged_map: Mapped[MergedMapJson | None] = json_column()
    inherited: Mapped[dict[str, str]] = json_column(default=dict, server_default="{}")
    series_id: Mapped[int | None] = mapped_column(ForeignKey("series.id", ondelete="SET NULL"))
    year: Mapped[int | None]
    arm_id: Mapped[int | None] = mapped_column(
        ForeignKey("trial_arms.id", ondelete="SET NULL"), index=True
    )
    time: Mapped[float | None]

    series: Mapped[Series | None] = relationship()
    study: Mapped[Study] = relationship(viewonly=True)

    @property
    def heading(self) -> str:
        """What agendas, charts and tables call it."""
        return self.title or self.prompt["text"]


class Condition(Base):
    """A question is to be answered supposing that its parent's event `happens`, or does not."""

    __tablename__ = "conditions"

    question_id: Mapped[int] = child_of("questions", primary_key=True)
    parent_id: Mapped[int] = child_of("questions", index=True)
    happens: Mapped[bool] = mapped_column(default=True)


class OtherVersion(Base):
    """A version of a question other than the present one, as it last read.

    Its answers count whenever version `counts_with` is the present one. So going back to a version
    brings back all that counted with it.
    """

    __tablename__ = "other_versions"

    question_id: Mapped[int] = child_of("questions", primary_key=True)
    number: Mapped[int] = mapped_column(primary_key=True)
    prompt: Mapped[PromptJson] = json_column()
    counts_with: Mapped[int]


class EarlierWording(Base):
    """A question's wording in another language that was replaced after the question was put."""

    __tablename__ = "earlier_wordings"

    question_id: Mapped[int] = child_of("questions", primary_key=True)
    language: Mapped[str] = mapped_column(primary_key=True)
    mark: Mapped[str] = mapped_column(primary_key=True)
    texts: Mapped[dict[str, str]] = json_column()


class Evidence(Base):
    """An item of the dossier, for one question or the whole study. `expert_id` proposed it."""

    __tablename__ = "evidence"
    __table_args__ = FRESH_IDS

    id: Mapped[Id]
    study_id: Mapped[int] = child_of("studies", index=True)
    question_id: Mapped[int | None] = child_of("questions", index=True)
    expert_id: Mapped[int | None] = child_of("experts", index=True)
    state: Mapped[EvidenceState]
    title: Mapped[str]
    text: Mapped[str]
    file_name: Mapped[str] = mapped_column(default="")
    file_size: Mapped[int] = mapped_column(default=0)
    content: Mapped[bytes | None] = mapped_column(deferred=True)
    changed_at: Mapped[Created]
