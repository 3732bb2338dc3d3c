"""How a run's cards say its numbers and models."""

from collections.abc import Iterable, Mapping

from app.domain.column_values import TimeUnit
from app.domain.numbers import percent, readable
from app.domain.quantity import NO_BREAK
from app.features.survival.analysis.stored_run import Row, StoredRun
from app.features.survival.rules.model_names import in_a_sentence
from app.features.survival.rules.times import as_shown, when
from app.report.blocks import in_a_list

# By the column of `fits` that says from when.
POPULATION_FAULTS = {
    "hazard_below_population_from": "The hazard is below the general population's",
    "above_population_from": "Survival is above the general population's",
}


def models_in_words(models: Iterable[str]) -> str:
    return in_a_list([*map(in_a_sentence, models)])


def about(time: float, unit: TimeUnit) -> str:
    return f"about {when(float(f'{time:.2g}'), unit)}"


def from_times(times: Mapping[str, float], unit: TimeUnit) -> str:
    """Such as "a and b from about 5 years, and c from about 10 years"."""
    names: dict[str, list[str]] = {}
    for name in sorted(times, key=times.__getitem__):
        names.setdefault(about(times[name], unit), []).append(name)
    *first, last = (f"{in_a_list(own)} from {time}" for time, own in names.items())
    return ", ".join([*first, f"and {last}"]) if first else last


def times_in_words(times: Iterable[float], unit: TimeUnit) -> str:
    *first, last = times
    return in_a_list([*(readable(as_shown(time)) for time in first), when(last, unit)])


def length(value: float, horizon: float) -> str:
    """With the same decimals for all of a run's means and differences."""
    decimals = 3 if horizon < 2 else 2 if horizon < 100 else 1 if horizon < 1000 else 0
    return f"{round(value, decimals) + 0.0:.{decimals}f}"


def span(row: Row, horizon: float) -> str:
    if row["lower"] is None:
        return "no reliable interval"
    return f"{length(row['lower'], horizon)}{NO_BREAK}to {length(row['upper'], horizon)}"


def with_interval(row: Row | None, horizon: float) -> str:
    return f"{length(row['estimate'], horizon)} ({span(row, horizon)})" if row else "–"


def minus(run: StoredRun, arm: str) -> str:
    return f"{arm} minus {run.reference}"


def percent_span(lower: float, upper: float) -> str:
    return f"{percent(lower)}{NO_BREAK}to {percent(upper)}"


def points(value: float) -> str:
    return f"{value:.1f} percentage points"
