"""A result laid out in rows, ready for a page, a CSV file or a sheet."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

Cell = str | int | float | None


@dataclass(frozen=True)
class Table:
    """Numbers stay numbers, so that writers can tell them from text. None and NaN are blank."""

    columns: Sequence[str]
    rows: Sequence[Sequence[Cell]]


def finite(number: float) -> float | None:
    """A cell that is blank for an infinite limit, or for a mean that does not exist."""
    return number if math.isfinite(number) else None
