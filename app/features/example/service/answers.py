"""Storing what the invented panel said."""

from collections.abc import Iterable, Sequence

from app.domain.answers import read_statement
from app.domain.forms import Fields
from app.domain.prompt import Prompt
from app.store.engine import Db
from app.store.sessions import latest_rounds
from app.store.tables import Answer, Expert, Question, Session


def typed_quantiles(panels: Iterable[Sequence[Sequence[int]]]) -> list[list[dict[str, str]]]:
    """From each expert's values for each question, what they would enter."""
    return [
        [{f"q{index}": str(value) for index, value in enumerate(values)} for values in panel]
        for panel in panels
    ]


def add_answers(
    db: Db,
    session: Session,
    experts: Sequence[Expert],
    questions: Sequence[Question],
    given: Sequence[Sequence[dict[str, str]]],
) -> None:
    """`given` has each expert's entries for each question."""
    rounds = latest_rounds(db, session.id)
    for question, answers in zip(questions, given, strict=True):
        prompt = Prompt.from_json(question.prompt)
        for expert, entries in zip(experts, answers, strict=True):
            statement = read_statement(Fields(entries), prompt).to_json()
            place = {"round_id": rounds[question.id].id, "expert_id": expert.id}
            db.add(Answer(**place, revision=0, entries=entries, statement=statement))
