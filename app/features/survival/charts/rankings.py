"""Models and experts side by side: a row for each."""

from collections.abc import Mapping, Sequence

from app.charts.figure import (
    ACCENT,
    INK,
    MUTED,
    NO_EXPERTS,
    Figure,
    Trace,
    axis,
    figure,
    plain,
    series_colour,
    wrapped,
)
from app.domain.numbers import rounded

_LOOKS = {"plain": (MUTED, "circle-open"), "informed": (ACCENT, "circle")}
_BARS = {
    "result": ("The study's result", INK),
    "expert": ("Expert", series_colour(1)),
    "informed": ("Informed model", ACCENT),
    "plain": ("Plain model", series_colour(4)),
}


def _rows_axis(labels: Sequence[str], width: int) -> dict[str, object]:
    return axis(
        tickvals=list(range(len(labels))),
        ticktext=["<br>".join(map(plain, wrapped(label, width, 2))) for label in labels],
        range=[len(labels) - 0.4, -0.6],
        showgrid=False,
    )


def _in_words(values: Sequence[float | None]) -> str:
    estimate, *ends = (rounded(value, 3) for value in values if value is not None)
    return f"{estimate} ({' to '.join(ends)})" if ends else estimate


def intervals_figure(
    fits: Mapping[str, Mapping[str, Sequence[float | None]]], title: str, *, from_zero: bool
) -> Figure:
    """For "plain" and "informed", each model's estimate and the two ends of any interval."""
    labels = list(dict.fromkeys(label for own in fits.values() for label in own))
    traces: list[Trace] = []
    for place, (kind, own) in enumerate(fits.items()):
        colour, symbol = _LOOKS[kind]
        rows = [labels.index(label) + 0.32 * (place - (len(fits) - 1) / 2) for label in own]
        shared = {"legendgroup": kind} | NO_EXPERTS
        ends: Trace = {
            "x": [x for _, lower, upper in own.values() for x in (lower, upper, None)],
            "y": [y for row in rows for y in (row, row, None)],
            "mode": "lines",
            "line": {"color": colour, "width": 2},
            "hoverinfo": "skip",
            "showlegend": False,
        }
        estimates: Trace = {
            "name": kind.capitalize(),
            "x": [values[0] for values in own.values()],
            "y": rows,
            "mode": "markers",
            "marker": {"color": colour, "symbol": symbol, "size": 9},
            "hovertext": [*map(_in_words, own.values())],
            "hovertemplate": "%{hovertext}<extra></extra>",
        }
        traces += [ends | shared, estimates | shared]
    drawn = [x for trace in traces for x in trace["x"] if x is not None] + [0] * from_zero
    margin = 0.05 * (max(drawn) - min(drawn)) or 1
    x = axis(title, showline=True, range=[min(drawn) - margin, max(drawn) + margin])
    x |= {"zeroline": from_zero, "zerolinecolor": INK}
    return figure(traces, x, _rows_axis(labels, 12), 110 + 36 * len(labels), showlegend=True)


def scores_figure(scored: Sequence[tuple[str, str, float]]) -> Figure:
    """Each has a name, a kind and a score."""
    traces = []
    for kind, (name, colour) in _BARS.items():
        if own := {row: score for row, (_, each, score) in enumerate(scored) if each == kind}:
            traces.append(
                {
                    "type": "bar",
                    "orientation": "h",
                    "name": name,
                    "x": list(own.values()),
                    "y": list(own),
                    "width": 0.7,
                    "marker": {"color": colour},
                    "text": [f"{score:.1f}" for score in own.values()],
                    "textposition": "outside",
                    "cliponaxis": False,
                    "hoverinfo": "skip",
                }
            )
    x = axis("CRPS (points)", showline=True, range=[0, 1.3 * max(s for *_, s in scored) or 1])
    y = _rows_axis([name for name, _, _ in scored], 18)
    return figure(traces, x, y, 140 + 34 * len(scored), showlegend=True, barmode="overlay")
