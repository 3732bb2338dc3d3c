"""Queries on trials."""

from collections.abc import Sequence

from sqlalchemy import Text, cast, or_, select

from app.store.engine import Db
from app.store.tables import Analysis, Arm, AskedTime, Question, Trial


def trials(db: Db, study_id: int) -> Sequence[Trial]:
    return db.scalars(select(Trial).filter_by(study_id=study_id).order_by(Trial.id)).all()


def trial_by_key(db: Db, study_id: int, key: str) -> Trial | None:
    return db.scalar(select(Trial).filter_by(study_id=study_id, key=key))


def arms(db: Db, trial_id: int) -> Sequence[Arm]:
    return db.scalars(select(Arm).filter_by(trial_id=trial_id).order_by(Arm.id)).all()


def asked_of(db: Db, arm_id: int) -> dict[float, Question]:
    """The arm's questions by their times, from the earliest."""
    query = select(AskedTime.time, Question).join(Question).where(AskedTime.arm_id == arm_id)
    return dict(db.execute(query.order_by(AskedTime.time)).all())


def asked_time(db: Db, question: Question) -> AskedTime | None:
    """A cross-over's second copy has that of its first."""
    return db.get(AskedTime, question.twin_of_id or question.id)


def tied_question_ids(db: Db, study_id: int) -> set[int]:
    query = select(AskedTime.question_id).join(Question).where(Question.study_id == study_id)
    return set(db.scalars(query))


def runs_of(db: Db, trial: Trial) -> Sequence[Analysis]:
    """The stored runs that hold its patients. Each has its key in its options or its model."""
    columns = (Analysis.options, Analysis.model)
    named = (cast(column, Text).contains(trial.key, autoescape=True) for column in columns)
    return db.scalars(select(Analysis).filter_by(study_id=trial.study_id).where(or_(*named))).all()
