"""Commands that use the database."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING, Annotated

import typer

from app.domain.errors import Refused

if TYPE_CHECKING:
    from app.settings import Settings
    from app.store.engine import Db


def read_settings() -> "Settings":
    from pydantic import ValidationError

    from app.settings import Settings

    try:
        return Settings()
    except ValidationError as error:
        first = error.errors()[0]
        raise Refused(f"CALIBRANT_{str(first['loc'][0]).upper()}: {first['msg']}") from None


@contextmanager
def _migrated(settings: "Settings") -> Iterator["Db"]:
    from sqlalchemy.exc import ArgumentError, OperationalError

    from app.store.engine import open_database, open_engine
    from app.store.migrate import migrate

    try:
        engine = open_engine(settings.database())
        migrate(engine)
        with open_database(engine)() as db:
            yield db
        engine.dispose()
    except (ArgumentError, OperationalError, OSError) as error:
        raise Refused(f"The database cannot be opened: {getattr(error, 'orig', error)}") from None


def serve(
    host: Annotated[str, typer.Option(help="0.0.0.0 lets other machines connect.")] = "127.0.0.1",
    port: Annotated[int, typer.Option(min=1, max=65535)] = 8000,
    workers: Annotated[int, typer.Option(min=1, help="Server processes.")] = 1,
) -> None:
    """Bring the database up to date, then serve the app."""
    from app.services.accounts import issue_setup_link
    from app.web import server

    settings = read_settings()
    with _migrated(settings) as db:
        token = issue_setup_link(db, settings.link_key())
    shown = {"0.0.0.0": "127.0.0.1", "::": "[::1]", "::1": "[::1]"}.get(host, host)
    address = settings.base_url or f"http://{shown}:{port}"
    print(f"Calibrant is starting at {address}", flush=True)
    if token:
        print(
            f"Create the owner's account with this one-time link:\n\n  {address}/welcome/{token}\n",
            flush=True,
        )
    server.serve(host, port, workers)


def reset_password(email: Annotated[str, typer.Argument(help="The account's address.")]) -> None:
    """Give an account a new password, print it, and sign the account out everywhere."""
    from app.services import accounts

    with _migrated(read_settings()) as db:
        print(accounts.reset_password(db, email))
