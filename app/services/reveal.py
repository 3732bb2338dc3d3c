"""A round's answers as others may see them: under aliases, with nothing of the realization."""

from collections.abc import Sequence
from dataclasses import dataclass

from app.domain.people import alias
from app.domain.prompt import Prompt
from app.domain.quantity import Quantity
from app.domain.statement import Statement
from app.services.answers import family_for
from app.store import answers
from app.store.engine import Db
from app.store.tables import Expert, Round


@dataclass(frozen=True)
class Shown:
    """One expert's answer. `number` gives their colour."""

    number: int
    label: str
    statement: Statement
    rationale: str = ""


@dataclass(frozen=True)
class Reveal:
    quantity: Quantity
    answers: tuple[Shown, ...]
    family: str | None = None
    realization: float | None = None


def round_reveal(db: Db, round_: Round, experts: Sequence[Expert], *, rationales: bool) -> Reveal:
    given = answers.round_answers(db, round_.id)
    shown = [
        Shown(
            expert.number,
            alias(expert.number),
            Statement.from_json(answer.statement),
            answer.rationale if rationales else "",
        )
        for expert in experts
        if (answer := given.get(expert.id)) and answer.statement
    ]
    prompt = Prompt.from_json(round_.prompt)
    return Reveal(prompt.quantity, tuple(shown), family_for(round_.question, prompt))
