"""The uncertain quantity that a question asks about."""

import math
import re
from dataclasses import dataclass
from enum import StrEnum

from app.domain.errors import Refused
from app.domain.numbers import exact, parse_amount

NO_BREAK = "\u00a0"


class Role(StrEnum):
    PRACTICE = "practice"
    SEED = "seed"
    TARGET = "target"


@dataclass(frozen=True)
class Quantity:
    """A unit, optional hard limits and a scale."""

    unit: str = ""
    lower: float | None = None
    upper: float | None = None
    log: bool = False

    @property
    def support(self) -> tuple[float, float]:
        """The limits as numbers: infinite where there is none, and at least 0 on a log scale."""
        lower = -math.inf if self.lower is None else self.lower
        upper = math.inf if self.upper is None else self.upper
        return (max(lower, 0.0) if self.log else lower), upper

    @property
    def in_percent(self) -> bool:
        return "%" in self.unit or "cent" in self.unit.lower()

    @property
    def whole(self) -> float | None:
        """What stands for "all" in a share: 1 or 100. None where limits and unit do not show a
        share, as with 0 to 1 %, or 0 to 100 per 1000."""
        if self.support not in ((0, 1), (0, 100)):
            return None
        per = re.search(r"(?:per|out of|/) ?(\d[\d,.\s]*)", self.unit.lower().replace("‰", "/1000"))
        base = "100" if self.in_percent else re.sub(r"\D", "", per[1]) if per else ""
        return self.upper if base in ("", exact(self.support[1])) else None

    def check(self, value: float) -> float:
        if self.log and value <= 0:
            raise Refused("This question is on a log scale, so values must be above 0.")
        if self.lower is not None and value < self.lower:
            raise Refused(f"It cannot be below {self.label(exact(self.lower))}.")
        if self.upper is not None and value > self.upper:
            raise Refused(f"It cannot be above {self.label(exact(self.upper))}.")
        return value

    def read(self, text: str) -> float:
        """A typed value of this quantity. On a proportion from 0 to 1, "12 %" is 0.12."""
        value = parse_amount(text, *self.support)
        if "%" in text and self.upper is not None and 0 < self.upper <= 1 and not self.in_percent:
            value = float(exact(value / 100))
        return self.check(value)

    @property
    def facts(self) -> str:
        """The limits, unit and scale in words."""
        lower, upper = (None if end is None else exact(end) for end in (self.lower, self.upper))
        if lower and upper:
            text = f"From {lower} to {self.label(upper)}"
        elif end := lower or upper:
            text = f"At {'least' if lower else 'most'} {self.label(end)}"
        else:
            text = f"In {self.unit}" if self.unit else f"Any {'positive ' * self.log}number"
        return text + ", on a log scale" * self.log

    def label(self, number: str) -> str:
        """A written number with the unit after it."""
        return f"{number}{'' if self.unit.startswith('%') else NO_BREAK}{self.unit}".rstrip()
