"""Results of the questions that are not about one quantity."""

from fastapi import APIRouter, Request, Response

from app.charts.reveal import item_figures
from app.domain.errors import NotFound
from app.domain.items import ItemResult, item_results
from app.services.studies import note_export
from app.web.access import Member
from app.web.analyst.bench import Asked, BenchAsked
from app.web.rendering import csv_download, page
from app.web.site import DbHandle

router = APIRouter(prefix="/results/other")


def _result(asked: Asked, key: str) -> ItemResult:
    for result in item_results(asked.record):
        if result.key == key:
            return result
    raise NotFound("There is no such question in these results.")


@router.get("")
def items_page(request: Request, asked: BenchAsked) -> Response:
    shown = [(result, item_figures(result)) for result in item_results(asked.record)]
    return page(request, "analyst/items.html", asked=asked, shown=shown)


@router.get("/summary.csv")
def summary(db: DbHandle, staff: Member, asked: BenchAsked, item: str) -> Response:
    table = _result(asked, item).table
    note_export(db, staff, f"the summary of {item}")
    return csv_download(table, f"{item}-summary")
