"""Editing a question, and what that does to the rounds in which it has been asked."""

from dataclasses import replace
from hashlib import sha256

from app.domain.crossover import WRITTEN, Part, by_method
from app.domain.errors import Refused
from app.domain.forms import Entries
from app.domain.methods import CONTINUOUS, ITEMS, METHODS
from app.domain.methods.item import labels_moved
from app.domain.numbers import exact
from app.domain.prompt import Prompt
from app.domain.quantity import Quantity, Role
from app.domain.questions import Definition
from app.domain.rounds import RoundState
from app.domain.statement import Statement
from app.services.changes import Staff, changing, log, nudge
from app.services.questions import (
    definition_of,
    has_answers,
    question_in,
    redefine,
    twin_definition,
    with_twin,
)
from app.services.rounds import add_round, advance, first_state
from app.services.series import follow_edit
from app.services.steps import steps_of
from app.store import answers, group, sessions
from app.store.engine import Db
from app.store.tables import Question, Study


def editor_stamp(db: Db, question: Question) -> str:
    """What an editor was opened on. A form with an older stamp would undo what it never showed."""
    return sha256(repr((definition_of(question), is_answered(db, question))).encode()).hexdigest()


def is_answered(db: Db, question: Question) -> bool:
    """In a cross-over, by either method."""
    return any(has_answers(db, each) for each in with_twin(db, question))


def _asks(prompt: Prompt) -> tuple[list[str], object]:
    method = METHODS[prompt.method]
    return method.wording(prompt).split(), method.meaning(prompt)


def edit_question(
    db: Db, staff: Staff, question_id: int, definition: Definition, form: Entries
) -> bool:
    """Returns whether earlier answers were set aside.

    They are when what is asked changes, unless the `form` says that it has the `same_meaning`.
    """
    with changing(db, staff.study):
        question = question_in(db, staff.study, question_id)
        if form.get("stamp") not in (None, editor_stamp(db, question)):
            raise Refused(
                "This question was edited or answered after you opened this page, so nothing was "
                "saved. Compare your version with the list of questions, then save again."
            )
        before, steps = definition_of(question), steps_of(staff.study)
        _refuse_other_kind(db, question, before.prompt, definition.prompt)
        if steps.crossover:
            _refuse_other_part(question, definition.prompt)
        if question.part is Part.A:
            definition = by_method(definition, steps.crossover_a)
        if definition.role is Role.TARGET:
            # A target's editor has no such fields, and the question may become a seed again.
            definition = replace(
                definition, realization=before.realization, evidence=before.evidence
            )
        _, *twins = with_twin(db, question)
        for each in (question, *twins):
            follow_edit(db, staff, each, definition.prompt, same_meaning="same_meaning" in form)
        reworded = _revise(db, staff.study, question, definition, form)
        for twin in twins:
            _revise(db, staff.study, twin, twin_definition(steps, question), form)
        _log_changes(db, staff, question.key, before, definition, reworded)
        nudge(staff.study)
        return reworded and is_answered(db, question)


def _revise(
    db: Db, study: Study, question: Question, definition: Definition, form: Entries
) -> bool:
    """Returns whether the question was reworded."""
    old, new = Prompt.from_json(question.prompt), definition.prompt
    reworded = _asks(old) != _asks(new) and "same_meaning" not in form
    if reworded:
        _refuse_revealed_seed(db, question, definition)
    elif _asks(old) != _asks(new):
        _refuse_changed_meaning(db, question, old, new)
    redefine(db, study, question, definition)
    if old != new:
        _update_rounds(db, study, question, new, reworded)
    return reworded


def _refuse_other_part(question: Question, new: Prompt) -> None:
    if question.part is Part.B:
        raise Refused("This copy follows its question. Edit that from the list of questions.")
    rates = question.part not in (*WRITTEN, Part.COOLING)
    crossed = question.part is Part.A
    if crossed != (new.method in CONTINUOUS) or (rates and new.method != question.prompt["method"]):
        raise Refused("In a cross-over this question keeps its kind. Add a new question instead.")


def _refuse_other_kind(db: Db, question: Question, old: Prompt, new: Prompt) -> None:
    was, now = METHODS[old.method], METHODS[new.method]
    if was.editor != now.editor:
        raise Refused("This question is of another kind. Edit it from the list of questions.")
    if was.kind != now.kind and has_answers(db, question):
        raise Refused(
            f"This question has been answered by “{was.label}”, so it cannot become "
            f"“{now.label}”. Duplicate it and edit the copy."
        )


