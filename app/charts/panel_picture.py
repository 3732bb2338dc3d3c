"""A panel's ranges and curves on one axis, as templates/parts/panel_picture.html draws them."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import NamedTuple, cast

import numpy as np

from app.charts.framing import span_of, top_of
from app.charts.panel_numbers import revealed_numbers
from app.charts.range_graph import MOST_ROWS, RangeGraph, Row, Scale, middle_of, range_graph
from app.charts.stated_ranges import AtLevels, Basis, levels_of, usual_basis
from app.domain.chances import chance_in_words
from app.domain.entries_in_words import answer_in_words
from app.domain.people import alias_letters, shown_alias
from app.domain.prompt import Prompt
from app.domain.quantity import Quantity
from app.domain.statement import Span
from app.domain.translation import N_, cached_by_language, gettext, ngettext
from app.services.sessions.reveal import Reveal
from app.stats.distributions import Distribution, Floats

_STEPS = 200
# Beyond this many rows, each has only its letters for a label.
_MOST_ROOMY = 16
# A note stands beside its expert among so many rows, if it has no more than so many characters.
_MOST_NOTED, _LONGEST_NOTE = 10, 16
_HEADINGS = {
    Basis.STATED: N_("Stated ranges"),
    Basis.RESCALED: N_("Stated ranges, rescaled to one confidence"),
    Basis.READ_OFF: N_("Ranges read off the stated chances"),
    Basis.FITTED: N_("Ranges of the fitted curves"),
}


@dataclass(frozen=True, eq=False)
class Bold:
    """A fitted curve that is named. `key` is its class in the stylesheet. All of its chance lies
    between its `ends`, and `values` are at the question's levels."""

    key: str
    label: str
    curve: Distribution
    ends: Span
    values: Sequence[float]
    middle: float


@dataclass(frozen=True, eq=False)
class Overlay:
    """What a feature draws over the panel: an answer that was `stated`, and its `curve`. With
    curves to be `compared`, those take the place of the experts, and have their own `span`."""

    stated: AtLevels
    curve: Bold
    compared: Sequence[Bold] = ()
    span: Span | None = None


@dataclass(frozen=True)
class Stretch:
    """A range as it is drawn. `off` has the edges that it runs over, "low" and "high", each with
    the words for that. It has no `style` if it is wholly out of view."""

    style: str
    dot: bool
    off: dict[str, str]


@dataclass(frozen=True)
class Strip:
    """One row. `number` is an expert's, and other rows have a `key` instead. `said` is all of it in
    words. One that is `starred` has its note among the picture's."""

    label: str
    middle: str
    said: str
    now: Stretch | None
    before: Stretch | None = None
    number: int | None = None
    key: str = ""
    note: str = ""
    starred: bool = False
    basis: str = ""

    @property
    def around_letters(self) -> tuple[str, str, str]:
        """An expert's label in three parts, of which a dense picture shows only the second."""
        return self.label.rpartition(alias_letters(self.number or 0))


@dataclass(frozen=True, eq=False)
class PanelPicture:
    """`paths` are by the key of a `bold` curve or an expert's number, in a box 1000 by 1000.
    `strips` are by number, from the lowest middle value to the highest. `spans` say the chance
    within a line and within its thick part. The sentences in `starred` and `out_of_view` have
    to be shown with it. `lone` says that the `pool` is the curve of one expert."""

    graph: RangeGraph
    pool: Bold
    earlier: Bold | None
    overlay: Overlay | None
    bold: list[Bold]
    paths: dict[str | int, str]
    leading: list[Strip]
    strips: dict[int, Strip]
    heading: str
    spans: list[str]
    starred: list[str]
    out_of_view: list[str]
    lone: bool

    @property
    def dense(self) -> bool:
        return _MOST_ROOMY < len(self.strips) <= MOST_ROWS

    @property
    def comparing(self) -> bool:
        return bool(self.overlay and self.overlay.compared)

    @property
    def read(self) -> list[Bold]:
        """The curves whose figures stand beside the picture."""
        earlier = None if self.comparing else self.earlier
        curves = (self.pool, self.overlay and self.overlay.curve, earlier)
        return list(dict.fromkeys(curve for curve in curves if curve))

    @cached_property
    def label_room(self) -> int:
        """In widths of a digit. Bold letters are a little wider, and notes are smaller."""
        listed = () if self.graph.histograms or self.comparing else self.strips.values()
        needed = (
            (1.05 if s.key else 0.9) * (len(s.label) + len(s.middle)) + 0.65 * len(s.note) + 5
            for s in (*self.leading, *listed)
        )
        return round(min(max(18, *needed), 32))


