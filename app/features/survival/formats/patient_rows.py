"""Which rows of a table are patients, each of them once."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import count

from app.domain.errors import Refused
from app.features.survival.formats import headings
from app.features.survival.formats.choices import Choices
from app.features.survival.formats.patient_columns import Columns
from app.features.survival.formats.table import (
    categories,
    chosen_rows,
    column_names,
    few_values,
    only,
    rows,
    spelling,
)
from app.formats.tables.cells import quoted, written
from app.formats.tables.numeric import MISSING
from app.formats.tables.records import Records, plain

_NAMES_ENDPOINT = ("paramcd", "param", "etype", "endpoint", "parameter")
_MOST_PARTS = 30


def one_row_each(records: Records, columns: Columns, choices: Choices) -> Records:
    """ADaM's tables, among others, have a row for each patient and endpoint."""
    for turn in count(1):
        source, names = records.sheet.source, column_names(records)
        repeat, dividing = _repeat(records, columns), _endpoint_columns(records, columns)
        if dividing:
            why = f"{source} has rows of several kinds under {quoted(names[dividing[0]])}."
        elif repeat:
            dividing = _telling_apart(records, columns, *repeat)
            first, second = (records.rows[at][0] for at in repeat)
            why = f"{source} seems to have one patient in both row {first} and row {second}."
        else:
            break
        why += " Choose which rows to read." if dividing else " Keep one row for each patient."
        pooled = "All of them: every row is a different patient"
        if (kept := chosen_rows(records, dividing, choices, turn, why, all=pooled)) is None:
            break
        records = kept
    return records


def _free(records: Records, columns: Columns) -> dict[int, str]:
    names = column_names(records).items()
    return {at: h for at, h in names if at not in columns.used and not headings.is_identifier(h)}


def _endpoint_columns(records: Records, columns: Columns) -> list[int]:
    """The first, if any, since PARAM only spells out PARAMCD."""
    for at, heading in _free(records, columns).items():
        values = few_values(records, at, _MOST_PARTS)
        if len(values if plain(heading) in _NAMES_ENDPOINT else values & headings.ENDPOINTS) > 1:
            return [at]
    return []


def _identifiers(records: Records) -> list[int]:
    """The most telling ones. Names can repeat by chance, and SUBJID from site to site."""
    found = {
        at: headings.words(heading)
        for at, heading in enumerate(records.header)
        if headings.is_identifier(heading) and not few_values(records, at, 1)
    }
    unique = [at for at, words in found.items() if "usubjid" in words]
    return unique or [at for at, words in found.items() if not words & headings.NAMES] or [*found]


def _repeat(records: Records, columns: Columns) -> tuple[int, int] | None:
    """The positions of two rows of one patient. Each arm may number its patients from 1."""
    arms = [""] * len(records.rows) if columns.arm is None else categories(records, columns.arm)
    for column in _identifiers(records):
        seen: dict[tuple[str, str], int] = {}
        for at, ((_, cells), arm) in enumerate(zip(records.rows, arms, strict=True)):
            patient = spelling(cells[column])
            if patient and (first := seen.setdefault((arm, patient), at)) != at:
                return first, at
    return None


def _telling_apart(records: Records, columns: Columns, first: int, second: int) -> list[int]:
    one, other = records.rows[first][1], records.rows[second][1]
    differing = (at for at in _free(records, columns) if one[at] != other[at])
    most = min(_MOST_PARTS, len(records.rows) // 2)
    return [at for at in differing if len(few_values(records, at, most)) > 1][:5]


def complete_rows(records: Records, columns: Columns, choices: Choices) -> Records:
    """Rows with a gap are left out only if the user says so, since that can bias a curve."""
    filled: dict[int, Sequence[object]] = {
        columns.time: [written(row[columns.time]).lower() not in MISSING for _, row in records.rows]
    }
    # Beside a single mark, such as "x", an empty cell may be the column's second value.
    if not few_values(records, columns.event, 1):
        filled[columns.event] = categories(records, columns.event)
    if columns.arm is not None:
        filled[columns.arm] = categories(records, columns.arm)
    for column, cells in filled.items():
        if not any(cells):
            heading = quoted(records.header[column])
            raise Refused(f"{records.sheet.source} has nothing under {heading}.")
    whole = list(map(all, zip(*filled.values(), strict=True)))
    if all(whole):
        return records
    first, gaps = whole.index(False), rows(whole.count(False))
    heading = next(records.header[at] for at, cells in filled.items() if not cells[first])
    cause = (
        f"there is no value under {quoted(heading)}. A time, an event or an arm is missing in "
        f"{gaps}. Fill in what is missing, or choose to read the table without."
    )
    why = str(records.refusal(records.rows[first][0], cause))
    choices.require("incomplete", "Rows with a missing value", {"omit": f"Leave out {gaps}"}, why)
    if not any(whole):
        raise Refused(f"{records.sheet.source} has no complete row.")
    note = f"Left out for a missing value: {gaps}, starting with row {records.rows[first][0]}."
    return replace(only(records, whole), notes=(*records.notes, note))
