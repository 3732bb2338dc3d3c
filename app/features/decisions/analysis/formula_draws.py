"""Working out a formula model for every draw at once. No database."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field

import numpy as np
from numpy.typing import ArrayLike

from app.analysis.draws import uniform_levels
from app.analysis.supplied_inputs import InputCall
from app.domain.errors import Refused
from app.domain.limits import MAX_MAGNITUDE
from app.features.decisions.rules.expressions import Call, Elicited, Expression, Supplied
from app.features.decisions.rules.formula_model import SHARED, FormulaModel, Line, elicited_name
from app.features.decisions.rules.simulations import Simulations
from app.features.decisions.stats.operations import OPERATIONS, QUANTILES
from app.stats.distributions import Floats


@dataclass(frozen=True)
class RandomStreams:
    """Common random numbers. Each name has a stream of its own, so that neither another choice of
    inputs nor an edit elsewhere in the model changes its draws."""

    draws: int
    seed: int
    _known: dict[tuple[object, ...], Floats] = field(default_factory=dict)

    def levels(self, *names: str) -> Floats:
        return uniform_levels(self.draws, self.seed, *names)

    def draw(self, names: tuple[str, ...], distribution: str, arguments: list[Floats]) -> Floats:
        quantile, allowed, rule = QUANTILES[distribution]
        if not np.all(allowed(*arguments)):
            raise Refused(f"{distribution} needs {rule}.")
        if any(argument.ndim for argument in arguments):
            return np.asarray(quantile(self.levels(*names), *arguments))
        key = (names, distribution, *map(float, arguments))
        if key not in self._known:
            self._known[key] = quantile(self.levels(*names), *arguments)
        return self._known[key]


def simulate(
    model: FormulaModel,
    elicited: Mapping[Elicited, Floats],
    streams: RandomStreams,
    alive: Callable[[], None],
    supplied: Mapping[InputCall, Floats],
) -> Simulations:
    outputs: dict[str, list[Floats]] = {"cost": [], "effect": []}
    places, drawn = model.drawn, dict[tuple[str, str], Floats]()
    for option, lines in model.options.items():
        values: dict[str | Elicited, Floats] = {}
        values.update(elicited.items())
        for line in lines:
            alive()
            call = line.call
            values[line.name] = supplied[call] if call else _line(line, option, values, streams)
        drawn |= {(own, name): values[name] for own, name in places.values() if own == option}
        for name, columns in outputs.items():
            columns.append(np.broadcast_to(values[name], streams.draws))
    parameters = {elicited_name(source.keys[0]): own for source, own in elicited.items()}
    parameters |= {parameter: drawn[place] for parameter, place in places.items()}
    costs, effects = map(np.column_stack, outputs.values())
    return Simulations([*model.options], costs, effects, parameters)


def _line(
    line: Line, option: str, values: Mapping[str | Elicited, Floats], streams: RandomStreams
) -> Floats:
    names = ("formula", "" if line.field == SHARED else option, line.name)

    def value(expression: Expression) -> Floats:
        if isinstance(expression, float):
            return np.asarray(expression)
        assert not isinstance(expression, Supplied)
        if not isinstance(expression, Call):
            return values[expression]
        name, arguments = expression.name, [*map(value, expression.arguments)]
        if name == "/":
            _refuse_where(arguments[1] == 0, "it divides by zero")
        if name in QUANTILES:
            result = streams.draw(names, name, arguments)
        else:
            result = np.asarray(OPERATIONS[name](*arguments))
        _refuse_where(np.isnan(result), f"{name} has no value")
        _refuse_where(np.abs(result) > MAX_MAGNITUDE, f"{name} gives an infinite or vast number")
        return result

    try:
        with np.errstate(all="ignore"):
            return value(line.expression)
    except Refused as refusal:
        where = "Shared line" if line.field == SHARED else "Line"
        raise Refused(f"{where} {line.number} ({line.name}) for “{option}”: {refusal}") from None


def _refuse_where(wrong: ArrayLike, cause: str) -> None:
    if count := np.count_nonzero(wrong):
        share = f" in {count:,} of {np.size(wrong):,} draws" if np.ndim(wrong) else ""
        raise Refused(f"{cause}{share}.")
