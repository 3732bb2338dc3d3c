"""A run's first cards: restricted mean survival, and how far the choice of model moves it."""

from collections.abc import Iterator

from app.charts.figure import series_colour
from app.domain.table import Cell, Table
from app.features.survival.analysis.stored_run import Row, StoredRun
from app.features.survival.charts.curves import Line, survival_figure
from app.features.survival.charts.rankings import intervals_figure
from app.features.survival.report.lines import CURVE, population, trial_line
from app.features.survival.report.words import in_a_sentence, length, span, when, with_interval
from app.features.survival.stats.families import MODELS
from app.report.blocks import in_a_list
from app.services.results.model_runs import ResultCard

_MEANING = (
    "Restricted mean survival is the area under the curve up to the horizon, without discounting. "
    "Intervals are 95%, and take the model to be true."
)
_DRAWN_APART = "Each arm is fitted and drawn independently."


def _estimate(run: StoredRun, row: Row) -> str:
    horizon = run.about["horizon"]
    interval = "95% interval " * (row["lower"] is not None) + span(row, horizon)
    return f"{length(row['estimate'], horizon)} {run.unit.value} ({interval})"


def _compared(run: StoredRun) -> list[str]:
    return [arm["arm"] for arm in run.arms if arm["arm"] != run.about["reference_arm"]]


def _difference(run: StoredRun, arm: str) -> str:
    return f"{arm} minus {run.about['reference_arm']}"


def _last_fit(run: StoredRun, arm: str) -> str:
    """A difference is informed if either of its arms is."""
    pair = (each for each in run.arms if each["arm"] in (arm, run.about["reference_arm"]))
    return "informed" if any(each["fit"] == "informed" for each in pair) else "plain"


def _answer(run: StoredRun) -> Iterator[str]:
    model, horizon = in_a_sentence(run.leading), run.about["horizon"]
    for arm in _compared(run):
        fit, where = _last_fit(run, arm), {"arm": arm, "model": run.leading}
        if row := run.row("differences", fit=fit, **where):
            text = (
                f"The difference, {_difference(run, arm)}, is {_estimate(run, row)} by the {fit} "
                f"{model} model."
            )
            if fit == "informed" and (alone := run.row("differences", fit="plain", **where)):
                text += f" Without the experts it is {with_interval(alone, horizon)}."
            yield text
    for each in run.arms:
        arm, fit = each["arm"], each["fit"]
        if not (row := run.row("restricted-means", arm=arm, fit=fit, model=run.leading)):
            yield f"{arm} has no estimate, because its {fit} {model} model did not converge."
        elif len(run.arms) == 1:
            yield f"Restricted mean survival is {_estimate(run, row)} by the {fit} {model} model."


def _basis(run: StoredRun) -> Iterator[str]:
    alone = [arm["arm"] for arm in run.arms if arm["fit"] == "plain"]
    if len(alone) == len(run.arms):
        yield (
            "The plain models stand alone, because no result from the experts informs them. Beyond "
            "the trial, these numbers rest on the model's shape and nothing else."
        )
    elif alone:
        yield f"No result from the experts informs {in_a_list(alone)}, so plain models stand there."
    model, by_rule = in_a_sentence(run.leading), run.about["model_by_rule"]
    counted = ", with the experts' result counted as evidence" * ("informed" in run.fits)
    rule = f"the lowest AIC{' summed over the arms' * (len(run.arms) > 1)}{counted}"
    if run.leading == by_rule:
        yield f"The {model} model leads because it has {rule}."
    else:
        yield f"The analyst chose the {model} model. The {in_a_sentence(by_rule)} has {rule}."
    if any(len(run.rows("results", arm=arm["arm"], informs="yes")) > 1 for arm in run.arms):
        yield "Several times from one panel count as independent, so intervals may be too narrow."
    fits = [run.rows("fits", arm=a["arm"], fit=a["fit"], model=run.leading)[0] for a in run.arms]
    for column, fault in (
        ("above_population_from", "rises above the general population"),
        ("first_time_missed", "lies outside the 99% range of the experts' result"),
    ):
        if arms := [fit["arm"] for fit in fits if fit[column] is not None]:
            yield f"Take care: for {in_a_list(arms)}, the {model} {fault}."


