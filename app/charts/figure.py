"""What all figures share. A figure is plotly's JSON, built without importing plotly.

Colours are the stylesheet's tokens, which the browser resolves for its light or dark theme.
"""

import math
from html import escape
from typing import Any

import numpy as np

from app.domain.numbers import rounded
from app.domain.quantity import Quantity
from app.stats.distributions import Floats

Figure = dict[str, Any]
Trace = dict[str, Any]

INK = "var(--ink)"
ACCENT = "var(--accent)"
ACCENT_FILL = "var(--accent-fill)"
MUTED = "var(--muted)"
SERIES = 8


def series_colour(number: int) -> str:
    return f"var(--series-{number % SERIES})"


def plain(text: str, longest: int = 60) -> str:
    """Users' text as a label. Plotly would read tags in it, and %{...} in a hover template."""
    short = text if len(text) <= longest else text[: longest - 1] + "…"
    return escape(short, quote=False).replace("%{", "%&#123;")


def significant(values: Floats, digits: int) -> list[float]:
    """Values to so many digits, to keep a figure's JSON small."""
    with np.errstate(all="ignore"):
        places = digits - 1 - np.floor(np.log10(np.abs(values)))
        # Positive powers of ten are exact, so each result prints as short as it is meant to be.
        scale = 10.0 ** np.abs(places)
        cut = np.where(places > 0, np.rint(values * scale) / scale, np.rint(values / scale) * scale)
    short: list[float] = np.where(np.isfinite(cut), cut, values).tolist()
    return short


def brief(values: Floats, digits: int = 5) -> list[float]:
    """Values cut no further than keeps neighbours apart."""
    steps = np.abs(np.diff(values))
    finest = steps[steps > 0].min() if (steps > 0).any() else 1.0
    needed = np.log10(max(np.abs(values).max(), finest)) - np.log10(finest) + 2
    return significant(values, int(min(max(digits, needed), 15)))


def axis(title: str = "", **options: Any) -> dict[str, Any]:
    if options.get("tickformat", "").endswith("%"):
        # A hover label would otherwise be as coarse as the ticks, and show 99.6% as 100%.
        options = {"hoverformat": ".5~p"} | options
    return {
        "title": {"text": plain(title), "standoff": 8},
        "gridcolor": "var(--line)",
        "linecolor": "var(--line-strong)",
        "zeroline": False,
        "automargin": True,
        "fixedrange": True,
        "exponentformat": "e",
        "minexponent": 7,
    } | options


def value_axis(quantity: Quantity, span: tuple[float, float] | None = None) -> dict[str, Any]:
    title = f"{quantity.unit} (log scale)".strip() if quantity.log else quantity.unit
    options: dict[str, Any] = {"type": "log" if quantity.log else "linear", "showline": True}
    if span:
        options["range"] = np.log10(span).tolist() if quantity.log else list(span)
    if quantity.log and span and len(ticks := _log_ticks(span)) > 2:
        options |= {"tickvals": ticks, "ticktext": [rounded(tick) for tick in ticks]}
    return axis(title, **options)


def _log_ticks(span: tuple[float, float]) -> list[float]:
    """Round values written in full. Plotly's own would label 20 and 50 as "2" and "5"."""
    low, high = (math.log10(end) for end in span)
    steps = (1, 2, 5) if high - low < 2.2 else (1,)
    decades = range(math.floor(low), math.ceil(high) + 1, math.ceil((high - low) / 6) or 1)
    ticks = (step * 10.0**decade for decade in decades for step in steps)
    return [tick for tick in ticks if span[0] <= tick <= span[1]]


def figure(
    traces: list[Trace], x: dict[str, Any], y: dict[str, Any], height: int = 280, **layout: Any
) -> Figure:
    return {
        "data": traces,
        "layout": {
            "height": height,
            "margin": {"l": 12, "r": 16, "t": 12, "b": 36},
            "paper_bgcolor": "rgba(0,0,0,0)",
            "plot_bgcolor": "rgba(0,0,0,0)",
            "font": {"color": INK, "family": "system-ui, sans-serif", "size": 13},
            "showlegend": False,
            "legend": {"orientation": "h", "x": 0, "y": 1, "yanchor": "bottom"},
            "dragmode": False,
            "xaxis": x,
            "yaxis": y,
        }
        | layout,
    }


def vertical_rule(x: float, label: str) -> dict[str, Any]:
    """A dashed line across a figure, such as the true value."""
    return {
        "type": "line",
        "x0": x,
        "x1": x,
        "y0": 0,
        "y1": 1,
        "yref": "paper",
        "line": {"color": "var(--danger)", "width": 2, "dash": "dash"},
        "name": plain(label),
        "showlegend": True,
    }
