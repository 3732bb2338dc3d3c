"""Numbers as people type them, and as people like to read them."""

import math
import re
import unicodedata
from collections.abc import Sequence
from itertools import pairwise
from typing import Literal

from app.domain.errors import Refused
from app.domain.limits import MAX_MAGNITUDE

DecimalMark = Literal[".", ","]

_SIGNS = str.maketrans(dict.fromkeys("−‐‑‒–—", "-") | dict.fromkeys("'’", " ") | {"·": "."})
_PARTS = re.compile(r"([+-]?) ?([\d., ]*\d[.,]?)(e[+-]?\d{1,4})? ?%?", re.ASCII | re.IGNORECASE)
_SPELLINGS: dict[DecimalMark, re.Pattern[str]] = {
    ".": re.compile(r"(\d*|[1-9]\d{0,2}([, ])\d{3}(\2\d{3})*)(\.\d*)?"),
    ",": re.compile(r"(\d*|[1-9]\d{0,2}([. ])\d{3}(\2\d{3})*)(,\d*)?"),
}


def readings(text: str) -> dict[DecimalMark, float]:
    """What `text` means under each decimal mark that makes it a number."""
    # NFKC would turn 10² into 102.
    if len(text) > 100 or any(unicodedata.category(c) == "No" for c in text):
        return {}
    parts = _PARTS.fullmatch(unicodedata.normalize("NFKC", text).translate(_SIGNS).strip())
    if parts is None:
        return {}
    sign, digits, exponent = parts.groups("")
    return {
        mark: float(sign + re.sub(rf"[^\d{mark}]", "", digits).replace(",", ".") + exponent)
        for mark, spelling in _SPELLINGS.items()
        if spelling.fullmatch(digits)
    }


def parse_number(text: str, decimal: DecimalMark | None = None) -> float:
    """Read "0,5", "12 %", "−3" or "1 000.5". A percent sign is dropped, not applied.

    "1,000" has two readings and is refused unless `decimal` settles it. The pages are in English,
    so by default "1.000" is one.
    """
    found = readings(text)
    shown = text.strip()[:40]
    if not found:
        raise Refused(f"“{shown}” is not a number." if shown else "Enter a number.")
    if (
        decimal is None
        and "," in unicodedata.normalize("NFKC", text)
        and len(set(found.values())) > 1
    ):
        raise _ambiguous(text, found)
    value = found.get(decimal or ".", next(iter(found.values())))
    if abs(value) > MAX_MAGNITUDE:
        raise Refused(f"“{shown}” is too large.")
    if value == 0 and re.match(r"[^eE]*[1-9]", text):
        raise Refused(f"“{shown}” is too close to 0.")
    return value + 0.0


def parse_amount(text: str, lower: float = -math.inf, upper: float = math.inf) -> float:
    """A number that may run to thousands. "20.000" and "2.500" are asked about, unless the limits
    rule out the thousands: a decimal needs no last zero, and much of Europe writes them so."""
    value, found = parse_number(text), readings(text)
    thousands = found.get(",", value)
    likely = thousands % 10 == 0 and lower <= thousands <= upper
    if likely and thousands != value and not set(text) & set("eE%·"):
        raise _ambiguous(text, found)
    return value


def _ambiguous(text: str, found: dict[DecimalMark, float]) -> Refused:
    return Refused(
        f"“{text.strip()[:40]}” could mean {exact(found['.'])} or {exact(found[','])}. "
        "Type the one that you mean."
    )


def exact(value: float) -> str:
    """A number without the noise of binary arithmetic, in a form that `parse_number` reads."""
    return f"{value + 0.0:.12g}"


def rounded(value: float, digits: int = 4) -> str:
    """A number to `digits` significant digits, with thin spaces between thousands."""
    if value == 0 or not math.isfinite(value):
        return f"{value + 0.0:g}"
    magnitude = math.floor(math.log10(abs(value)))
    if not -5 <= magnitude < 12:
        return f"{value:.{digits}g}"
    decimals = digits - 1 - magnitude
    text = f"{round(value, decimals):{',' if magnitude > 3 else ''}.{max(decimals, 0)}f}"
    return (text.rstrip("0").rstrip(".") if "." in text else text).replace(",", "\u202f")


def rounded_apart(values: Sequence[float], digits: int = 3) -> list[str]:
    """Round a set of numbers no further than keeps them well apart (0.9991, 0.9995, 0.9999)."""
    finite = sorted({v for v in values if math.isfinite(v)})
    gaps = [(b - a) / max(abs(a), abs(b)) for a, b in pairwise(finite)]
    needed = math.ceil(-math.log10(min(gaps))) + 1 if gaps else digits
    return [rounded(value, min(max(digits, needed), 12)) for value in values]
