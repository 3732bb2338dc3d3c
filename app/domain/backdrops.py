"""A backdrop is a feature's picture of data, on which the answers to some questions are drawn.

It takes the place of the usual picture beside a form, and leads a reveal and a consensus.
"""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import ClassVar, Protocol

from app.domain.quantity import Quantity
from app.domain.statement import Statement
from app.stats.distributions import Distribution


@dataclass(frozen=True)
class Entered:
    """What a form holds so far. `values` are those typed or, with no fields for any, read off.
    There is a `statement`, with its `curve`, once they make an answer."""

    quantity: Quantity
    values: Sequence[float]
    statement: Statement | None = None
    curve: Distribution | None = None


@dataclass(frozen=True)
class Implied:
    """What an answer means in the light of the data. A `doubt` questions it, and stops nothing."""

    sentence: str = ""
    details: str = ""
    doubt: str = ""


class Backdrop(Protocol):
    """A frozen value with no words of ours, whose `repr` changes when it does. Experts are given
    all of it. Its `template` has the macros that templates/parts/backdrop.html calls."""

    template: ClassVar[str]

    @property
    def questions(self) -> Sequence[int]:
        """The ids of those that have a place on it."""

    def follow(
        self, entered: Mapping[int, Entered], reworded: Callable[[str], str]
    ) -> tuple[str, Mapping[int, Implied]]:
        """The HTML that lies over the picture, and what each answer implies. Both mappings are by
        question. `reworded` suits a sentence about "your" answer to whoever is typing."""
