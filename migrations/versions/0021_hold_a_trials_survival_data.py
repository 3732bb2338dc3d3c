"""Hold a trial's arms, and the later times that questions ask about."""

from typing import Any

import sqlalchemy as sa
from alembic import op

revision = "0021"
down_revision = "0020"


def _child_of(table: str, column: str, parent: str) -> sa.ForeignKeyConstraint:
    name = f"fk_{table}_{column}"
    return sa.ForeignKeyConstraint([column], [f"{parent}.id"], name=name, ondelete="CASCADE")


def upgrade() -> None:
    op.create_table(
        "trials",
        sa.Column("id", sa.Integer(), nullable=False),
        sa.Column("study_id", sa.Integer(), nullable=False),
        sa.Column("key", sa.Text(), nullable=False),
        sa.Column("name", sa.Text(), nullable=False),
        sa.Column("reading", sa.Text(), nullable=False),
        sa.Column("endpoint", sa.String(20), nullable=False),
        sa.Column("unit", sa.String(20), nullable=False),
        sa.Column("end", sa.Double()),
        sa.Column("late_from", sa.Double()),
        sa.Column("population", sa.JSON()),
        sa.Column("settings", sa.JSON(), nullable=False),
        _child_of("trials", "study_id", "studies"),
        sa.PrimaryKeyConstraint("id", name="pk_trials"),
        sa.UniqueConstraint("study_id", "name", name="uq_trials_study_id_name"),
        sqlite_autoincrement=True,
    )
    op.create_table(
        "trial_arms",
        sa.Column("id", sa.Integer(), nullable=False),
        sa.Column("trial_id", sa.Integer(), nullable=False),
        sa.Column("label", sa.Text(), nullable=False),
        sa.Column("name", sa.Text(), nullable=False),
        sa.Column("curve", sa.JSON(), nullable=False),
        sa.Column("patients", sa.JSON(), nullable=False),
        sa.Column("later", sa.JSON()),
        _child_of("trial_arms", "trial_id", "trials"),
        sa.PrimaryKeyConstraint("id", name="pk_trial_arms"),
        sqlite_autoincrement=True,
    )
    op.create_index("ix_trial_arms_trial_id", "trial_arms", ["trial_id"])
    with op.batch_alter_table("questions", table_kwargs={"sqlite_autoincrement": True}) as batch:
        batch.add_column(sa.Column("arm_id", sa.Integer()))
        batch.add_column(sa.Column("time", sa.Double()))
        name = "fk_questions_arm_id"
        batch.create_foreign_key(name, "trial_arms", ["arm_id"], ["id"], ondelete="SET NULL")
    op.create_index("ix_questions_arm_id", "questions", ["arm_id"])


def upgrade_archive(rows: dict[str, list[dict[str, Any]]]) -> None:
    rows.update(trials=[], trial_arms=[])
    for row in rows.get("questions", ()):
        row |= {"arm_id": None, "time": None}
