"""A run's first cards: restricted mean survival, and how far the choice of model moves it."""

from collections.abc import Iterator

from app.charts.figure import series_colour
from app.domain.table import Cell, Table
from app.features.survival.analysis.stored_run import StoredRun
from app.features.survival.charts.curves import Line, survival_figure
from app.features.survival.charts.rankings import intervals_figure
from app.features.survival.report.answer import answer
from app.features.survival.report.cautions import cautions
from app.features.survival.report.lines import CURVE, population, trial_line
from app.features.survival.report.words import length, minus, with_interval
from app.features.survival.rules.model_names import in_a_sentence
from app.features.survival.rules.times import when
from app.features.survival.stats.families import MODELS
from app.services.results.model_runs import ResultCard

_MEANING = (
    "Restricted mean survival is the area under the curve up to the horizon, without discounting. "
    "Intervals are 95%, and take the model to be true."
)
_TOTAL_AIC = "The total AIC is summed over all arms, and lower is better."
_WITH_EXPERTS = " It is the informed model's, with the experts counted, in each arm that has one."
_DRAWN_APART = "Each arm is fitted and drawn independently."


def _leading_table(run: StoredRun) -> Table:
    named = [("restricted-means", arm["arm"], arm["arm"]) for arm in run.arms]
    named += [("differences", arm, minus(run, arm)) for arm in run.compared]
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
        [*answer(run), *cautions(run)],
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
    totals = {model: f"{total:.2f}" for model, total in run.values("total-aic", "model total_aic")}
    listed = [
        [
            family.label,
            *(with_interval(run.row(table, arm=arm, fit=fit, model=key), horizon) for fit in fits),
            totals.get(key, "–"),
        ]
        for key, family in MODELS.items()
    ]
    return ResultCard(
        title,
        f"A dot is an estimate, and its line the 95% interval. {caption}".strip(),
        intervals_figure(drawn, unit.capitalize(), from_zero=table == "differences")
        if fits
        else None,
        Table(["Model", *(f"{fit.capitalize()} ({unit})" for fit in fits), "Total AIC"], listed),
        table,
        [" ".join(said) or f"For {subject}, there is no estimate: the models did not converge."],
        folded="The numbers, and each model's total AIC",
        table_note=_TOTAL_AIC + _WITH_EXPERTS * ("informed" in run.fits),
    )


def difference_cards(run: StoredRun) -> Iterator[ResultCard]:
    for arm in run.compared:
        title = f"Difference by each model: {minus(run, arm)}"
        caption = f"This is the difference in restricted mean survival. {_DRAWN_APART}"
        yield _spread_card(run, "differences", arm, minus(run, arm), title, caption)


def arm_means_card(run: StoredRun, arm: str) -> ResultCard:
    subject, title = f"the restricted mean of {arm}", f"Restricted mean by each model: {arm}"
    return _spread_card(run, "restricted-means", arm, subject, title, "")
