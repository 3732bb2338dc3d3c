"""The report's section on trials: what experts were shown, and the study's result on it."""

from app.domain.document import Heading, Paragraph
from app.domain.numbers import percent
from app.domain.table import Cell
from app.features.survival import store
from app.features.survival.analysis.trial_tables import RESULT_LEVELS, drawn_times
from app.features.survival.charts.curves import Line, population_line, result_bars, survival_figure
from app.features.survival.report.arms import EXPERTS_BARS, numbers_at_risk
from app.features.survival.report.words import percent_span, times_in_words, when
from app.features.survival.rules.stored import population_at
from app.features.survival.service.runs import stored_runs
from app.report.blocks import Blocks, counted_as, figures, picture, see, table
from app.report.section import ReportPart, Section
from app.report.source import ReportSource
from app.store.tables import Arm, Trial


def _arm(source: ReportSource, trial: Trial, arm: Arm) -> Blocks:
    curve, asked, unit = arm.curve, store.asked_of(source.db, arm.id), trial.unit
    end, at_end, lower, upper = curve["steps"][-1]
    name = arm.name or "All patients"
    yield Paragraph(
        f"{name}: {counted_as(curve['patients'], 'patient')}, with "
        f"{counted_as(curve['events'], 'event')} by {when(end, unit)}. The curve ends there, at "
        f"{percent(at_end)} (95% interval {percent_span(lower, upper)}). "
        + (
            f"The questions ask about {times_in_words(asked, unit)}."
            if asked
            else "No question asks about this arm."
        )
    )
    points: list[list[float]] = []
    rows: list[list[Cell]] = []
    for time, question in asked.items():
        result = source.result_of(question)
        if result is None or result.missing:
            rows.append([when(time, unit), question.key, "–", "–", "No result"])
            continue
        shares = [value / 100 for value in result.pools.quantiles(result.formed, RESULT_LEVELS)]
        points.append([time, *shares])
        span = percent_span(shares[0], shares[-1])
        rows.append([when(time, unit), question.key, percent(shares[2]), span, result.name])
    lines = [Line("Kaplan-Meier", curve["steps"], banded=True, stepped=True)]
    if trial.population:
        times = drawn_times(max([end, *asked]))
        known = zip(times, population_at(trial.population, times, unit), strict=True)
        lines += population_line([row for row in known if row[1] >= 0])
    at_risk = [[time, count] for time, count in curve["at_risk"]]
    caption = [f"{name}: the Kaplan-Meier curve, with its 95% interval."]
    caption += [numbers_at_risk(at_risk, unit.value), *([EXPERTS_BARS] if points else [])]
    figure = survival_figure(lines, trial.endpoint, unit, result_bars(points), at_risk)
    yield picture(" ".join(caption), figure)
    if points:
        heads = ["Time", "Question", *figures("Median", "90% range"), "Pool"]
        yield from table(f"{name}: the study's result", heads, rows)


def _trials(source: ReportSource) -> Blocks:
    for trial in store.trials(source.db, source.study.id):
        yield Heading(trial.name)
        ceiling = " They also saw a general population's survival." if trial.population else ""
        yield Paragraph(
            "Beside each question, experts saw its arm's Kaplan-Meier curve, with a 95% interval "
            f"and the numbers at risk.{ceiling} They were given no patient's row, and no later "
            "follow-up."
        )
        for arm in store.arms(source.db, trial.id):
            yield from _arm(source, trial, arm)
        if any(run.state == "done" for run in stored_runs(source.db, trial)):
            yield see("models", "The models that were fitted to this trial are in {}.")


TRIALS = Section("survival", "Survival beyond the trial", ReportPart.FINDINGS, _trials)
