"""A formula model: lines that all options share, and each option's own."""

import math
import re
from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from graphlib import CycleError, TopologicalSorter

import numpy as np

from app.analysis.supplied_inputs import InputCall, InputFunction, Names, Sources, SuppliedInput
from app.domain.errors import Invalid, Refused
from app.domain.forms import Entries, Fields
from app.domain.limits import MAX_FORMULA_LINES, MAX_FORMULA_TEXT, MAX_OPTIONS
from app.domain.methods.event import EVENT
from app.domain.quantity import Quantity
from app.domain.study_data import QuestionData, StudyData
from app.domain.suggestion import suggestion
from app.features.decisions.rules.expressions import (
    NAME,
    Call,
    Elicited,
    Expression,
    Supplied,
    is_drawn,
    key_replaced,
    names_replaced,
    parse,
    parts_of,
    quoting_calls,
)
from app.features.decisions.stats.operations import OPERATIONS

SHARED = "shared"
# Starts the name of a run setting, which ends in the key of a dependence question.
IGNORED_PAIR = "ignore-"
FORMULA_FIELDS = [SHARED] + [f"{p}{i}" for i in range(MAX_OPTIONS) for p in ("option", "lines")]


@dataclass(frozen=True)
class Supply:
    """The functions that other features supply, and what each reads, by their names."""

    functions: Mapping[str, InputFunction]
    sources: Mapping[str, Sources]


@dataclass(frozen=True)
class Line:
    """`field` is the form's, and `number` counts from 1 within it. `call` is a supplied function's,
    with the numbers that it has in the line's option."""

    field: str
    number: int
    name: str
    expression: Expression
    text: str
    call: InputCall | None = None

    def invalid(self, cause: str) -> Invalid:
        return Invalid({self.field: f"Line {self.number} ({self.name}): {cause}"})


@dataclass(frozen=True)
class FormulaModel:
    """Each option has the shared lines and its own, in an order in which they can be worked out."""

    options: Mapping[str, Sequence[Line]]
    supplied: Mapping[InputCall, SuppliedInput]

    @property
    def elicited(self) -> dict[Elicited, Line]:
        lines = (line for own in self.options.values() for line in own)
        return {p: n for n in lines for p in parts_of(n.expression) if isinstance(p, Elicited)}

    @property
    def informing(self) -> dict[str, str]:
        """The questions that the supplied inputs are drawn from, as each of those gives them."""
        return {k: n for each in self.supplied.values() for k, n in each.questions.items()}

    @property
    def drawn(self) -> dict[str, tuple[str, str]]:
        """The option and name of each line that is a distribution or is supplied, by its name as
        a parameter. That names the option too, unless all that have it see the same draws."""
        found: dict[str, dict[str, bool]] = {}
        for option, lines in self.options.items():
            own: set[object] = set()
            for line in lines:
                if line.field != SHARED or not own.isdisjoint(parts_of(line.expression)):
                    own.add(line.name)
                if is_drawn(line.expression):
                    found.setdefault(line.name, {})[option] = line.name in own
        return {
            f"{name} ({option})" if len(differs) > 1 and any(differs.values()) else name: (
                option,
                name,
            )
            for name, differs in found.items()
            for option in differs
        }

    @property
    def parameters(self) -> list[str]:
        return [*(elicited_name(source.keys[0]) for source in self.elicited), *self.drawn]


def elicited_name(key: str) -> str:
    """Of a question, as a parameter."""
    return f'elicited("{key}")'


def plain_name(parameter: str) -> str:
    """For a sentence or a chart, where a question goes by its short name."""
    return re.sub(r'^elicited\("(.*)"\)$', r"\1", parameter)


def formula_inputs(data: StudyData) -> list[QuestionData]:
    """The questions that a formula can take. An event gives its chance."""
    chance = Quantity("", 0, 1)
    events = (
        QuestionData(q.key, q.text, chance, method=EVENT.key) for q in data.of_method(EVENT.key)
    )
    return [*data.questions, *events]


def read_formulas(
    entries: Entries, questions: Sequence[QuestionData], supply: Supply
) -> FormulaModel:
    fields, by_key = Fields(entries), {question.key: question for question in questions}
    usages = {name: function.usage for name, function in supply.functions.items()}
    shared = _lines(fields, SHARED, by_key, usages)
    own: dict[str, tuple[str, dict[str, Line]]] = {}
    for index in range(MAX_OPTIONS):
        named, field = f"option{index}", f"lines{index}"
        if index < 2 or fields.raw(named) or fields.raw(field):
            name = fields.text(named, needed="Name this option.")
            if name and name in own:
                fields.problems[named] = "Another option has this name."
            own[name] = field, _lines(fields, field, by_key, usages)
    fields.finish()
    if len(shared) + sum(len(lines) for _, lines in own.values()) > MAX_FORMULA_LINES:
        raise Refused(f"A model has at most {MAX_FORMULA_LINES} formulas.")
    options = {n: [*_with_calls(_ordered(n, at, shared | lines))] for n, (at, lines) in own.items()}
    model = FormulaModel(options, _supplied(options, supply))
    _check_questions(model, by_key)
    return model


