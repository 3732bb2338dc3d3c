"""The comparison of a cross-over's methods."""

from fastapi import APIRouter, Request, Response

from app.charts.comparison import CAPTION, pools_figure
from app.services.analysis_settings import AnalysisSettings
from app.services.changes import Staff
from app.services.comparison import SUMMARIES, Comparison, compare, fits_side_by_side
from app.services.record import names_for, read_ledger
from app.store.engine import Db
from app.web.access import Member
from app.web.analyst.bench import BenchAsked
from app.web.rendering import page
from app.web.site import DbHandle

router = APIRouter()


def comparison_for(db: Db, staff: Staff, settings: AnalysisSettings) -> Comparison:
    return compare(read_ledger(db, staff.study.id), names_for(db, staff), settings)


@router.get("/results/crossover")
def comparison_page(request: Request, db: DbHandle, staff: Member, asked: BenchAsked) -> Response:
    both = comparison_for(db, staff, asked.settings)
    return page(
        request,
        "analyst/comparison.html",
        asked=asked,
        both=both,
        tables=[(name, title, make(both)) for name, (title, make) in SUMMARIES.items()],
        drawn=[
            (pair[0].question, pools_figure(both.methods, pair), fits_side_by_side(pair))
            for pair in both.drawn
        ],
        caption=CAPTION,
    )
