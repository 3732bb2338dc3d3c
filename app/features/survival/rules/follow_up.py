"""Whether a later table can be the same patients, followed for longer."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace

import numpy as np

from app.domain.column_values import TimeUnit
from app.domain.errors import Refused
from app.domain.numbers import percent
from app.features.survival.rules.shown_curve import usual_end
from app.features.survival.rules.times import as_shown
from app.features.survival.rules.units import factor, time_in_words
from app.features.survival.stats.kaplan_meier import kaplan_meier
from app.features.survival.stats.patients import Patients

# Two cuts of one trial differ by less than the earlier one's standard error, on average.
_MOST_ERRORS = 3
_MOST_BESIDES = 0.03


def matched(arms: Sequence[tuple[str, str]], labels: Sequence[str]) -> Mapping[int, str]:
    """By its place, the file's label for each arm that it has. `arms` are labels and names."""
    if len(arms) == len(labels) == 1:
        return {0: labels[0]}
    free, found = {label.casefold(): label for label in labels}, dict[int, str]()
    for part in (0, 1):
        for at, arm in enumerate(arms):
            if at not in found and arm[part].casefold() in free:
                found[at] = free.pop(arm[part].casefold())
    return found


def _parting(before: Patients, later: Patients) -> float | None:
    """A time at which the two curves are too far apart, if there is one."""
    times = np.linspace(0, usual_end(before), 21)
    first, second = kaplan_meier(before, times), kaplan_meier(later, times)
    allowed = _MOST_ERRORS * np.maximum(first.standard_error, second.standard_error)
    excess = np.abs(first.survival - second.survival) - allowed - _MOST_BESIDES
    return float(times[excess.argmax()]) if excess.max() > 0 else None


def check_follow_up(
    before: Patients, later: Patients, unit: TimeUnit, file_unit: TimeUnit
) -> list[str]:
    """Both have times in `unit`. Refuses what is plainly another trial, and returns doubts."""
    if (time := _parting(before, later)) is not None:
        was, now = (percent(float(kaplan_meier(p, time).survival), 0) for p in (before, later))
        scaled = {u: replace(later, times=later.times * factor(u, file_unit)) for u in TimeUnit}
        fitting = [other for other, each in scaled.items() if _parting(before, each) is None]
        advice = (
            f"The curves agree if its times are in {fitting[0]}."
            if fitting
            else "Check the columns, the arms and which value means the event."
        )
        raise Refused(
            f"At {time_in_words(as_shown(time), unit)} its survival is {now}, but {was} in the "
            f"trial, so these do not seem to be the same patients. {advice}"
        )
    return [*_doubts(before, later, unit)]


def _doubts(before: Patients, later: Patients, unit: TimeUnit) -> Iterator[str]:
    last = float(before.times[-1])
    if later.count != before.count:
        yield f"It has {later.count} patients, but {before.count} in the trial."
    elif (events := later.after(-1, last * 1.01)[0]) < before.event_count:
        yield (
            f"It has {events} events up to {time_in_words(as_shown(last), unit)}, but the trial "
            f"already had {before.event_count}."
        )


def goes_further(before: Patients, later: Patients) -> bool:
    return bool(later.times[-1] > before.times[-1] * (1 + 1e-6))
