"""Brings a database up to this release's schema."""

from alembic import command
from alembic.config import Config
from sqlalchemy import Connection, Engine

from app.paths import MIGRATIONS


def alembic_config(connection: Connection) -> Config:
    config = Config(attributes={"connection": connection})
    config.set_main_option("script_location", str(MIGRATIONS).replace("%", "%%"))
    return config


def migrate(engine: Engine) -> None:
    """Upgrade in one transaction, so that a failure leaves the database as it was."""
    sqlite = engine.dialect.name == "sqlite"
    with engine.connect() as connection:
        if sqlite:
            # A batch change copies and drops a table. With foreign keys on, the drop would
            # cascade and delete every child row.
            connection.exec_driver_sql("PRAGMA foreign_keys=OFF")
            connection.exec_driver_sql("BEGIN IMMEDIATE")
        else:
            # Machines that start together take turns.
            connection.exec_driver_sql("SELECT pg_advisory_xact_lock(hashtext('calibrant'))")
        try:
            command.upgrade(alembic_config(connection), "head")
            if sqlite and connection.exec_driver_sql("PRAGMA foreign_key_check").first():
                raise RuntimeError("The migration broke a foreign key and was rolled back.")
            connection.commit()
        finally:
            connection.invalidate()
