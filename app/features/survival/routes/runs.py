"""Starting a run of a trial's models, and its files by model cycle."""

from dataclasses import fields
from typing import Any

from fastapi import APIRouter, Request, Response

from app.domain.analyses import AnalysisKind
from app.domain.column_values import TimeUnit
from app.domain.errors import NotFound, Refused
from app.domain.progress_bar import stage
from app.domain.table import Table
from app.features.survival import store
from app.features.survival.analysis.by_cycle import (
    cycle_draws_table,
    cycles_table,
    usual_draws,
    with_draws,
)
from app.features.survival.analysis.stored_run import StoredRun
from app.features.survival.report.run import SURVIVAL
from app.features.survival.rules.run_choices import RunChoices
from app.features.survival.rules.times import when
from app.features.survival.service import runs
from app.features.survival.service.trials import trial_in
from app.features.survival.stats.families import MODELS
from app.services.changes import Staff
from app.services.results.model_runs import start_run
from app.services.results.stored_analyses import outcome_of
from app.services.studies.studies import note_export
from app.store.engine import Db
from app.store.tables import Analysis, Trial
from app.web.access import Member
from app.web.analyst.analyses import Stored, listed_runs
from app.web.carried import Carried
from app.web.jobs.marks import made_in_child
from app.web.rendering import csv_download, form_again, page, redirect
from app.web.site import DbHandle, Posted, site_of

router = APIRouter()

_PAGE = "features/survival/run.html"


def _context(db: Db, staff: Staff, trial: Trial) -> dict[str, Any]:
    times = runs.asked_times(db, trial)
    return {
        "trial": trial,
        "arms": [(arm.label, arm.name) for arm in store.arms(db, trial.id)],
        "times": {key: when(time, trial.unit) for key, time in times.items()},
        "units": [(unit.value, unit.value) for unit in TimeUnit],
        "models": [(key, family.label) for key, family in MODELS.items()],
        "runs": listed_runs(db, staff, runs.stored_runs(db, trial)),
    }


@router.get("/trials/{trial_id:id}/run")
def run_page(request: Request, db: DbHandle, staff: Member, trial_id: int) -> Response:
    trial = trial_in(db, staff.study, trial_id)
    wanted = Carried(request).others_named(*(field.name for field in fields(RunChoices)))
    return page(
        request, _PAGE, entries=runs.run_entries(db, trial, wanted), **_context(db, staff, trial)
    )


@router.post("/trials/{trial_id:id}/run")
def run(request: Request, db: DbHandle, staff: Member, trial_id: int, entries: Posted) -> Response:
    trial = trial_in(db, staff.study, trial_id)
    database_url, settings = site_of(request).settings.database(), Carried(request).settings
    try:
        choices = runs.read_run(db, trial, entries)
        name, options = runs.run_name(db, trial, choices), choices.to_options()
        runs.remember(db, staff, trial_id, choices)
        options |= {"trial": trial.key}
        analysis = start_run(db, staff, SURVIVAL, name, options, settings, database_url)
    except Refused as refusal:
        trial = trial_in(db, staff.study, trial_id)
        return form_again(request, _PAGE, entries, refusal, **_context(db, staff, trial))
    return redirect(request, f"/studies/{staff.study.id}/analyses/{analysis.id}")


def _finished(db: Db, staff: Staff, analysis: Analysis) -> StoredRun:
    if analysis.kind is not AnalysisKind.SURVIVAL:
        raise NotFound("This is not a run of a trial's models.")
    stage("Working out each cycle", until=0.6)
    return StoredRun(outcome_of(db, staff, analysis))


def _file(db: Db, staff: Staff, analysis: Analysis, table: Table, name: str) -> Response:
    note_export(db, staff, f"{name} of the analysis “{analysis.name}”")
    return csv_download(table, f"{analysis.name}-{name}")


@router.get(
    "/analyses/{analysis_id:id}/survival/cycles.csv", dependencies=[made_in_child("the file")]
)
def cycles(db: DbHandle, staff: Member, analysis: Stored) -> Response:
    return _file(db, staff, analysis, cycles_table(_finished(db, staff, analysis)), "cycles")


@router.get(
    "/analyses/{analysis_id:id}/survival/draws.csv", dependencies=[made_in_child("the file")]
)
def cycle_draws(db: DbHandle, staff: Member, analysis: Stored, model: str = "") -> Response:
    finished = _finished(db, staff, analysis)
    if not (fit := with_draws(finished).get(model or usual_draws(finished))):
        raise NotFound("This run has no draws of that model. Choose one on the run's page.")
    name = f"{fit['arm']} {fit['fit']} {fit['model']} draws"
    return _file(db, staff, analysis, cycle_draws_table(finished, fit), name)
