"""A set as one expert meets it: its rounds in a session, and their answers under its rule."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace

from app.domain.prompt import Prompt
from app.domain.question_parts import Part
from app.domain.sets import Member, SetRule, short_names
from app.domain.statement import Statement
from app.services.questions.counting import beyond
from app.services.questions.wordings_shown import in_wording, shown_text, shown_title
from app.services.sessions.batch import Batch
from app.services.sessions.rounds import family_for
from app.store import answers, sessions
from app.store.engine import Db
from app.store.tables import Expert, Question, QuestionSet, Round


@dataclass(frozen=True)
class OwnSet:
    """`members` have the expert's answers that count. `asked` has, by their place among those, the
    id and the prompt of each round that a form holds. `families` are the curves that they fix, and
    `questions` their ids."""

    name: str
    rule: SetRule
    members: tuple[Member, ...]
    asked: Mapping[int, tuple[int, Prompt]]
    families: tuple[str | None, ...]
    questions: tuple[int, ...]

    def with_statements(self, by_round: Mapping[int, Statement | None]) -> list[Member]:
        members = list(self.members)
        for at, (round_id, _) in self.asked.items():
            members[at] = replace(members[at], statement=by_round[round_id])
        return members


def asked_together(question: Question) -> bool:
    """A cross-over asks each question by itself, so that its two methods can be compared."""
    return question.set_id is not None and question.part is Part.ONCE


def names_in_set(questions: Sequence[Question]) -> list[str]:
    texts = [in_wording(question, question.prompt).text for question in questions]
    return short_names([shown_title(question) for question in questions], texts)


def rounds_with(db: Db, round_: Round) -> list[Round]:
    """The session's newest round of each question in this one's set, or else this round alone."""
    if not asked_together(round_.question):
        return [round_]
    return sessions.set_rounds(db, round_.session_id, round_.question.set_id)


def own_set(batch: Batch, expert: Expert, asked: Sequence[Round]) -> OwnSet | None:
    """Of the first of these rounds. The others may have left its set since a form was drawn."""
    first = next((round_ for round_ in asked if asked_together(round_.question)), None)
    if first is None:
        return None
    held = {round_.question_id: round_ for round_ in asked}
    members, families, places = [], [], {}
    questions = [each.question for each in batch.once(rounds_with, first)]
    for at, (question, name) in enumerate(zip(questions, names_in_set(questions), strict=True)):
        round_ = held.get(question.id)
        prompt = in_wording(question, round_.prompt if round_ else question.prompt)
        statement = None if round_ else _counting(batch, expert, question, prompt)
        members.append(Member(name, prompt.quantity, statement))
        families.append(family_for(question, prompt))
        if round_:
            places[at] = round_.id, prompt
    row = batch.db.get_one(QuestionSet, first.question.set_id)
    name = shown_text(first.question.study, row, "set")
    ids = tuple(question.id for question in questions)
    return OwnSet(name, row.rule, tuple(members), places, tuple(families), ids)


def _counting(batch: Batch, expert: Expert, question: Question, prompt: Prompt) -> Statement | None:
    own = batch.once(answers.own_answers, question.id, batch.experts)[expert.id]
    stands = [answer for answer, round_ in own if not (answer.set_aside or round_.superseded)]
    stated = stands[-1].statement if stands else None
    if stated is None or beyond(stated, prompt.quantity) is not None:
        return None
    return Statement.from_json(stated).within(prompt.quantity)
