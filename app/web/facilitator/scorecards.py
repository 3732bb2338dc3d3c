"""Giving experts their scorecards."""

from fastapi import APIRouter, Request, Response

from app.services.scorecards import give_scorecards, standings
from app.services.steps import steps_of
from app.web.access import Facilitator
from app.web.rendering import page, redirect
from app.web.site import DbHandle, Posted, whole

router = APIRouter(prefix="/scorecards")


@router.get("")
def scorecards_page(request: Request, db: DbHandle, staff: Facilitator) -> Response:
    on = steps_of(staff.study).scorecards
    return page(request, "facilitator/scorecards.html", on=on, standings=standings(db, staff))


@router.post("")
def give(request: Request, db: DbHandle, staff: Facilitator, entries: Posted) -> Response:
    whom = entries.get("expert")
    given = give_scorecards(db, staff, None if whom == "all" else whole(whom))
    notice = f"Scorecards given: {given}. Experts find theirs through their personal link."
    return redirect(request, request.url.path, notice)
