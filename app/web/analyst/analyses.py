"""Robustness checks, validation and stored analyses."""

from collections.abc import Sequence
from typing import Annotated, Any
from urllib.parse import urlencode

from fastapi import APIRouter, Depends, Request, Response

from app.analysis.fingerprints import EARLIER_VERSION, Freshness
from app.analysis.result_tables import POOLED
from app.analysis.scored_study import describe_settings
from app.charts.validation import robustness_figure, validation_figure
from app.domain.analyses import AnalysisKind, AnalysisState
from app.domain.errors import NotFound, Refused
from app.domain.titles import with_titles
from app.services.changes import Staff
from app.services.results import stored_analyses
from app.services.results.model_runs import RUN_KINDS, freshness_of, settings_today, start_run
from app.services.results.study_data import study_data_for
from app.services.studies.studies import note_export
from app.store import analyses as stored
from app.store.engine import Db
from app.store.tables import Analysis
from app.web.access import Forbidden, Member
from app.web.analyst.selection import Selected, Selection
from app.web.rendering import csv_download, form_again, fragment, page, redirect
from app.web.site import DbHandle, Posted, site_of

router = APIRouter(prefix="/analyses")

_FIGURES = {AnalysisKind.ROBUSTNESS: robustness_figure, AnalysisKind.VALIDATION: validation_figure}
_TABLE_TITLES = {
    "summary": "By size of subset",
    "subsets": "Each subset",
    "bins": "Where the true values fell",
    POOLED: "The result",
    "pools": "The Classical Model's pool under each set of weights",
}


def _analysis(db: DbHandle, staff: Member, analysis_id: int) -> Analysis:
    return stored_analyses.analysis_in(db, staff, analysis_id)


Stored = Annotated[Analysis, Depends(_analysis)]


def _discardable(staff: Member, analysis: Stored) -> Analysis:
    if not stored_analyses.may_discard(staff, analysis):
        raise Forbidden("Only its author or a facilitator can do this to an analysis.")
    return analysis


Discardable = Annotated[Analysis, Depends(_discardable)]


def _url(analysis: Analysis) -> str:
    return f"/studies/{analysis.study_id}/analyses/{analysis.id}"


def _table_title(name: str) -> str:
    return _TABLE_TITLES.get(name, name.replace("-", " ").capitalize())


def _standing(db: Db, staff: Staff, analysis: Analysis) -> Freshness:
    kind = RUN_KINDS.get(analysis.kind)
    return freshness_of(db, staff.study, study_data_for(db, staff), analysis, kind)


def listed_runs(
    db: Db, staff: Staff, runs: Sequence[Analysis]
) -> list[tuple[Analysis, AnalysisState, Freshness]]:
    stored_analyses.withhold_names(db, staff, runs)
    return [(run, stored_analyses.state_of(run), _standing(db, staff, run)) for run in runs]


def _listing(db: Db, staff: Staff, selection: Selection) -> dict[str, Any]:
    try:
        scored_study = selection.scored_study() if selection.data.statements else None
        refusal = scored_study.missing if scored_study else ""
    except Refused as reason:
        scored_study, refusal = None, str(reason)
    every = stored.analyses(db, staff.study.id)
    cleared = [a for a in every if a.state is AnalysisState.CLEARED]
    stored_analyses.withhold_names(db, staff, cleared)
    listed = [a for a in every if a.kind not in RUN_KINDS and a not in cleared]
    return {
        "selection": selection,
        "scored_study": scored_study,
        "refusal": refusal,
        "settings": list(describe_settings(scored_study)) if scored_study else [],
        "cleared": [(a, stored_analyses.may_discard(staff, a)) for a in cleared],
        "analyses": listed_runs(db, staff, listed),
    }


@router.get("")
def list_page(request: Request, db: DbHandle, staff: Member, selection: Selected) -> Response:
    return page(request, "analyst/analyses.html", **_listing(db, staff, selection))


@router.post("")
def store(
    request: Request, db: DbHandle, staff: Member, selection: Selected, entries: Posted
) -> Response:
    keep = stored_analyses.start_check if "check" in entries else stored_analyses.save_scores
    database_url = site_of(request).settings.database()
    try:
        analysis = keep(db, staff, selection.scored_study(), entries, database_url)
    except Refused as refusal:
        return form_again(
            request, "analyst/analyses.html", entries, refusal, **_listing(db, staff, selection)
        )
    return redirect(request, _url(analysis))


