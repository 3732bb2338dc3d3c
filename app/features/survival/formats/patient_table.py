"""A table with a row for each patient: a time, whether it ended in the event, and maybe an arm."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace

import numpy as np

from app.domain.column_values import TimeUnit
from app.domain.errors import Refused
from app.domain.limits import MAX_ARMS, MAX_NAME, MAX_PATIENTS
from app.domain.numbers import readable, readings
from app.features.survival.formats import headings
from app.features.survival.formats.choices import Choice, Choices
from app.features.survival.formats.event_coding import read_events
from app.features.survival.formats.patient_columns import (
    Columns,
    differ_in_endpoint,
    named,
    patient_columns,
)
from app.features.survival.formats.patient_rows import complete_rows, one_row_each
from app.features.survival.formats.table import (
    DATE,
    OLDEST,
    categories,
    chosen_sheet,
    few_values,
    numbers_in,
    spelling,
    tables_in,
)
from app.features.survival.rules.units import factor
from app.features.survival.stats.patients import Patients
from app.formats.tables.cells import Dated, quoted, written
from app.formats.tables.records import Records, listed, plain
from app.formats.tables.sheets import read_sheets
from app.stats.distributions import Floats

ONE_ARM = "All patients"
# No sheet's title can hold this sign.
_EVERY_SHEET = "*"
_NAMES_UNIT = ("avalu", "unit", "units", "timeunit", "param")
_LATE_ENTRY = ("start", "tstart", "entry", "entrytime", "starttime", "t0")
_WEIGHTS = ("weights", "w", "wt", "ipw", "iptw", "maicweight")


@dataclass(frozen=True)
class PatientFile:
    """`unit` is the one that the file names, if any. `description` says what was read, and
    `cautions` why that may be wrong."""

    arms: dict[str, Patients]
    unit: TimeUnit | None
    description: tuple[str, ...]
    notes: tuple[str, ...]
    cautions: tuple[str, ...] = ()
    choices: tuple[Choice, ...] = ()

    def check_unit(self, unit: TimeUnit) -> None:
        if self.unit not in (None, unit):
            raise Refused(
                f"The file says that its times are in {self.unit}, but you chose {unit}. "
                f"Choose {self.unit}, or correct the file."
            )
        longest = max(float(arm.times[-1]) for arm in self.arms.values())
        if longest * factor(unit, TimeUnit.YEARS) > OLDEST:
            raise Refused(
                f"The longest time would be {readable(longest)} {unit}, which is longer than "
                "anyone lives. Check the unit of time, and the column of times."
            )


def read_patients(name: str, content: bytes, chosen: Mapping[str, str]) -> PatientFile:
    """`chosen` has the user's answers, by the field of each choice."""
    choices = Choices(chosen)
    tables = tables_in(read_sheets(name, content), named)
    if not tables:
        raise Refused(
            f"{name} needs a row of headings, such as “time”, “event” and “arm”, and beneath it a "
            "row for each patient. Commas, semicolons or tabs can part the columns."
        )
    with choices.carried_by_refusals():
        alike = len({tuple(each.header) for each in tables}) == 1
        every = {_EVERY_SHEET: "All of them: each sheet is an arm"} if alike else {}
        title = chosen_sheet(name, tables, named, choices, **every)
        read = [each for each in tables if title in (_EVERY_SHEET, each.sheet.title)]
        file = _read(read[0], choices) if len(read) == 1 else _sheets_as_arms(read, choices)
        _check_size(name, len(file.arms), sum(arm.count for arm in file.arms.values()))
    counts = (
        f"{quoted(label)}: {arm.count:,} patient{'s' * (arm.count != 1)}, "
        f"of whom {arm.event_count:,} had the event."
        for label, arm in file.arms.items()
    )
    return replace(file, description=(*file.description, *counts), choices=choices.all())


def _sheets_as_arms(tables: Sequence[Records], choices: Choices) -> PatientFile:
    files = {each.sheet.title: _read(each, choices, each.sheet.title) for each in tables}
    first = files[tables[0].sheet.title]
    if any((f.unit, f.description) != (first.unit, first.description) for f in files.values()):
        raise Refused("The sheets differ in their unit of time, or in how they mark the event.")
    if any(len(file.arms) > 1 for file in files.values()):
        raise Refused("A sheet has several arms. Choose one sheet, or no column of arms.")
    arms = {title: arm for title, file in files.items() for arm in file.arms.values()}
    notes = (f"{title}: {note}" for title, file in files.items() for note in file.notes)
    return replace(first, arms=arms, notes=tuple(notes))


def _check_size(source: str, arms: int, patients: int) -> None:
    if patients > MAX_PATIENTS:
        raise Refused(f"{source} has {patients:,} patients, and the limit is {MAX_PATIENTS:,}.")
    if arms > MAX_ARMS:
        raise Refused(
            f"{source} would have {arms:,} arms, and the limit is {MAX_ARMS}. "
            "Choose another column of arms, or none."
        )


