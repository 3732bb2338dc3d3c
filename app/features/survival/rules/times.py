"""The later times that a facilitator types."""

import re

from app.domain.column_values import TimeUnit
from app.domain.errors import Refused
from app.domain.limits import MAX_HORIZON_YEARS
from app.domain.numbers import as_typed, parse_amount, readings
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
    text = re.sub(r",?\s+(?:and|&)\s+", ", ", _without_unit(text[:500], unit)).strip(" ;,\n")
    if _reads_two_ways(text):
        first, second = text.split(",")
        raise Refused(
            f"“{text}” could be one time or two. Type {first}.{second} for one, "
            f"or {first}; {second} for two."
        )
    marks = [] if readings(text) and unit is TimeUnit.DAYS else [r"\s*;\s*|,\s+", r"\s+", ","]
    splits = (re.split(mark, text) for mark in marks)
    parts = next((parts for parts in splits if len(parts) > 1), [text])
    times = [as_shown(read_time(part, unit)) for part in parts if part]
    if not times:
        raise Refused("Enter the times, such as 5, 10.")
    if "," in "".join(parts) and any(map(_reads_two_ways, parts)):
        doubtful = next(filter(_reads_two_ways, parts))
        one = as_typed(parse_amount(doubtful.replace(",", ".")))
        raise Refused(f"“{doubtful}” could be one time or two. For one, type {one}.")
    return sorted(set(times))


def _reads_two_ways(text: str) -> bool:
    """As "5,10" does. In "7,5" the second would be the earlier, so that is a decimal comma."""
    found = re.fullmatch(r"(\d+),([1-9]\d*)", text)
    return found is not None and 0 < int(found[1]) < int(found[2])


def longest_in_words(time: float, unit: TimeUnit) -> str:
    """With the time in years too, by which a wrong unit shows."""
    years = converted(time, unit, TimeUnit.YEARS)
    own, other = time_in_words(as_shown(time), unit), time_in_words(as_shown(years), TimeUnit.YEARS)
    said = f"The longest follow-up is {own if own == other else f'{own}, or {other}'}."
    if years > MAX_HORIZON_YEARS:
        raise Refused(f"{said} That is more than {MAX_HORIZON_YEARS} years, so check the unit.")
    return said
