"""A run's cards for each arm: its plain and its informed models beside the study's result."""

from collections.abc import Iterator
from itertools import pairwise

from app.charts.figure import series_colour
from app.domain.numbers import percent, readable
from app.domain.quantity import NO_BREAK
from app.domain.table import Cell, Table
from app.features.survival.analysis.stored_run import Row, StoredRun
from app.features.survival.charts.curves import Line, survival_figure
from app.features.survival.report.lines import CURVE, at_risk, experts, population, trial_line
from app.features.survival.report.words import (
    POPULATION_FAULTS,
    from_times,
    models_in_words,
    percent_span,
    points,
    times_in_words,
)
from app.features.survival.rules.model_names import in_a_sentence
from app.features.survival.rules.times import when
from app.features.survival.stats.families import MODELS
from app.services.results.model_runs import ResultCard

EXPERTS_BARS = "The experts' marks are the study's result: its median, and 50% and 90% ranges."
_DISTANCE = (
    "The distance is the expected gap between a model's survival and the study's result, in "
    "percentage points, averaged over the times asked."
)


def _range_at(run: StoredRun, arm: str, fit: str, time: float) -> str:
    found = [row["survival"] for row in run.rows("curves", arm=arm, fit=fit, time=time)]
    low, high = (percent(end) if end >= 0.001 else "almost 0%" for end in (min(found), max(found)))
    span = f"give {low}" if low == high else f"range from {low} to {high}"
    return f"For {arm} at {when(time, run.unit)}, the {fit} models {span}."


def _ranks(converged: list[Row], fit: str) -> str:
    best = in_a_sentence(min(converged, key=lambda row: row["aic_with_experts"])["model"])
    fits = "the trial and the experts together" if fit == "informed" else "the trial"
    text = f"The {best} fits {fits} best by AIC."
    if converged[0]["distance"] is None:
        return text
    near = min(converged, key=lambda row: row["distance"])
    name, gap = in_a_sentence(near["model"]), points(near["distance"])
    subject = "It is also" if name == best else f"The {name} is"
    return f"{text} {subject} closest to the experts, at a distance of {gap}."


def _result_cautions(run: StoredRun, arm: Row) -> Iterator[str]:
    results = run.rows("results", arm=arm["arm"])
    end = f"the {percent(arm['survival_at_end'])} at the trial's end"
    beyond = [row for row in results if row["time"] > arm["end"]]
    above = [row["time"] for row in beyond if row["q50"] > arm["survival_at_end"]]
    partly = [row["time"] for row in beyond if row["q50"] <= arm["survival_at_end"] < row["q95"]]
    known = (row for row in results if row["general_population"] is not None)
    healthier = [row["time"] for row in known if row["q50"] > row["general_population"]]
    rising = [b["time"] for a, b in pairwise(results) if b["q50"] > a["q50"]]
    for times, text in (
        (above, f"The result's median at {{}} is above {end}, though survival cannot rise."),
        (partly, f"The result's 90% range at {{}} reaches above {end}."),
        (rising, "The result's median at {} is above that of the time before."),
        (healthier, "The result's median at {} is above the general population."),
    ):
        if times:
            yield text.format(times_in_words(times, run.unit))


def _against_population(run: StoredRun, fits: list[Row]) -> Iterator[str]:
    for column, fault in POPULATION_FAULTS.items():
        found = (row for row in fits if row[column] is not None)
        if times := {f"the {in_a_sentence(row['model'])}": row[column] for row in found}:
            yield f"{fault} in {from_times(times, run.unit)}."


def _model_cautions(run: StoredRun, fits: list[Row]) -> Iterator[str]:
    if faults := list(_against_population(run, fits)):
        yield " ".join([*faults, "No curve is capped."])
    if missing := [row["model"] for row in fits if row["first_time_missed"] is not None]:
        yield (
            f"The {models_in_words(missing)} cannot follow both the trial and the experts: even "
            f"informed, {'it lies' if len(missing) == 1 else 'they lie'} outside the result's 99% "
            "range at one time or more."
        )
    for row in fits:
        if row["reason"]:
            yield f"The {in_a_sentence(row['model'])} model is left out. {row['reason']}"
        elif row["caution"]:
            yield f"The {in_a_sentence(row['model'])} model has no intervals. {row['caution']}"