def with_key_changed(entries: Entries, old: str, new: str, keys: Collection[str]) -> dict[str, str]:
    """The model's fields once the question `old`, which is one of `keys`, is called `new`."""
    return _line_by_line(entries, lambda line: key_replaced(line, old, new, keys))


def with_calls_renamed(entries: Entries, renamed: Callable[[InputCall], Names]) -> dict[str, str]:
    return _line_by_line(entries, lambda line: names_replaced(line, renamed))


def supplied_calls(entries: Entries) -> list[InputCall]:
    """Without their numbers."""
    lines = (n for field in FORMULA_FIELDS if _has_lines(field) for n in _split(entries, field))
    return [call for n in lines for call in quoting_calls(n) if call.function != "elicited"]


def _has_lines(field: str) -> bool:
    return not field.startswith("option")


def _split(entries: Entries, field: str) -> list[str]:
    return entries.get(field, "").splitlines(keepends=True)


def _line_by_line(entries: Entries, changed: Callable[[str], str]) -> dict[str, str]:
    return {
        field: "".join(map(changed, _split(entries, field))) if _has_lines(field) else text
        for field, text in entries.items()
    }


def _lines(
    fields: Fields, field: str, keys: Collection[str], usages: Mapping[str, str]
) -> dict[str, Line]:
    lines: dict[str, Line] = {}
    fields.text(field, longest=MAX_FORMULA_TEXT)
    if field in fields.problems:
        return lines
    for number, text in enumerate(fields.entries.get(field, "").splitlines(), 1):
        if not text.partition("#")[0].strip():
            continue
        name, equals, formula = text.partition("=")
        name = name.strip().lower()
        try:
            if not equals or not NAME.fullmatch(name):
                raise Refused("Write a name without spaces, then = and a formula.")
            if name in lines:
                raise Refused(f"“{name}” is already set on line {lines[name].number}.")
            lines[name] = Line(field, number, name, parse(formula, keys, usages), text.strip())
        except Refused as refusal:
            fields.problems.setdefault(field, f"Line {number}: {refusal}")
    return lines


def _ordered(option: str, field: str, lines: Mapping[str, Line]) -> list[Line]:
    uses = {
        name: [part for part in parts_of(line.expression) if isinstance(part, str)]
        for name, line in lines.items()
    }
    for name, used in uses.items():
        for unknown in (other for other in used if other not in lines):
            advice = suggestion(unknown, lines)
            raise lines[name].invalid(f"nothing is called “{unknown}” in “{option}”.{advice}")
    for output in ("cost", "effect"):
        if output not in lines:
            raise Invalid({field: f"“{option}” needs a line {output} = …, here or shared."})
    try:
        return [lines[name] for name in TopologicalSorter(uses).static_order()]
    except CycleError as error:
        cycle = error.args[1][::-1]
        raise lines[cycle[0]].invalid(f"this goes in a circle: {' needs '.join(cycle)}.") from None


def _fixed(expression: Expression, known: Mapping[str, float]) -> float:
    """Its value if that is the same in every draw, and otherwise NaN."""
    if isinstance(expression, Call) and expression.name in OPERATIONS:
        arguments = [_fixed(argument, known) for argument in expression.arguments]
        if all(map(math.isfinite, arguments)):
            with np.errstate(all="ignore"):
                return float(OPERATIONS[expression.name](*arguments))
    if isinstance(expression, str):
        return known[expression]
    return expression if isinstance(expression, float) else math.nan


def _with_calls(ordered: Sequence[Line]) -> Iterator[Line]:
    known: dict[str, float] = {}
    for line in ordered:
        known[line.name] = _fixed(asked := line.expression, known)
        if not isinstance(asked, Supplied):
            yield line
            continue
        given = zip(asked.keywords, asked.arguments, strict=True)
        numbers = tuple(sorted((keyword, _fixed(each, known)) for keyword, each in given))
        for keyword in (keyword for keyword, number in numbers if not math.isfinite(number)):
            raise line.invalid(f"“{keyword}” must be a number that is the same in every draw.")
        yield replace(line, call=InputCall(asked.function, asked.names, numbers))


def _supplied(
    options: Mapping[str, Sequence[Line]], supply: Supply
) -> dict[InputCall, SuppliedInput]:
    found: dict[InputCall, SuppliedInput] = {}
    for line in (line for lines in options.values() for line in lines):
        if (call := line.call) and call not in found:
            sources = supply.sources.get(call.function, {})
            try:
                found[call] = supply.functions[call.function].read(sources, call)
            except Refused as refusal:
                raise line.invalid(str(refusal)) from None
    return found


def _check_questions(model: FormulaModel, questions: Mapping[str, QuestionData]) -> None:
    seen: set[str] = set()
    for elicited, line in model.elicited.items():
        for key in elicited.keys:
            if key not in questions:
                raise line.invalid(
                    f"no question called “{key}” is answered with a distribution or a chance."
                    + suggestion(key, questions)
                )
            if key in seen:
                raise line.invalid(f"“{key}” is listed twice, with different questions.")
            if questions[key].method == EVENT.key and len(elicited.keys) > 1:
                raise line.invalid(f"“{key}” is an event, so it must be listed alone.")
            seen.add(key)
        if len({questions[key].quantity.unit for key in elicited.keys}) > 1:
            raise line.invalid("questions about one quantity must have the same unit.")
