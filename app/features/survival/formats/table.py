"""A file's table, with the sheet, the columns and the rows that the user means."""

import re
import unicodedata
from collections import Counter
from collections.abc import Callable, Collection, Sequence
from dataclasses import replace
from itertools import takewhile

from app.features.survival.formats.choices import Choices
from app.formats.tables.cells import Failed, Sheet, Value, quoted, written
from app.formats.tables.numeric import MISSING, Numbers, SeparatorUnclear, read_numbers
from app.formats.tables.records import Records, find_records

OLDEST = 130
DATE = re.compile(r"\d{1,4}([-/.])\d{1,2}\1\d{1,4}\b|\d{1,2}[- ]?[a-z]{3}[- ]?\d{2,4}\b", re.I)
# "None" can be a treatment, and "-" the opposite of "+".
_ABSENT = MISSING - {"none", "-", "–", "—"}
_AMOUNT = re.compile(r"[-−+]?[.,]?\d[\d.,]*(e[-+]?\d+| ?[%+]| [^\W\d]+)?")
_WHOLE = re.compile(r"'?(\d+)(?:[.,]0{1,2}|[.,]0{4,})?")

# Of a header, how many of the two columns that a table needs it names.
Named = Callable[[Sequence[str]], int]


def tables_in(sheets: Sequence[Sheet], named: Named) -> list[Records]:
    """Each sheet's table. Where no heading is known, its header is the fullest row of words."""

    def score(cells: Sequence[str]) -> int:
        filled, known = [cell for cell in cells if cell], named(cells)
        data = any(_AMOUNT.fullmatch(c) or DATE.match(c) or c.lower() in MISSING for c in filled)
        return 0 if len(filled) < 2 or (data and known < 2) else 100_000 * known + len(filled)

    found = (find_records([sheet], score) for sheet in sheets)
    return [records for records in found if records and records.rows]


def chosen_sheet(
    name: str, tables: Sequence[Records], named: Named, choices: Choices, **more: str
) -> str:
    """Its title, or the key of one of `more` options."""
    if len(tables) == 1:
        return tables[0].sheet.title
    titles = {each.sheet.title: each.sheet.title for each in tables}
    likely = [each.sheet.title for each in tables if named(each.header)]
    sure = len(likely) == 1 and any(named(each.header) == 2 for each in tables)
    why = f"{name} has several sheets. Choose which to read."
    return choices.require("sheet", "Sheet", titles | more, why, likely[0] if sure else "")


def column_names(records: Records) -> dict[int, str]:
    """Each heading by its position. Those that stand twice are told apart: by the headings above
    them if that is enough, as with "Males" and "Females", or else by their place."""
    names = {at: _tidy(heading) for at, heading in enumerate(records.header) if heading.strip()}
    counts = Counter(names.values())
    if not (doubled := [at for at, name in names.items() if counts[name] > 1]):
        return names
    above = _headings_above(records)
    told = names | {at: f"{names[at]} ({above[at]})" for at in doubled}
    if all(above[at] for at in doubled) and len(set(told.values())) == len(told):
        return told
    return names | {at: f"{names[at]} (column {at + 1})" for at in doubled}


def _tidy(heading: str) -> str:
    return " ".join(heading[:200].split())


def _headings_above(records: Records) -> list[str]:
    """For each column. One stands over the first of its columns, as a merged cell does."""
    rows = list(takewhile(lambda row: row[0] < records.header_row, records.sheet.rows))
    cells = [_tidy(written(cell)) for cell in rows[-1][1]] if rows else []
    cells += [""] * (len(records.header) - len(cells))
    for at in range(1, len(cells)):
        cells[at] = cells[at] or cells[at - 1]
    return cells


def spelling(cell: Value) -> str:
    """A cell as a category: 1.0 is "1", and "NA" is empty."""
    text = " ".join(written(cell).replace("\u200b", "").split())
    whole = _WHOLE.fullmatch(text)
    return whole[1] if whole else "" if text.lower() in _ABSENT else text


def _folded(text: str) -> str:
    return unicodedata.normalize("NFKC", text).casefold().rstrip(".") or text


def categories(records: Records, column: int) -> list[str]:
    """Each row's category. Spellings such as "Control" and "control." become the commonest."""
    cells = [row[column] for _, row in records.rows]
    counts = Counter(cells)
    if any(isinstance(cell, Failed) for cell in counts):
        failed = next(row for row in records.rows if isinstance(row[1][column], Failed))
        raise records.failed_formula(failed, column)
    usual: dict[str, str] = {}
    spelled = {cell: spelling(cell) for cell, _ in counts.most_common()}
    merged = {cell: usual.setdefault(_folded(text), text) for cell, text in spelled.items()}
    return [merged[cell] for cell in cells]


def few_values(records: Records, column: int, most: int) -> set[str]:
    """A column's categories in lower case, or none if there are more than `most`."""
    seen: set[Value] = set()
    for _, cells in records.rows:
        seen.add(cells[column])
        if len(seen) > 5 * most + len(MISSING):
            return set()
    found = {_folded(spelling(cell)) for cell in seen} - {""}
    return found if len(found) <= most else set()


def only(records: Records, kept: Sequence[object]) -> Records:
    return replace(records, rows=[r for r, keep in zip(records.rows, kept, strict=True) if keep])


def chosen_rows(
    records: Records, columns: Collection[int], choices: Choices, turn: int, why: str, **more: str
) -> Records | None:
    """Those with one value in one of these columns, or None if one of `more` options is chosen."""
    names, options, parts = column_names(records), {}, {}
    for column in columns:
        for value, count in sorted(Counter(filter(None, categories(records, column))).items()):
            key, where = f"{names[column]}={value}", f"{quoted(names[column])} is {quoted(value)}"
            options[key], parts[key] = (
                f"{where} ({rows(count)})",
                (column, value, where),
            )
    field = "rows" if turn == 1 else f"rows_{turn}"
    if (key := choices.require(field, "Rows to read", options | more, why)) in more:
        return None
    column, value, where = parts[key]
    kept = only(records, [cell == value for cell in categories(records, column)])
    return replace(kept, notes=(*records.notes, f"Only the rows where {where} were read."))


def rows(count: int) -> str:
    return f"{count:,} row{'s' * (count != 1)}"


def numbers_in(records: Records, columns: Sequence[int], choices: Choices) -> Numbers:
    try:
        return read_numbers(records, columns)
    except SeparatorUnclear as unclear:
        mark = unclear.separator
        options = {"yes": f"1{mark}250 is 1250", "no": f"1{mark}250 is 1.25"}
        said = choices.require("thousands", "How numbers are written", options, unclear.doubt)
    sheet = replace(records.sheet, thousands={mark: said == "yes"})
    return read_numbers(replace(records, sheet=sheet), columns)
