"""A result laid out in rows, ready for a page, a CSV file or a sheet."""

from collections.abc import Sequence
from dataclasses import dataclass

Cell = str | int | float | None


@dataclass(frozen=True)
class Table:
    """Numbers stay numbers, so that writers can tell them from text. None and NaN are blank."""

    columns: Sequence[str]
    rows: Sequence[Sequence[Cell]]
