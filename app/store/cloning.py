"""Copying a study's design into another study."""

from typing import Any, TypeVar

from app.domain.evidence import EvidenceState
from app.domain.series import Showing
from app.store import evidence, networks, series, studies
from app.store.engine import Db
from app.store.tables import Base, Question, Series

Row = TypeVar("Row", bound=Base)


def _copy(db: Db, row: Row, **changes: Any) -> Row:
    kept = {column.name: getattr(row, column.name) for column in row.__table__.c}
    copy = type(row)(**{name: value for name, value in (kept | changes).items() if name != "id"})
    db.add(copy)
    return copy


def _copy_series(db: Db, row: Series, study_id: int) -> int:
    """With its history alone, and not shown to experts."""
    history = {year: value for year, value in row.observations.items() if int(year) <= row.until}
    hidden = {"showing": Showing.NOTHING, "offered": None}
    copy = _copy(db, row, study_id=study_id, observations=history, **hidden)
    db.flush()
    return copy.id


def copy_design(db: Db, source_id: int, study_id: int) -> list[Question]:
    """The questions, which are returned, their series, the accepted evidence and the networks."""
    copies = {
        each.id: _copy_series(db, each, study_id) for each in series.all_series(db, source_id)
    }
    questions = {
        q.id: _copy(db, q, study_id=study_id, series_id=q.series_id and copies[q.series_id])
        for q in studies.questions(db, source_id)
    }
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
