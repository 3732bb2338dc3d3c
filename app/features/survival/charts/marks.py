"""Answers on an arm's picture: one person's as they type, and a panel's."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import pairwise

import numpy as np
from markupsafe import escape

from app.charts.panel_numbers import revealed_numbers
from app.charts.range_graph import MOST_ROWS, middle_of
from app.charts.stated_ranges import at_levels, levels_of
from app.domain.backdrops import Entered
from app.domain.numbers import rounded
from app.domain.statement import Statement
from app.domain.translation import cached_by_language
from app.features.survival.charts.picture import Point, last_time, line, top_of
from app.features.survival.service.shown import ShownArm
from app.services.sessions.reveal import Reveal

# In percent of the plot's width.
_ROOM_FOR_LABELS = 12
_WIDEST_CURVE = 7
_MOST_APART = 1.8
_SLICES = np.linspace(0, 1, 25)


def _places(arm: ShownArm) -> tuple[dict[int, float], float]:
    """By question, and the least gap between them."""
    last = last_time(arm)
    places = {question: 100 * time / last for question, time in arm.times.items()}
    every = sorted({100 * arm.end / last, *places.values()})
    return places, min((b - a for a, b in pairwise(every)), default=100)


def _down(arm: ShownArm, value: float) -> float:
    """The place of a percentage. One above the axis stays at its top."""
    return round(max(100 - 100 * value / top_of(arm), 0), 2)


def _onward(arm: ShownArm, middles: Sequence[Point]) -> str:
    """From the end of the trial's curve, with a constant hazard between the points."""
    points = [(100 * arm.end / last_time(arm), 100 * arm.at_end), *middles]
    return line(
        (
            x0 + share * (x1 - x0),
            _down(arm, max(y0, 0.01) * (max(y1, 0.01) / max(y0, 0.01)) ** share),
        )
        for (x0, y0), (x1, y1) in pairwise(points)
        for share in (0, 0.125, 0.25, 0.5, 0.75, 1)
    )


def _density(arm: ShownArm, place: float, entered: Entered, width: float) -> str:
    """The fitted curve, on its side."""
    assert entered.curve
    low, high = min(entered.values), max(entered.values)
    low, high = max(low - (high - low) / 2, 0), min(high + (high - low) / 2, 100)
    edges = low + _SLICES * (high - low)
    chances = np.diff(entered.curve.cdf(edges))
    across = place - width * chances / (chances.max() or 1)
    heights = [low, *((edges[1:] + edges[:-1]) / 2).tolist(), high]
    outline = zip([place, *across.tolist(), place], heights, strict=True)
    return line((x, _down(arm, value)) for x, value in outline) + "z"


def _own_range(
    arm: ShownArm, place: float, values: list[float], middle: float | None, room: float
) -> Iterator[str]:
    x = f"{place:.2f}%"
    low, high = values[0], values[-1]
    yield f'<line x1="{x}" x2="{x}" y1="{_down(arm, low)}%" y2="{_down(arm, high)}%"/>'
    for value in values:
        yield f'<circle cx="{x}" cy="{_down(arm, value)}%" r="3"/>'
    # Beneath the lowest part of the plot are the times.
    labels = (
        {"high": high, "low" if _down(arm, low) < 85 else "left": low}
        if low < high
        else {"middle": low}
    )
    if middle is not None:
        yield f'<circle cx="{x}" cy="{_down(arm, middle)}%" r="5"/>'
        labels["middle"] = middle
    for kind, value in labels.items() if room >= _ROOM_FOR_LABELS else ():
        words = escape(rounded(value, 3))
        yield f'<text class="{kind}" x="{x}" y="{_down(arm, value)}%">{words}</text>'


