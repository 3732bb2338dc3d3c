"""Queries on stored analyses."""

from collections.abc import Sequence
from datetime import datetime
from typing import Any

from sqlalchemy import func, select, update

from app.domain.analyses import AnalysisState
from app.store.engine import Db
from app.store.tables import Analysis, now

_RUNNING = Analysis.state == AnalysisState.RUNNING


def analyses(db: Db, study_id: int) -> Sequence[Analysis]:
    query = select(Analysis).filter_by(study_id=study_id)
    return db.scalars(query.order_by(Analysis.id.desc())).all()


def count_running(db: Db, alive_since: datetime) -> int:
    return db.scalar(select(func.count()).where(_RUNNING, Analysis.alive_at > alive_since)) or 0


def update_running(db: Db, analysis_id: int, **values: Any) -> bool:
    """Returns False, and changes nothing, once the run has been cancelled or deleted."""
    query = update(Analysis).where(Analysis.id == analysis_id, _RUNNING)
    return db.scalar(query.values(alive_at=now(), **values).returning(Analysis.id)) is not None
