"""The `calibrant` command. Commands import what they need when they run, to start quickly."""

import sys

import typer

from app.cli import backups, classical, copula, fits, forecast, network, server, voi
from app.domain.errors import Refused

commands = typer.Typer(
    help="Structured expert elicitation in the browser.",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
)
commands.command()(server.serve)
commands.command()(backups.backup)
commands.command()(backups.restore)
commands.command()(server.reset_password)
commands.command()(classical.score)
commands.command()(classical.pool)
commands.command()(classical.robustness)
commands.command()(classical.validate)


@commands.callback()
def _group() -> None:
    pass


commands.command()(network.network)
commands.command()(fits.fit)
commands.command()(copula.copula)
commands.command()(voi.voi)
commands.command()(forecast.forecast)


def cli() -> None:
    try:
        commands()
    except Refused as refusal:
        print(f"calibrant: {refusal}", file=sys.stderr)
        sys.exit(2)
