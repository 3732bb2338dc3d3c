"""The Models page, which gathers a section for each sort of model."""

from collections.abc import Callable
from typing import Any

from fastapi import APIRouter, Request, Response

from app.report.models import RUN_KINDS
from app.store import analyses as stored
from app.store.decision_models import decision_models
from app.store.engine import Db
from app.store.tables import Study
from app.web.access import Member
from app.web.analyst import networks, series
from app.web.analyst.analyses import listed_runs
from app.web.rendering import page
from app.web.site import DbHandle

router = APIRouter(prefix="/models")

# templates/models/sections/<key>.html shows what its function returns, as `section`.
SECTIONS: dict[str, Callable[[Db, Study], Any]] = {
    "decisions": lambda db, study: decision_models(db, study.id),
    "networks": networks.section,
    "forecasts": series.section,
}


@router.get("")
def models_page(request: Request, db: DbHandle, staff: Member) -> Response:
    runs = [run for run in stored.analyses(db, staff.study.id) if run.kind in RUN_KINDS]
    sections = {key: read(db, staff.study) for key, read in SECTIONS.items()}
    return page(request, "models/home.html", sections=sections, runs=listed_runs(db, staff, runs))