def _plain_findings(run: StoredRun, arm: Row, converged: list[Row]) -> Iterator[str]:
    name, results = arm["arm"], run.rows("results", arm=arm["arm"])
    last = results[-1]["time"] if results else run.about["horizon"]
    said = [_range_at(run, name, "plain", last)] if converged else []
    if results:
        median, ends = percent(results[-1]["q50"]), results[-1]
        said.append(
            f"The study's result{'' if converged else f' at {when(last, run.unit)}'} is {median} "
            f"(90% range {percent_span(ends['q5'], ends['q95'])})."
        )
    yield " ".join([*said, *([_ranks(converged, "plain")] if converged else [])])
    if arm["why_plain"]:
        yield f"{arm['why_plain']} The plain models stand alone."
    if cautions := list(_result_cautions(run, arm)):
        yield " ".join(cautions)


def _informed_findings(run: StoredRun, arm: Row, converged: list[Row]) -> Iterator[str]:
    results = run.rows("results", arm=arm["arm"])
    used = [row["time"] for row in results if row["informs"] == "yes"]
    if converged:
        yield f"{_range_at(run, arm['arm'], 'informed', used[-1])} {_ranks(converged, 'informed')}"
    text = f"They take the study's result at {times_in_words(used, run.unit)} as evidence."
    if len(used) > 1:
        text += (
            " These come from one panel, yet are multiplied as if independent, which overstates "
            "the experts' weight. Compare a run that takes one time."
        )
    yield text


def _ranking(converged: list[Row]) -> Table:
    rows: list[list[Cell]] = []
    for row in sorted(converged, key=lambda row: row["aic_with_experts"]):
        aic = f"{row['aic_with_experts']:.1f}{NO_BREAK}({row['aic_rank']})"
        rows.append([MODELS[row["model"]].label, aic])
        if row["distance"] is not None:
            rows[-1].append(f"{row['distance']:.1f}{NO_BREAK}({row['distance_rank']})")
    return Table(["Model", "AIC (rank)", "Distance (rank)"][: len(rows[0])], rows)


def numbers_at_risk(rows: list[list[float]], unit: str) -> str:
    counts = ", ".join(f"{readable(count)} at {readable(time)}" for time, count in rows)
    return f"Patients at risk: {counts} {unit}."


def _models_card(run: StoredRun, arm: Row, fit: str) -> ResultCard:
    name = arm["arm"]
    fits = run.rows("fits", arm=name, fit=fit)
    converged = [row for row in fits if not row["reason"]]
    lines = population(run)
    for place, (key, family) in enumerate(MODELS.items()):
        if rows := run.values("curves", CURVE, arm=name, fit=fit, model=key):
            leads = key == run.leading
            lines.append(Line(family.label, rows, series_colour(place), 2 + leads, banded=leads))
    bars, risk = experts(run, name), at_risk(run, name)
    caption = [EXPERTS_BARS] if bars else []
    if any(line.has_band for line in lines):
        caption.insert(0, f"The band is the {in_a_sentence(run.leading)} model's 95% interval.")
    if fit == "plain":
        caption.append(numbers_at_risk(risk, run.unit.value))
    explained = ["Lower is better.", *([_DISTANCE] if bars else [])]
    if fit == "informed":
        explained.append("This AIC counts the experts, so it cannot be compared with a plain one.")
    findings = (_plain_findings if fit == "plain" else _informed_findings)(run, arm, converged)
    return ResultCard(
        f"{fit.capitalize()} models: {name}",
        " ".join(caption),
        survival_figure([*lines, trial_line(run, name)], run.endpoint, run.unit, bars, risk),
        _ranking(converged) if converged else None,
        "fits",
        [*filter(None, findings), *_model_cautions(run, fits)],
        folded="Ranked by AIC and by agreement with the experts" if bars else "Ranked by AIC",
        table_note=" ".join(explained),
    )


def arm_cards(run: StoredRun, arm: Row) -> Iterator[ResultCard]:
    return (_models_card(run, arm, fit) for fit in dict.fromkeys(("plain", arm["fit"])))
