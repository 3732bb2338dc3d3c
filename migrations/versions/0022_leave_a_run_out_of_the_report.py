"""Let a stored analysis or run be left out of the report."""

from typing import Any

import sqlalchemy as sa
from alembic import op

revision = "0022"
down_revision = "0021"


def upgrade() -> None:
    column = sa.Column("in_report", sa.Boolean(), nullable=False, server_default=sa.true())
    op.add_column("analyses", column)


def upgrade_archive(rows: dict[str, list[dict[str, Any]]]) -> None:
    for row in rows.get("analyses", ()):
        row["in_report"] = True
