"""Queries on trials."""

from collections.abc import Sequence

from sqlalchemy import Text, cast, or_, select

from app.store.engine import Db
from app.store.tables import Analysis, Arm, Question, Trial


def trials(db: Db, study_id: int) -> Sequence[Trial]:
    return db.scalars(select(Trial).filter_by(study_id=study_id).order_by(Trial.id)).all()


def trial_by_key(db: Db, study_id: int, key: str) -> Trial | None:
    return db.scalar(select(Trial).filter_by(study_id=study_id, key=key))


def arms(db: Db, trial_id: int) -> Sequence[Arm]:
    return db.scalars(select(Arm).filter_by(trial_id=trial_id).order_by(Arm.id)).all()


def asked_of(db: Db, arm_id: int) -> dict[float, Question]:
    """The arm's questions by their times, from the earliest."""
    query = select(Question).filter_by(arm_id=arm_id).order_by(Question.time)
    return {question.time or 0.0: question for question in db.scalars(query)}


def tied(db: Db, question: Question) -> Question | None:
    """The question, if it asks about an arm. A cross-over's second copy goes by its first. Any
    other costs no query, since every expert's every answer comes here."""
    written = db.get_one(Question, question.twin_of_id) if question.twin_of_id else question
    return written if written.arm_id else None


def runs_of(db: Db, trial: Trial) -> Sequence[Analysis]:
    """The stored runs that hold its patients. Each has its key in its options or its model."""
    columns = (Analysis.options, Analysis.model)
    named = (cast(column, Text).contains(trial.key, autoescape=True) for column in columns)
    return db.scalars(select(Analysis).filter_by(study_id=trial.study_id).where(or_(*named))).all()
