"""What an analyst asks of the value of information: groups of parameters, and for how many."""

import csv
from collections.abc import Collection, Iterable, Mapping, Sequence
from typing import NamedTuple

from app.domain.errors import Refused
from app.domain.forms import Entries, Fields
from app.domain.limits import (
    MAX_GROUP_PARAMETERS,
    MAX_HORIZON_YEARS,
    MAX_PARAMETER_GROUPS,
    MAX_YEARLY_PEOPLE,
)
from app.domain.numbers import has_percent, parse_count, percent, readable
from app.domain.suggestion import suggestion
from app.features.decisions.rules.formula_model import plain_name
from app.features.decisions.rules.population import read_percent

HORIZON_FIELDS = ("yearly_people", "years", "discount")
# A group's name is in its field, and each member is a tick called FIELD:PARAMETER.
GROUP_FIELDS = [f"together{index}" for index in range(MAX_PARAMETER_GROUPS)]


class Group(NamedTuple):
    name: str
    parameters: list[str]


class Horizon(NamedTuple):
    """Those who face the decision while what is learned is still of use."""

    yearly_people: float
    years: int
    discount: float

    @property
    def people(self) -> float:
        """The first year's count in full, and those of t years later are divided by (1 + r)^t."""
        return self.yearly_people * sum((1 + self.discount) ** -t for t in range(self.years))

    @property
    def words(self) -> str:
        years = "1 year" if self.years == 1 else f"{self.years} years"
        rate = f"discounted at {percent(self.discount, 4)} a year" if self.discount else ""
        return f"{readable(self.yearly_people)} people a year for {years}, {rate or 'undiscounted'}"


def is_research_field(name: str) -> bool:
    return name in HORIZON_FIELDS or name.partition(":")[0] in GROUP_FIELDS


def ticked(entries: Entries, field: str) -> list[str]:
    own = (name for name, value in entries.items() if value and name.startswith(f"{field}:"))
    return [name.partition(":")[2] for name in own]


def with_member_renamed(entries: Entries, old: str, new: str) -> dict[str, str]:
    renamed = {f"{field}:{old}": f"{field}:{new}" for field in GROUP_FIELDS}
    return {renamed.get(name, name): value for name, value in entries.items()}


def _named_after(members: Sequence[str]) -> str:
    names = [*map(plain_name, members)]
    return " and ".join(filter(None, [", ".join(names[:-1]), *names[-1:]]))


def _check(group: Group, earlier: Iterable[Group], known: Collection[str] | None) -> None:
    for absent in (name for name in group.parameters if known is not None and name not in known):
        raise Refused(f"The model has no parameter “{absent}”.{suggestion(absent, known or ())}")
    if not 2 <= (count := len(group.parameters)) <= MAX_GROUP_PARAMETERS:
        raise Refused(f"A group has 2 to {MAX_GROUP_PARAMETERS} parameters, and this has {count}.")
    if any(other.name == group.name for other in earlier):
        raise Refused("Another group has this name.")


def read_groups(fields: Fields, known: Collection[str] | None = None) -> list[Group]:
    """A group with no ticks is dropped, unless it has a name. One with no name is called after its
    members. They must be among the `known` parameters, if those are given."""
    groups: list[Group] = []
    for field in GROUP_FIELDS:
        name, members = fields.text(field), sorted(ticked(fields.entries, field))
        if name or members:
            group = Group(name or _named_after(members), members)
            try:
                _check(group, groups, known)
            except Refused as refusal:
                fields.problems[field] = str(refusal)
            groups.append(group)
    return groups


def typed_groups(typed: Sequence[str], known: Collection[str]) -> list[Group]:
    """From `NAME=a,b` or `a,b`. As in a CSV file, quotation marks protect a comma."""
    if len(typed) > MAX_PARAMETER_GROUPS:
        raise Refused(f"There can be at most {MAX_PARAMETER_GROUPS} groups.")

    def members_of(text: str) -> list[str]:
        cells = next(csv.reader([" ".join(text.splitlines())], skipinitialspace=True))
        return sorted({cell.strip() for cell in cells} - {""})

    groups: list[Group] = []
    for text in typed:
        name, members = "", members_of(text)
        if "=" in text and not all(member in known for member in members):
            name, _, listed = text.partition("=")
            members = members_of(listed)
        group = Group(name.strip() or _named_after(members), members)
        try:
            _check(group, groups, known)
        except Refused as refusal:
            raise Refused(f"--group {text[:60]}: {refusal}") from None
        groups.append(group)
    return groups


def _yearly_people(text: str) -> float:
    if has_percent(text) or not 0 < (people := parse_count(text)) <= MAX_YEARLY_PEOPLE:
        raise Refused(f"Enter a number of people above 0, up to {readable(MAX_YEARLY_PEOPLE)}.")
    return people


def read_horizon(fields: Fields) -> Horizon | None:
    """No discount rate is assumed, since each country's guidance sets its own."""
    if not any(map(fields.raw, HORIZON_FIELDS)):
        return None
    people = fields.value("yearly_people", _yearly_people, needed="Say how many people a year.")
    fields.text("years", needed="Say for how many years.")
    years = fields.count("years", 1, MAX_HORIZON_YEARS, 1)
    discount = fields.value("discount", read_percent, needed="Give a discount rate, or 0 for none.")
    return Horizon(people or 0.0, years, discount or 0.0)


def typed_horizon(options: Mapping[str, str]) -> Horizon | None:
    """`options` are a command's, in the order of HORIZON_FIELDS."""
    fields = Fields(dict(zip(HORIZON_FIELDS, options.values(), strict=True)))
    horizon, wrong = read_horizon(fields), fields.missing | fields.problems
    for field, option in zip(HORIZON_FIELDS, options, strict=True):
        if field in wrong:
            raise Refused(f"{option}: {wrong[field]}")
    return horizon