class _Panel(NamedTuple):
    """By expert number. `reach` has the values of each that belong on the axis."""

    ranges: dict[int, AtLevels]
    curves: dict[int, Distribution]
    reach: dict[int, list[float]]
    pool: Bold


def bold_curve(key: str, label: str, curve: Distribution, prompt: Prompt) -> Bold:
    *values, middle = curve.ppf(np.array([*levels_of(prompt), 0.5])).tolist()
    low, high = curve.ppf([0.0, 1.0]).tolist()
    return Bold(key, label, curve, (low, high), values, middle)


def _panel(reveal: Reveal, asked: Prompt) -> _Panel:
    numbers = revealed_numbers(reveal, asked)
    first, *others = reveal.answers
    # Translators: the curve that combines all the experts' curves.
    label = gettext("Pool") if others else shown_alias(first.number)
    *values, middle = numbers.pooled
    pool = Bold("pool", label, numbers.pool, numbers.ends, values, middle)
    return _Panel(numbers.ranges, numbers.curves, numbers.reach, pool)


@cached_by_language(maxsize=48)  # Every screen asks again at each move of the marker.
def panel_picture(
    reveal: Reveal,
    earlier: Reveal | None = None,
    earlier_round: int = 1,
    overlay: Overlay | None = None,
) -> PanelPicture | None:
    """Of answers that are distributions. None if there is nothing to draw."""
    prompt, levels = reveal.prompt, levels_of(reveal.prompt)
    if reveal.answers:
        now = _panel(reveal, prompt)
    elif overlay:  # A group can agree aloud with no answers of its own.
        now = _Panel({}, {}, {}, overlay.curve)
    else:
        return None
    then = _panel(earlier, prompt) if earlier and earlier.answers else None
    graph = _graph(prompt, now, then, overlay)
    comparing = bool(overlay and overlay.compared)
    earlier_label = gettext("Round %(number)s", number=earlier_round)
    old_pool = then and replace(then.pool, key="earlier", label=earlier_label)
    behind = [old_pool] if old_pool and not comparing else []
    bold = [*behind, *([now.pool] if reveal.answers else ())]
    bold += (overlay.compared or [overlay.curve]) if overlay else ()
    listed = not (comparing or graph.histograms)
    paths, cut = _paths(
        graph.scale, now.pool, bold, now.curves if listed and len(now.curves) > 1 else {}
    )
    before = behind[0].values if behind else ()
    pooled = _strip(graph, now.pool.label, now.pool.values, before, "pool", Basis.FITTED)
    leading = [pooled] if reveal.answers else []
    if overlay:
        values, basis = overlay.stated
        leading.insert(0, _strip(graph, overlay.curve.label, values, (), "added", basis))
    usual = usual_basis([each.basis for each in now.ranges.values()] or [Basis.STATED])
    strips, notes = _experts(graph, reveal, now.ranges, usual, earlier_round)
    inside = [levels[-1 - i] - levels[i] for i in range(1 + (len(levels) >= 4))]
    return PanelPicture(
        graph=graph,
        pool=now.pool,
        earlier=old_pool,
        overlay=overlay,
        bold=bold,
        paths=paths,
        leading=leading,
        strips=strips,
        heading=gettext(_HEADINGS[usual]),
        spans=[chance_in_words(chance, 2) for chance in inside],
        starred=notes if listed else [],
        out_of_view=[*_out_of_view(graph, {} if comparing else strips, cut)],
        lone=len(reveal.answers) == 1,
    )


