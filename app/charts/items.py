"""Figures of the answers to questions that are not about one quantity."""

from collections.abc import Sequence
from textwrap import wrap
from typing import Any

from app.charts.figure import ACCENT, Figure, axis, figure, plain
from app.domain.items import ItemResult


def _label_axis(labels: Sequence[str]) -> dict[str, Any]:
    """Rows are numbered, so that labels which look like numbers or dates stay as they are."""
    lines = (wrap(label, 22, max_lines=2, placeholder="…") for label in labels)
    return axis(
        range=[len(labels) - 0.5, -0.5],
        tickvals=list(range(len(labels))),
        ticktext=["<br>".join(map(plain, parts)) for parts in lines],
        ticklabelstandoff=6,
        showgrid=False,
    )


def counts_figure(result: ItemResult) -> Figure:
    labels, counts = result.prompt.options["labels"], [row[1] for row in result.table.rows]
    bars = {
        "type": "bar",
        "orientation": "h",
        "x": counts,
        "y": list(range(len(labels))),
        "marker": {"color": ACCENT},
        "hoverinfo": "x",
    }
    answered = len(result.answers)
    x = axis("Experts", range=[0, answered], dtick=answered // 8 + 1)
    return figure([bars], x, _label_axis(labels), 70 + 38 * len(labels))
