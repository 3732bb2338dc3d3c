"""Adding, redefining and deleting questions."""

from collections.abc import Collection, Iterable, Sequence
from dataclasses import replace
from itertools import count

from app.domain.errors import Invalid, NotFound, Refused
from app.domain.limits import MAX_QUESTIONS
from app.domain.log_kinds import Logged
from app.domain.methods.event import EVENT
from app.domain.prompt import Prompt
from app.domain.quantity import Role
from app.domain.question_parts import ARMS, WRITTEN, Part
from app.domain.questions import QuestionSpec
from app.services.changes import Staff, changing, log, nudge
from app.services.hooks import HOOKS
from app.services.questions.conditions import check_conditions, copy_condition, refuse_parents
from app.services.questions.keys import change_key, release_key
from app.services.questions.order import read_outline, store_outline
from app.services.questions.order import renumber as renumber
from app.services.questions.wordings import put_wordings
from app.services.sessions.rounds import add_questions_to, advance
from app.services.studies.protocol import steps_of
from app.store import answers, sessions, studies
from app.store.engine import Db
from app.store.sets import dissolve_lone_sets, sets_with_questions
from app.store.tables import Question, Session, Study


def question_in(db: Db, study: Study, question_id: int) -> Question:
    question = db.get(Question, question_id)
    if question is None or question.study_id != study.id:
        raise NotFound("There is no such question in this study.")
    return question


def questions_in(db: Db, study: Study, question_ids: Collection[int]) -> list[Question]:
    """In the order of the list."""
    found = [
        question for question in studies.questions(db, study.id) if question.id in question_ids
    ]
    if len(found) < len(set(question_ids)):
        raise NotFound("A question that you chose is no longer in this study.")
    return found


def spec_of(question: Question) -> QuestionSpec:
    prompt = Prompt.from_json(question.prompt)
    low, high = question.evidence_low, question.evidence_high
    evidence = None if low is None or high is None else (low, high)
    return QuestionSpec(
        question.key,
        question.role,
        prompt,
        question.realization,
        question.family,
        evidence,
        question.reference,
        question.title,
        question.translations,
    )


def written_questions(db: Db, study: Study) -> list[Question]:
    """Without those that a cross-over adds."""
    return [question for question in studies.questions(db, study.id) if question.part in WRITTEN]


def has_answers(db: Db, question: Question) -> bool:
    return bool(answers.study_answers(db, question.study_id, question.id))


def running_sessions(db: Db, study: Study) -> list[Session]:
    return [session for session in sessions.sessions(db, study.id) if session.ended_at is None]


def _settle_key(wanted: str, taken: set[str], number: int = 1) -> str:
    if wanted in taken:
        raise Invalid({"key": f"Another question is already called “{wanted}”."})
    return wanted or next(key for n in count(number) if (key := f"Q{n}") not in taken)


def _define(db: Db, study: Study, question: Question, spec: QuestionSpec) -> None:
    question.role, question.title = spec.role, spec.title
    if spec.translations is not None:
        put_wordings(db, study, question, spec.translations)
    question.prompt = spec.prompt.to_json()
    question.realization = spec.realization
    question.family = spec.family
    question.reference = spec.reference
    question.evidence_low, question.evidence_high = spec.evidence or (None, None)
    date_outcome(study, question)


def date_outcome(study: Study, question: Question) -> None:
    """A corrected outcome keeps its date. A seed's has none, as it is known from the start."""
    forecast = question.role is Role.TARGET and question.prompt["method"] == EVENT.key
    if not forecast or question.realization is None:
        question.outcome_revision = None
    elif question.outcome_revision is None:
        question.outcome_revision = study.revision


def with_twin(db: Db, question: Question) -> list[Question]:
    """A question or, if it is asked by two methods, the written one and its twin. Either may be
    given."""
    if question.part not in ARMS:
        return [question]
    written = question.twin_of_id or question.id
    both = (q for q in studies.questions(db, question.study_id) if written in (q.id, q.twin_of_id))
    return sorted(both, key=lambda each: each.id != written)


def twin_ids(questions: Iterable[Question]) -> dict[int, int]:
    """The id of each twin, by that of its written question."""
    return {question.twin_of_id: question.id for question in questions if question.twin_of_id}


def insert_questions(db: Db, study: Study, specs: Sequence[QuestionSpec]) -> list[Question]:
    """Add questions at the end, within the caller's transaction."""
    parts = [_placed(study, spec) for spec in specs]
    added = insert_parts(db, study, parts)
    for hooks in HOOKS:
        hooks.questions_added(db, study, added)
    return added


def _placed(study: Study, spec: QuestionSpec) -> tuple[Part, QuestionSpec]:
    placed = (hooks.new_question(study, spec) for hooks in HOOKS)
    return next(filter(None, placed), (Part.ONCE, spec))


