"""Copying a study's design into another study."""

from typing import Any, TypeVar

from app.domain.evidence import EvidenceState
from app.store import evidence, studies
from app.store.engine import Db
from app.store.tables import Base, Question

Row = TypeVar("Row", bound=Base)


def _copy(db: Db, row: Row, **changes: Any) -> Row:
    kept = {column.name: getattr(row, column.name) for column in row.__table__.c}
    copy = type(row)(**kept | {"id": None} | changes)
    db.add(copy)
    return copy


def copy_design(db: Db, source_id: int, study_id: int) -> list[Question]:
    """The questions, which are returned, and the accepted evidence."""
    questions = {q.id: _copy(db, q, study_id=study_id) for q in studies.questions(db, source_id)}
    db.flush()
    for item in evidence.items(db, source_id, state=EvidenceState.ACCEPTED):
        question_id = item.question_id and questions[item.question_id].id
        _copy(db, item, study_id=study_id, question_id=question_id, expert_id=None)
    return list(questions.values())
