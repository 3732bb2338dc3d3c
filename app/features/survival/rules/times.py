"""The later times that a facilitator types."""

import re

from app.domain.column_values import TimeUnit
from app.domain.errors import Refused
from app.domain.limits import MAX_HORIZON_YEARS
from app.domain.numbers import parse_amount
from app.features.survival.rules.units import factor, time_in_words

_UNIT_WORDS = {
    TimeUnit.DAYS: r"d|days?",
    TimeUnit.WEEKS: r"w|wks?|weeks?",
    TimeUnit.MONTHS: r"m|mos?|mths?|months?",
    TimeUnit.YEARS: r"y|yrs?|years?",
}


def as_shown(time: float) -> float:
    """A time that was converted from another unit can have many more digits."""
    return round(time, 2) if time >= 1 else float(f"{time:.3g}")


def when(time: float, unit: TimeUnit) -> str:
    return time_in_words(as_shown(float(time)), unit)


def converted(time: float, given: TimeUnit, wanted: TimeUnit) -> float:
    return float(f"{time * factor(given, wanted):.12g}")


def _without_unit(text: str, unit: TimeUnit) -> str:
    for named, words in _UNIT_WORDS.items():
        pattern = re.compile(rf"(?<=\d)\s*(?:{words})\b", re.IGNORECASE)
        if named is not unit and pattern.search(text):
            raise Refused(f"You typed {named}, but the unit is {unit}.")
        text = pattern.sub("", text)
    return text


def read_time(text: str, unit: TimeUnit) -> float:
    """Its unit may be typed too."""
    longest = converted(MAX_HORIZON_YEARS, TimeUnit.YEARS, unit)
    time = parse_amount(_without_unit(text, unit), 0, longest)
    if time < 0 or "%" in text:
        raise Refused(f"“{text.strip()[:40]}” is not a time since the trial's start.")
    if time > longest:
        raise Refused(
            f"{time_in_words(time, unit)} is too late. Times go up to {MAX_HORIZON_YEARS} years."
        )
    return time


def read_times(text: str, unit: TimeUnit) -> list[float]:
    """From the earliest. Spaces or bare commas part them only if nothing else does."""
    text = re.sub(r",?\s+(?:and|&)\s+", ", ", _without_unit(text[:500], unit)).strip(" ;,")
    if re.search(r";|,\s", text):
        parts = re.split(r"\s*;\s*|,\s+", text)
    elif re.fullmatch(r"\d\d?\s\d{3}", text) and unit is TimeUnit.DAYS:
        parts = [text]
    else:
        parts = text.split(",") if text.count(",") > 1 and " " not in text else text.split()
    # Whoever parts times with semicolons has kept the comma for decimals.
    for part in () if ";" in text else parts:
        _refuse_two_readings(part)
    if times := sorted({as_shown(read_time(part, unit)) for part in parts if part}):
        return times
    raise Refused("Enter the times, such as 5, 10.")


def _refuse_two_readings(text: str) -> None:
    """Such as "5,10". In "7,5" the second would be the earlier, so that is a decimal comma."""
    found = re.fullmatch(r"(\d+),([1-9]\d*)", text)
    if found and 0 < int(found[1]) < int(found[2]):
        first, second = found.groups()
        one = first + second if len(second) == 3 else f"{first}.{second}"
        raise Refused(
            f"“{text}” could be one time or two. Type {one} for one, or {first}; {second} for two."
        )


def longest_in_words(time: float, unit: TimeUnit) -> str:
    """With the time in years too, by which a wrong unit shows."""
    years = converted(time, unit, TimeUnit.YEARS)
    own, other = time_in_words(as_shown(time), unit), time_in_words(as_shown(years), TimeUnit.YEARS)
    return f"The longest follow-up is {own if own == other else f'{own}, or {other}'}."
