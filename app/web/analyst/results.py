"""Scores, weights and pooled quantiles."""

from fastapi import APIRouter, Request, Response

from app.domain.errors import Refused
from app.domain.items import has_items
from app.services.dependence import has_dependence
from app.store.sessions import sessions
from app.web.access import Member
from app.web.analyst.bench import BenchAsked, bench_page, refused_settings
from app.web.rendering import page, redirect
from app.web.site import DbHandle

router = APIRouter()


@router.get("")
def study_home(request: Request, db: DbHandle, staff: Member) -> Response:
    """Opens where the work is."""
    held = sessions(db, staff.study.id)
    running = [session for session in held if session.ended_at is None]
    if not staff.facilitates or (held and not running):
        return redirect(request, f"{request.url.path}/results")
    where = f"sessions/{running[-1].id}" if running else "questions"
    return redirect(request, f"{request.url.path}/{where}")


@router.get("/results")
def results_page(request: Request, asked: BenchAsked) -> Response:
    if not asked.record.statements:
        if has_dependence(asked.record):
            return redirect(request, f"{request.url.path}/dependence{asked.query()}")
        if has_items(asked.record):
            return redirect(request, f"{request.url.path}/other{asked.query()}")
        return page(request, "analyst/no_answers.html", notes=asked.record.notes)
    try:
        bench = asked.bench()
    except Refused as refusal:
        return refused_settings(request, "analyst/results.html", asked, refusal)
    return bench_page(request, "analyst/results.html", asked, bench=bench)
