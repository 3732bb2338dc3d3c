"""An arm's curve, with room for the later times. It is our own SVG, so that a phone needs no chart
library. Places are in percent of the plot's width, and from its top."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import lru_cache

import numpy as np

from app.charts.ticks import ticks
from app.domain.numbers import readable
from app.domain.translation import cached_by_language
from app.features.survival.rules.stored import population_at
from app.features.survival.service.shown import ShownArm
from app.features.survival.stats.scenario import constant_hazard
from app.stats.distributions import Floats

Point = tuple[float, float]

# The width of a narrow and of a wide plot, in digits.
_ROOMS = (32, 58)


@dataclass(frozen=True)
class Label:
    """A `wide` one is left out of a narrow picture."""

    place: float
    text: str
    wide: bool

    def span(self, room: int) -> tuple[float, float]:
        """In digits. At time 0 it is not centred, as the row's heading is in the way."""
        start = self.place * room / 100 - (len(self.text) / 2 if self.place else 0.5)
        return start, start + len(self.text)


@dataclass(frozen=True)
class Frame:
    """All that does not follow the answers. Its lines and areas are SVG paths."""

    curve: str
    interval: str
    others: list[tuple[str, str]]
    population: str
    scenario: str
    scenario_interval: str
    end: float
    asked: dict[int, float]
    times: list[Label]
    at_risk: list[Label]
    levels: range


def last_time(arm: ShownArm) -> float:
    """At the right edge. Answers need room on both sides of the last time that is asked."""
    return max([arm.end, *(1.13 * time for time in arm.times.values())])


def line(points: Iterable[Point]) -> str:
    return "M" + "L".join(f"{x:.2f} {y:.2f}" for x, y in points)


def top_of(arm: ShownArm) -> int:
    """Of the vertical axis, in percent. Beneath a curve that ends low, answers need more room."""
    return 100 if arm.at_end > 0.25 else 50 if arm.at_end > 0.12 else 25


@dataclass(frozen=True)
class _Axes:
    last: float
    top: int

    def points(self, times: Floats, shares: Floats) -> list[Point]:
        known = np.isfinite(shares)
        across, down = 100 * times[known] / self.last, 100 - 1e4 * shares[known] / self.top
        return [*zip(across.tolist(), down.tolist(), strict=True)]

    def steps(self, steps: Sequence[Sequence[float]], column: int) -> list[Point]:
        times, values = np.array(steps).T[[0, column]]
        ends, within = np.minimum(np.r_[times[1:], times[-1]], self.last), times <= self.last
        corners = np.column_stack([times, ends])[within].ravel()
        return self.points(corners, values[within].repeat(2))


def _area(low: list[Point], high: list[Point]) -> str:
    return line([*low, *high[::-1]]) + "z"


@lru_cache(maxsize=64)
def scenario_at(arm: ShownArm, times: tuple[float, ...]) -> Floats:
    late = arm.curve["late"]
    elapsed = np.array(times) - late["start"]
    return constant_hazard(
        late["survival"], late["log_error"], late["events"], late["exposure"], elapsed
    )


def _labels(wanted: Iterable[tuple[float, str]], last: float) -> list[Label]:
    """Where two would touch, the one that is wanted first stays."""
    kept: list[Label] = []
    offered = [(100 * time / last, text) for time, text in wanted]
    for room in _ROOMS:
        for place, text in offered:
            label = Label(place, text, room != _ROOMS[0])
            start, end = label.span(room)
            if all(start > to + 0.6 or end < at - 0.6 for at, to in (k.span(room) for k in kept)):
                kept.append(label)
    return sorted(kept, key=lambda label: label.place)


@cached_by_language(maxsize=128)
def frame_of(arm: ShownArm, *, trial_alone: bool = False, from_100: bool = False) -> Frame:
    last, steps = arm.end if trial_alone else last_time(arm), arm.curve["steps"]
    axes = _Axes(last, 100 if trial_alone or from_100 else top_of(arm))
    asked = {} if trial_alone else arm.times
    counted = [arm.curve["at_risk"][-1], *arm.curve["at_risk"][:-1]]
    at_risk = _labels(((time, readable(count)) for time, count in counted), last)
    rest = [t for t in ticks((0, last), room=_ROOMS[1]).values if t > arm.end]
    marked = [*reversed([*asked.values()]), *(time for time, _ in counted), *rest]
    population = scenario = interval = ""
    if arm.population and not trial_alone:
        times = np.linspace(0, last, 61)
        shares = population_at(arm.population, times, arm.unit)
        population = line(axes.points(times, shares)) if (100 * shares <= axes.top).any() else ""
    if arm.scenario and not trial_alone:
        times = np.linspace(arm.curve["late"]["start"], last, 31)
        middle, low, high = (axes.points(times, row) for row in scenario_at(arm, (*times,)))
        scenario, interval = line(middle), _area(low, high)
    return Frame(
        line(axes.steps(steps, 1)),
        _area(axes.steps(steps, 2), axes.steps(steps, 3)),
        [(name, line(axes.steps(own, 1))) for name, own in arm.others.items()],
        population,
        scenario,
        interval,
        100 * arm.end / last,
        {question: 100 * time / last for question, time in asked.items()},
        _labels(((time, readable(float(f"{time:.4g}"))) for time in marked), last),
        at_risk,
        range(0, axes.top + 1, 25 if axes.top == 100 else axes.top // 5),
    )
