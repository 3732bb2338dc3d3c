"""The reply that the answer form's script expects when its entries are sent."""

from collections.abc import Callable

from fastapi import Response
from fastapi.responses import JSONResponse

from app.domain.errors import Invalid
from app.domain.forms import Entries
from app.services.answers import TooLate


def sent_json(entries: Entries, send: Callable[[bool], None]) -> Response:
    """`send` is told whether the form was skipped."""
    skip = entries.get("intent") == "skip"
    try:
        send(skip)
    except Invalid as refusal:
        return JSONResponse({"unsent": True, "problems": refusal.problems}, 422)
    except TooLate as refusal:
        return JSONResponse({"unsent": True, "message": str(refusal)}, 409)
    return JSONResponse({"unsent": False, "sent": "skip" if skip else "answer"})
