"""The form of a population model: traits, adherence groups, scenarios and history."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass

from app.domain.errors import Refused
from app.domain.forms import Entries, Fields
from app.domain.limits import MAX_OPTIONS, MAX_PEOPLE, MAX_TEXT, MAX_TRAITS
from app.domain.numbers import Ambiguous, exact, has_percent, parse_amount, parse_number, rounded
from app.domain.suggestion import suggestion

BASELINE = "Baseline"

_TRAIT = ("name", "share", "low", "mode", "high")
# The most rows of each part of the form, and a row's fields.
ROWS = {
    "patient": (MAX_TRAITS, _TRAIT),
    "clinician": (MAX_TRAITS, _TRAIT),
    "group": (MAX_OPTIONS, ("name", "share", "adherence")),
    "scenario": (MAX_OPTIONS, ("name", "changes")),
}
_PLAIN = ["people", "tested", "cases", "widening"]
POPULATION_FIELDS = _PLAIN + [
    f"{part}{index}-{name}"
    for part, (most, names) in ROWS.items()
    for index in range(most)
    for name in names
]

Pert = tuple[float, float, float]


@dataclass(frozen=True)
class Population:
    """Traits map to their weights and groups to their adherence. A scenario has the share of
    every trait and group. `history` is the parameters of a beta."""

    people: int
    patient: Mapping[str, Pert]
    clinician: Mapping[str, Pert]
    groups: Mapping[str, float]
    scenarios: Mapping[str, Mapping[str, float]]
    history: tuple[float, float] | None


def read_population(entries: Entries) -> Population:
    fields = Fields(entries)
    shares: dict[str, float] = {}
    patient, clinician = (
        {_named(row, shares): _weight(row) for row in _rows(fields, part)}
        for part in ("patient", "clinician")
    )
    groups = {
        _named(row, shares): row.value("adherence", read_percent, needed="Enter a percentage.")
        or 0.0
        for row in _rows(fields, "group")
    }
    people, history = fields.count("people", 1, MAX_PEOPLE, 10_000), _history(fields)
    for name in _PLAIN:
        if has_percent(fields.raw(name)):
            fields.problems[name] = "This is a number, not a percentage."
    fields.finish()
    if not (patient and clinician and groups):
        raise Refused("Enter at least one patient trait, clinician trait and adherence group.")
    _check_groups(shares, [*groups])
    scenarios = {BASELINE: shares}
    for row in _rows(fields, "scenario"):
        name = row.text("name", needed="Name this scenario.")
        if name in scenarios:
            row.problems["name"] = "Another scenario has this name."
        changed = row.value(
            "changes", lambda text: _changed(text, shares, [*groups]), needed="Say what changes."
        )
        scenarios[name] = changed or {}
    fields.finish()
    return Population(people, patient, clinician, groups, scenarios, history)


def _rows(fields: Fields, part: str) -> Iterator[Fields]:
    most, names = ROWS[part]
    for index in range(most):
        with fields.part(f"{part}{index}-") as row:
            if any(map(row.raw, names)):
                yield row


def read_percent(text: str) -> float:
    if not 0 <= (value := parse_number(text)) <= 100:
        raise Refused("Enter a percentage from 0 to 100.")
    if 0 < value <= 1 and not has_percent(text):
        small, large = exact(value), exact(100 * value)
        raise Ambiguous(f"“{text[:40]}” could mean {small}% or {large}%. Type it with its % sign.")
    return value / 100


def _log_odds(text: str) -> float:
    if has_percent(text):
        raise Refused("A weight is in log odds, not percent.")
    return parse_number(text)


def _named(row: Fields, shares: dict[str, float]) -> str:
    name = row.text("name", needed="Enter a name.")
    if name.casefold() in map(str.casefold, shares):
        row.problems["name"] = "Another trait or group has this name."
    shares[name] = row.value("share", read_percent, needed="Enter a percentage.") or 0.0
    return name


def _weight(row: Fields) -> Pert:
    low, mode, high = (row.value(n, _log_odds, needed="Enter a weight.") for n in _TRAIT[2:])
    if low is not None and mode is not None and high is not None and not low <= mode <= high:
        row.problems["mode"] = "This must lie from the lowest to the highest."
    return low or 0.0, mode or 0.0, high or 0.0


def _check_groups(shares: Mapping[str, float], groups: Sequence[str]) -> None:
    if abs((total := sum(shares[group] for group in groups)) - 1) > 1e-6:
        raise Refused(f"The adherence groups add up to {rounded(100 * total, 8)}%, not 100%.")


def _changed(text: str, shares: Mapping[str, float], groups: Sequence[str]) -> dict[str, float]:
    if len(text) > MAX_TEXT:
        raise Refused(f"Use at most {MAX_TEXT} characters.")
    names, changes = {name.casefold(): name for name in shares}, dict[str, float]()
    for change in filter(str.strip, text.split(";")):
        name, _, value = (part.strip() for part in change.rpartition("="))
        if not name:
            raise Refused("Write each change as name = 80%, with ; between them.")
        if name.casefold() not in names:
            raise Refused(f"No trait or group is called “{name}”.{suggestion(name, shares)}")
        if names[name.casefold()] in changes:
            raise Refused(f"“{name}” is changed twice.")
        changes[names[name.casefold()]] = read_percent(value)
    changed = dict(shares) | changes
    _check_groups(changed, groups)
    return changed


def _history(fields: Fields) -> tuple[float, float] | None:
    """Beta(k + 1, n - k + 1), widened by dividing both."""
    if not (fields.raw("tested") or fields.raw("cases")):
        return None
    for name in ("tested", "cases"):
        fields.text(name, needed="Enter both counts, or neither.")
    cases = fields.count("cases", 1, 10**12, 10**12)
    tested = fields.count("tested", 0, cases, 0)
    widening = fields.value("widening", lambda text: parse_amount(text, 1, cases))
    if widening is not None and not 1 <= widening <= cases:
        fields.problems["widening"] = "Enter a number from 1 up to the number of cases."
    return (tested + 1) / (widening or 1), (cases - tested + 1) / (widening or 1)
