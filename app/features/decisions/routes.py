"""Editing and running formula models, population models and tables of simulations."""

from contextlib import suppress
from typing import Annotated, Any, Literal

from fastapi import APIRouter, Depends, Request, Response

from app.analysis.input_pools import OwnPool
from app.domain.analyses import AnalysisKind
from app.domain.errors import Refused
from app.domain.forms import Entries
from app.features.decisions import service
from app.features.decisions.formats import read_simulations
from app.features.decisions.rules.examples import starting_entries
from app.features.decisions.rules.expressions import DISTRIBUTIONS, FUNCTIONS, quoted_key, written
from app.features.decisions.rules.form_rows import FormRows
from app.features.decisions.rules.formula_model import formula_inputs
from app.features.decisions.rules.research import GROUP_FIELDS
from app.features.dependence.analysis.results import COPULA_LABELS
from app.formats.isolation import read_isolated
from app.services.changes import Staff
from app.services.results.model_runs import RUN_KINDS, start_run
from app.services.results.study_data import study_data_for
from app.services.stale_forms import may_change, theirs_of
from app.store.engine import Db
from app.store.tables import DecisionModel
from app.web.access import Member
from app.web.carried import Carried
from app.web.rendering import form_again, fragment, page, redirect
from app.web.site import DbHandle, Posted, site_of
from app.web.uploads import MAX_BODY, Sent, leave_upload

router = APIRouter(prefix="/models/decisions")

_EDITOR = "features/decisions/model.html"
_TITLES = {
    AnalysisKind.FORMULAS: "Formula model",
    AnalysisKind.POPULATION: "Population model",
    AnalysisKind.SIMULATIONS: "Table of simulations",
}


def _model(db: DbHandle, staff: Member, model_id: int) -> DecisionModel:
    return service.model_in(db, staff.study, model_id)


def _new(staff: Member, kind: Literal["formulas", "population"] = "formulas") -> DecisionModel:
    return service.new_model(staff.study, AnalysisKind(kind))


Stored = Annotated[DecisionModel, Depends(_model)]
New = Annotated[DecisionModel, Depends(_new)]


def _url(model: DecisionModel) -> str:
    return f"/studies/{model.study_id}/models/decisions/{model.id}"


def _parameters(db: Db, staff: Staff, model: DecisionModel, entries: Entries) -> dict[str, Any]:
    """Those of the formulas in the form or, while these have a fault, of the saved ones."""
    saved = model.definition or {}
    typed = dict(entries) if model.kind is AnalysisKind.FORMULAS else saved
    for definition in (typed, saved):
        with suppress(Refused):
            names = service.parameters_of(db, staff, model.kind, definition)
            return {"parameters": names, "parameters_known": definition is typed}
    return {"parameters": [], "parameters_known": False}


def _context(db: Db, staff: Staff, model: DecisionModel, rows: FormRows) -> dict[str, Any]:
    context = {
        "model": model,
        "title": _TITLES[model.kind],
        "editable": may_change(staff, model),
        "rows": rows,
        "group_fields": GROUP_FIELDS,
        **_parameters(db, staff, model, rows.entries),
    }
    if model.kind is not AnalysisKind.FORMULAS:
        return context
    data = study_data_for(db, staff)
    return context | {
        "questions": formula_inputs(data),
        "quoted_key": quoted_key,
        "supply": service.supply_of(db, staff.study),
        "written": written,
        "pairs": data.of_method("dependence"),
        "copulas": COPULA_LABELS.items(),
        "operations": FUNCTIONS,
        "distributions": DISTRIBUTIONS,
        "own_pool": OwnPool.of(model.settings or {}),
    }


def _run(request: Request, db: Db, staff: Staff, model: DecisionModel) -> str:
    options = service.run_options(model.kind, model.settings) | {"model": model.key}
    settings = Carried(request).settings
    database = site_of(request).settings.database()
    run = start_run(db, staff, RUN_KINDS[model.kind], model.name, options, settings, database)
    return f"/studies/{staff.study.id}/analyses/{run.id}"


def _submit(
    request: Request, db: Db, staff: Staff, model: DecisionModel, entries: Entries
) -> Response:
    try:
        if model.kind is AnalysisKind.SIMULATIONS:
            definition = model.definition
        else:
            definition = service.typed_definition(db, staff, model.kind, entries)
        chosen = service.as_chosen(entries)
        if may_change(staff, model):
            service.save(db, staff, model, definition, chosen)
        elif "run" not in entries or not service.is_unchanged(model, definition, chosen):
            model = service.save_copy(db, staff, model, definition, chosen)
    except Refused as refusal:
        theirs = theirs_of(refusal)
        context = _context(db, staff, model, FormRows(entries, theirs))
        return form_again(request, _EDITOR, entries, refusal, theirs=theirs, **context)
    if "run" not in entries:
        return redirect(request, _url(model), "The model is saved.")
    try:
        return redirect(request, _run(request, db, staff, model))
    except Refused as refusal:
        return redirect(request, _url(model), f"The model is saved. {refusal}", kind="problem")


@router.get("/new")
def new_page(request: Request, db: DbHandle, staff: Member, model: New) -> Response:
    entries = starting_entries(model.kind, in_example=staff.study.is_example)
    context = _context(db, staff, model, FormRows(entries, {}))
    return page(request, _EDITOR, entries=entries, **context)


@router.post("/new")
def create(request: Request, db: DbHandle, staff: Member, model: New, entries: Posted) -> Response:
    return _submit(request, db, staff, model, entries)


@router.post("/upload", max_body_size=MAX_BODY)
def upload(request: Request, db: DbHandle, staff: Member, sent: Sent) -> Response:
    model = service.new_model(staff.study, AnalysisKind.SIMULATIONS)
    try:
        if len(sent.files) not in (1, 2):
            raise Refused("Choose the file of costs and effects.")
        entries = sent.entries | {"name": sent.files[0][0][:100]}
        drawn = read_isolated(sent.names, read_simulations, *sent.files)
        service.save(db, staff, model, drawn.to_json(), entries)
    except Refused as refusal:
        return fragment(request, "features/decisions/upload_problem.html", message=str(refusal))
    try:
        return leave_upload(request, _run(request, db, staff, model), "")
    except Refused as refusal:
        return leave_upload(request, _url(model), f"The table is saved. {refusal}")


@router.get("/{model_id:id}")
def model_page(request: Request, db: DbHandle, staff: Member, model: Stored) -> Response:
    entries = service.model_entries(model)
    context = _context(db, staff, model, FormRows(entries, {}))
    return page(request, _EDITOR, entries=entries, **context)


@router.post("/{model_id:id}")
def edit(request: Request, db: DbHandle, staff: Member, model: Stored, entries: Posted) -> Response:
    return _submit(request, db, staff, model, entries)


@router.post("/{model_id:id}/delete")
def delete(request: Request, db: DbHandle, staff: Member, model: Stored) -> Response:
    service.delete(db, staff, model)
    return redirect(request, f"/studies/{staff.study.id}/models", "The model is deleted.")
