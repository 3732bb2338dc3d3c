"""One question: the range graph, the pools, and what a modeller takes away."""

from typing import Any

from fastapi import APIRouter, Request, Response

from app.charts.question import question_curves, question_ranges
from app.charts.ranges import range_caption
from app.domain.errors import NotFound, Refused
from app.domain.formulas import formulas
from app.domain.table import Table
from app.services import pools
from app.services.bench import fits_table
from app.services.movement import study_movements
from app.services.pools import POOL_KINDS, QuestionPools, question_pools
from app.services.studies import note_export
from app.web.access import Member
from app.web.analyst.bench import BenchAsked, bench_page, draws_and_seed, refused_settings
from app.web.rendering import csv_download
from app.web.site import DbHandle

router = APIRouter(prefix="/results/question")

_PAGE = "analyst/question.html"


def _figures(shown: QuestionPools, kind: str) -> dict[str, Any]:
    if not shown.statements:
        return {}
    figures: dict[str, Any] = {
        "ranges": question_ranges(shown),
        "ranges_caption": range_caption(shown.bench.record.levels),
    }
    if shown.pools:
        figures |= {
            "density": question_curves(shown, kind, cumulative=False),
            "cumulative": question_curves(shown, kind, cumulative=True),
            "kinds": pools.kinds_table(shown),
            "formulas": formulas(shown.pool(kind)),
        }
    return figures


@router.get("")
def question_page(
    request: Request,
    db: DbHandle,
    staff: Member,
    asked: BenchAsked,
    key: str,
    pooling: str = "",
    family: str = "",
) -> Response:
    try:
        bench = asked.bench()
    except Refused as refusal:
        return refused_settings(request, _PAGE, asked, refusal)
    shown = question_pools(bench, key, family)
    kind = next((k for k in (pooling, "consensus") if k in shown.pools), shown.usual_kind)
    return bench_page(
        request,
        _PAGE,
        asked,
        bench=bench,
        shown=shown,
        kind=kind,
        pool_kinds=POOL_KINDS,
        figures=_figures(shown, kind),
        movements=[] if asked.frozen else study_movements(db, staff.study.id, key),
    )


@router.get("/{name}.csv")
def question_table(
    request: Request,
    db: DbHandle,
    staff: Member,
    asked: BenchAsked,
    name: str,
    key: str,
    pooling: str = "",
    family: str = "",
) -> Response:
    shown = question_pools(asked.bench(), key, family)
    pooling = pooling or shown.usual_kind
    weights = "" if pooling == "consensus" else f"-{shown.bench.scheme}"
    match name:
        case "ranges":
            table = pools.ranges_table(shown)
            name = f"ranges-{shown.bench.scheme}"
        case "fits":
            table = fits_table(asked.record, shown.index)
            out = shown.bench.results.settings.experts_out
            table = Table(table.columns, [row for row in table.rows if row[0] not in out])
        case "pools":
            table = pools.kinds_table(shown)
        case "curve":
            table = pools.curve_table(shown, pooling)
            name = f"curve-{pooling}{weights}"
        case "samples":
            draws, random_seed = draws_and_seed(request)
            table = pools.samples_table(shown, pooling, draws, random_seed)
            name = f"samples-{pooling}{weights}-seed-{random_seed}"
        case _:
            raise NotFound("There is no such table.")
    note_export(db, staff, f"{name} of {key}")
    return csv_download(table, asked.file_name(f"{key}-{name}"))
