"""What the runs of formula models, tables of simulations and population models show."""

from collections.abc import Iterator
from functools import partial
from typing import Any

from app.analysis.jobs import Outcome
from app.analysis.supplied_inputs import INPUT_FUNCTIONS
from app.charts.figure import Figure
from app.domain.analyses import AnalysisKind
from app.domain.numbers import out_of_100, readable
from app.domain.setting_kinds import Setting
from app.domain.table import Cell, Table
from app.features.decisions import charts
from app.features.decisions.analysis.formula_runs import run_formulas
from app.features.decisions.analysis.population_runs import run_population
from app.features.decisions.analysis.supplied_draws import SUPPLIED_INPUTS
from app.features.decisions.analysis.value_of_information import (
    PLANE_POINTS,
    RESEARCH,
    run_simulations,
)
from app.features.decisions.rules.formula_model import plain_name
from app.features.decisions.service import (
    current_definition,
    current_formulas,
    decision_inputs,
    formula_run_inputs,
    model_address,
    options_today,
)
from app.features.dependence.report import shown_chances
from app.report.blocks import number, percent
from app.services.results.model_runs import ResultCard, RunKind, input_pools_card


def _named_rows(table: Table) -> list[dict[str, Any]]:
    return [dict(zip(table.columns, row, strict=True)) for row in table.rows]


def _icer(row: dict[str, Any]) -> str:
    if row["icer"] is None:
        return str(row["standing"])
    return f"{number(row['icer'])} against {row['against']}"


def _information(outcome: Outcome) -> Iterator[ResultCard]:
    tables, threshold = outcome.tables, outcome.baseline["threshold"]
    options = _named_rows(tables["options"])
    best = max(options, key=lambda row: row["net_benefit"])
    rows = [
        [
            row["option"],
            *(number(row[name], 6) for name in ("cost", "effect", "net_benefit")),
            percent(row["chance_best"]),
            _icer(row),
        ]
        for row in options
    ]
    yield ResultCard(
        "The decision",
        f"At {number(threshold, 8)} for a unit of effect, “{best['option']}” has the highest "
        f"expected net benefit. It is the best in {percent(best['chance_best'])} of the draws. "
        f"Removing all uncertainty is worth {number(outcome.baseline['evpi'])} per person (EVPI).",
        table=Table(["Option", "Cost", "Effect", "Net benefit", "Chance best", "ICER"], rows),
        csv="options",
    )
    yield from _research(outcome)
    if "compared-options" in tables:
        yield from _compared(outcome)
    yield ResultCard(
        "Cost-effectiveness plane",
        f"Up to {readable(PLANE_POINTS)} draws of each option against “{options[0]['option']}”. "
        "Those below the dashed line are worth their cost.",
        charts.plane_figure(tables["plane"], threshold),
        csv="plane",
    )
    at, evpi, *chances = zip(*tables["curves"].rows, strict=True)
    curves = {row["option"]: (at, own) for row, own in zip(options, chances, strict=True)}
    accepted = charts.threshold_figure(curves, threshold, "Chance of being best", share=True)
    yield ResultCard("Acceptability curves", figure=accepted, csv="curves")
    if "compared-options" not in tables:
        worth = charts.threshold_figure({"EVPI": (at, evpi)}, threshold, "EVPI per person")
        yield ResultCard("Value of perfect information", figure=worth, csv="curves")
    if "joint-chances" in tables:
        yield ResultCard(
            "Dependence between the inputs",
            "What the panel stated, pooled, beside what the copulas behind these draws give.",
            table=shown_chances(tables["joint-chances"]),
            csv="joint-chances",
        )
    if SUPPLIED_INPUTS in tables:
        shown = Table(["Parameter", "What it is"], tables[SUPPLIED_INPUTS].rows)
        yield ResultCard("Inputs from other models", table=shown, csv=SUPPLIED_INPUTS)
    yield from input_pools_card(outcome)
    if "formulas" in tables:
        yield ResultCard("Outputs and inputs", table=tables["summary"], csv="summary")
        yield ResultCard("The formulas that were run", table=tables["formulas"], csv="formulas")


