"""Results of the questions that are not about one quantity."""

from fastapi import APIRouter, Request, Response

from app.charts.reveal import item_figures
from app.domain.items import item_results
from app.services import items
from app.services.studies import note_export
from app.web.access import Member
from app.web.analyst.bench import BenchAsked, draws_and_seed
from app.web.rendering import csv_download, page
from app.web.site import DbHandle

router = APIRouter(prefix="/results/other")


@router.get("")
def items_page(request: Request, asked: BenchAsked) -> Response:
    results = item_results(items.kept_answers(asked.record, asked.settings))
    shown = [(result, item_figures(result)) for result in results]
    out = [asked.record.label(n) for n in asked.settings.left_out(asked.record)]
    return page(request, "analyst/items.html", asked=asked, shown=shown, left_out=out)


@router.get("/summary.csv")
def summary(db: DbHandle, staff: Member, asked: BenchAsked, item: str) -> Response:
    table = items.result_of(asked.record, asked.settings, item).table
    note_export(db, staff, f"the summary of {item}")
    return csv_download(table, asked.file_name(f"{item}-summary"))


@router.get("/samples.csv")
def samples(
    request: Request,
    db: DbHandle,
    staff: Member,
    asked: BenchAsked,
    item: str,
    source: str = "equal",
) -> Response:
    draws, random_seed = draws_and_seed(request)
    result = items.result_of(asked.record, asked.settings, item)
    weights = items.share_weights(asked.record, asked.settings, result, source)
    table = items.share_samples(result, weights, draws, random_seed)
    note_export(db, staff, f"samples of {item}")
    return csv_download(table, asked.file_name(f"{item}-samples-{source}-seed-{random_seed}"))
