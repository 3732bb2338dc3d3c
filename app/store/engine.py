"""Connections to SQLite or PostgreSQL."""

from typing import Any

from sqlalchemy import Engine, create_engine, event, make_url, orm, text

Db = orm.Session
Database = orm.sessionmaker[Db]

POOL_SIZE = 10


def open_engine(url: str) -> Engine:
    """Errors hide their parameters, which would put answers and link hashes into logs."""
    address = make_url(url)
    options: dict[str, Any] = {"pool_size": POOL_SIZE, "hide_parameters": True}
    if address.get_backend_name() == "sqlite":
        engine = create_engine(address, connect_args={"timeout": 20}, **options)
        event.listen(engine, "connect", _prepare_sqlite)
        return engine
    return create_engine(
        address.set(drivername="postgresql+psycopg"),
        pool_pre_ping=True,
        connect_args={"connect_timeout": 5},
        **options,
    )


def _prepare_sqlite(connection: Any, _record: Any) -> None:
    # FULL syncs the log at each commit: "saved" then holds through a power cut too.
    for pragma in ("journal_mode=WAL", "synchronous=FULL", "foreign_keys=ON"):
        connection.execute(f"PRAGMA {pragma}")


def open_database(engine: Engine) -> Database:
    return orm.sessionmaker(engine, expire_on_commit=False)


def ping(db: Db) -> None:
    db.execute(text("SELECT 1 FROM studies LIMIT 1"))
