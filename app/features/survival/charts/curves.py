"""An analyst's picture of survival: estimates, models and the study's result over time.

Survival comes as shares, and is drawn in percent.
"""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from app.charts.figure import (
    INK,
    MUTED,
    NO_EXPERTS,
    SURFACE,
    Figure,
    Trace,
    axis,
    figure,
    plain,
)
from app.domain.column_values import Endpoint, TimeUnit
from app.domain.numbers import percent, readable

Rows = Sequence[Sequence[float]]

_UPRIGHT = {
    Endpoint.DEATH: "Alive (%)",
    Endpoint.PROGRESSION: "Alive without progression (%)",
    Endpoint.OTHER: "Free of the event (%)",
}
_BAND_OPACITY = 0.16
_HOVER = "%{y:.1f}% at %{x:.3~g}<extra>%{fullData.name}</extra>"
# Of the axis, for each digit of a number at risk: on a phone, and where there is room.
_DIGIT, _WIDE_DIGIT = 0.03, 0.0105


def _in_percent(shares: ArrayLike) -> list[float]:
    values: list[float] = np.round(100 * np.asarray(shares, dtype=float), 2).tolist()
    return values


@dataclass(frozen=True)
class Line:
    """Each row is a time, the survival then, and any interval, which is drawn if `banded`."""

    name: str
    rows: Rows
    colour: str = INK
    width: float = 2
    dash: str = "solid"
    banded: bool = False
    stepped: bool = False
    in_legend: bool = True

    @property
    def has_band(self) -> bool:
        return self.banded and None not in self.rows[0]

    @property
    def _columns(self) -> tuple[list[float], list[list[float]]]:
        times, *values = np.array(self.rows, dtype=float).T
        if self.stepped:
            times, values = times.repeat(2)[1:], [each.repeat(2)[:-1] for each in values]
        return [float(f"{time:.5g}") for time in times], [*map(_in_percent, values)]

    def band(self) -> Trace:
        times, (_, lower, upper) = self._columns
        return {
            "x": times + times[::-1],
            "y": lower + upper[::-1],
            "mode": "lines",
            "fill": "toself",
            "fillcolor": self.colour,
            "opacity": _BAND_OPACITY,
            "line": {"width": 0},
            "hoverinfo": "skip",
            "showlegend": False,
            "legendgroup": plain(self.name),
        }

    def trace(self) -> Trace:
        times, (survival, *_) = self._columns
        trace = {
            "x": times,
            "y": survival,
            "mode": "lines",
            "line": {"color": self.colour, "width": self.width, "dash": self.dash},
            "legendgroup": plain(self.name),
        }
        if not self.in_legend:
            return trace | {"showlegend": False, "hoverinfo": "skip"}
        return trace | {"name": plain(self.name, 34), "hovertemplate": _HOVER}


def estimate_line(name: str, steps: Rows, *, banded: bool = False, in_legend: bool = True) -> Line:
    """Thinner than any model's. Paper would otherwise tell it from them by marks, which a reader
    would take for censored patients."""
    return Line(name, steps, INK, 1.8, banded=banded, stepped=True, in_legend=in_legend)


def population_line(rows: Rows) -> list[Line]:
    return [Line("General population", rows, MUTED, dash="dot")] if len(rows) > 1 else []


def result_bars(rows: Rows, colour: str = INK, name: str = "Experts") -> list[Trace]:
    """Each row is a time, and the 5, 25, 50, 75 and 95% points of the result then."""
    if not rows:
        return []
    times, points = [row[0] for row in rows], [_in_percent(row[1:]) for row in rows]
    bars: list[Trace] = [
        {
            "x": [x for time in times for x in (time, time, None)],
            "y": [y for each in points for y in (each[low], each[high], None)],
            "mode": "lines",
            "line": {"color": colour, "width": width},
            "hoverinfo": "skip",
            "showlegend": False,
            "legendgroup": name,
        }
        for low, high, width in ((0, 4, 2), (1, 3, 7))
    ]
    medians = {
        "name": name,
        "x": times,
        "y": [each[2] for each in points],
        "mode": "markers",
        "marker": {"color": SURFACE, "size": 9, "line": {"color": colour, "width": 2}},
        "hovertext": ["{1} ({0} to {2})".format(*map(percent, row[1::2])) for row in rows],
        "hovertemplate": "%{hovertext}<extra></extra>",
        "legendgroup": name,
    }
    return [*bars, medians]


def _with_room(rows: Rows, digit: float) -> Rows:
    """The first, the last and those that fit between, when a digit takes this much of the time
    axis. There are none without the last, since the row would seem to end where it does not."""

    def apart(left: Sequence[float], right: Sequence[float]) -> bool:
        return right[0] - left[0] >= digit * (len(readable(left[1])) + 1.2)

    if not rows or not apart(rows[0], rows[-1]):
        return []
    kept = [rows[0]]
    for row in rows[1:-1]:
        if apart(kept[-1], row) and apart(row, rows[-1]):
            kept.append(row)
    return [*kept, rows[-1]]


def _at_risk(kept: Rows) -> Trace:
    return {
        "x": [time for time, _ in kept],
        "y": [-6] * len(kept),
        "text": [readable(count) for _, count in kept],
        "mode": "text",
        "textfont": {"color": MUTED, "size": 12},
        "cliponaxis": False,
        "hoverinfo": "skip",
        "showlegend": False,
    }


def survival_figure(
    lines: Sequence[Line],
    endpoint: Endpoint,
    unit: TimeUnit,
    bars: Iterable[Trace] = (),
    at_risk: Rows = (),
) -> Figure:
    drawn = [*(line.band() for line in lines if line.has_band), *map(Line.trace, lines), *bars]
    end = max(x for trace in drawn for x in trace["x"] if x is not None)
    ticks = list(range(0, 101, 20))
    x = axis(
        unit.value.capitalize(), range=[-0.06 * end, 1.03 * end], showgrid=False, showline=True
    )
    y = axis(
        _UPRIGHT[endpoint],
        tickvals=ticks,
        ticktext=[*map(str, ticks)],
        showline=False,
    )
    label = {"text": "At risk", "x": -0.05 * end, "y": 0, "xanchor": "left", "yanchor": "bottom"}
    label |= {"showarrow": False, "font": {"color": MUTED, "size": 12}}

    def made(digit: float, height: int) -> Figure:
        counts = _with_room(at_risk, digit * end)
        traces = [*drawn, _at_risk(counts)] if counts else drawn
        traces = [trace | NO_EXPERTS for trace in traces]
        notes, upright = [label] if counts else [], y | {"range": [-11 if counts else -2, 102]}
        drawing = figure(traces, x, upright, height, showlegend=True, annotations=notes)
        drawing["layout"]["legend"] |= {"tracegroupgap": 0, "font": {"size": 12}}
        return drawing

    # A phone's legend has a line for each name.
    named = sum("name" in trace for trace in drawn)
    return made(_DIGIT, 330 + 14 * named) | {"wide": made(_WIDE_DIGIT, 440)}
