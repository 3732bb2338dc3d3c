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
Limits = tuple[float, float]

_MOST_DIGITS = 12

_SIGNS = str.maketrans(dict.fromkeys("−‐‑‒–—", "-") | dict.fromkeys("'’", " ") | {"·": "."})
_PARTS = re.compile(r"([+-]?) ?([\d., ]*\d[.,]?)(e[+-]?\d{1,4})? ?%?", re.ASCII | re.IGNORECASE)
_SPELLINGS: dict[DecimalMark, re.Pattern[str]] = {
    ".": re.compile(r"(\d*|[1-9]\d{0,2}([, ])\d{3}(\2\d{3})*)(\.\d*)?"),
    ",": re.compile(r"(\d*|[1-9]\d{0,2}([. ])\d{3}(\2\d{3})*)(,\d*)?"),
}


class Ambiguous(Refused):
    """A typed number with two readings. The message names both."""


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

    "1,000" has two readings and is refused unless `decimal` settles it. "1.000" is one, so a number
    that may run to thousands needs `parse_amount`.
    """
    found = readings(text)
    shown = text.strip()[:40]
    if not found:
        raise Refused(f"“{shown}” is not a number." if shown else "Enter a number.")
    if decimal is None and len(set(found.values())) > 1 and abs(found["."]) > abs(found[","]):
        raise _ambiguous(text, found)
    value = found.get(decimal or ".", next(iter(found.values())))
    if abs(value) > MAX_MAGNITUDE:
        raise Refused(f"“{shown}” is too large.")
    if value == 0 and re.match(r"[^eE]*[1-9]", text):
        raise Refused(f"“{shown}” is too close to 0.")
    return value + 0.0


def parse_amount(text: str, lower: float = -math.inf, upper: float = math.inf) -> float:
    """A number that may run to thousands, so that "1.234" and "1,234" each have two readings.

    The pages are in English, so that reading is taken where the limits rule out the other. The
    other is never taken unasked: "1,500" under a limit of 1000 may be an overlooked limit.
    """
    found = readings(text)
    if len(set(found.values())) < 2 or has_percent(text) or set(text) & set("eE·"):
        return parse_number(text)
    if lower <= found[","] <= upper:
        raise _ambiguous(text, found)
    return parse_number(text, ".")


def parse_share(text: str) -> float:
    """Read "0.25" or "25%" as 0.25."""
    value = parse_number(text)
    return float(f"{value / 100:.15g}") if has_percent(text) else value


def has_percent(text: str) -> bool:
    """Whether there is a percent sign, also as East Asian keyboards type it."""
    return "%" in unicodedata.normalize("NFKC", text)


def _ambiguous(text: str, found: dict[DecimalMark, float]) -> Ambiguous:
    small, large = sorted(found.values(), key=abs)
    advice = "Type the one that you mean."
    if as_typed(small) != exact(small):
        advice = f"Type {exact(large)}, or {as_typed(small)} for the decimal."
    both = f"{exact(found['.'])} or {exact(found[','])}"
    return Ambiguous(f"“{text.strip()[:40]}” could mean {both}. {advice}")


def exact(value: float) -> str:
    """A number without the noise of binary arithmetic."""
    return f"{value + 0.0:.{_MOST_DIGITS}g}"


def as_typed(value: float) -> str:
    """A number to put in a form. 1.234 is written 1.2340, which has only one reading."""
    text = exact(value)
    return text + "0" if re.fullmatch(r"-?[1-9]\d{0,2}\.\d{3}", text) else text


def rounded(value: float, digits: int = 4, limits: Limits | None = None) -> str:
    """A number to `digits` significant digits, with thin spaces between thousands.

    More digits are kept where it would otherwise show as one of its `limits`, or beyond. Without
    them the number may be a chance, a correlation or a percentage, so it stays short of 1 and 100.
    """
    if value == 0 or not math.isfinite(value):
        return f"{value + 0.0:g}"
    digits = _digits_inside(value, digits, limits)
    magnitude = math.floor(math.log10(abs(value)))
    if not -5 <= magnitude < 12:
        return f"{value:.{digits}g}"
    decimals = digits - 1 - magnitude
    text = f"{round(value, decimals):{',' if magnitude > 3 else ''}.{max(decimals, 0)}f}"
    return (text.rstrip("0").rstrip(".") if "." in text else text).replace(",", "\u202f")


def _digits_inside(value: float, digits: int, limits: Limits | None) -> int:
    lower, upper = limits or ((-1, 1) if abs(value) < 1 else (-math.inf, 100))
    # Where the limits are only supposed, 99.9999999 is more likely to be a computed 100.
    for more in range(digits, (_MOST_DIGITS if limits else 8) + 1):
        shown = float(f"{value:.{more}g}")
        if lower < shown < upper or shown == value:
            return more
        if not lower <= value <= upper:
            break
    return digits


def rounded_apart(
    values: Sequence[float], digits: int = 3, limits: Limits | None = None
) -> list[str]:
    """Round a set of numbers no further than keeps them well apart (0.9991, 0.9995, 0.9999)."""
    finite = sorted({float(exact(v)) for v in values if math.isfinite(v)})
    gaps = [(b - a) / max(abs(a), abs(b)) for a, b in pairwise(finite)]
    needed = math.ceil(-math.log10(min(gaps))) + 1 if gaps else digits
    return [rounded(value, min(max(digits, needed), _MOST_DIGITS), limits) for value in values]


def out_of_100(share: float, decimals: int = 0) -> str:
    """A share times 100, with more `decimals` where it would otherwise show as none or all."""
    size = abs(float(exact(100 * share)))
    gap = min(size, abs(100 - size))
    if 0 < gap < 1e-4 and size < 100:
        # A share below 0 is a change, and one this small is no change to speak of.
        return "0" if share < 0 and size < 1 else "<0.0001" if size < 1 else ">99.9999"
    if 0 < gap <= 0.5 * 10.0**-decimals and size < 100:
        decimals = -math.floor(math.log10(gap) + 1e-9)
    text = f"{math.copysign(size, share) + 0.0:.{decimals}f}"
    return text.rstrip("0").rstrip(".") if "." in text else text


def percent(share: float, decimals: int = 1) -> str:
    """A chance or share as a percentage. Only 0 is "0%", and only 1 is "100%"."""
    return out_of_100(share, decimals) + "%"
