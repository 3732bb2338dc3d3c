"""Units of time. A year has 365.25 days, and a month is a twelfth of that."""

from app.domain.column_values import TimeUnit
from app.domain.numbers import readable
from app.domain.translation import ngettext

DAYS = {
    TimeUnit.DAYS: 1.0,
    TimeUnit.WEEKS: 7.0,
    TimeUnit.MONTHS: 365.25 / 12,
    TimeUnit.YEARS: 365.25,
}


def factor(given: TimeUnit, wanted: TimeUnit) -> float:
    return DAYS[given] / DAYS[wanted]


def time_in_words(time: float, unit: TimeUnit) -> str:
    """As in "5 years". Round the time first."""
    # A fraction takes the plural.
    count, shown = 1 if time == 1 else 2, readable(time)
    if unit is TimeUnit.DAYS:
        return ngettext("%(time)s day", "%(time)s days", count, time=shown)
    if unit is TimeUnit.WEEKS:
        return ngettext("%(time)s week", "%(time)s weeks", count, time=shown)
    if unit is TimeUnit.MONTHS:
        return ngettext("%(time)s month", "%(time)s months", count, time=shown)
    return ngettext("%(time)s year", "%(time)s years", count, time=shown)
