"""A run's work: every arm's models, their restricted means, and any scores. No database."""

import math
from collections.abc import Iterator, Sequence
from itertools import count

from app.analysis.input_pools import (
    INPUT_POOLS,
    InputPool,
    input_pools_table,
    pool_notes,
    stated_pool,
)
from app.analysis.jobs import Job, Outcome, Progress
from app.analysis.result import StudyResult
from app.analysis.scored_study import describe_others, describe_settings
from app.domain.errors import Refused
from app.domain.setting_kinds import Setting, StatedSetting
from app.domain.table import Cell, Table
from app.features.survival.analysis import model_tables
from app.features.survival.analysis.arm_fits import ArmFits, every_model
from app.features.survival.analysis.arm_models import ArmModels
from app.features.survival.analysis.later_scores import later_tables
from app.features.survival.analysis.leading import leading_model, total_aics, totals_table
from app.features.survival.analysis.trial_tables import ceiling_at, drawn_times, trial_tables
from app.features.survival.rules.run_choices import RunChoices, cycle_count
from app.features.survival.rules.shown_curve import curve_end
from app.features.survival.rules.trial_data import TrialData
from app.features.survival.rules.units import time_in_words
from app.features.survival.stats.families import MODELS
from app.features.survival.stats.likelihood import time_for_events_at_zero


def _result(job: Job, trial: TrialData) -> StudyResult | None:
    """There is none to take until someone has answered one of the trial's questions."""
    data, keys = job.data, {key for arm in trial.arms for key in arm.asked.values()}
    if not any(data.answers_to(q) for key, q in data.places.items() if key in keys):
        return None
    scored_study = job.scored_study()
    scored_study.pool()  # Refuses, with the reason, weights that cannot be formed.
    return StudyResult(scored_study)


def _settings(job: Job, choices: RunChoices, result: StudyResult | None) -> Iterator[StatedSetting]:
    if result:
        yield stated_pool(job, result.name)
    yield Setting.HORIZON, time_in_words(choices.horizon, choices.horizon_unit)
    yield Setting.CYCLE, time_in_words(choices.cycle, choices.cycle_unit)
    yield Setting.DRAWS, f"{choices.draws:,}"
    yield Setting.RANDOM_SEED, str(choices.random_seed)
    if result and result.scored_study.scheme == "equal":
        yield from describe_others(job.data, job.settings)
    elif result:
        yield from describe_settings(result.scored_study)


def _notes(trial: TrialData, arms: Sequence[ArmFits], known_until: float) -> Iterator[str]:
    for arm in arms:
        patients = arm.models.arm.patients
        if time_for_events_at_zero(patients) is not None:
            yield (
                f"There are events at time 0 in {arm.name}, where most models have no density. "
                "They are fitted as if they came half way to the first later time."
            )
    if math.isfinite(known_until):
        until = time_in_words(float(f"{known_until:.2g}"), trial.unit)
        yield f"The general population's table ends at about {until}. No later time is checked."


def _answer_notes(result: StudyResult, arms: Sequence[ArmFits]) -> Iterator[str]:
    """Without those on other questions, or on weights that the result does not use."""
    study, asked = result.scored_study, [e for arm in arms for e in arm.models.asked.values()]
    yield from result.remarks_on(each.question.key for each in asked if each.missing)
    keys, noted = {each.question.key for each in asked}, study.data.noted
    for note in study.data.notes if study.scheme == "equal" else study.notes:
        if note not in noted or not keys.isdisjoint(noted[note]):
            yield note


def _about(trial: TrialData, choices: RunChoices, by_rule: str, reference: ArmFits) -> Table:
    horizon, cycle = choices.lengths_in(trial.unit)
    about: dict[str, Cell] = {
        "trial": trial.name,
        "event": trial.endpoint.value,
        "time_unit": trial.unit.value,
        "horizon": horizon,
        "cycle_length": cycle,
        "cycles": cycle_count(horizon, cycle),
        "draws": choices.draws,
        "random_seed": choices.random_seed,
        "leading_model": choices.leading or by_rule,
        "model_by_rule": by_rule,
        "reference_arm": reference.name,
    }
    return Table(list(about), [list(about.values())])


def run_survival(job: Job, progress: Progress) -> Outcome:
    trial, choices = TrialData.from_json(job.model), RunChoices.from_options(job.options)
    horizon, _ = choices.lengths_in(trial.unit)
    marks = [horizon, *(t for a in trial.arms for t in (*a.asked, curve_end(a.curve)))]
    times, result = drawn_times(max(marks), marks), _result(job, trial)
    result_of = result.of if result else None
    prepared = [ArmModels(arm, trial.unit, result_of, choices.left_out) for arm in trial.arms]
    total, done = 1 + sum(len(MODELS) * (1 + bool(each.beliefs)) for each in prepared), count(1)
    progress(0, total)
    arms, curves = [ArmFits(models, {}) for models in prepared], []
    for arm in arms:
        for which, made in every_model(arm.models, horizon, choices.draws, choices.random_seed):
            arm.made[which] = made
            if each := arm.get(*which):
                curves += [*model_tables.curve_rows(arm, each, times)]
            progress(next(done), total)
    if not curves:
        raise Refused("No model converged in any arm.")
    reference = next((a for a in arms if a.models.arm.label == choices.reference), arms[0])
    pools = [InputPool.of(each) for arm in arms for each in arm.models.results.values()]
    totals = total_aics(arms)
    tables = {
        "about": _about(trial, choices, leading_model(totals), reference),
        "restricted-means": model_tables.means_table(arms, horizon),
        "differences": model_tables.differences_table(arms, reference, horizon),
        "fits": model_tables.fits_table(trial, arms, max(marks)),
        "total-aic": totals_table(totals),
        "curves": Table(model_tables.CURVE_COLUMNS, curves),
        "parameters": model_tables.parameters_table(arms),
        "parameter-draws": model_tables.parameter_draws_table(arms, choices.draws),
        **trial_tables(trial, arms, times),
        INPUT_POOLS: input_pools_table(pools),
        **later_tables(arms),
    }
    known = times[ceiling_at(trial, times) >= 0]
    notes = [*_notes(trial, arms, known[-1] if 0 < len(known) < len(times) else math.inf)]
    if result:
        notes += [*pool_notes(job.data, pools), *_answer_notes(result, arms)]
    settings = list(_settings(job, choices, result))
    return Outcome({name: table for name, table in tables.items() if table.rows}, settings, notes)
