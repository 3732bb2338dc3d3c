"""The analyst's figures for one question."""

import math

from app.charts.curves import Line, curves_figure
from app.charts.figure import ACCENT, INK, Figure, series_colour
from app.charts.ranges import Range, range_figure
from app.charts.reveal import MOST_CURVES
from app.domain.analyses import SCHEME_LABELS
from app.services.pools import QuestionPools


def question_ranges(pools: QuestionPools) -> Figure:
    record, q, question = pools.bench.record, pools.index, pools.question
    rows = [
        Range(
            record.labels[e],
            series_colour(record.numbers[e]),
            record.panel.quantiles[e, q].tolist(),
        )
        for e in pools.statements
    ]
    rows += [
        Range(SCHEME_LABELS[scheme], INK, pool.quantiles[q].tolist(), pool=True)
        for scheme, pool in pools.bench.results.pools.items()
        if not math.isnan(pool.quantiles[q, 0])
    ]
    if agreed := record.consensus_quantiles.get(question.key):
        rows.append(Range("Consensus", ACCENT, agreed, pool=True))
    return range_figure(rows, record.levels, question.quantity, question.realization)


def question_curves(pools: QuestionPools, kind: str, *, cumulative: bool) -> Figure:
    record, question = pools.bench.record, pools.question
    lines = [
        Line(record.labels[e], series_colour(record.numbers[e]), distribution)
        for e, distribution in zip(pools.statements, pools.components(kind), strict=True)
        if len(pools.statements) <= MOST_CURVES
    ]
    if kind in ("family", "consensus") and "fitted" in pools.pools:
        lines.append(Line("Linear pool", INK, pools.pool("fitted"), bold=True, dash="dot"))
    named = {"family": "Fitted family", "consensus": "Consensus"}
    label = named.get(kind, f"{SCHEME_LABELS[pools.bench.scheme]} pool")
    lines.append(Line(label, INK, pools.pool(kind), bold=True))
    return curves_figure(
        lines, question.quantity, pools.view, question.realization, cumulative=cumulative
    )
