"""A run's cards on later follow-up: the curve that came, and who foresaw it."""

from collections.abc import Iterator

from app.charts.figure import ACCENT, series_colour
from app.domain.numbers import percent, readable
from app.domain.table import Cell, Table
from app.features.survival.analysis.stored_run import Row, StoredRun
from app.features.survival.charts.curves import Line, estimate_line, survival_figure
from app.features.survival.charts.rankings import scores_figure
from app.features.survival.report.arms import EXPERTS_BARS
from app.features.survival.report.lines import CURVE, at_risk, experts
from app.features.survival.report.words import percent_span, points, times_in_words
from app.features.survival.rules.model_names import in_a_sentence
from app.features.survival.rules.shown_curve import LEAST_AT_RISK
from app.features.survival.rules.times import when
from app.services.results.model_runs import ResultCard

_MOST_BARS = 30
_CRPS = (
    "CRPS, the continuous ranked probability score, is in percentage points, and lower is better. "
    "It rewards a range that is both narrow and right. The later estimate has an error of its own, "
    "and a few times from one trial say little about anyone's skill."
)


def _found_later(run: StoredRun, arm: str) -> Iterator[str]:
    estimates = run.rows("later-estimates", arm=arm)
    for row in (row for row in estimates if row["at_risk"]):
        few = "only " * (row["at_risk"] < LEAST_AT_RISK)
        text = (
            f"At {when(row['time'], run.unit)} the later estimate for {arm} is "
            f"{percent(row['survival'])} "
            f"(95% interval {percent_span(row['lower'], row['upper'])}, with {few}"
            f"{readable(row['at_risk'])} at risk)."
        )
        if result := run.row("later-scores", kind="result", arm=arm, time=row["time"]):
            holds = "holds" if result["within_90"] else "misses"
            ends = percent_span(result["q5"], result["q95"])
            text += f" The 90% range of the study's result, {ends}, {holds} it."
        yield text
    if beyond := [row["time"] for row in estimates if not row["at_risk"]]:
        times = times_in_words(beyond, run.unit)
        yield f"The follow-up does not reach {times}, so nothing is scored there."
    if not estimates:
        yield f"No time was asked about for {arm}, so nothing is scored."


def later_card(run: StoredRun, arm: str) -> Iterator[ResultCard]:
    if not (later := run.values("kaplan-meier", CURVE, arm=arm, follow_up="later")):
        return
    lines, model = [], in_a_sentence(run.leading)
    end = max([later[-1][0], *(row["time"] for row in run.rows("results", arm=arm))])
    for fit, colour in (("plain", series_colour(1)), ("informed", ACCENT)):
        rows = run.values("curves", CURVE, arm=arm, fit=fit, model=run.leading)
        if within := [row for row in rows if row[0] <= end]:
            dash = "dash" if fit == "plain" else "solid"
            lines.append(Line(f"{fit.capitalize()} {model}", within, colour, 3, dash))
    lines.append(estimate_line("Later Kaplan-Meier", later, banded=True))
    bars = experts(run, arm)
    yield ResultCard(
        f"Later follow-up: {arm}",
        f"The band is the later estimate's 95% interval. {EXPERTS_BARS * bool(bars)}".strip(),
        survival_figure(lines, run.endpoint, run.unit, bars, at_risk(run, arm, "later")),
        csv="later-estimates" if run.rows("later-estimates") else "kaplan-meier",
        findings=list(_found_later(run, arm)),
    )


def _verdict(run: StoredRun, complete: list[Row], count: int) -> str:
    def score(kind: str, model: str | None) -> Iterator[float]:
        return (row["crps"] for row in complete if (row["kind"], row["model"]) == (kind, model))

    model, over = in_a_sentence(run.leading), f"{count} later estimate{'s' * (count > 1)}"
    best = complete[0]
    said = [f"Over {over}, the best score is {points(best['crps'])}, by “{best['name']}”."]
    said += [f"The study's result scores {crps:.1f}." for crps in score("result", None)]
    for fit in ("informed", "plain"):
        said += [f"The {fit} {model} model scores {crps:.1f}." for crps in score(fit, run.leading)]
    return " ".join(said)


def scores_card(run: StoredRun) -> Iterator[ResultCard]:
    if not (means := run.rows("mean-scores")):
        return
    count = sum(bool(row["at_risk"]) for row in run.rows("later-estimates"))
    complete = [row for row in means if row["estimates"] == count]
    findings = [_verdict(run, complete, count)] if complete else []
    if len(complete) < len(means):
        findings.append(
            "Only those who forecast every estimate are drawn, since other means cannot be "
            "compared with theirs. The table has the others too."
        )
    others = sum(row["kind"] != "expert" for row in complete)
    spared = [row for row in complete if row["kind"] == "expert"][_MOST_BARS - others :]
    if spared:
        findings.append(f"The picture leaves out the {len(spared)} experts who scored worst.")
    drawn = [(row["name"], row["kind"], row["crps"]) for row in complete if row not in spared]
    rows: list[list[Cell]] = [
        [row["name"], f"{row['crps']:.1f}", f"{row['within_90']} of {row['estimates']}"]
        for row in means
    ]
    yield ResultCard(
        "Scores against later follow-up",
        _CRPS,
        scores_figure(drawn) if drawn else None,
        Table(["Forecaster", "Mean CRPS", "In the 90% range"], rows),
        "later-scores",
        findings,
        folded="The scores, and whose ranges held",
    )
