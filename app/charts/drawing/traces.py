"""A figure's traces, shapes and annotations as marks."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import repeat
from typing import Any

import numpy as np

from app.charts.drawing.axes import Axis
from app.charts.drawing.labels import label_width, written
from app.charts.drawing.marks import Box, Mark, Markers, Shape, Stroke, colour
from app.charts.figure import ACCENT, ACCENT_FILL, MUTED, SURFACE, Trace
from app.stats.distributions import Floats

# In widths of the line.
_DASHES = {
    "dash": (3.5, 2),
    "dot": (1, 1.5),
    "dashdot": (4, 1.5, 1, 1.5),
    "longdash": (7, 2),
    "longdashdot": (7, 1.5, 1, 1.5),
}
# The directions of the lines in each of plotly's patterns, and the pixels between those lines.
_HATCHES = {"/": [(1, -1)], "\\": [(1, 1)], "-": [(1, 0)], "|": [(0, 1)]}
_HATCHES |= {"x": _HATCHES["/"] + _HATCHES["\\"], "+": _HATCHES["-"] + _HATCHES["|"]}
_HATCH_GAP = 8
_SHARES = {"left": 0, "top": 0, "right": 1, "bottom": 1}


def mode_of(trace: Trace) -> str:
    return "" if trace.get("type") == "bar" else str(trace.get("mode", "lines"))


def stroke_of(line: dict[str, Any], usual: str = ACCENT, opacity: float = 1) -> Stroke | None:
    width = line.get("width", 2)
    dashes = tuple(each * max(width, 2) for each in _DASHES.get(line.get("dash", ""), ()))
    return Stroke(colour(line.get("color", usual), opacity), width, dashes) if width else None


def markers_of(trace: Trace, points: Floats) -> Iterator[Markers]:
    """Each point may have its own colour, size and symbol."""
    marker = trace.get("marker", {})
    usual = {"color": trace.get("line", {}).get("color", ACCENT), "size": 6, "symbol": "circle"}
    given = (marker.get(name, value) for name, value in usual.items())
    looks = zip(*(each if isinstance(each, list) else repeat(each) for each in given), strict=False)
    alike: dict[Any, list[int]] = {}
    for row, look in zip(range(len(points)), looks, strict=False):
        if look[1]:
            alike.setdefault(look, []).append(row)
    opacity, edge = marker.get("opacity", 1) * trace.get("opacity", 1), marker.get("line", {})
    for (css, size, symbol), rows in alike.items():
        own = points[rows][np.isfinite(points[rows]).all(axis=1)]
        if not len(own):
            continue
        if symbol.endswith("-open"):
            ring = Stroke(colour(css, opacity), max(edge.get("width", 0), 1.3))
            yield Markers(own, symbol.removesuffix("-open"), size, ring, None)
        else:
            stroke = stroke_of({"width": 0} | edge, css, opacity)
            yield Markers(own, symbol, size, stroke, colour(css, opacity))


def bar_of(trace: Trace, box: Box, row: int = 0) -> Iterator[Shape]:
    marker = trace.get("marker", {})
    css = marker.get("color", ACCENT)
    fill = colour(css[row] if isinstance(css, list) else css, marker.get("opacity", 1))
    yield Shape(box.corners, stroke_of({"width": 0} | marker.get("line", {})), fill)
    pattern = marker.get("pattern", {})
    middle, reach = box.corners.mean(axis=0), (box.right - box.left + box.bottom - box.top) / 2
    for direction in _HATCHES.get(pattern.get("shape", ""), ()):
        along = np.array(direction) / np.hypot(*direction)
        centres = middle + np.arange(-reach, reach, _HATCH_GAP)[:, None] * along[::-1] * (1, -1)
        lines = np.stack([centres - reach * along, centres + reach * along, centres * np.nan], 1)
        yield Shape(lines.reshape(-1, 2), Stroke(colour(pattern.get("fgcolor", SURFACE))), clip=box)


@dataclass(frozen=True)
class Bars:
    """A trace's bars, each between two `sides` and two `ends`, in the units of the axes."""

    trace: Trace
    flat: bool
    sides: Floats
    ends: Floats

    def along(self, name: str) -> Floats:
        return self.ends if (name == "x") == self.flat else self.sides


def placed_bars(traces: list[Trace], mode: str, x: Axis, y: Axis) -> list[Bars]:
    placed = []
    tops: dict[float, float] = {}
    abreast = len(traces) if mode == "group" else 1
    for index, trace in enumerate(traces):
        flat = trace.get("orientation") == "h"
        at, sizes = x.numbers(trace["x"]), y.numbers(trace["y"])
        at, sizes = (sizes, np.nan_to_num(at)) if flat else (at, np.nan_to_num(sizes))
        bases = np.array([tops.get(place, 0.0) for place in at]) + trace.get("base", 0)
        if mode == "stack":
            tops.update(zip(at, bases + sizes, strict=True))
        step = min(np.diff(np.unique(at)), default=1)
        width = np.asarray(trace.get("width", 0.8 * step / abreast))
        start = at + (index % abreast - abreast / 2) * width
        placed.append(
            Bars(trace, flat, np.array([start, start + width]), np.array([bases, bases + sizes]))
        )
    return placed