def own_marks(
    arm: ShownArm,
    entered: Mapping[int, Entered],
    middles: Mapping[int, float | None],
    doubted: Mapping[int, str],
) -> str:
    """SVG, written without a template since every keystroke asks for it. `doubted` has a few words
    for each answer that is questioned."""
    (places, room), paths, ranges, through = _places(arm), [], [], []
    for question, place in places.items():
        if not ((own := entered.get(question)) and own.values):
            continue
        marks = "".join(_own_range(arm, place, sorted(own.values), middles[question], room))
        ranges.append(f'<g class="own{" doubted" * (question in doubted)}">{marks}</g>')
        if own.curve:
            outline = _density(arm, place, own, min(_WIDEST_CURVE, room * 0.7))
            paths.append(f'<path class="density" d="{outline}"/>')
        if (middle := middles[question]) is not None:
            through.append((place, middle))
    if through:
        paths.append(f'<path class="onward" d="{_onward(arm, through)}"/>')
    if doubted:
        words = escape(next(iter(doubted.values())))
        # In the corner that the answers are least likely to fill.
        high = _down(arm, 100 * arm.at_end) < 45
        corner = 'x="1%" y="96%"' if high else 'x="100%" y="12%" text-anchor="end"'
        ranges.append(f'<text class="doubt" {corner}>{words}</text>')
    stretched = f'<svg viewBox="0 0 100 100" preserveAspectRatio="none">{"".join(paths)}</svg>'
    return f"<svg>{stretched}{''.join(ranges)}</svg>" if ranges else ""


@dataclass(frozen=True)
class Range:
    """`values` are at the levels of the question. In a `Course` they are places too."""

    place: float
    values: Sequence[float]
    middle: float


@dataclass(frozen=True)
class Course:
    """Somebody's ranges, and the line through their middles."""

    ranges: list[Range]
    line: str


@dataclass(frozen=True)
class PanelMarks:
    """`experts` are by number. A `crowded` panel's are too many to draw, but for the reader's.
    The answers for one time lie within `half_width` of it."""

    experts: dict[int, Course]
    pool: Course | None
    crowded: bool
    half_width: float


def _course(arm: ShownArm, ranges: list[Range], *, shifted: float = 0.0) -> Course:
    through = _onward(arm, [(each.place + shifted, each.middle) for each in ranges])
    placed = [
        Range(r.place + shifted, [_down(arm, value) for value in r.values], _down(arm, r.middle))
        for r in ranges
    ]
    return Course(placed, through)


def _apart(arm: ShownArm, count: int) -> float:
    """Experts stand on both sides of the pool, in the order of their aliases."""
    return min(_MOST_APART, min(_places(arm)[1] * 0.8, 20) / (count + 2))


@cached_by_language(maxsize=48)
def panel_marks(arm: ShownArm, reveal: Reveal) -> PanelMarks:
    levels = levels_of(reveal.prompt)
    reveals = {each.question_id: each for each in (reveal, *reveal.others) if each.answers}
    pooled, own = [], dict[int, list[Range]]()
    for question, place in _places(arm)[0].items():
        if question not in reveals:
            continue
        panel = revealed_numbers(reveals[question], reveal.prompt)
        for number, (values, _) in panel.ranges.items():
            own.setdefault(number, []).append(Range(place, values, middle_of(values, levels)))
        pooled.append(Range(place, panel.pooled[:-1], panel.pooled[-1]))
    crowded, half = len(own) > MOST_ROWS, (len(own) + 1) // 2
    apart = _apart(arm, 2 if crowded else len(own))
    sides = {
        n: at - half - 0.5 if at < half else at - half + 1.5 for at, n in enumerate(sorted(own))
    }
    experts = {
        number: _course(arm, ranges, shifted=apart * (-1.5 if crowded else sides[number]))
        for number, ranges in own.items()
    }
    pool = _course(arm, pooled) if len(own) > 1 else None
    return PanelMarks(experts, pool, crowded, apart * (2.2 if crowded else half + 1.2))


def group_marks(arm: ShownArm, reveal: Reveal, said: Statement | None) -> Course | None:
    """What is on show for this question, with what stands on the others."""
    levels, given = levels_of(reveal.prompt), {**reveal.agreed, reveal.question_id: said}
    families = {each.question_id: each.family for each in (reveal, *reveal.others)}
    ranges = [
        Range(place, values, middle_of(values, levels))
        for question, place in _places(arm)[0].items()
        if (statement := given.get(question))
        for values in [at_levels(statement, reveal.prompt, families[question]).values]
    ]
    return _course(arm, ranges) if ranges else None