def _finding(row: dict[str, Any], outcome: Outcome) -> str:
    """What a study could at most be worth, for a reader who is no economist."""
    value, error = row["per_person"], row["standard_error"]
    if row["problem"]:
        return f"“{row['name']}” could not be valued. {row['problem']}"
    everything = row["kind"] == "all"
    if not outcome.baseline["evpi"]:
        return "One option is the best in every draw, so no research would change the decision."
    if not everything and value <= 2 * error:
        ceiling = min(value + 2 * error, outcome.baseline["evpi"])
        more = (
            f" It is unlikely to be worth more than {_worth(ceiling, outcome)}." if ceiling else ""
        )
        return f"These draws show no clear value in a study of “{row['name']}” alone.{more}"
    if everything:
        return f"No research on this decision could be worth more than {_worth(value, outcome)}."
    share = out_of_100(value / outcome.baseline["evpi"])
    return (
        f"A study of “{row['name']}” could be worth at most about {_worth(value, outcome)}. "
        f"That is {share}% of the value of knowing everything."
    )


def _worth(value: float, outcome: Outcome) -> str:
    people = outcome.baseline.get("discounted_people")
    scaled = f", or {number(value * people, 3)} for the population" if people else ""
    return f"{number(value, 3)} per person{scaled}"


def _research(outcome: Outcome) -> Iterator[ResultCard]:
    """Earlier runs have the single parameters alone."""
    singles: Any = outcome.tables["evppi"].rows
    found = _named_rows(outcome.tables[RESEARCH]) if RESEARCH in outcome.tables else []
    leading = [row for row in found if row["kind"] != "parameter"]
    valued = [(row["name"], row["per_person"]) for row in leading[1:] if not row["problem"]]
    evpi, people = outcome.baseline["evpi"], outcome.baseline.get("discounted_people")
    plainly = [(plain_name(name), value) for name, value in singles]
    figure = charts.information_figure(evpi, valued, plainly) if singles and evpi else None
    if asked := bool(people or leading[1:]):
        yield _research_card(outcome, leading, figure)
    if singles:
        yield ResultCard(
            "What is worth asking about again",
            "The value of learning one parameter exactly (EVPPI), estimated by regression. Values "
            "that are a small part of the EVPI may be noise."
            + (
                "" if asked else " The model's page can add groups of parameters, and a population."
            ),
            None if asked else figure,
            Table(
                ["Parameter", "EVPPI", *(["For the population"] if people else [])],
                [
                    [n, value, *([_cut(value * people, 3)] if people else [])]
                    for n, value in singles
                ],
            ),
            "evppi",
        )


def _research_card(
    outcome: Outcome, rows: list[dict[str, Any]], figure: Figure | None
) -> ResultCard:
    caption = (
        "Each is the value of learning those parameters exactly, in the unit of the costs. A real "
        "study teaches less, and is worth less. The values do not add up, and as they are "
        "estimates, a group can come out a little below one of its own parameters. With few "
        "draws, a group's value may be too low."
    )
    heads = {
        "name": "What is learned",
        "per_person": "Per person",
        "standard_error": "Standard error",
    }
    if people := outcome.baseline.get("discounted_people"):
        heads["population"] = "For the population"
        caption += (
            f" The population is {dict(outcome.settings)[Setting.POPULATION]}, with the first year "
            f"in full: as if {number(people, max(3, len(str(round(people)))))} people."
        )
    if rows[1:]:
        heads["parameters"] = "Parameters"
    digits = {"standard_error": 2}
    cells = [
        [
            row["problem"]
            if row["problem"] and name == "parameters"
            else _cut(row[name], digits.get(name, 3))
            for name in heads
        ]
        for row in rows
    ]
    findings = [*dict.fromkeys(_finding(row, outcome) for row in rows)]
    table = Table([*heads.values()], cells)
    return ResultCard("What research could be worth", caption, figure, table, RESEARCH, findings)


