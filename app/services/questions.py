"""Adding, editing, ordering and deleting questions."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import count

from app.domain.errors import Invalid, NotFound, Refused
from app.domain.limits import MAX_QUESTIONS
from app.domain.prompt import Prompt
from app.domain.questions import Definition
from app.services.changes import Staff, changing, log, nudge
from app.services.rounds import add_round, advance, first_state
from app.store import answers, sessions, studies
from app.store.engine import Db
from app.store.tables import Question, Session, Study


def question_in(db: Db, study: Study, question_id: int) -> Question:
    question = db.get(Question, question_id)
    if question is None or question.study_id != study.id:
        raise NotFound("There is no such question in this study.")
    return question


def definition_of(question: Question) -> Definition:
    prompt = Prompt.from_json(question.prompt)
    low, high = question.evidence_low, question.evidence_high
    evidence = None if low is None or high is None else (low, high)
    return Definition(
        question.key,
        question.role,
        prompt,
        question.realization,
        question.family,
        evidence,
        question.reference,
    )


def has_answers(db: Db, question: Question) -> bool:
    return bool(answers.study_answers(db, question.study_id, question.id))


def running_sessions(db: Db, study: Study) -> list[Session]:
    return [session for session in sessions.sessions(db, study.id) if session.ended_at is None]


def _settle_key(wanted: str, taken: set[str]) -> str:
    if wanted in taken:
        raise Invalid({"key": f"Another question is already called “{wanted}”."})
    return wanted or next(key for n in count(len(taken) + 1) if (key := f"Q{n}") not in taken)


def _define(question: Question, definition: Definition, key: str) -> None:
    question.key = key
    question.role = definition.role
    question.prompt = definition.prompt.to_json()
    question.realization = definition.realization
    question.family = definition.family
    question.reference = definition.reference
    question.evidence_low, question.evidence_high = definition.evidence or (None, None)


def _renumber(questions: Sequence[Question]) -> None:
    for position, question in enumerate(questions):
        question.position = position


def insert_questions(
    db: Db, study: Study, definitions: Sequence[Definition], position: int | None = None
) -> list[Question]:
    """Add questions, at the end by default, within the caller's transaction."""
    listed = studies.questions(db, study.id)
    if len(listed) + len(definitions) > MAX_QUESTIONS:
        raise Refused(f"A study holds at most {MAX_QUESTIONS} questions.")
    taken = {question.key for question in listed}
    added = [Question(study_id=study.id) for _ in definitions]
    # Named questions first, so that a made-up name never takes one that is wanted.
    for question, definition in sorted(
        zip(added, definitions, strict=True), key=lambda p: not p[1].key
    ):
        _define(question, definition, _settle_key(definition.key, taken))
        taken.add(question.key)
    position = len(listed) if position is None else position
    _renumber([*listed[:position], *added, *listed[position:]])
    db.add_all(added)
    db.flush()
    for session in running_sessions(db, study):
        for question in added:
            add_round(db, session, question, None, first_state(session))
    nudge(study)
    return added


def add_questions(db: Db, staff: Staff, definitions: Sequence[Definition]) -> list[Question]:
    with changing(db, staff.study):
        added = insert_questions(db, staff.study, definitions)
        log(db, staff, "Added " + ", ".join(question.key for question in added))
    return added


def duplicate_question(db: Db, staff: Staff, question_id: int) -> Question:
    """The copy has no realization: it is about to become another question."""
    with changing(db, staff.study):
        source = question_in(db, staff.study, question_id)
        copy = replace(
            definition_of(source), key="", realization=None, evidence=None, reference=None
        )
        [question] = insert_questions(db, staff.study, [copy], source.position + 1)
        log(db, staff, f"Added {question.key} as a copy of {source.key}")
    return question


def redefine(db: Db, study: Study, question: Question, definition: Definition) -> None:
    """Store a new definition, within the caller's transaction."""
    others = {q.key for q in studies.questions(db, study.id) if q is not question}
    _define(question, definition, _settle_key(definition.key or question.key, others))


def move_question(db: Db, staff: Staff, question_id: int, places: int) -> None:
    with changing(db, staff.study):
        question = question_in(db, staff.study, question_id)
        others = [q for q in studies.questions(db, staff.study.id) if q is not question]
        others.insert(max(question.position + places, 0), question)
        _renumber(others)
        nudge(staff.study)


def delete_question(db: Db, staff: Staff, question_id: int) -> None:
    with changing(db, staff.study):
        question = question_in(db, staff.study, question_id)
        if has_answers(db, question):
            raise Refused(
                f"{question.key} has answers, so it is kept. "
                "To leave it out of the results, make it a practice question."
            )
        rounds = sessions.rounds(db, staff.study.id, question.id)
        if any(answers.drafts(db, r.session_id, round_id=r.id) for r in rounds):
            raise Refused(f"An expert has started to answer {question.key}, so it is kept.")
        others = [q for q in studies.questions(db, staff.study.id) if q is not question]
        for session in running_sessions(db, staff.study):
            if session.question_id == question.id:
                following = others[question.position :] or others[-1:]
                session.question_id = following[0].id if following else None
                advance(db, staff.study, session)
        db.flush()
        db.delete(question)
        _renumber(others)
        log(db, staff, f"Deleted {question.key}")
        nudge(staff.study)