def _graph(prompt: Prompt, now: _Panel, then: _Panel | None, overlay: Overlay | None) -> RangeGraph:
    before, reached = (then.ranges, then.reach) if then else ({}, {})
    numbers = list(now.ranges | before)
    rows = [
        Row(shown_alias(n), n, _values(now.ranges, n), before=_values(before, n)) for n in numbers
    ]
    reach = [now.reach.get(n, []) + reached.get(n, []) for n in numbers]
    reach += [[*overlay.stated.values, *overlay.curve.values]] if overlay else []
    span = (overlay and overlay.span) or span_of(reach, prompt.quantity)
    return range_graph(rows, levels_of(prompt), prompt.quantity, span=span)


def _values(ranges: Mapping[int, AtLevels], number: int) -> Sequence[float]:
    return ranges[number].values if number in ranges else ()


def _paths(
    scale: Scale, pool: Bold, bold: Sequence[Bold], thin: Mapping[int, Distribution]
) -> tuple[dict[str | int, str], list[str]]:
    """With the labels of the curves that are cut off. A step's height is its chance, so that no
    spike is missed and none is infinite."""
    edges = (np.geomspace if scale.log else np.linspace)(*scale.span, _STEPS + 1)
    named = {each.key: np.diff(each.curve.cdf(edges)) for each in bold}
    own = {number: np.diff(curve.cdf(edges)) for number, curve in thin.items()}
    others = [heights for key, heights in named.items() if key != pool.key]
    top = top_of(named[pool.key], others, [*own.values()])
    cut = [shown_alias(n) for n, heights in own.items() if heights.max() > 1.05 * top]
    cut += [each.label for each in bold if named[each.key].max() > 1.05 * top]
    paths: dict[str | int, str] = {n: _path(y / top, whole=False) for n, y in own.items()}
    return paths | {key: _path(y / top, whole=True) for key, y in named.items()}, cut


def _path(heights: Floats, *, whole: bool) -> str:
    """Unless it is `whole`, it stops where it reaches the floor, which thirty lines would smear."""
    x = np.r_[0, (np.arange(_STEPS) + 0.5) * 1000 / _STEPS, 1000]
    y = np.maximum(1000 - 950 * np.r_[heights[0], heights, heights[-1]], -1000)
    raised = np.flatnonzero(y < 997)
    if not (whole or raised.size):
        return ""
    kept = slice(None) if whole else slice(max(raised[0] - 1, 0), raised[-1] + 2)
    return "M" + " ".join(f"{a:g} {b:.0f}" for a, b in zip(x[kept], y[kept], strict=True))


def _stretch(graph: RangeGraph, values: Sequence[float]) -> Stretch | None:
    if not values:
        return None
    (low, high), off = graph.scale.span, {}
    ends = [values[0], values[-1]]
    first, last = ("", "") if graph.scale.holds(ends) else graph.quantity.rounded(ends)
    if values[0] > high or values[-1] < low:
        edge = "high" if values[0] > high else "low"
        return Stretch("", False, {edge: _from_to(first, last)})
    if values[0] < low:
        # Translators: where a range starts, written at the edge of a picture that it runs off.
        off["low"] = gettext("from %(value)s", value=first)
    if values[-1] > high:
        # Translators: where a range ends, written at the edge of a picture that it runs off.
        off["high"] = gettext("to %(value)s", value=last)
    dot = 0.5 in graph.levels and low <= middle_of(values, graph.levels) <= high
    return Stretch(graph.style(values), dot, off)