def _leading_table(run: StoredRun) -> Table:
    named = [("restricted-means", arm["arm"], arm["arm"]) for arm in run.arms]
    named += [("differences", arm, _difference(run, arm)) for arm in _compared(run)]
    fits, horizon = run.fits[::-1], run.about["horizon"]
    rows: list[list[Cell]] = []
    for table, arm, name in named:
        found = (run.row(table, arm=arm, fit=fit, model=run.leading) for fit in fits)
        rows.append([name, *(with_interval(row, horizon) for row in found)])
    return Table(["Arm", *(f"{fit.capitalize()} ({run.unit.value})" for fit in fits)], rows)


def answer_card(run: StoredRun) -> ResultCard:
    lines = population(run)
    for place, each in enumerate(run.arms):
        arm = each["arm"]
        if rows := run.values("curves", CURVE, arm=arm, fit=each["fit"], model=run.leading):
            within = [row for row in rows if row[0] <= run.about["horizon"]]
            lines.append(Line(arm, within, series_colour(place), 3, banded=True))
    lines += [trial_line(run, arm["arm"], in_legend=not at) for at, arm in enumerate(run.arms)]
    several = len(run.arms) > 1
    return ResultCard(
        f"Restricted mean survival to {when(run.about['horizon'], run.unit)}",
        f"The curves are the {in_a_sentence(run.leading)} model's. {_MEANING} "
        f"{_DRAWN_APART * several}".strip(),
        survival_figure(lines, run.endpoint, run.unit),
        _leading_table(run),
        "restricted-means",
        [*_answer(run), " ".join(_basis(run))],
    )


def _spread_card(
    run: StoredRun, table: str, arm: str, subject: str, title: str, caption: str
) -> ResultCard:
    horizon, unit = run.about["horizon"], run.unit.value
    fits = {fit: rows for fit in run.fits if (rows := run.rows(table, arm=arm, fit=fit))}
    said: list[str] = []
    for fit, rows in fits.items():
        ends = [length(end(row["estimate"] for row in rows), horizon) for end in (min, max)]
        start = "The" if said else f"For {subject}, the"
        said.append(f"{start} {fit} models give {' to '.join(dict.fromkeys(ends))} {unit}.")
    drawn = {
        fit: {MODELS[r["model"]].label: (r["estimate"], r["lower"], r["upper"]) for r in rows}
        for fit, rows in fits.items()
    }
    listed = [
        [
            family.label,
            *(with_interval(run.row(table, arm=arm, fit=fit, model=key), horizon) for fit in fits),
        ]
        for key, family in MODELS.items()
    ]
    return ResultCard(
        title,
        f"A dot is an estimate, and its line the 95% interval. {caption}".strip(),
        intervals_figure(drawn, unit.capitalize(), from_zero=table == "differences")
        if fits
        else None,
        Table(["Model", *(f"{fit.capitalize()} ({unit})" for fit in fits)], listed),
        table,
        [" ".join(said) or f"For {subject}, there is no estimate: the models did not converge."],
        folded="The numbers",
    )


def difference_cards(run: StoredRun) -> Iterator[ResultCard]:
    for arm in _compared(run):
        title = f"{_difference(run, arm)}, by each model"
        caption = f"This is the difference in restricted mean survival. {_DRAWN_APART}"
        yield _spread_card(run, "differences", arm, _difference(run, arm), title, caption)


def arm_means_card(run: StoredRun, arm: str) -> ResultCard:
    subject, title = f"the restricted mean of {arm}", f"{arm}: restricted mean, by each model"
    return _spread_card(run, "restricted-means", arm, subject, title, "")
