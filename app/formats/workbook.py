"""Worksheets as rows. Calamine reads the values; this module adds what it leaves out.

Calamine fills the whole rectangle around a sheet's cells, so one stray cell in a far corner can
exhaust memory, and it reports neither number formats nor error cells. A pass over the sheet's XML
comes first for those three.
"""

import io
import re
import zipfile
import zlib
from collections.abc import Callable
from dataclasses import dataclass, field
from functools import lru_cache
from typing import Any
from xml.parsers import expat

from python_calamine import (
    CalamineError,
    CalamineSheet,
    CalamineWorkbook,
    PasswordError,
    SheetTypeEnum,
    SheetVisibleEnum,
)

from app.domain.errors import Refused
from app.domain.limits import MAX_UNPACKED_BYTES
from app.formats.cells import Dated, Percent, Row, Sheet, Value, check_extent, is_filled

_Attributes = dict[str, str]
_Place = tuple[int, int]
_DAMAGE = (
    CalamineError,
    zipfile.BadZipFile,
    zlib.error,
    expat.ExpatError,
    LookupError,
    ValueError,
    EOFError,
    OSError,
    RuntimeError,
)


@dataclass
class _Survey:
    """Follows the XML of one .xlsx sheet. Places are (row, column), from 1."""

    source: str
    percent_styles: set[str]
    cells_before: int = 0
    percents: list[_Place] = field(default_factory=list)
    faults: dict[_Place, str] = field(default_factory=dict)
    row: int = 0
    column: int = 0
    height: int = 0
    width: int = 0
    cell: _Attributes = field(default_factory=dict)

    def visit(self, tag: str, attributes: _Attributes) -> None:
        if tag == "c":
            self.cell = attributes
            if reference := attributes.get("r"):
                letters = reference.rstrip("0123456789")
                self.row, self.column = int(reference[len(letters) :]), _column_number(letters)
            else:
                self.column += 1
        elif tag in ("v", "is"):
            self._filled()
        elif tag == "f" and self.cell.get("t") != "str":
            self.faults[self.row, self.column] = "#FORMULA WITHOUT A SAVED RESULT"
        elif tag == "row":
            self.row, self.column = int(attributes.get("r", self.row + 1)), 0

    def _filled(self) -> None:
        if self.row > self.height or self.column > self.width:
            self.height, self.width = max(self.height, self.row), max(self.width, self.column)
            cells = self.cells_before + self.height * self.width
            check_extent(self.source, self.height, self.width, cells)
        if self.cell.get("t") == "e":
            self.faults[self.row, self.column] = "#FORMULA ERROR"
        elif self.cell.get("s") in self.percent_styles:
            self.percents.append((self.row, self.column))


def read_workbook(name: str, data: bytes) -> list[Sheet]:
    """The visible sheets of an .xlsx, .xls or .ods file."""
    try:
        return _read(name, data)
    except PasswordError:
        raise Refused(f"{name} is protected by a password. Save a copy without one.") from None
    except _DAMAGE:
        raise Refused(
            f"{name} is damaged or is not a workbook. Save the table as .xlsx or CSV."
        ) from None


def _read(name: str, data: bytes) -> list[Sheet]:
    archive = _open_archive(name, data) if data.startswith(b"PK") else None
    parts = _sheet_parts(archive) if archive else {}
    styles = _percent_styles(archive) if archive and parts else set()
    note = f"In {name}, a cell that is formatted as 12% is read as 0.12."
    sheets, cells = [], 0
    with CalamineWorkbook.from_filelike(io.BytesIO(data)) as book:
        for about in book.sheets_metadata:
            if about.typ != SheetTypeEnum.WorkSheet or about.visible != SheetVisibleEnum.Visible:
                continue
            source = f"{name}, sheet “{about.name}”" if len(book.sheet_names) > 1 else name
            survey = _Survey(source, styles, cells)
            if archive and parts:
                _walk(archive, parts[about.name], survey.visit)
            sheet = book.get_sheet_by_name(about.name)
            height, width = (last + 1 for last in sheet.end or (0, 0))
            cells += height * width
            check_extent(source, height, width, cells)
            sheets.append(
                Sheet(source, _rows(sheet, survey), about.name, notes=() if parts else (note,))
            )
    return sheets


