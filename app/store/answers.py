"""Queries on answers, drafts and exposures."""

from collections.abc import Sequence
from datetime import datetime
from functools import cache
from typing import Any, NamedTuple

from sqlalchemy import Select, bindparam, delete, func, insert, select, update
from sqlalchemy.dialects import postgresql, sqlite

from app.domain.rounds import RoundState, Typist
from app.domain.series import Showing
from app.store.engine import Db
from app.store.tables import (
    Answer,
    Comment,
    Draft,
    Expert,
    Exposure,
    GivenScorecard,
    Json,
    Link,
    Round,
    Session,
    SignOff,
    now,
)

_IN_ORDER = (Answer.revision, Answer.id)


class StoredAnswer(NamedTuple):
    """An answer without the weight of a mapped object: a study can hold 250,000."""

    id: int
    round_id: int
    expert_id: int
    revision: int
    statement: Json | None
    rationale: str
    from_draft: bool
    shown: Showing
    typed_by: Typist
    created_at: datetime


_STORED = select(*(getattr(Answer, name) for name in StoredAnswer._fields)).order_by(*_IN_ORDER)


def study_answers(db: Db, study_id: int, question_id: int | None = None) -> list[StoredAnswer]:
    """Every revision, oldest first."""
    query = _STORED.join(Round).join(Session).where(Session.study_id == study_id)
    if question_id is not None:
        query = query.where(Round.question_id == question_id)
    return [StoredAnswer(*row) for row in db.execute(query)]


def round_answers(db: Db, round_id: int) -> dict[int, StoredAnswer]:
    """Each expert's last word in a round."""
    rows = db.execute(_STORED.where(Answer.round_id == round_id))
    return {row.expert_id: StoredAnswer(*row) for row in rows}


def skips(db: Db, session_id: int, **matching: int) -> dict[tuple[int, int], bool]:
    """For each (round, expert) with an answer in a session, whether their last word was a skip."""
    query = (
        select(Answer.round_id, Answer.expert_id, Answer.statement.is_(None))
        .filter_by(**matching)
        .join(Round)
        .where(Round.session_id == session_id)
        .order_by(*_IN_ORDER)
    )
    return {(round_id, expert): skipped for round_id, expert, skipped in db.execute(query)}


# Queries on an expert's every request are built once: building one costs more than running it.
_OWN_ANSWERS = (
    select(Answer, Round)
    .join(Round)
    .where(Answer.expert_id == bindparam("expert"), Round.question_id == bindparam("question"))
    .order_by(*_IN_ORDER)
)
_LAST_ANSWER = (
    select(Answer)
    .filter_by(round_id=bindparam("round"), expert_id=bindparam("expert"))
    .order_by(Answer.revision.desc(), Answer.id.desc())
    .limit(1)
)
_DELETE_DRAFT = delete(Draft).filter_by(round_id=bindparam("round"), expert_id=bindparam("expert"))


def own_answers(db: Db, expert_id: int, question_id: int) -> Sequence[tuple[Answer, Round]]:
    rows = db.execute(_OWN_ANSWERS, {"expert": expert_id, "question": question_id})
    return [(answer, round_) for answer, round_ in rows]


def last_answer(db: Db, round_id: int, expert_id: int) -> Answer | None:
    return db.scalar(_LAST_ANSWER, {"round": round_id, "expert": expert_id})


def answer_counts(db: Db, study_id: int) -> tuple[dict[int, int], dict[int, int]]:
    """How many experts answered each question, and how many questions each expert answered."""

    def count(by: Any, of: Any) -> dict[int, int]:
        query = select(by, func.count(of.distinct())).select_from(Answer).join(Round).join(Session)
        query = query.where(Session.study_id == study_id, Answer.statement.is_not(None))
        return dict(db.execute(query.group_by(by)).all())

    return count(Round.question_id, Answer.expert_id), count(Answer.expert_id, Round.question_id)


def insert_answers(db: Db, rows: list[dict[str, Any]]) -> None:
    if rows:
        db.execute(insert(Answer), rows)


def put_draft(
    db: Db, round_id: int, expert_id: int, revision: int, entries: Json, typed_by: Typist
) -> None:
    dialect = sqlite if db.get_bind().dialect.name == "sqlite" else postgresql
    content = {"revision": revision, "entries": entries, "typed_by": typed_by, "saved_at": now()}
    db.execute(
        dialect.insert(Draft)
        .values(round_id=round_id, expert_id=expert_id, **content)
        .on_conflict_do_update(index_elements=["round_id", "expert_id"], set_=content)
    )


def delete_draft(db: Db, round_id: int, expert_id: int) -> None:
    db.connection().execute(_DELETE_DRAFT, {"round": round_id, "expert": expert_id})


@cache
def _drafts_by(*columns: str) -> Select[Draft]:
    query = select(Draft).filter_by(**{name: bindparam(name) for name in columns}).join(Round)
    query = query.where(Round.session_id == bindparam("session"))
    return query.order_by(Draft.round_id, Draft.expert_id)


def drafts(db: Db, session_id: int, **matching: int) -> Sequence[Draft]:
    return db.scalars(_drafts_by(*matching), {"session": session_id, **matching}).all()


def late_drafted(db: Db, study_id: int) -> set[int]:
    """The questions that have a draft in a round that is over."""
    query = select(Round.question_id).join(Draft).join(Session).where(Session.study_id == study_id)
    return set(db.scalars(query.where(Round.state != RoundState.OPEN, ~Round.superseded)))


def exposures(
    db: Db, study_id: int, *, expert_id: int | None = None, question_id: int | None = None
) -> dict[tuple[int, int], int]:
    """For each (expert, question), the revision at which they first saw others' answers to it."""
    query = select(Exposure.expert_id, Round.question_id, func.min(Exposure.revision))
    query = query.select_from(Exposure).join(Round).join(Session)
    query = query.where(Session.study_id == study_id)
    if expert_id is not None:
        query = query.where(Exposure.expert_id == expert_id)
    if question_id is not None:
        query = query.where(Round.question_id == question_id)
    rows = db.execute(query.group_by(Exposure.expert_id, Round.question_id))
    return {(expert, question): revision for expert, question, revision in rows}


def exposed(db: Db, round_id: int) -> set[int]:
    return set(db.scalars(select(Exposure.expert_id).filter_by(round_id=round_id)))


def move_records(db: Db, source: Expert, target: Expert) -> None:
    """Give one seat's records to another. Of two drafts the later stays, of two exposures the
    earlier."""
    for table, keep in ((Draft, max), (Exposure, min)):
        rows: dict[int, list[Any]] = {}
        for row in db.scalars(select(table).where(table.expert_id.in_([source.id, target.id]))):
            rows.setdefault(row.round_id, []).append(row)  # type: ignore[attr-defined]
        for both in rows.values():
            both.remove(keep(both, key=lambda row: row.revision))
            for row in both:
                db.delete(row)
    db.flush()
    for owned in (Answer, Comment, GivenScorecard, SignOff, Draft, Exposure, Link, Session):
        db.execute(update(owned).filter_by(expert_id=source.id).values(expert_id=target.id))
