"""Copying a study's design into another study."""

from typing import Any, TypeVar

from app.domain.evidence import EvidenceState
from app.store import evidence, networks, studies
from app.store.engine import Db
from app.store.tables import Base, Question

Row = TypeVar("Row", bound=Base)


def _copy(db: Db, row: Row, **changes: Any) -> Row:
    kept = {column.name: getattr(row, column.name) for column in row.__table__.c}
    copy = type(row)(**{name: value for name, value in (kept | changes).items() if name != "id"})
    db.add(copy)
    return copy


def copy_design(db: Db, source_id: int, study_id: int) -> list[Question]:
    """The questions, which are returned, the accepted evidence and the networks."""
    questions = {q.id: _copy(db, q, study_id=study_id) for q in studies.questions(db, source_id)}
    db.flush()
    for item in evidence.items(db, source_id, state=EvidenceState.ACCEPTED):
        question_id = item.question_id and questions[item.question_id].id
        _copy(db, item, study_id=study_id, question_id=question_id, expert_id=None)
    for network in networks.networks(db, source_id):
        copy = _copy(db, network, study_id=study_id)
        db.flush()
        for link, question in networks.links(db, network.id):
            _copy(db, link, network_id=copy.id, question_id=questions[question.id].id)
    return list(questions.values())