def _strip(
    graph: RangeGraph,
    label: str,
    values: Sequence[float],
    before: Sequence[float],
    key: str = "",
    basis: Basis = Basis.STATED,
) -> Strip:
    shown = graph.quantity.rounded(values, 4 if basis is Basis.STATED else 3)
    middle = shown[graph.levels.index(0.5)] if values and 0.5 in graph.levels else ""
    now, then = _stretch(graph, values), _stretch(graph, before)
    note = basis.label if key else ""
    return Strip(label, middle, "; ".join(shown), now, then, key=key, note=note, basis=basis.label)


def _experts(
    graph: RangeGraph, reveal: Reveal, ranges: Mapping[int, AtLevels], usual: Basis, earlier: int
) -> tuple[dict[int, Strip], list[str]]:
    """A note stands beside its expert where there is room, and otherwise beneath the picture."""
    strips, starred = {}, {}
    for number, row in cast(dict[int, Row], graph.experts).items():
        basis = ranges[number].basis if number in ranges else usual
        strip = _strip(graph, row.label, row.values, row.before, basis=basis)
        note = gettext("round %(number)s only", number=earlier)
        if answer := reveal.by_number.get(number):
            note = ", ".join(filter(None, (answer.note, "" if basis is usual else basis.label)))
            if not graph.histograms:  # Hundreds of rows would be worded and never drawn.
                strip = replace(strip, said=answer_in_words(answer.statement, reveal.prompt))
        if note and (len(graph.experts) > _MOST_NOTED or len(note) > _LONGEST_NOTE):
            starred[number] = note
            strip, note = replace(strip, starred=True), ""
        strips[number] = replace(strip, number=number, note=note)
    return strips, [f"*\u00a0{sentence}" for sentence in grouped(starred)]


def grouped(notes: Mapping[int, str]) -> list[str]:
    """Notes by expert number, as sentences such as "Experts B, D (homework)." """
    alike = defaultdict(list)
    for number, note in notes.items():
        alike[note].append(number)
    return [
        # Translators: the letters are aliases, such as "B, D". The note is such as "interview".
        ngettext(
            "Expert %(letters)s (%(note)s).",
            "Experts %(letters)s (%(note)s).",
            len(numbers),
            letters=_letters(numbers),
            note=note,
        )
        for note, numbers in alike.items()
        if note
    ]


def _letters(numbers: Sequence[int]) -> str:
    return ", ".join(map(alias_letters, sorted(numbers)))


def _out_of_view(graph: RangeGraph, strips: Mapping[int, Strip], cut: list[str]) -> Iterator[str]:
    off = [n for n, s in strips.items() if any(each and each.off for each in (s.now, s.before))]
    if off and graph.histograms:
        yield ngettext(
            "%(num)s of the ranges runs off the edge, and the end bars take them in.",
            "%(num)s of the ranges run off the edge, and the end bars take them in.",
            len(off),
        )
    elif off:
        # Translators: their ranges go beyond the picture. The letters are aliases, such as "B, D".
        yield ngettext(
            "Expert %(letters)s runs off the edge.",
            "Experts %(letters)s run off the edge.",
            len(off),
            letters=_letters(off),
        )
    if len(cut) >= 5:
        yield ngettext(
            "Cut off at the top: %(num)s curve.", "Cut off at the top: %(num)s curves.", len(cut)
        )
    elif cut:
        yield gettext("Cut off at the top: %(curves)s.", curves=", ".join(cut))


def range_in_words(curve: Bold, quantity: Quantity, every: Sequence[Bold]) -> tuple[str, str]:
    """Its middle value, and its outer values. Counts are in one size of group for `every` curve,
    and a range beside a count needs its unit."""
    low, high, _ = quantity.rounded([curve.values[0], curve.values[-1], curve.middle])
    beside = [curve.values[0], curve.values[-1]]
    if not quantity.noun:
        return quantity.say(curve.middle, beside, 3), _from_to(low, high)
    middle = quantity.say(curve.middle, [each.middle for each in every if each is not curve], 3)
    return middle, quantity.label(_from_to(low, high))


def _from_to(low: str, high: str) -> str:
    return gettext("%(low)s to %(high)s", low=low, high=high)
