"""What a reader cannot tell from a file, and so asks."""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, field

from app.domain.errors import Refused


@dataclass(frozen=True)
class Choice:
    """`options` are (value, label) pairs, and without any the answer is typed. `value` is the
    user's answer or a sure guess, and is empty while the choice is open."""

    field: str
    label: str
    options: tuple[tuple[str, str], ...]
    value: str


class Unsettled(Refused):
    """A file that other answers to `choices` may make readable."""

    def __init__(self, message: str, choices: tuple[Choice, ...]) -> None:
        super().__init__(message)
        self.choices = choices

    @property
    def asks(self) -> bool:
        return not all(choice.value for choice in self.choices)


@dataclass
class Choices:
    """The user's answers by field, and the choices that a reading has met so far."""

    chosen: Mapping[str, str]
    met: dict[str, Choice] = field(default_factory=dict)

    def answer(self, name: str) -> str:
        return self.chosen.get(name, "").strip()

    def offer(self, name: str, label: str, options: Mapping[str, str], guess: str = "") -> str:
        """The answer, or else the guess. An answer that is not an option leaves the choice open.

        The option "status=1" may be answered as "1". A form sends it whole, so that what was said
        of one column is never applied to another."""
        answer = self.answer(name)
        value = guess if not answer else answer if answer in options else _meant(answer, options)
        self.met[name] = Choice(name, label, tuple(options.items()), value)
        return value

    def require(
        self, name: str, label: str, options: Mapping[str, str], why: str, guess: str = ""
    ) -> str:
        if value := self.offer(name, label, options, guess):
            return value
        raise Refused(why)

    def typed(self, name: str, label: str) -> str:
        self.met[name] = Choice(name, label, (), self.answer(name))
        return self.answer(name)

    def all(self) -> tuple[Choice, ...]:
        return tuple(self.met.values())

    @contextmanager
    def carried_by_refusals(self) -> Iterator[None]:
        try:
            yield
        except Refused as refusal:
            raise Unsettled(str(refusal), self.all()) from None


def _meant(answer: str, options: Mapping[str, str]) -> str:
    folded = answer.casefold()
    hits = [o for o in options if o.casefold() == folded or o.casefold().endswith(f"={folded}")]
    return hits[0] if len(hits) == 1 else ""