def _read(records: Records, choices: Choices, lone_arm: str = ONE_ARM) -> PatientFile:
    columns = patient_columns(records, choices)
    records = complete_rows(one_row_each(records, columns, choices), columns, choices)
    labels = [lone_arm] * len(records.rows) if columns.arm is None else _arms(records, columns.arm)
    times = _times(records, columns.time, choices)
    events, event_value, caution = read_events(records, columns.event, choices)
    arms, arm_of, had_event = {}, np.array(labels, dtype=object), np.array(events)
    for label in sorted(set(labels), key=str.casefold):
        inside = arm_of == label
        arms[label] = Patients.of(times[inside], had_event[inside])
        if not arms[label].event_count:
            who = "there are" if columns.arm is None else f"the arm {quoted(label)} has"
            raise Refused(
                f"In {records.sheet.source}, {who} no events, so no curve can be fitted. Check "
                "which value means the event, or take those patients out of the table."
            )
    time, event, *arm = (quoted(records.header[at]) for at in columns.used)
    description = (
        f"Times were read from {time}{f', and arms from {arm[0]}' if arm else ''}.",
        f"Under {event}, {event_value} is the event. Any other patient is censored.",
    )
    notes = (*records.notes, *_notes(records, columns, labels))
    cautions = (caution,) if caution else ()
    return PatientFile(arms, _unit(records, columns.time), description, notes, cautions)


def _arms(records: Records, column: int) -> list[str]:
    labels = categories(records, column)
    distinct = set(labels)
    _check_size(records.sheet.source, len(distinct), len(labels))
    if len(distinct) == len(labels) > 1:
        raise Refused(
            f"Every row has its own value under {quoted(records.header[column])}, so those are "
            "not arms. Choose another column of arms, or none."
        )
    for label in distinct:
        records.text(records.rows[labels.index(label)], column, MAX_NAME)
    return labels


def _times(records: Records, column: int, choices: Choices) -> Floats:
    heading = quoted(records.header[column])
    for number, cells in records.rows:
        cell = cells[column]
        if isinstance(cell, Dated) or (isinstance(cell, str) and DATE.match(cell.strip())):
            raise records.refusal(
                number,
                f"there is a date under {heading}. Give the time from each patient's start to "
                "their event or last follow-up, as a number.",
            )
    # No cell of such a column is quoted, since it may hold identifiers.
    if not any(readings(written(cells[column])) for _, cells in records.rows):
        raise Refused(
            f"{records.sheet.source} has no plain numbers under {heading}. Choose another column "
            "of times, or take the units and other words out of this one."
        )
    numbers = numbers_in(records, [column], choices)
    times = numbers.values[:, 0]
    for wrong, cause in ((times < 0, "is negative"), (numbers.percent[:, 0], "is a percentage")):
        if wrong.any():
            number, cells = records.rows[int(wrong.argmax())]
            more = f" In all, {wrong.sum():,} rows have such a time." * int(wrong.sum() > 1)
            raise records.refusal(
                number,
                f"the time {quoted(cells[column])} under {heading} {cause}.{more} "
                "A time counts from the patient's start, and is 0 or more.",
            )
    return times


def _unit(records: Records, time: int) -> TimeUnit | None:
    texts = [records.header[time]]
    for at, heading in enumerate(records.header):
        if plain(heading) in _NAMES_UNIT:
            texts += few_values(records, at, 10)
    units = sorted(set(filter(None, map(headings.unit_named, texts))))
    if len(units) > 1:
        raise Refused(
            f"{records.sheet.source} has times in both {units[0]} and {units[1]}. "
            "Give them all in one unit."
        )
    return units[0] if units else None


def _notes(records: Records, columns: Columns, labels: Sequence[str]) -> Iterator[str]:
    time, event = records.header[columns.time], records.header[columns.event]
    if differ_in_endpoint(time, event):
        yield f"{quoted(time)} and {quoted(event)} seem to belong to different endpoints."
    if columns.arm is not None:
        spellings = set(map(spelling, {cells[columns.arm] for _, cells in records.rows}))
        for other in sorted(spellings - set(labels)):
            yield f"{quoted(other)} was joined to the arm that is spelled almost the same."
    unread = [h for at, h in enumerate(records.header) if h and at not in columns.used]
    for heading in unread:
        if plain(heading) in _LATE_ENTRY:
            yield f"Every patient is at risk from time 0, whatever {quoted(heading)} says."
        elif plain(heading) in _WEIGHTS:
            yield f"Every patient counts once, whatever {quoted(heading)} says."
    if unread:
        yield f"Columns that are not kept: {listed(unread)}."
