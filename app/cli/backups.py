"""Backing up and restoring.

The link key goes in a file of its own beside the backup, so that a backup alone opens no link.
"""

from pathlib import Path
from typing import Annotated

import typer

from app.cli.server import opened_engine, read_settings, upgrade
from app.domain.errors import Refused


def _key_beside(file: Path) -> Path:
    return file.with_name(f"{file.name}.key")


def backup(
    file: Annotated[Path, typer.Argument(dir_okay=False, help="Where to write the backup.")],
    force: Annotated[bool, typer.Option("--force", help="Replace FILE if it exists.")] = False,
) -> None:
    """Write a consistent copy of the database. The server can go on running."""
    from app.settings import write_key
    from app.store.backup import write_backup
    from app.store.engine import sqlite_file

    settings = read_settings()
    if not file.parent.is_dir():
        raise Refused(f"There is no folder {file.parent}.")
    with opened_engine(settings) as engine:
        live = sqlite_file(engine)
        if live and not live.exists():
            raise Refused(f"There is no database at {live}. Use the server's CALIBRANT_ settings.")
        if live and file.exists() and file.samefile(live):
            raise Refused(f"{file} is the database itself. Choose another name.")
        if file.exists() and file.stat().st_size and not force:
            raise Refused(f"{file} exists. Choose another name, or add --force to replace it.")
        write_backup(engine, file)
        print(f"Wrote {file}")
        if not settings.secret_key and settings.key_file().exists():
            write_key(_key_beside(file), settings.link_key())
            print(f"Wrote {_key_beside(file)}, the link key. Keep it secret.")


def restore(
    file: Annotated[Path, typer.Argument(exists=True, dir_okay=False, help="A backup.")],
    force: Annotated[bool, typer.Option("--force", help="Replace the data that is there.")] = False,
) -> None:
    """Fill the database from a backup, which may come from either engine or an older release."""
    from app.settings import write_key
    from app.store.backup import holds_data, opened_backup, replace_rows, write_backup
    from app.store.tables import now

    settings = read_settings()
    with opened_engine(settings) as engine, opened_backup(file) as source:
        upgrade(engine)
        if holds_data(engine):
            if not force:
                raise Refused("The database holds accounts or studies. --force replaces them all.")
            aside = settings.folder() / f"before-restore-{now():%Y%m%d-%H%M%S-%f}.backup"
            write_backup(engine, aside)
            if not settings.secret_key:
                write_key(_key_beside(aside), settings.link_key())
            print(f"The data that was there is kept in {aside}")
        replace_rows(engine, source)
        print(f"Restored {file}")
        if not _key_beside(file).exists():
            print(f"There is no {_key_beside(file)}. {_WITHOUT_KEY}")
        elif (key := _key_beside(file).read_bytes()) != settings.link_key():
            if settings.secret_key:
                print(f"CALIBRANT_SECRET_KEY differs from {_key_beside(file)}. {_WITHOUT_KEY}")
            else:
                write_key(settings.key_file(), key)
                print("Restored the link key. If the server is running, restart it.")


_WITHOUT_KEY = "Every link works, but only those made with this server's key can be shown again."
