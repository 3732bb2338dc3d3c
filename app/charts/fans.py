"""Fan charts: a history, and forecasts as rows of a year and its 5, 25, 50, 75 and 95% points."""

from collections.abc import Mapping, Sequence
from itertools import pairwise
from typing import Any

from app.charts.figure import (
    ACCENT,
    ACCENT_FILL,
    INK,
    Figure,
    Trace,
    axis,
    figure,
    plain,
    series_colour,
)
from app.domain.series import Observations

Rows = Sequence[Sequence[float]]

# The part of the axis over which rivals' bars for one year are spread.
_SPREAD = 0.06


def _points(name: str, values: Observations, mode: str, **marker: Any) -> Trace:
    return {
        "name": name,
        "x": list(values),
        "y": list(values.values()),
        "mode": mode,
        "line": {"color": INK, "width": 1.5},
        "marker": {"color": INK, "size": 6} | marker,
        "hovertemplate": "%{x}: %{y:.4~r}<extra></extra>",
        "cliponaxis": False,
    }


def _fan(name: str, rows: Rows, history: Observations) -> list[Trace]:
    """Bands in one translucent colour. The inner one is laid twice, to stand out."""
    last = max(history)
    years, *levels = map(list, zip([last, *[history[last]] * 5], *rows, strict=True))
    bands = [
        {
            "x": years + years[::-1],
            "y": levels[low] + levels[high][::-1],
            "mode": "lines",
            "fill": "toself",
            "fillcolor": ACCENT_FILL,
            "line": {"width": 0},
            "hoverinfo": "skip",
            "showlegend": False,
        }
        for low, high in ((0, 4), (1, 3), (1, 3))
    ]
    median = {
        "name": plain(name),
        "x": years,
        "y": levels[2],
        "mode": "lines",
        "line": {"color": ACCENT, "width": 3},
        "hovertemplate": "%{x}: %{y:.3~r}<extra></extra>",
    }
    return [*bands, median]


def _bars(name: str, rows: Rows, shift: float, colour: str) -> list[Trace]:
    bars: list[Trace] = [
        {
            "x": [x for row in rows for x in (row[0] + shift, row[0] + shift, None)],
            "y": [y for row in rows for y in (row[low], row[high], None)],
            "mode": "lines",
            "line": {"color": colour, "width": width},
            "hoverinfo": "skip",
            "showlegend": False,
            "legendgroup": name,
        }
        for low, high, width in ((1, 5, 1.5), (2, 4, 5))
    ]
    medians = {
        "name": plain(name),
        "x": [row[0] + shift for row in rows],
        "y": [row[3] for row in rows],
        "mode": "markers",
        "marker": {"color": colour, "size": 8, "line": {"color": INK, "width": 1}},
        "customdata": [list(row) for row in rows],
        "hovertemplate": "%{customdata[0]}: %{y:.3~r} "
        "(%{customdata[1]:.3~r} to %{customdata[5]:.3~r})",
        "legendgroup": name,
    }
    return [*bars, medians]


def fan_figure(
    history: Observations,
    fan: tuple[str, Rows],
    rivals: Mapping[str, Rows],
    later: Observations,
    unit: str,
    *,
    log: bool = False,
    height: int = 440,
) -> Figure:
    """One forecast as a fan, and its rivals as bars side by side at the years that they share."""
    traces = _fan(*fan, history) if fan[1] else []
    years = sorted({row[0] for rows in rivals.values() for row in rows})
    apart = min((b - a for a, b in pairwise(years)), default=100)
    spread = min(_SPREAD * (max(years, default=0) - min(history)), 0.7 * apart)
    for place, (name, rows) in enumerate(rivals.items()):
        # The middle is left free for the observation.
        step = place - len(rivals) // 2
        shift = spread * (step + (step >= 0)) / len(rivals)
        traces += _bars(name, rows, shift, series_colour(place + 1))
    traces.append(_points("History", history, "lines+markers"))
    if later:
        traces.append(_points("Observed later", later, "markers", symbol="diamond", size=8))
    y = axis(f"{unit} (log scale)".strip() if log else unit, type="log" if log else "linear")
    x = axis("Year", tickformat="d", showgrid=False, showline=True)
    return figure(traces, x, y, height, showlegend=len(traces) > 1)


def past_figure(history: Observations, forecast: Rows, unit: str, log: bool) -> Figure:
    """What an expert sees."""
    return fan_figure(history, ("Computer forecast", forecast), {}, {}, unit, log=log, height=260)
