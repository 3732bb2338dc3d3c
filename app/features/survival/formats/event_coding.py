"""Which of a column's two values is the event."""

import re
from collections import Counter
from collections.abc import Collection

from app.domain.errors import Refused
from app.features.survival.formats import headings
from app.features.survival.formats.choices import Choices
from app.features.survival.formats.patient_columns import NOT_A_CURVE
from app.features.survival.formats.table import categories, rows
from app.formats.tables.cells import quoted
from app.formats.tables.records import Records

_YES = ("1", "true", "t", "yes", "y", "ja", "wahr", "oui", "vrai", "sí", "si")
_NO = ("0", "false", "f", "no", "n", "nein", "falsch", "non", "faux")
_MOST_LISTED = 5


def read_events(records: Records, column: int, choices: Choices) -> tuple[list[bool], str, str]:
    """Whether each row ended in the event, the value that says so in words, and any caution."""
    cells, heading = categories(records, column), " ".join(records.header[column].split())
    counts = Counter(cells)
    if len(counts) > 2:
        raise _not_two_valued(records, heading, cells)
    keys = {f"{heading}={value}": value for value in sorted(counts)}
    options = {key: f"{_shown(value)} ({rows(counts[value])})" for key, value in keys.items()}
    if len(counts) == 1:
        options["neither"] = "Another value: nobody had the event"
    guess = _sure_event(heading, counts)
    usual, convention = _usual_event(heading, counts)
    why = (
        f"In {records.sheet.source}, the column {quoted(heading)} holds "
        f"{'only ' * (len(counts) == 1)}{' and '.join(map(_shown, keys.values()))}. "
        "Choose which value means that the patient had the event, and was not censored. "
        f"{convention}"
    ).strip()
    label = f"Value under {quoted(heading)} that means the event"
    key = choices.require("event_value", label, options, why, guess and f"{heading}={guess}")
    event = keys.get(key)
    shown, caution = _shown(event or ""), ""
    if usual and event != usual:
        caution = (
            f"{convention} You chose {shown} as the event. If that is wrong, events and censored "
            "patients are swapped."
        )
    return [cell == event for cell in cells], shown, caution


def _shown(value: str) -> str:
    return quoted(value) if value else "an empty cell"


def _sure_event(heading: str, values: Collection[str]) -> str:
    """Words can say which it is. 0 and 1 do only under a heading that names the event: registries
    have a "status" in which 1 is alive."""
    if len(values) != 2:
        return ""
    for event, other in (list(values), list(values)[::-1]):
        # As in cBioPortal's "1:DECEASED".
        said, opposite = (re.sub(r"^\d\W+", "", value) for value in (event, other))
        if headings.says_happened(said) and headings.says_not_happened(opposite):
            return event
        if event.lower() in _YES and other.lower() in _NO and headings.says_happened(heading):
            return event
    return ""


def _usual_event(heading: str, values: Collection[str]) -> tuple[str, str]:
    """The value that the file's words point to, if any, and a sentence that says so. It is never
    assumed: under "cens", some well-known tables have 1 for the event."""
    if len(values) != 2:
        return "", ""
    for event, other in (list(values), list(values)[::-1]):
        negated = event.lower() in _NO and other.lower() in _YES
        if event == _sure_event(heading, values) or (negated and headings.marks_no_event(heading)):
            rule = "By the ADaM standard" if heading.upper() == "CNSR" else "Usually"
            return event, (
                f"{rule}, {_shown(event)} under {quoted(heading)} means the event, and "
                f"{_shown(other)} means censored."
            )
    return "", ""


def _not_two_valued(records: Records, heading: str, cells: list[str]) -> Refused:
    counts = Counter(cells).most_common()
    start = (
        f"In {records.sheet.source}, the column {quoted(heading)} has {len(counts):,} different "
        "values, but it needs two: one for the event and one for censoring."
    )
    if any(re.fullmatch(r"0?[.,]\d+|.*%", value) for value, _ in counts):
        return Refused(f"{start} It may be a survival curve. {NOT_A_CURVE}")
    # Values that never repeat may be identifiers.
    if len(counts) > _MOST_LISTED or counts[0][1] == 1:
        return Refused(f"{start} Choose another column, or recode this one.")
    found = ", ".join(f"{quoted(value)} in {rows(count)}" for value, count in counts)
    rarest = counts[-1][0]
    row = records.rows[cells.index(rarest)][0]
    return Refused(f"{start} It has {found}. The first {quoted(rarest)} is in row {row}.")
