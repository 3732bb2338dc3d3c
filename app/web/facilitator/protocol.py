"""The steps of a study's protocol, each with its switch and its settings."""

from fastapi import APIRouter, Request, Response

from app.domain.errors import Invalid
from app.domain.steps import Steps
from app.services.crossover import edit_crossover
from app.services.preparation import consent_summary
from app.services.steps import edit_step, steps_of
from app.store import studies
from app.store.preparation import attestations
from app.store.tables import Attestation
from app.web.access import Facilitator
from app.web.rendering import form_again, page, redirect
from app.web.site import DbHandle, Posted

router = APIRouter(prefix="/protocol")

_PAGE = "facilitator/protocol.html"


def _entries(steps: Steps) -> dict[str, str]:
    return {name: str(value) for name, value in steps.to_json().items() if value is not False}


@router.get("")
def protocol_page(request: Request, staff: Facilitator) -> Response:
    steps = steps_of(staff.study)
    return page(request, _PAGE, entries=_entries(steps), steps=steps)


@router.get("/record")
def record_page(request: Request, db: DbHandle, staff: Facilitator) -> Response:
    said: dict[int, list[Attestation]] = {}
    for attestation, expert in attestations(db, staff.study.id):
        said.setdefault(expert.id, []).append(attestation)
    return page(
        request,
        "facilitator/preparation.html",
        experts=studies.experts(db, staff.study.id),
        said=said,
        consent=consent_summary(db, staff.study),
    )


@router.post("/{step}")
def save_step(
    request: Request, db: DbHandle, staff: Facilitator, step: str, entries: Posted
) -> Response:
    try:
        if step == "crossover":
            edit_crossover(db, staff, entries)
        else:
            edit_step(db, staff, step, entries)
    except Invalid as refusal:
        steps = steps_of(staff.study)
        return form_again(request, _PAGE, _entries(steps) | entries, refusal, steps=steps)
    url = f"/studies/{staff.study.id}/protocol"
    if "switch" in entries:
        return redirect(request, f"{url}#step-{step}")
    return redirect(request, url, "The step is saved.")
