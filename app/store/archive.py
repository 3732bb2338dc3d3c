"""A study's rows, out of one database and into another."""

from base64 import b64decode, b64encode
from datetime import datetime
from typing import Any

from sqlalchemy import DateTime, LargeBinary, Table, insert, select

from app.store.engine import Db
from app.store.tables import Base

Rows = dict[str, list[dict[str, Any]]]

# These belong to a server, not to a study. Every other table is archived, so a new one cannot be
# forgotten.
_NOT_ARCHIVED = {"accounts", "logins", "failures", "members", "links"}
STUDY_TABLES = [table for table in Base.metadata.sorted_tables if table.name not in _NOT_ARCHIVED]


def belongs(table: Table, study_id: int) -> Any:
    if table.name == "studies":
        return table.c.id == study_id
    if "study_id" in table.c:
        return table.c.study_id == study_id
    key = min((k for k in table.foreign_keys if not k.parent.nullable), key=lambda k: k.parent.name)
    return key.parent.in_(select(key.column).where(belongs(key.column.table, study_id)))


def dump_study(db: Db, study_id: int) -> Rows:
    """Read from one snapshot, so that the rows agree with each other and no writer has to wait."""
    db.commit()
    if db.get_bind().dialect.name == "sqlite":
        db.connection().exec_driver_sql("BEGIN")
    else:
        db.connection(execution_options={"isolation_level": "REPEATABLE READ"})

    def plain(value: Any) -> Any:
        if isinstance(value, bytes):
            return b64encode(value).decode()
        return value.isoformat() if isinstance(value, datetime) else value

    rows: Rows = {}
    for table in STUDY_TABLES:
        found = db.execute(
            select(table).where(belongs(table, study_id)).order_by(*table.primary_key)
        )
        rows[table.name] = [{name: plain(v) for name, v in row.items()} for row in found.mappings()]
    db.commit()
    return rows


def load_study(db: Db, rows: Rows) -> int:
    """Insert the rows under new ids, and return the study's. No row can point outside the study."""
    new_ids: dict[str, dict[int, int]] = {}
    for table in STUDY_TABLES:
        records = [_restored(table, row, new_ids) for row in rows[table.name]]
        new_ids[table.name] = {}
        if records and "id" in table.c:
            inserting = insert(table).returning(table.c.id, sort_by_parameter_order=True)
            old = (row["id"] for row in rows[table.name])
            new_ids[table.name] = dict(zip(old, db.scalars(inserting, records), strict=True))
        elif records:
            db.execute(insert(table), records)
    [study_id] = new_ids["studies"].values()
    return study_id


def _restored(
    table: Table, row: dict[str, Any], new_ids: dict[str, dict[int, int]]
) -> dict[str, Any]:
    record = {column.name: row[column.name] for column in table.c if column.name != "id"}
    for name, value in record.items():
        column = table.c[name]
        if value is not None and isinstance(column.type, DateTime):
            record[name] = datetime.fromisoformat(value)
        if value is not None and isinstance(column.type, LargeBinary):
            record[name] = b64decode(value, validate=True)
        for key in column.foreign_keys if value is not None else ():
            record[name] = new_ids[key.column.table.name][value]
    return record
