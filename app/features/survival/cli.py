"""`calibrant survival`."""

from collections.abc import Mapping
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from app.domain.errors import Refused

if TYPE_CHECKING:
    from app.features.survival.formats.patient_table import PatientFile

_OPTIONS = {
    "sheet": "--sheet",
    "time": "--time-column",
    "event": "--event-column",
    "arm": "--arm-column",
    "event_value": "--event-value",
    "rows": "--rows",
    "incomplete": "--incomplete",
    "thousands": "--thousands",
}
_HEADING = "Where its heading leaves doubt."


def survival(
    trial: Annotated[
        list[str],
        typer.Argument(
            metavar="TRIAL", help="A table with time, event (1 or 0) and optionally arm."
        ),
    ],
    at: Annotated[
        list[str],
        typer.Option(metavar="T...", help="Times, in the file's unit, such as --at 2 5 8."),
    ],
    belief: Annotated[
        list[str] | None,
        typer.Option(
            metavar="ARM:T:ALPHA:BETA",
            help="A beta distribution for that arm's survival at time T. It can be repeated.",
        ),
    ] = None,
    event_value: Annotated[
        str, typer.Option(metavar="VALUE", help="The value that means the event.")
    ] = "",
    time_column: Annotated[str, typer.Option(metavar="HEADING", help=_HEADING)] = "",
    event_column: Annotated[str, typer.Option(metavar="HEADING", help=_HEADING)] = "",
    arm_column: Annotated[
        str, typer.Option(metavar="HEADING", help=f"{_HEADING} Give - for none.")
    ] = "",
    sheet: Annotated[str, typer.Option(metavar="TITLE", help="Which sheet to read.")] = "",
    rows: Annotated[
        list[str] | None,
        typer.Option(metavar="HEADING=VALUE", help="Which rows, if a patient has several."),
    ] = None,
    incomplete: Annotated[
        str, typer.Option(metavar="omit", help="Leave out rows with a missing value.")
    ] = "",
    thousands: Annotated[
        str, typer.Option(metavar="yes|no", help="Whether 1,234 or 1.234 is above a thousand.")
    ] = "",
) -> None:
    """Fit seven survival models to each arm of a trial, with any beliefs as evidence."""
    from app.features.survival.analysis.command_table import fits_table
    from app.features.survival.analysis.command_terms import beliefs_from, file_and_times
    from app.formats.command_line import print_notes, print_table

    path, times = file_and_times(trial, at)
    chosen = {
        "sheet": sheet,
        "time": time_column,
        "event": event_column,
        "arm": arm_column,
        "event_value": event_value,
        "incomplete": incomplete,
        "thousands": thousands,
    }
    chosen |= {f"rows_{n}" if n > 1 else "rows": each for n, each in enumerate(rows or (), 1)}
    file = _read(Path(path), chosen)
    table, notes = fits_table(file.arms, times, beliefs_from(belief or (), list(file.arms)))
    print_notes([*file.description, *file.notes, *file.cautions, *notes])
    if not table.rows:
        raise Refused(f"{Path(path).name}: No model can be fitted.")
    print_table(table)


def _read(path: Path, chosen: Mapping[str, str]) -> "PatientFile":
    from app.features.survival.formats.choices import Unsettled
    from app.features.survival.formats.patient_table import read_patients
    from app.formats.command_line import read_file
    from app.formats.isolation import read_isolated
    from app.formats.tables.records import listed

    try:
        file = read_isolated(path.name, read_patients, path.name, read_file(path), chosen)
    except Unsettled as refusal:
        hints = [
            f"Give {_option(choice.field)}, which takes {listed([v for v, _ in choice.options])}."
            for choice in refusal.choices
            if not choice.value
        ]
        raise Refused(" ".join([str(refusal), *hints])) from None
    # Ignoring one of these would fit other patients than those meant.
    unused = {field for field in chosen if chosen[field]} - {each.field for each in file.choices}
    for field in sorted(unused):
        if _option(field) in ("--rows", "--sheet"):
            raise Refused(
                f"{path.name} leaves no such choice, so {_option(field)} {chosen[field]} cannot "
                "be used. Leave that option out, or keep only those patients in the file."
            )
    return file


def _option(field: str) -> str:
    return _OPTIONS[field.rstrip("_0123456789")]


COMMANDS = [survival]
