"""A run's inputs that other features supply, and what it says of them. No database."""

from collections.abc import Callable, Iterator

from app.analysis.scoring_settings import listed
from app.analysis.supplied_inputs import InputCall, ResultOf, SuppliedDraws
from app.domain.table import Table
from app.features.decisions.analysis.formula_draws import RandomStreams
from app.features.decisions.rules.formula_model import FormulaModel, Supply

# The name of a run's table.
SUPPLIED_INPUTS = "supplied-inputs"


def draw_supplied(
    model: FormulaModel,
    supply: Supply,
    result_of: ResultOf | None,
    streams: RandomStreams,
    alive: Callable[[], None],
) -> SuppliedDraws:
    parts = [
        function.draw(supply.sources[name], calls, result_of, streams.draws, streams.seed, alive)
        for name, function in supply.functions.items()
        if (calls := [call for call in model.supplied if call.function == name])
    ]
    return SuppliedDraws(
        {call: values for part in parts for call, values in part.values.items()},
        [pool for part in parts for pool in part.pools],
        [note for part in parts for note in part.notes],
    )


def _parameters(model: FormulaModel) -> dict[str, InputCall]:
    calls = {(option, n.name): n.call for option, lines in model.options.items() for n in lines}
    return {name: call for name, place in model.drawn.items() if (call := calls[place])}


def supplied_table(model: FormulaModel) -> Table:
    rows = [(name, model.supplied[call].description) for name, call in _parameters(model).items()]
    return Table(("parameter", "description"), rows)


def overlap_notes(model: FormulaModel) -> Iterator[str]:
    elicited = {key for source in model.elicited for key in source.keys}
    alike: dict[tuple[str, ...], list[str]] = {}
    for name, call in _parameters(model).items():
        if both := tuple(key for key in model.supplied[call].overlaps if key in elicited):
            alike.setdefault(both, []).append(name)
    for keys, names in alike.items():
        yield (
            f"The draws of {listed(names)} are independent of those that elicited(…) takes from "
            f"{listed(keys)}, although they describe the same thing. A draw can be high in one and "
            "low in the other."
        )


def vague_notes(model: FormulaModel, supply: Supply) -> list[str]:
    informed = (call.function for call, each in model.supplied.items() if each.needs_panel)
    return [supply.functions[name].when_vague for name in dict.fromkeys(informed)]
