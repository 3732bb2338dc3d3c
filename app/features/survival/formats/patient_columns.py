"""Which columns of a table hold the time, the event and the arm."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass

from app.domain.errors import Refused
from app.domain.limits import MAX_ARMS
from app.features.survival.formats import headings
from app.features.survival.formats.choices import Choices
from app.features.survival.formats.table import column_names, few_values
from app.formats.tables.cells import quoted
from app.formats.tables.records import Records, plain

NOT_A_CURVE = (
    "A row for each patient is needed, with their time and whether it ended in the event. Such "
    "rows can be reconstructed from a published curve, for example with IPDfromKM."
)
_NO_ARMS = "-"
_COUNTS = ("nrisk", "atrisk", "natrisk", "numberatrisk", "nevent", "freq", "frequency", "count")
_CURVE = {"survival", "surv", "s", "probability", "prob", "km", "estimate", "proportion"}


@dataclass(frozen=True)
class Columns:
    time: int
    event: int
    arm: int | None

    @property
    def used(self) -> list[int]:
        return [at for at in (self.time, self.event, self.arm) if at is not None]


def named(header: Sequence[str]) -> int:
    return any(map(headings.is_time, header)) + any(map(headings.is_event, header))


def patient_columns(records: Records, choices: Choices) -> Columns:
    """A column is taken unasked only if its heading is a usual one and no other is a rival.
    Identifiers are not offered, so that none can be stored or quoted."""
    source = records.sheet.source
    names = {at: h for at, h in column_names(records).items() if not headings.is_identifier(h)}
    _refuse_summary(records, names)
    if len(names) < 2:
        raise Refused(f"{source} needs a column of times and a column of events.")
    options = {heading: heading for heading in names.values()}
    time_guess, event_guess = _time_and_event(records, names)
    time = choices.offer("time", "Column of times", options, time_guess)
    event = choices.offer("event", "Column of events", options, event_guess)
    others = {at: heading for at, heading in names.items() if heading not in (time, event)}
    arms = options | {_NO_ARMS: "None: all patients are in one arm"}
    arm = choices.offer("arm", "Column of arms", arms, _arm(records, others))
    picked = {"the times": time, "the events": event, "the arms": arm}
    if unknown := [what for what, heading in picked.items() if not heading]:
        which = " and ".join(filter(None, [", ".join(unknown[:-1]), unknown[-1]]))
        raise Refused(f"Choose which column of {source} holds {which}.")
    if len({time, event, arm}) < 3:
        raise Refused("Choose a different column for each of the times, the events and the arms.")
    place = {heading: at for at, heading in names.items()}
    return Columns(place[time], place[event], place.get(arm))


def _refuse_summary(records: Records, names: Mapping[int, str]) -> None:
    source = records.sheet.source
    for heading in names.values():
        if plain(heading) in _COUNTS:
            raise Refused(
                f"{source} has the column {quoted(heading)}, so its rows seem to count patients. "
                f"{NOT_A_CURVE} If the column is something else, delete it."
            )
    rest = [at for at, heading in names.items() if not headings.is_arm(heading)]
    if any(headings.may_be_event(names[at]) or few_values(records, at, 2) for at in rest):
        return
    if any(headings.words(names[at]) & _CURVE and not headings.is_time(names[at]) for at in rest):
        raise Refused(f"{source} seems to hold a survival curve. {NOT_A_CURVE}")


def _only(rivals: Sequence[str], is_usual: Callable[[str], bool]) -> str:
    sure = len(rivals) == 1 and (is_usual(rivals[0]) or headings.is_endpoint(rivals[0]))
    return rivals[0] if sure else ""


def _time_and_event(records: Records, names: Mapping[int, str]) -> tuple[str, str]:
    times, events = [], []
    for at, heading in names.items():
        if headings.may_be_time(heading):
            times.append(heading)
        elif headings.may_be_event(heading):
            events.append(heading)
        elif headings.is_endpoint(heading):
            (events if few_values(records, at, 2) else times).append(heading)
    time, event = _only(times, headings.is_time), _only(events, headings.is_event)
    return ("", "") if differ_in_endpoint(time, event) else (time, event)


def differ_in_endpoint(time: str, event: str) -> bool:
    first, second = (headings.words(heading) & headings.ENDPOINTS for heading in (time, event))
    return bool(first and second and first != second)


def _arm(records: Records, names: Mapping[int, str]) -> str:
    # ADaM gives the arm several times over. A trial is analysed by the one that was planned.
    if planned := [heading for heading in names.values() if plain(heading) == "trt01p"]:
        return planned[0]
    if rivals := list(filter(headings.may_be_arm, names.values())):
        return _only(rivals, headings.is_arm)
    could_be = any(len(few_values(records, at, MAX_ARMS)) > 1 for at in names)
    return "" if could_be else _NO_ARMS
