"""Other people's data, read in place from ../shared/data."""

import csv
from pathlib import Path

import pytest

DATA = Path(__file__).resolve().parents[2] / "shared" / "data"

needs_data = pytest.mark.skipif(not DATA.is_dir(), reason="../shared/data is absent")


def expected_rows(name):
    """The rows of a reference CSV file, or none where the folder is absent."""
    if not DATA.is_dir():
        return []
    with (DATA / name).open(encoding="utf-8", newline="") as file:
        return list(csv.DictReader(file))
