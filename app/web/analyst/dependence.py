"""Dependence: scores, copulas, joint chances and joint samples."""

from typing import Any

from fastapi import APIRouter, Request, Response

from app.charts.dependence import futures_figure
from app.charts.pair import pair_figure
from app.domain.errors import Refused
from app.domain.forms import Entries, Fields
from app.services.dependence import DependenceResults, Pair, analyse_dependence
from app.services.dependence_tables import thresholds_table
from app.services.joint import joint_table
from app.services.studies import note_export
from app.web.access import Member
from app.web.analyst.bench import BenchAsked, bench_page, draws_and_seed, refused_settings
from app.web.rendering import csv_download
from app.web.site import DbHandle

router = APIRouter(prefix="/results/dependence")

_PAGE = "analyst/dependence.html"


def _thresholds(fields: Fields, pair: Pair) -> tuple[float, float]:
    """By default, the 95th percentiles. The fields belong to one pair, as they are in its units."""
    x, y = (
        typed
        if (typed := fields.value(f"{side}-{pair.key}", m.quantity.read)) is not None
        else float(m.distribution.ppf(0.95))
        for side, m in (("x", pair.x), ("y", pair.y))
    )
    return x, y


def _scheme(results: DependenceResults, query: Entries) -> str:
    return next(s for s in (query.get("pool", ""), "dependence", "equal") if s in results.weights)


def _sampled(results: DependenceResults, query: Entries) -> list[Pair]:
    return [pair for pair in results.pairs if pair.experts and f"without-{pair.key}" not in query]


def _pair_context(results: DependenceResults, query: Entries) -> dict[str, Any]:
    answered = {pair.key: pair for pair in results.pairs if pair.experts}
    scheme = _scheme(results, query)
    if not answered:
        return {"pair": None, "pool": scheme}
    pair = answered.get(query.get("pair", "")) or next(iter(answered.values()))
    fields = Fields(query)
    copula = pair.pools[scheme].fit.suggested if scheme in pair.pools else None
    try:
        joint_notes, joint_problem = joint_table(_sampled(results, query), scheme, 1, 1).notes, ""
    except Refused as refusal:
        joint_notes, joint_problem = (), str(refusal)
    return {
        "pair": pair,
        "answered": answered,
        "pool": scheme,
        "exceedance": pair_figure(pair),
        "futures": copula and futures_figure(copula.scatter(), pair.x, pair.y, 340),
        "thresholds": thresholds_table(pair, *_thresholds(fields, pair)),
        "problems": fields.problems,
        "joint_notes": joint_notes,
        "joint_problem": joint_problem,
    }


@router.get("")
def dependence_page(request: Request, asked: BenchAsked) -> Response:
    try:
        results = analyse_dependence(asked.record, asked.entries)
    except Refused as refusal:
        return refused_settings(request, _PAGE, asked, refusal)
    query = request.query_params
    return bench_page(
        request, _PAGE, asked, bench=results, entries=dict(query), **_pair_context(results, query)
    )


@router.get("/thresholds.csv")
def thresholds(
    request: Request, db: DbHandle, staff: Member, asked: BenchAsked, pair: str
) -> Response:
    chosen = analyse_dependence(asked.record, asked.entries).pair(pair)
    fields = Fields(request.query_params)
    table = thresholds_table(chosen, *_thresholds(fields, chosen))
    fields.finish()
    note_export(db, staff, f"joint chances of {pair}")
    return csv_download(table, f"{pair}-both-above")


@router.get("/samples.csv")
def samples(request: Request, db: DbHandle, staff: Member, asked: BenchAsked) -> Response:
    results, query = analyse_dependence(asked.record, asked.entries), request.query_params
    draws, random_seed = draws_and_seed(request)
    scheme = _scheme(results, query)
    table = joint_table(_sampled(results, query), scheme, draws, random_seed).table
    note_export(db, staff, "a joint sample")
    return csv_download(table, f"joint-sample-{scheme}-seed-{random_seed}")