def _model_address(db: Db, staff: Staff, analysis: Analysis) -> str:
    """Under any weights or pooling that the run tried in place of the study's result."""
    kind = RUN_KINDS.get(analysis.kind)
    address = kind.address(db, staff.study, analysis.options) if kind else ""
    if not (address and analysis.options.get("tried")):
        return address
    tried = urlencode(settings_today(staff.study, analysis).alone)
    return f"{address}{'&' if '?' in address else '?'}{tried}"


@router.get("/{analysis_id:id}")
def analysis_page(request: Request, db: DbHandle, staff: Member, analysis: Stored) -> Response:
    state = stored_analyses.state_of(analysis)
    outcome = (
        stored_analyses.outcome_of(db, staff, analysis) if state is AnalysisState.DONE else None
    )
    settings = stored_analyses.stored_settings(analysis)
    # Scores that were stored without a result lead to the Classical Model's numbers, as they did.
    entries = settings.alone if outcome and POOLED in outcome.tables else settings.to_entries()
    draw, kind = _FIGURES.get(analysis.kind), RUN_KINDS.get(analysis.kind)
    return page(
        request,
        "analyst/analysis.html",
        analysis=analysis,
        state=state,
        outcome=outcome,
        table_title=_table_title,
        figure=draw(outcome) if draw and outcome else None,
        of_model=kind is not None,
        model_address=_model_address(db, staff, analysis),
        cards_template=kind.template if kind else "",
        shown=list(kind.show(outcome)) if kind and outcome else [],
        standing=_standing(db, staff, analysis),
        may_discard=stored_analyses.may_discard(staff, analysis),
        kept=stored_analyses.kept_choices(analysis) if state is AnalysisState.CLEARED else [],
        earlier_version=EARLIER_VERSION,
        settings_query=urlencode(entries),
    )


@router.get("/{analysis_id:id}/progress")
def progress(request: Request, analysis: Stored) -> Response:
    if stored_analyses.state_of(analysis) is not AnalysisState.RUNNING:
        return Response(status_code=204, headers={"HX-Refresh": "true"})
    return fragment(request, "analyst/progress.html", analysis=analysis)


@router.get("/{analysis_id:id}/{name}.csv")
def table(db: DbHandle, staff: Member, analysis: Stored, name: str) -> Response:
    tables = stored_analyses.outcome_of(db, staff, analysis).tables
    if name not in tables:
        raise NotFound("There is no such table.")
    note_export(db, staff, f"{name} of the analysis “{analysis.name}”")
    titles = dict(analysis.inputs.get("titles", ()))
    return csv_download(with_titles(tables[name], titles), f"{analysis.name}-{name}")


@router.post("/{analysis_id:id}/cancel")
def cancel(request: Request, db: DbHandle, analysis: Discardable) -> Response:
    stored_analyses.cancel(db, analysis)
    return redirect(request, _url(analysis))


@router.post("/{analysis_id:id}/again")
def run_again(request: Request, db: DbHandle, staff: Member, analysis: Discardable) -> Response:
    if analysis.state is not AnalysisState.CLEARED:
        return redirect(request, _url(analysis))
    database_url = site_of(request).settings.database()
    try:
        if kind := RUN_KINDS.get(analysis.kind):
            chosen = analysis.name, analysis.options, settings_today(staff.study, analysis)
            start_run(db, staff, kind, *chosen, database_url, analysis)
        else:
            stored_analyses.run_again(db, staff, analysis, database_url)
    except Refused as refusal:
        return redirect(request, _url(analysis), f"It was not run. {refusal}", kind="problem")
    return redirect(request, _url(analysis))


@router.post("/{analysis_id:id}/report")
def choose_for_report(
    request: Request, db: DbHandle, staff: Member, analysis: Discardable, entries: Posted
) -> Response:
    wanted = "in_report" in entries
    stored_analyses.choose_for_report(db, staff, analysis, wanted=wanted)
    done = "It is in the report again." if wanted else "It is left out of the report."
    return redirect(request, _url(analysis), done)


@router.post("/{analysis_id:id}/delete")
def delete(request: Request, db: DbHandle, staff: Member, analysis: Discardable) -> Response:
    home = "models" if analysis.kind in RUN_KINDS else "analyses"
    stored_analyses.delete(db, staff, analysis)
    return redirect(request, f"/studies/{staff.study.id}/{home}", "The analysis is deleted.")
