"""The console's button for the constant-hazard scenario."""

from fastapi import APIRouter, Request, Response

from app.features.survival.service.scenario import show_scenario
from app.web.access import Facilitator
from app.web.facilitator.sessions import to_console
from app.web.sending import AFTER_QUEUED_SAVES
from app.web.site import DbHandle

router = APIRouter()


@router.post("/sessions/{session_id:id}/scenario", dependencies=[AFTER_QUEUED_SAVES])
def show(
    request: Request, db: DbHandle, staff: Facilitator, session_id: int, step: int
) -> Response:
    show_scenario(db, staff, session_id, step)
    return to_console(request, staff, session_id)
