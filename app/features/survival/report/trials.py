"""The report's section on trials: what experts were shown, and the study's result on it."""

from collections import Counter
from datetime import datetime

from app.domain.column_values import Showing
from app.domain.document import Column, Heading, Paragraph
from app.domain.numbers import percent
from app.domain.table import Cell
from app.features.survival import store
from app.features.survival.analysis.trial_tables import RESULT_LEVELS, drawn_times
from app.features.survival.charts.curves import (
    estimate_line,
    population_line,
    result_bars,
    survival_figure,
)
from app.features.survival.log_kinds import SurvivalLog
from app.features.survival.report.arms import EXPERTS_BARS, numbers_at_risk
from app.features.survival.report.words import percent_span, times_in_words
from app.features.survival.rules.stored import population_at
from app.features.survival.rules.times import when
from app.features.survival.service.runs import stored_runs
from app.features.survival.service.shown import shown_arm
from app.features.survival.service.trials import called
from app.report.blocks import Blocks, counted_as, figures, in_a_list, moment, picture, see, table
from app.report.section import ReportPart, Section
from app.report.source import ReportSource
from app.store import studies
from app.store.answers import StoredAnswer
from app.store.tables import Arm, Trial

_REDRAWN = {
    SurvivalLog.TRIAL_CORRECTED.stored,
    SurvivalLog.TRIAL_PATIENTS_REPLACED.stored,
    SurvivalLog.TRIAL_POPULATION_READ.stored,
    SurvivalLog.TRIAL_POPULATION_REMOVED.stored,
}


def _arm(source: ReportSource, trial: Trial, arm: Arm) -> Blocks:
    curve, asked, unit = arm.curve, store.asked_of(source.db, arm.id), trial.unit
    end, at_end, lower, upper = curve["steps"][-1]
    name = arm.name or "All patients"
    yield Paragraph(
        f"{called(arm)} has {counted_as(curve['patients'], 'patient')}, with "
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
    lines = [estimate_line("Kaplan-Meier", curve["steps"], banded=True)]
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
        heads: list[Column | str] = ["Time", "Question", *figures("Median", "90% range"), "Pool"]
        yield from table(f"{name}: the study's result", heads, rows)


def _answers(source: ReportSource, trial: Trial) -> list[StoredAnswer]:
    """Those that count."""
    given, arms = source.study_answers, store.arms(source.db, trial.id)
    keys = {q.key for arm in arms for q in store.asked_of(source.db, arm.id).values()}
    return [
        answer
        for answer in given.stated.values()
        if given.key_in_results(given.questions[given.rounds[answer.round_id].question_id]) in keys
    ]


def _last_redrawn(source: ReportSource, trial: Trial) -> datetime | None:
    """The log knows a trial by the name that it had at the time."""
    name = trial.name
    for event in reversed(studies.events(source.db, source.study.id)):
        if event.fields.get("name") == name:
            if event.kind in _REDRAWN:
                return event.at
            if event.kind == SurvivalLog.TRIAL_RENAMED.stored:
                name = event.fields["old_name"]
    return None


def _what_was_shown(source: ReportSource, trial: Trial) -> Blocks:
    arms = store.arms(source.db, trial.id)
    shown = ["its arm's Kaplan-Meier curve with a 95% interval", "the numbers at risk"]
    if others := len(shown_arm(source.db, arms[0]).others):
        shown.append("the other arm's curve" if others == 1 else "the other arms' curves")
    if trial.population:
        shown.append("a general population's survival")
    yield Paragraph(
        f"Beside each question about this trial, experts are shown {in_a_list(shown)}. They are "
        "shown no patient's row, and no later follow-up."
    )
    if trial.population and (reading := trial.population.get("reading")):
        yield Paragraph(f"The general population: {reading}")
    if not (answers := _answers(source, trial)):
        return
    seen, every = Counter(answer.shown for answer in answers), f"of {len(answers)}"
    if count := seen[Showing.SCENARIO]:
        yield Paragraph(
            f"Of the answers that count, {count} {every} came after the constant-hazard scenario "
            "was shown. It continues the hazard of the trial's late period, and an expert sees it "
            "only after a first answer."
        )
    if count := len(answers) - seen[Showing.CURVE] - seen[Showing.SCENARIO]:
        yield Paragraph(
            f"Of the answers that count, {count} {every} came without this curve: they were "
            "imported, or given before their question was tied to the trial.",
            "warning",
        )
    changed = _last_redrawn(source, trial)
    beside = (answer for answer in answers if answer.shown in (Showing.CURVE, Showing.SCENARIO))
    if changed and (count := sum(answer.created_at < changed for answer in beside)):
        yield Paragraph(
            f"The trial's data were changed on {moment(changed)} UTC. Of the answers that count, "
            f"{count} {every} came before that, so their experts may have seen another picture.",
            "warning",
        )


def _trials(source: ReportSource) -> Blocks:
    for trial in store.trials(source.db, source.study.id):
        yield Heading(trial.name)
        yield from _what_was_shown(source, trial)
        for arm in store.arms(source.db, trial.id):
            yield from _arm(source, trial, arm)
        if any(run.state == "done" and run.in_report for run in stored_runs(source.db, trial)):
            yield see("models", "The models that were fitted to this trial are in {}.")


TRIALS = Section("survival", "Survival beyond the trial", ReportPart.FINDINGS, _trials)
