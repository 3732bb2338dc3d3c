"""The figures of a revealed round."""

from dataclasses import dataclass
from functools import lru_cache

import numpy as np

from app.charts.curves import Line, curves_figure
from app.charts.figure import INK, Figure, series_colour
from app.charts.ranges import Range, range_caption, range_figure
from app.domain.statement import widened
from app.services.reveal import Reveal
from app.stats.pooling import Mixture

MOST_CURVES = 30
_BINNED_LEVELS = (0.05, 0.25, 0.5, 0.75, 0.95)


@dataclass(frozen=True)
class RevealFigures:
    ranges: Figure
    ranges_caption: str
    curves: Figure


@lru_cache(maxsize=16)  # A whole panel asks for the same reveal at the same moment.
def reveal_figures(reveal: Reveal) -> RevealFigures:
    quantity, first = reveal.quantity, reveal.answers[0].statement
    levels = _BINNED_LEVELS if first.has_ends else first.probabilities
    rows = [
        Range(a.label, series_colour(a.number), a.statement.quantiles(levels, quantity))
        for a in reveal.answers
    ]
    lines = [
        Line(a.label, series_colour(a.number), a.statement.curve(quantity, reveal.family))
        for a in reveal.answers
    ]
    if len(lines) > 1:
        pool = Mixture([line.distribution for line in lines], np.ones(len(lines)))
        own = lines if len(lines) <= MOST_CURVES else []
        lines = [*own, Line("Everyone, weighted equally", INK, pool, bold=True)]
    values = [value for row in rows for value in row.values]
    span = widened(
        values + ([] if reveal.realization is None else [reveal.realization]), quantity, 0.2
    )
    return RevealFigures(
        range_figure(rows, levels, quantity, reveal.realization),
        range_caption(levels),
        curves_figure(lines, quantity, span, reveal.realization),
    )
