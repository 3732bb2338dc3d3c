"""A general population's survival, from a table by time or from a life table by age."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import count

import numpy as np

from app.domain.column_values import TimeUnit
from app.domain.errors import Refused
from app.domain.json_shapes import PopulationJson
from app.domain.limits import MAX_POPULATION_ROWS
from app.domain.numbers import parse_number, readable
from app.features.survival.formats import headings
from app.features.survival.formats.choices import Choice, Choices
from app.features.survival.formats.sexes import mixed, share_of_women, women_and_men
from app.features.survival.formats.table import (
    OLDEST,
    chosen_rows,
    chosen_sheet,
    column_names,
    few_values,
    numbers_in,
    only,
    spelling,
    tables_in,
)
from app.features.survival.rules.units import DAYS, time_in_words
from app.formats.tables.cells import Value, quoted, written
from app.formats.tables.numeric import MISSING
from app.formats.tables.records import Records
from app.formats.tables.sheets import read_sheets
from app.stats.distributions import Floats

_AGE = {"age", "ages", "alter", "edad", "eta", "leeftijd"}
_SURVIVAL = {"survival", "surviving", "surv", "alive", "s"}
_AGE_GROUP = re.compile(r"(\d+) ?(?:\+|[-–] ?\d+|to \d+|(?:and|or) (?:over|older))?(?: years?)?")
_FIRST_YEAR = re.compile(r"(?:<|under) ?1(?: year)?")
_MEASURES = {
    "share": "Survival, as a share of 1",
    "percent": "Survival, in percent",
    "lx": "The number still alive (lx)",
    "qx": "The probability of dying within a year (qx)",
}
_CLOCKS = {"time": "Time since the trial's start", "age": "Age in years"}
_MOST_PARTS = 300


@dataclass(frozen=True)
class PopulationFile:
    population: PopulationJson
    description: tuple[str, ...]
    notes: tuple[str, ...]
    choices: tuple[Choice, ...]


@dataclass(frozen=True)
class _Table:
    """Rows in the order of `times`, which may be ages. `signed` values had a percent sign."""

    records: Records
    time_heading: str
    heading: str
    times: Floats
    values: Floats
    signed: bool

    def check(self, wrong: np.ndarray, cause: str) -> None:
        if wrong.any():
            raise self.records.refusal(self.records.rows[int(wrong.argmax())][0], cause)


@dataclass(frozen=True)
class _Curve:
    table: _Table
    unit: TimeUnit
    times: Floats
    survival: Floats
    origin: str


def read_population(name: str, content: bytes, chosen: Mapping[str, str]) -> PopulationFile:
    """`chosen` has the user's answers, by the field of each choice."""
    choices = Choices(chosen)
    tables = tables_in(read_sheets(name, content), _named)
    if not tables:
        raise Refused(
            f"{name} needs the headings “time” and “survival”, or “age” and either “lx” or “qx”, "
            "with rows beneath them. Commas, semicolons or tabs can part the columns."
        )
    with choices.carried_by_refusals():
        title = chosen_sheet(name, tables, _named, choices)
        records = next(each for each in tables if each.sheet.title == title)
        if parts := women_and_men(records, _measure_named):
            typed = choices.typed("women", "Women among the patients, in percent")
            both = [_curve(part, choices) for part in parts]
            women = share_of_women(typed, records.sheet.source)
            curve = both[0 if women else 1]
            times, survival = mixed([(each.times, each.survival) for each in both], women)
            whose = f", {readable(round(100 * women, 6))}% of them women"
        else:
            curve = _curve(records, choices)
            times, survival, whose = curve.times, curve.survival, ""
    table, unit = curve.table, curve.unit
    examples = " and ".join(
        f"{readable(round(100 * survival[at], 1))}% after {time_in_words(times[at], unit)}"
        for at in sorted({min(10, len(times) // 2), len(times) - 1})
    )
    description = (
        f"Survival is from {quoted(table.heading)} by {quoted(table.time_heading)}, "
        f"{curve.origin}{whose}.",
        f"It is {examples}, where the table ends.",
    )
    rows_read = table.records.notes[len(records.notes) :]
    stored = PopulationJson(
        unit=unit.value,
        times=times.tolist(),
        survival=survival.tolist(),
        reading=" ".join([f"From {records.sheet.source[:300]}.", description[0], *rows_read]),
    )
    return PopulationFile(stored, description, table.records.notes, choices.all())


def _curve(records: Records, choices: Choices) -> _Curve:
    table = _table(records, choices)
    clock, measure = _meaning(table, choices)
    if clock == "age":
        age = _age(table, choices)
        unit, (times, survival) = TimeUnit.YEARS, _from_age(table, measure, age)
        origin = f"for people aged {readable(age)} at the trial's start"
    else:
        unit, (times, survival) = _unit(table, choices), _from_start(table, measure)
        origin = f"for people followed in {unit} from the trial's start"
    # No constant hazard leads to 0, so the table ends with its last survivors.
    times, survival = times[survival > 0], survival[survival > 0]
    if len(times) < 2:
        raise Refused(f"{records.sheet.source} gives no survival above 0 after the trial's start.")
    return _Curve(table, unit, times, survival, origin)


def _is_age(heading: str) -> bool:
    return bool(headings.words(heading) & _AGE)


def _measure_named(heading: str) -> str:
    # A life table's Lx is the years lived, and not the number alive.
    if re.search(r"(?<![A-Za-z])(l\(?x|LX)(?![A-Za-z])", heading):
        return "lx"
    if re.search(r"(?<![a-z])q\(?x(?![a-z])", heading.lower()):
        return "qx"
    found = headings.words(heading)
    survival = found == {"s", "t"} or (found & _SURVIVAL and not headings.may_be_time(heading))
    return "survival" if survival else ""


def _named(header: Sequence[str]) -> int:
    timed = any(_is_age(heading) or headings.is_time(heading) for heading in header)
    return timed + any(map(_measure_named, header))


def _columns(records: Records, choices: Choices) -> tuple[int, int]:
    names = column_names(records)
    found = {m: [h for h in names.values() if _measure_named(h) == m] for m in ("lx", "qx")}
    life_table = found["lx"] or found["qx"]
    values = life_table or list(filter(_measure_named, names.values()))
    ages = list(filter(_is_age, names.values()))
    # Beside a life table's ages, "Year" is that of the calendar.
    timed = [h for h in names.values() if headings.may_be_time(h) and h not in values]
    times = ages if life_table and ages else ages + timed
    if len(names) == 2 and len(times) == 1 and not values:
        values = [heading for heading in names.values() if heading not in times]
    options = {heading: heading for heading in names.values()}
    time, value = (
        choices.offer(field, label, options, rivals[0] if len(rivals) == 1 else "")
        for field, label, rivals in (
            ("time", "Column of times or ages", times),
            ("survival", "Column of survival, lx or qx", values),
        )
    )
    if not time or not value or time == value:
        raise Refused(
            f"Choose which column of {records.sheet.source} holds the times or ages, and which "
            "other holds the survival."
        )
    place = {heading: at for at, heading in names.items()}
    return place[time], place[value]


def _youngest(cell: Value) -> Value:
    """Life tables have ages such as "<1", "1-4" and "110+"."""
    text = written(cell).lower()
    group = _AGE_GROUP.fullmatch(text)
    return group[1] if group else "0" if _FIRST_YEAR.fullmatch(text) else cell


def _table(records: Records, choices: Choices) -> _Table:
    time, value = _columns(records, choices)
    names = column_names(records)
    filled = [written(cells[value]).lower() not in MISSING for _, cells in records.rows]
    if not any(filled):
        raise Refused(f"{records.sheet.source} has nothing under {quoted(names[value])}.")
    if not all(filled):
        first = records.rows[filled.index(False)][0]
        note = f"Rows with nothing under {quoted(names[value])} were left out, such as row {first}."
        records = replace(only(records, filled), notes=(*records.notes, note))
    records = _one_population(records, time, value, choices)
    if len(records.rows) > MAX_POPULATION_ROWS:
        raise Refused(
            f"{records.sheet.source} has more than the limit of {MAX_POPULATION_ROWS:,} rows. "
            "One for each month or year is enough."
        )
    read = _youngest if _is_age(names[time]) else lambda cell: cell
    pairs = [(number, [read(cells[time]), cells[value]]) for number, cells in records.rows]
    records = replace(records, header=[names[time], names[value]], rows=pairs)
    numbers = numbers_in(records, [0, 1], choices)
    order = np.argsort(numbers.values[:, 0], kind="stable")
    (times, values), signed = numbers.values[order].T, numbers.percent[order, 1]
    records = replace(records, rows=[pairs[at] for at in order])
    table = _Table(records, names[time], names[value], times, values, bool(signed.any()))
    table.check(np.isnan(times), f"there is no value under {quoted(names[time])}.")
    table.check((times < 0) | (values < 0), "a number is negative.")
    table.check(np.diff(times, prepend=-1) == 0, "an earlier row has the same time or age.")
    table.check(
        table.signed & ~signed & (values > 0) & (values <= 1),
        "this value has no percent sign, but others do. Write all with the sign, or all without.",
    )
    return table


def _one_population(records: Records, time: int, value: int, choices: Choices) -> Records:
    """A table may have each age once for every sex, year or country."""
    for turn in count(1):
        seen: dict[str, int] = {}
        for at, (_, cells) in enumerate(records.rows):
            if (first := seen.setdefault(spelling(cells[time]), at)) != at:
                break
        else:
            break
        most = min(_MOST_PARTS, len(records.rows) // 2)
        dividing = [
            column
            for column in column_names(records)
            if column not in (time, value)
            and cells[column] != records.rows[first][1][column]
            and len(few_values(records, column, most)) > 1
        ]
        if not dividing:
            break
        why = (
            f"{records.sheet.source} holds several populations: rows {records.rows[first][0]} and "
            f"{records.rows[at][0]} have the same time or age. Choose which rows to read."
        )
        records = chosen_rows(records, dividing[:1], choices, turn, why) or records
    return records


def _likely_measure(table: _Table) -> str:
    named, top = _measure_named(table.heading), table.values.max()
    if named in ("lx", "qx") or not named:
        return named
    if top > 100:
        return "lx"
    if table.signed or top >= 50:
        return "percent"
    in_percent = "%" in table.heading or headings.words(table.heading) & {"percent", "pct"}
    return "share" if top <= 1 and not in_percent else ""


def _likely_clock(table: _Table) -> str:
    """Under "years", ages give themselves away by starting late, by spanning a whole life, or by
    standing beside lx or qx."""
    if _is_age(table.time_heading):
        return "age"
    times = table.times
    like_ages = (
        (len(times) > 1 and times[0] > 2 * np.diff(times).max())
        or (times[-1] >= 80 and headings.unit_named(table.time_heading) is TimeUnit.YEARS)
        or _measure_named(table.heading) in ("lx", "qx")
    )
    return "time" if headings.is_time(table.time_heading) and not like_ages else ""


def _offer_for(
    choices: Choices, field: str, heading: str, options: Mapping[str, str], guess: str
) -> str:
    keyed = {f"{heading}={key}": label for key, label in options.items()}
    label = f"What {quoted(heading)} holds"
    return choices.offer(field, label, keyed, guess and f"{heading}={guess}").rpartition("=")[2]


def _meaning(table: _Table, choices: Choices) -> tuple[str, str]:
    clock = _offer_for(choices, "clock", table.time_heading, _CLOCKS, _likely_clock(table))
    measure = _offer_for(choices, "measure", table.heading, _MEASURES, _likely_measure(table))
    if not clock or not measure:
        heading = quoted(table.heading if clock else table.time_heading)
        raise Refused(f"Choose what the column {heading} of {table.records.sheet.source} holds.")
    return clock, measure


def _unit(table: _Table, choices: Choices) -> TimeUnit:
    named, heading = headings.unit_named(table.time_heading), quoted(table.time_heading)
    options = {unit.value: unit.value.capitalize() for unit in TimeUnit}
    why = f"Choose the unit of the times under {heading}."
    guess = named.value if named else ""
    unit = TimeUnit(choices.require("time_unit", "Unit of time", options, why, guess))
    if named not in (None, unit):
        raise Refused(f"The heading {heading} says {named}, but you chose {unit}.")
    table.check(
        table.times * DAYS[unit] > OLDEST * DAYS[TimeUnit.YEARS],
        f"the time is more than {OLDEST} years. Times count from the trial's start, in {unit}.",
    )
    return unit


def _age(table: _Table, choices: Choices) -> float:
    typed = choices.typed("age", "Patients' mean age at the trial's start, in years")
    if not typed:
        raise Refused(
            f"{table.records.sheet.source} is a life table by age. Enter the patients' mean age at "
            "the trial's start."
        )
    table.check(table.times > OLDEST, f"the age is more than {OLDEST} years.")
    return parse_number(typed)


def _alive(table: _Table, measure: str) -> tuple[Floats, Floats]:
    """The times or ages, and the share or number of people who reach each."""
    values, heading = table.values, quoted(table.heading)
    if measure == "qx":
        risks = values / 100 if table.signed or "%" in heading else values
        table.check(risks > 1, f"the value under {heading} is above 1, so it is no probability.")
        table.check(
            np.diff(table.times, prepend=table.times[0] - 1) != 1,
            "a year is missing before this row, and qx is needed for every year. Or choose lx.",
        )
        return np.append(table.times, table.times[-1] + 1), np.cumprod(np.append(1, 1 - risks))
    table.check(
        np.diff(values, prepend=np.inf) > 0,
        f"the value under {heading} is higher than the one before it, but survival cannot rise.",
    )
    whole = {"share": 1, "percent": 100}.get(measure, values[0] or 1)
    table.check(values > whole, f"survival under {heading} is above {readable(whole)}.")
    return table.times, values / whole


def _from_start(table: _Table, measure: str) -> tuple[Floats, Floats]:
    if measure == "qx":
        raise Refused("Probabilities of dying are read only by age. By time, give the survival.")
    times, survival = _alive(table, measure)
    if times[0] == 0:
        cause = "survival at time 0 must be 1, or 100%, since it counts from the trial's start."
        table.check(survival[:1] != 1, cause)
        return times, survival
    if measure == "lx":
        raise Refused("Numbers alive need a row for time 0. Add one, or give survival in percent.")
    return np.append(0, times), np.append(1, survival)


def _from_age(table: _Table, measure: str, age: float) -> tuple[Floats, Floats]:
    """With a constant hazard within the year, or the age group, in which `age` falls."""
    ages, alive = _alive(table, measure)
    ages, alive = ages[alive > 0], alive[alive > 0]
    if not len(ages) or not ages[0] <= age < ages[-1]:
        first, last = map(readable, table.times[[0, -1]])
        raise Refused(
            f"The table does not follow people on from the age of {readable(age)}. "
            f"Its ages run from {first} to {last}."
        )
    later, at_start = ages > age, np.exp(np.interp(age, ages, np.log(alive)))
    survival = np.minimum(alive[later] / at_start, 1)
    return np.append(0, np.round(ages[later] - age, 12)), np.append(1, survival)
