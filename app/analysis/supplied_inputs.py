"""How one feature supplies an uncertain input to another's formulas. No database.

A formula calls a function by names and numbers, as in `rmst("A trial", "control", …, years = 20)`.
The names lead to a source, such as a trial, and a run stores the sources that it draws from.
"""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass

from app.analysis.result import QuestionResult
from app.domain.json_shapes import Json
from app.stats.distributions import Floats

# The entry of a run's model that holds the `Sources` of each function.
SOURCES = "sources"

Names = tuple[str, ...]
# One function's, by keys that outlast a change of name.
Sources = Mapping[str, Json]
# As `StudyResult.of`.
ResultOf = Callable[[str], QuestionResult]


@dataclass(frozen=True)
class InputCall:
    function: str
    names: Names
    numbers: tuple[tuple[str, float], ...] = ()


@dataclass(frozen=True)
class SuppliedInput:
    """What a call means. If it `needs_panel`, it is drawn from the pools of `questions`. It says
    the same thing as the questions that it `overlaps`. `basis` is all else that its draws rest on,
    apart from the call's numbers. So that no rename outdates a run, `basis` holds no name that can
    change, and `questions` gives each key a name that lasts."""

    description: str
    needs_panel: bool
    questions: Mapping[str, str]
    overlaps: Sequence[str]
    basis: object


@dataclass(frozen=True)
class SuppliedDraws:
    """`pools` are those that went into the `values`."""

    values: Mapping[InputCall, Floats]
    pools: Sequence[QuestionResult] = ()
    notes: Sequence[str] = ()


class InputFunction(ABC):
    """It is sent to the process of a run, so it holds no state. `usage` is how a call is written.
    The editor shows `title`, `hint` and the `examples`, and a run that compares its inputs with a
    vague prior says what this gives `when_vague`."""

    name: str
    usage: str
    title: str
    hint: str
    when_vague: str

    @abstractmethod
    def examples(self, sources: Sources) -> Iterable[tuple[str, InputCall, str]]:
        """Lines to copy: a name for each, its call, and what it is of."""

    @abstractmethod
    def read(self, sources: Sources, call: InputCall) -> SuppliedInput:
        """A refusal says what is wrong with the call."""

    @abstractmethod
    def draw(
        self,
        sources: Sources,
        calls: Sequence[InputCall],
        result_of: ResultOf | None,
        draws: int,
        seed: int,
        alive: Callable[[], None],
    ) -> SuppliedDraws:
        """With no `result_of` it does without the panel. It refuses what it cannot draw."""


# Features add theirs, by name.
INPUT_FUNCTIONS: dict[str, InputFunction] = {}