def insert_parts(
    db: Db, study: Study, parts: Sequence[tuple[Part, QuestionSpec]]
) -> list[Question]:
    listed = studies.questions(db, study.id)
    if len(listed) + len(parts) > MAX_QUESTIONS:
        twice = ", and a cross-over holds each twice" if steps_of(study).crossover else ""
        raise Refused(f"A study holds at most {MAX_QUESTIONS} questions{twice}.")
    taken = {question.key for question in listed}
    written = sum(question.part in WRITTEN for question in listed)
    added = [Question(study_id=study.id, part=part, translations={}) for part, _ in parts]
    # Named questions first, so that a made-up name never takes one that is wanted.
    pairs = sorted(zip(added, parts, strict=True), key=lambda pair: not pair[1][1].key)
    for number, (question, (_, spec)) in enumerate(pairs, start=written + 1):
        question.key = _settle_key(spec.key, taken, number)
        _define(db, study, question, spec)
        taken.add(question.key)
    renumber([*listed, *added])
    # A question that is added late is one that nobody has answered, so a meeting must not miss it.
    if places := [q.agenda_place for q in listed if q.agenda_place is not None]:
        for place, question in enumerate(added, start=max(places) + 1):
            question.agenda_place = place
    db.add_all(added)
    db.flush()
    for session in running_sessions(db, study):
        add_questions_to(db, session, added)
    nudge(study)
    return added


def add_questions(db: Db, staff: Staff, specs: Sequence[QuestionSpec]) -> list[Question]:
    with changing(db, staff.study):
        added = insert_questions(db, staff.study, specs)
        log(db, staff, Logged.QUESTIONS_ADDED, keys=[question.key for question in added])
    return added


def duplicate_question(db: Db, staff: Staff, question_id: int) -> Question:
    """The copy has no realization and joins no set: it is about to become another question."""
    with changing(db, staff.study):
        source = question_in(db, staff.study, question_id)
        copy = replace(spec_of(source), key="", realization=None, evidence=None, reference=None)
        if source.part is Part.COOLING:
            [question] = insert_parts(db, staff.study, [(source.part, copy)])
        else:
            [question] = insert_questions(db, staff.study, [copy])
        question.section_id = source.section_id
        _place_after(db, question, source)
        copy_condition(db, source, question)
        log(db, staff, Logged.QUESTION_COPIED, key=question.key, old_key=source.key)
    return question


def _place_after(db: Db, question: Question, source: Question) -> None:
    others = [q for q in studies.questions(db, source.study_id) if q is not question]
    others.insert(others.index(source) + 1, question)
    renumber(others)


def redefine(db: Db, study: Study, question: Question, spec: QuestionSpec) -> None:
    """Store a new spec, within the caller's transaction."""
    if spec.key not in ("", question.key):
        taken = {other.key for other in studies.questions(db, study.id)}
        change_key(db, question, _settle_key(spec.key, taken))
    _define(db, study, question, spec)
    check_conditions(db, question)


def uses_of(db: Db, question: Question) -> list[str]:
    return [*dict.fromkeys(use for hooks in HOOKS for use in hooks.uses_of(db, question))]


def delete_questions(db: Db, staff: Staff, question_ids: Collection[int]) -> None:
    """All of them, or none."""
    study = staff.study
    with changing(db, study):
        chosen = [with_twin(db, each) for each in questions_in(db, study, question_ids)]
        going = list(dict.fromkeys(copy for copies in chosen for copy in copies))
        refuse_part_of_total(db, study, going)
        refuse_parents(db, study, going)
        for question in going:
            refuse_if_used(db, study, question)
        # A section that is about to be emptied notes its place.
        store_outline(db, study, read_outline(db, study))
        for question in reversed(going):
            _delete(db, study, question)
        for copies in chosen:
            log(db, staff, Logged.QUESTION_DELETED, key=copies[0].key)
        nudge(study)


def refuse_part_of_total(db: Db, study: Study, going: Sequence[Question]) -> None:
    """Without a part, the rest would silently be made to add up to the whole. All may go."""
    for question_set, members in sets_with_questions(db, study.id).items():
        parts = [member for member in members if member in going]
        if question_set.total is not None and 0 < len(parts) < len(members):
            raise Refused(
                f"{parts[0].key} is a part of the total in the set “{question_set.name}”, so it is "
                "kept. On the set's page, take it out and check the total. Then delete it."
            )


def refuse_if_used(db: Db, study: Study, question: Question) -> None:
    if has_answers(db, question):
        raise Refused(
            f"{question.key} has answers, so it is kept. "
            "To leave it out of the results, make it a practice question."
        )
    rounds = sessions.rounds(db, study.id, question.id)
    if any(answers.drafts(db, r.session_id, round_id=r.id) for r in rounds):
        raise Refused(f"An expert has started to answer {question.key}, so it is kept.")
    for hooks in HOOKS:
        hooks.before_deletion(db, study, question)


def _delete(db: Db, study: Study, question: Question) -> None:
    others = [q for q in studies.questions(db, study.id) if q is not question]
    for session in running_sessions(db, study):
        if session.question_id == question.id:
            following = others[question.position :] or others[-1:]
            session.question_id = following[0].id if following else None
            advance(db, study, session)
    release_key(db, question)
    db.flush()
    db.delete(question)
    renumber(others)
    dissolve_lone_sets(db, study.id)