def _cut(cell: Cell, digits: int) -> Cell:
    """To the digits that the draws can support."""
    return float(f"{cell:.{digits}g}") if isinstance(cell, float) else cell


def _compared(outcome: Outcome) -> Iterator[ResultCard]:
    tables = outcome.tables
    by_inputs: dict[str, list[dict[str, Any]]] = {}
    for row in _named_rows(tables["compared-options"]):
        by_inputs.setdefault(row["inputs"], []).append(row)
    rows = []
    for label, options in by_inputs.items():
        best = max(options, key=lambda row: row["net_benefit"])
        icers = "; ".join(f"{row['option']}: {_icer(row)}" for row in options[1:])
        rows.append([label, best["option"], percent(best["chance_best"]), best["evpi"], icers])
    curves = charts.grouped(tables["compared-curves"], 1, 2)
    yield ResultCard(
        "What the elicitation changed",
        "The same random numbers under other inputs. A vague prior is flat between a question's "
        "limits or, without them, across all that was stated.",
        charts.threshold_figure(curves, outcome.baseline["threshold"], "EVPI per person"),
        Table(["Inputs", "Best option", "Chance best", "EVPI", "ICER"], rows),
        "compared-options",
    )
    values = {(inputs, name): value for inputs, name, value in tables["compared-evppi"].rows}
    side_by_side = [
        [name, *(values.get((label, name)) for label in by_inputs)]
        for name, _ in tables["evppi"].rows
    ]
    table = Table(["Parameter", *by_inputs], side_by_side)
    yield ResultCard("EVPPI under each choice of inputs", table=table, csv="compared-evppi")


def _population(outcome: Outcome) -> Iterator[ResultCard]:
    def spread(mean: Any, low: Any, high: Any) -> str:
        return "{} ({} to {})".format(*(out_of_100(share, 2) for share in (mean, low, high)))

    tables, interval, caption = outcome.tables, None, "Means and 95% intervals over the runs."
    rows = [
        [row[0], spread(*row[1:4]), spread(*row[4:]) if index else ""]
        for index, row in enumerate(tables["scenarios"].rows)
    ]
    if "history" in tables:
        [past] = _named_rows(tables["history"])
        interval = past["q2.5"], past["q97.5"]
        rows.append(["History", spread(past["mean"], *interval), ""])
        caption += (
            f" History is Beta({number(past['alpha'], 6)}, {number(past['beta'], 6)}), and "
            f"{percent(past['baseline_runs_inside'])} of baseline runs lie in its interval."
        )
    yield ResultCard(
        "Share tested in each scenario",
        caption,
        charts.population_figure(tables["runs"], interval),
        Table(["Scenario", "Tested, %", "Change, percentage points"], rows),
        "scenarios",
    )
    inputs: Any = tables["inputs"].rows
    shares = [[name, what, *(f"{out_of_100(s, 4)}%" for s in own)] for name, what, *own in inputs]
    yield ResultCard(
        "The model that was run",
        "The share with each trait, or in each group, by scenario. CSV files give 40% as 0.4.",
        table=Table(tables["inputs"].columns, shares),
        csv="inputs",
    )


DECISION_KINDS = [
    RunKind(
        AnalysisKind.FORMULAS,
        "Formula model",
        # The run's process may have no features installed, so the functions travel with the work.
        partial(run_formulas, INPUT_FUNCTIONS),
        current_formulas,
        _information,
        formula_run_inputs,
        options_today=options_today,
        address=model_address,
        # The earliest runs had no choice of copula.
        renewed=lambda _db, _study, options: {"copula": "faithful"} | options,
    ),
    RunKind(
        AnalysisKind.SIMULATIONS,
        "Table of simulations",
        run_simulations,
        current_definition,
        _information,
        decision_inputs,
        uses_answers=False,
        options_today=options_today,
        address=model_address,
    ),
    RunKind(
        AnalysisKind.POPULATION,
        "Population model",
        run_population,
        current_definition,
        _population,
        decision_inputs,
        uses_answers=False,
        options_today=options_today,
        address=model_address,
    ),
]
