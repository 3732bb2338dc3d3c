"""A panel's answers as quantiles: what files hold and what analyses read."""

from collections.abc import Mapping
from dataclasses import dataclass, field

import numpy as np
from numpy.typing import NDArray

from app.domain.numbers import exact
from app.domain.quantity import Quantity


@dataclass(frozen=True)
class PanelQuestion:
    """A question as an analysis sees it. It is a seed if it has a realization."""

    key: str
    text: str = ""
    quantity: Quantity = field(default_factory=Quantity)
    realization: float | None = None


@dataclass(frozen=True, eq=False)
class Panel:
    """`quantiles[expert, question, level]` is in the question's unit, and NaN where unanswered.

    Levels are rising probabilities. Expert names and question keys are unique. `rationales` is
    keyed by (expert, question) position. `notes` say what a reader or a study left out, and why.
    """

    levels: tuple[float, ...]
    experts: tuple[str, ...]
    questions: tuple[PanelQuestion, ...]
    quantiles: NDArray[np.float64]
    rationales: Mapping[tuple[int, int], str] = field(default_factory=dict)
    notes: tuple[str, ...] = ()


def level_column(level: float) -> str:
    """The column name of a level: q5 for 0.05, q2.5 for 0.025."""
    return f"q{exact(level * 100)}"
