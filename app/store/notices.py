"""PostgreSQL's LISTEN and NOTIFY, by which one worker tells the others to look for changes."""

from collections.abc import Callable
from threading import Event

import psycopg
from sqlalchemy import Engine

from app.store.engine import CHANNEL, POSTGRES_TIMEOUTS


def listen(engine: Engine, heard: Callable[[], None], stop: Event) -> None:
    """Calls `heard` after commits that changed a study, until `stop` is set. Outlives outages."""
    arguments, options = engine.dialect.create_connect_args(engine.url)
    options = {**options, **POSTGRES_TIMEOUTS}
    while not stop.is_set():
        try:
            with psycopg.connect(*arguments, **options, autocommit=True) as connection:
                connection.execute(f"LISTEN {CHANNEL}")
                heard()  # For whatever was missed while away.
                while not stop.is_set():
                    for _ in connection.notifies(timeout=0.5, stop_after=1):
                        heard()
        except psycopg.Error:
            stop.wait(1)  # The hub reports the outage, and looks by itself meanwhile.