def _refuse_revealed_seed(db: Db, question: Question, definition: Definition) -> None:
    if definition.role is Role.SEED and answers.exposures(
        db, question.study_id, question_id=question.id
    ):
        raise Refused(
            "Experts have seen this seed's answers, so they could not answer it again. If it means "
            "the same as before, tick the box. If not, duplicate it and edit the copy."
        )


def _refuse_changed_meaning(db: Db, question: Question, old: Prompt, new: Prompt) -> None:
    """Answers can outlive new words, and a new unit or limits as long as they still fit."""
    counting = {
        r.id for r in sessions.rounds(db, question.study_id, question.id) if not r.superseded
    }
    given = answers.study_answers(db, question.study_id, question.id)
    stated = [
        answer.statement for answer in given if answer.statement and answer.round_id in counting
    ]
    agreed = group.consensuses(db, question.study_id)
    stated += [each.statement for each in agreed if each.statement and each.round_id in counting]
    if (
        stated
        and new.method in ITEMS
        and (labels_moved(old, new) or _asks(old)[1] != _asks(new)[1])
    ):
        raise Refused("Earlier answers cannot count once the list changes in length or order.")
    if not stated or _asks(old)[1] == _asks(new)[1]:
        return
    if new.method not in CONTINUOUS:
        raise Refused("Earlier answers cannot count once the numbers or the direction change.")
    for said in map(Statement.from_json, stated):
        _refuse_beyond_limits(said, new.quantity)


def _refuse_beyond_limits(said: Statement, quantity: Quantity) -> None:
    # A beta on a log scale may start from 0, which no stated value can be.
    curve_ends = (said.own_beta.low, said.own_beta.high) if said.own_beta else ()
    for value in (
        said.values[0],
        said.values[-1],
        *(x for x in curve_ends if x != quantity.support[0]),
    ):
        try:
            quantity.check(value)
        except Refused as reason:
            raise Refused(
                f"Earlier answers cannot count: one reaches {exact(value)}. {reason}"
            ) from None


def _update_rounds(db: Db, study: Study, question: Question, new: Prompt, reworded: bool) -> None:
    earlier = sessions.rounds(db, study.id, question.id)
    answered = {answer.round_id for answer in answers.study_answers(db, study.id, question.id)}
    latest = {round_.session_id: round_ for round_ in earlier}
    for round_ in earlier:
        asked, session = Prompt.from_json(round_.prompt), round_.session
        if round_.state is RoundState.WAITING and round_.id not in answered:
            round_.prompt = question.prompt
            continue
        if reworded:
            # Going back to a round's own wording makes it count again.
            round_.superseded = _asks(asked) != _asks(new)
        if session.ended_at is not None or latest[session.id] is not round_:
            continue
        if not round_.superseded and _same_form(asked, new):
            round_.prompt = question.prompt
        else:
            was_open = round_.state is RoundState.OPEN
            add_round(
                db, session, question, round_, RoundState.OPEN if was_open else first_state(session)
            )
            advance(db, study, session)


def _same_form(old: Prompt, new: Prompt) -> bool:
    """Whether what was entered under one prompt says the same under the other."""
    if not set(old.alternatives) <= set(new.alternatives):
        return False
    if old.method in CONTINUOUS:
        return (old.method, old.options, old.quantity.log) == (
            new.method,
            new.options,
            new.quantity.log,
        )
    return METHODS[old.method].field_names(old) == METHODS[new.method].field_names(new)


def _log_changes(
    db: Db, staff: Staff, key: str, old: Definition, new: Definition, reworded: bool
) -> None:
    if old.key != key:
        log(db, staff, f"Renamed {old.key} to {key}")
    if old.prompt != new.prompt:
        was = f"It read “{old.prompt.text}” ({METHODS[old.prompt.method].facts(old.prompt)})"
        log(db, staff, f"{'Reworded' if reworded else 'Edited'} {key}. {was}")
    if old.role is not new.role:
        log(db, staff, f"Made {key} a {new.role} question")
    if old.realization != new.realization:
        was, now = ("none" if v is None else exact(v) for v in (old.realization, new.realization))
        log(db, staff, f"Changed the realization of {key} from {was} to {now}")
