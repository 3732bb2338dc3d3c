"""What an analyst chooses for a run, and how a trial remembers it.

Every length is kept with its own unit, so that a change of the trial's unit misreads none.
"""

import math
from collections.abc import Collection, Iterable
from dataclasses import dataclass

import numpy as np

from app.domain.column_values import TimeUnit
from app.domain.errors import Refused
from app.domain.forms import Entries, Fields
from app.domain.json_shapes import RunOptionsJson
from app.domain.limits import (
    MAX_ARM_DRAWS,
    MAX_CYCLE_DRAWS,
    MAX_RESTRICTED_YEARS,
    MAX_SURVIVAL_DRAWS,
    MIN_DRAWS,
)
from app.domain.numbers import as_typed, parse_amount
from app.domain.sampling import read_draws, read_random_seed
from app.features.survival.rules.units import DAYS, factor
from app.stats.distributions import Floats

_UNITS = {unit.value: unit for unit in TimeUnit}
# With no time asked, the horizon is so many times as long as the trial.
_BEYOND = 5


def time_key(time: float, unit: TimeUnit) -> str:
    """The same in any unit."""
    return f"{time * DAYS[unit]:.7g}"


def left_out_in(settings: Entries) -> list[str]:
    """The `time_key`s of the times that do not inform the models."""
    return settings.get("left_out", "").split()


def informing(times: Iterable[float], unit: TimeUnit, left_out: Collection[str]) -> list[float]:
    return [time for time in times if time_key(time, unit) not in left_out]


def cycle_count(horizon: float, cycle: float) -> int:
    """Cycles are whole, so the last may end after the horizon."""
    return math.ceil(horizon / cycle - 1e-9)


def cycle_ends(horizon: float, cycle: float) -> Floats:
    """From 0."""
    return np.round(np.arange(cycle_count(horizon, cycle) + 1) * cycle, 12)


@dataclass(frozen=True)
class RunChoices:
    """`leading` is a model's key, or blank for the rule's choice. `reference` is an arm's label."""

    horizon: float
    horizon_unit: TimeUnit
    cycle: float
    cycle_unit: TimeUnit
    draws: int
    random_seed: int
    leading: str
    reference: str
    left_out: list[str]

    @classmethod
    def from_options(cls, options: RunOptionsJson) -> "RunChoices":
        (horizon, horizon_unit), (cycle, cycle_unit) = options["restricted_to"], options["cycle"]
        return cls(
            horizon,
            TimeUnit(horizon_unit),
            cycle,
            TimeUnit(cycle_unit),
            options["draws"],
            options["random_seed"],
            options["leading"],
            options["reference"],
            options["times_out"],
        )

    def to_options(self) -> RunOptionsJson:
        return {
            "restricted_to": (self.horizon, self.horizon_unit.value),
            "cycle": (self.cycle, self.cycle_unit.value),
            "draws": self.draws,
            "random_seed": self.random_seed,
            "leading": self.leading,
            "reference": self.reference,
            "times_out": self.left_out,
        }

    def to_entries(self) -> dict[str, str]:
        return {name: str(value) for name, value in vars(self).items()} | {
            "horizon": as_typed(self.horizon),
            "cycle": as_typed(self.cycle),
            "left_out": " ".join(self.left_out),
        }

    def lengths_in(self, unit: TimeUnit) -> tuple[float, float]:
        """The horizon and a cycle."""
        horizon = round(self.horizon * factor(self.horizon_unit, unit), 12)
        return horizon, self.cycle * factor(self.cycle_unit, unit)


def usual_entries(unit: TimeUnit, end: float, asked: Collection[float]) -> dict[str, str]:
    """The horizon is the last time that experts were asked about, since nothing informs a model
    beyond it. `end` is the trial's."""
    horizon = max(asked, default=0) or float(f"{_BEYOND * end:.1g}")
    horizon = min(horizon, math.floor(MAX_RESTRICTED_YEARS * factor(TimeUnit.YEARS, unit)))
    days = horizon * DAYS[unit]
    cycle = TimeUnit.MONTHS if days >= 730 else TimeUnit.WEEKS if days >= 180 else TimeUnit.DAYS
    return {
        "horizon": as_typed(float(f"{horizon:.6g}")),
        "horizon_unit": unit.value,
        "cycle": as_typed(min(1, days)),
        "cycle_unit": cycle.value,
        "draws": str(MIN_DRAWS),
        "random_seed": "1",
    }


def _length(text: str) -> float:
    if (length := parse_amount(text, 0)) <= 0:
        raise Refused("Enter a number above 0.")
    return length


def read_choices(entries: Entries, models: Collection[str], arms: Collection[str]) -> RunChoices:
    """`arms` are their labels, of which the first is the usual reference."""
    fields = Fields(entries)
    choices = RunChoices(
        fields.value("horizon", _length, needed="Enter the horizon.") or 0,
        fields.choice("horizon_unit", _UNITS, "years"),
        fields.value("cycle", _length, needed="Enter the length of a cycle.") or 0,
        fields.choice("cycle_unit", _UNITS, "months"),
        read_draws(fields, MAX_SURVIVAL_DRAWS, MIN_DRAWS),
        read_random_seed(fields),
        fields.choice("leading", {key: key for key in ("", *models)}, ""),
        fields.choice("reference", {label: label for label in arms}, next(iter(arms))),
        left_out_in(entries),
    )
    fields.finish()
    fields.problems |= _too_large(choices, len(arms))
    fields.finish()
    return choices


def _too_large(choices: RunChoices, arms: int) -> dict[str, str]:
    horizon, cycle = choices.lengths_in(TimeUnit.DAYS)
    if horizon > MAX_RESTRICTED_YEARS * DAYS[TimeUnit.YEARS]:
        return {
            "horizon": f"The horizon can be at most {MAX_RESTRICTED_YEARS} years. Check its unit."
        }
    if cycle > horizon * (1 + 1e-9):
        return {"cycle": "A cycle cannot be longer than the horizon. Check both units."}
    if choices.draws > (most := max(MAX_ARM_DRAWS // arms, MIN_DRAWS)):
        return {"draws": f"With {arms} arms, a run can have at most {most:,} draws."}
    if horizon / cycle - 1e-9 > (most := MAX_CYCLE_DRAWS // choices.draws):
        return {
            "cycle": f"With {choices.draws:,} draws, a run can have at most {most:,} cycles. "
            "Choose a longer cycle, a shorter horizon or fewer draws."
        }
    return {}