@dataclass(frozen=True)
class Plot:
    x: Axis
    y: Axis

    @property
    def box(self) -> Box:
        return Box(self.x.pixels[0], self.y.pixels[1], self.x.pixels[1], self.y.pixels[0])

    def scatter(self, trace: Trace) -> Iterator[Mark]:
        points = np.column_stack([self.x.at(trace["x"]), self.y.at(trace["y"])])
        if not len(points):
            return
        mode, clip = mode_of(trace), self.box if trace.get("cliponaxis", True) else None
        opacity = trace.get("opacity", 1)
        stroke = stroke_of(trace.get("line", {}), opacity=opacity) if "lines" in mode else None
        fill = colour(trace.get("fillcolor", ACCENT_FILL), opacity) if trace.get("fill") else None
        if trace.get("fill") == "tozeroy":
            foot = np.column_stack([points[[-1, 0], 0], self.y.at([0, 0])])
            yield Shape(np.vstack([points, foot]), None, fill, clip)
            fill = None
        if stroke or fill:
            yield Shape(points, stroke, fill, clip)
        inside = self.x.holds(points[:, 0]) & self.y.holds(points[:, 1])
        shown = np.where(inside[:, None], points, np.nan) if clip else points
        if "markers" in mode:
            yield from markers_of(trace, shown)
        if "text" in mode:
            yield from _point_labels(trace, shown)

    def bars(self, bars: Bars) -> Iterator[Mark]:
        trace, (left, top, right, bottom) = bars.trace, self.box
        xs = np.sort([self.x.at(side) for side in bars.along("x")], axis=0).clip(left, right)
        ys = np.sort([self.y.at(side) for side in bars.along("y")], axis=0).clip(top, bottom)
        where, font = trace.get("textposition", "inside"), trace.get("textfont", {})
        labels = trace.get("text", ()) if where != "none" else ()
        for row, box in enumerate(map(Box, xs[0], ys[0], xs[1], ys[1])):
            if box.right > box.left and box.bottom > box.top:
                yield from bar_of(trace, box, row)
            x, y = box.corners.mean(axis=0)
            if row >= len(labels):
                continue
            if where == "outside" and bars.flat:
                yield from written(labels[row], box.right + 4, y, 0, 0.5, font)
            elif where == "outside":
                yield from written(labels[row], x, box.top - 2, 0.5, 1, font)
            elif label_width(labels[row]) < box.right - box.left:
                yield from written(labels[row], x, y, 0.5, 0.5, font)

    def _place(self, part: dict[str, Any], name: str) -> float:
        axis = self.x if name[0] == "x" else self.y
        if part.get(f"{name[0]}ref") == "paper":
            return axis.at_share(part[name])
        return float(axis.at([part[name]])[0])

    def shape(self, shape: dict[str, Any]) -> Shape:
        box = Box(*(self._place(shape, name) for name in ("x0", "y0", "x1", "y1")))
        stroke = stroke_of(shape.get("line", {}), MUTED)
        if shape["type"] == "rect":
            return Shape(box.corners, stroke, colour(shape["fillcolor"]), self.box)
        return Shape(box.corners[[0, 2]], stroke, clip=self.box)

    def annotation(self, note: dict[str, Any]) -> Iterator[Mark]:
        # On a log axis plotly takes an annotation's place as a power of ten.
        for name, axis in (("x", self.x), ("y", self.y)):
            if axis.log and note.get(f"{name}ref") != "paper":
                note = note | {name: 10.0 ** note[name]}
        x = self._place(note, "x") + note.get("xshift", 0)
        y = self._place(note, "y") - note.get("yshift", 0)
        across, down = (_SHARES.get(note.get(f"{name}anchor", ""), 0.5) for name in "xy")
        return written(note["text"], x, y, across, down, note.get("font", {}))


def _point_labels(trace: Trace, points: Floats) -> Iterator[Mark]:
    size = trace.get("marker", {}).get("size", 6) if "markers" in mode_of(trace) else 0
    gap, positions = (
        size and float(np.max(size)) / 2 + 3,
        trace.get("textposition", "middle center"),
    )
    for row, (label, (x, y)) in enumerate(zip(trace["text"], points.tolist(), strict=True)):
        if np.isfinite(x + y):
            sides = (positions if isinstance(positions, str) else positions[row]).split()
            down, across = (1 - _SHARES.get(side, 0.5) for side in sides)
            x, y = x + gap * (1 - 2 * across), y + gap * (1 - 2 * down)
            yield from written(label, x, y, across, down, trace.get("textfont", {}))
