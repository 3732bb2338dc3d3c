"""A round's answers as others may see them: under aliases, with nothing of the realization."""

from collections.abc import Sequence
from dataclasses import dataclass

from app.domain.methods import METHODS
from app.domain.methods.base import Said
from app.domain.people import alias
from app.domain.prompt import Prompt
from app.domain.record import without_words
from app.domain.scenarios import Scenario
from app.services.answers import family_for
from app.store import answers
from app.store.engine import Db
from app.store.tables import Expert, Question, Round


@dataclass(frozen=True)
class Shown:
    """One expert's answer. `number` gives their colour."""

    number: int
    label: str
    statement: Said
    rationale: str = ""


@dataclass(frozen=True)
class Reveal:
    prompt: Prompt
    answers: tuple[Shown, ...]
    family: str | None = None
    realization: float | None = None


def round_reveal(db: Db, round_: Round, experts: Sequence[Expert], *, rationales: bool) -> Reveal:
    given, prompt = answers.round_answers(db, round_.id), Prompt.from_json(round_.prompt)
    shown = [
        Shown(
            expert.number,
            alias(expert.number),
            METHODS[prompt.method].load(
                answer.statement if rationales else without_words(answer.statement)
            ),
            answer.rationale if rationales else "",
        )
        for expert in experts
        if (answer := given.get(expert.id)) and answer.statement
    ]
    return Reveal(prompt, tuple(shown), family_for(round_.question, prompt))


def revealed_map(question: Question) -> tuple[Scenario, ...]:
    """The panel's merged scenario map, once the facilitator has revealed it."""
    merged = question.merged_map
    rows = merged["scenarios"] if merged and merged["revealed"] else ()
    return tuple(Scenario(**row) for row in rows)