def _open_archive(name: str, data: bytes) -> zipfile.ZipFile:
    archive = zipfile.ZipFile(io.BytesIO(data))
    if sum(member.file_size for member in archive.infolist()) > MAX_UNPACKED_BYTES:
        raise Refused(f"{name} unpacks to more than the limit of {MAX_UNPACKED_BYTES // 10**6} MB.")
    if "content.xml" in archive.namelist():
        _check_open_document(name, archive)
    elif "xl/workbook.xml" not in archive.namelist():
        raise Refused(f"{name} is not a workbook that can be read. Save it as .xlsx or CSV.")
    return archive


def _walk(archive: zipfile.ZipFile, part: str, visit: Callable[[str, _Attributes], None]) -> None:
    parser = expat.ParserCreate()
    parser.StartElementHandler = lambda tag, attributes: visit(tag.rpartition(":")[2], attributes)
    with archive.open(part) as file:
        parser.ParseFile(file)


def _elements(archive: zipfile.ZipFile, part: str, *tags: str) -> list[tuple[str, _Attributes]]:
    found: list[tuple[str, _Attributes]] = []
    if part in archive.namelist():
        _walk(archive, part, lambda tag, held: found.append((tag, held)) if tag in tags else None)
    return found


def _sheet_parts(archive: zipfile.ZipFile) -> dict[str, str]:
    """The archive member of each sheet of an .xlsx file, by the sheet's name."""
    links = _elements(archive, "xl/_rels/workbook.xml.rels", "Relationship")
    targets = {link["Id"]: link["Target"].lstrip("/").removeprefix("xl/") for _, link in links}
    return {
        sheet["name"]: f"xl/{targets.get(value)}"
        for _, sheet in _elements(archive, "xl/workbook.xml", "sheet")
        for key, value in sheet.items()
        if key.endswith(":id")
    }


def _percent_styles(archive: zipfile.ZipFile) -> set[str]:
    formats = {"9", "10"}  # Excel's own 0% and 0.00%
    styles: list[str] = []
    for tag, held in _elements(archive, "xl/styles.xml", "numFmt", "cellXfs", "xf"):
        if tag == "cellXfs":
            styles.clear()
        elif tag == "xf":
            styles.append(held.get("numFmtId", "0"))
        # A quoted or escaped sign is only a label, and does not multiply by 100.
        elif not styles and "%" in re.sub(r'"[^"]*"|[\\_*].', "", held["formatCode"]):
            formats.add(held["numFmtId"])
    return {str(index) for index, chosen in enumerate(styles) if chosen in formats}


@lru_cache(maxsize=1024)
def _column_number(letters: str) -> int:
    return sum((ord(c) - 64) * 26**i for i, c in enumerate(reversed(letters[:8].upper())))


def _check_open_document(name: str, archive: zipfile.ZipFile) -> None:
    """An .ods file states repeats as counts, which Calamine expands as it opens the file."""
    row = column = height = width = before = 0

    def visit(tag: str, attributes: _Attributes) -> None:
        nonlocal row, column, height, width, before
        if tag == "table":
            before, row, height, width = before + height * width, 0, 0, 0
        elif tag == "table-row":
            row, column = row + int(attributes.get("table:number-rows-repeated", 1)), 0
        elif tag in ("table-cell", "covered-table-cell"):
            column += int(attributes.get("table:number-columns-repeated", 1))
            if any(key.startswith("office:") for key in attributes):
                height, width = row, max(width, column)
                check_extent(name, height, width, before + height * width)

    _walk(archive, "content.xml", visit)


def _rows(sheet: CalamineSheet, survey: _Survey) -> list[Row]:
    grid = [[_value(cell) for cell in row] for row in sheet.to_python(skip_empty_area=False)]
    for row, column in survey.percents:
        if row <= len(grid) and column <= len(grid[0]):
            value = grid[row - 1][column - 1]
            if isinstance(value, float):
                grid[row - 1][column - 1] = Percent(f"{value * 100:.15g}")
    for (row, column), fault in survey.faults.items():
        if row <= len(grid):
            grid[row - 1].extend([""] * (min(column, survey.width + 1) - len(grid[row - 1])))
            if grid[row - 1][column - 1 : column] == [""]:
                grid[row - 1][column - 1] = fault
    rows: list[Row] = [(number, cells) for number, cells in enumerate(grid, 1) if is_filled(cells)]
    # A name merged down over several rows belongs to each of them.
    for (top, column), (bottom, _) in sheet.merged_cell_ranges or ():
        for cells in grid[top + 1 : bottom + 1]:
            cells[column : column + 1] = grid[top][column : column + 1]
    return rows


def _value(cell: Any) -> Value:
    if isinstance(cell, str | float):
        return cell
    if isinstance(cell, bool):
        return str(cell).upper()
    return float(cell) if isinstance(cell, int) else Dated(cell)
