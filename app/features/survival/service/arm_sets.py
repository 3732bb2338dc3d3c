"""The falling set in which an arm's questions are answered together.

It is an ordinary set, so a facilitator can rename, reorder or dissolve it.
"""

import re
from collections.abc import Mapping
from itertools import chain, count

from app.domain.log_kinds import Logged
from app.domain.quantity import Role
from app.domain.rounds import Move, RoundState
from app.domain.sets import Relation, SetRule
from app.features.survival import store
from app.features.survival.rules.usual_texts import group_name
from app.services.changes import Staff, log
from app.services.questions.order import renumber
from app.services.questions.sets import put_set, set_called, take_out_of_sets
from app.services.sessions.rounds import advance
from app.services.sessions.sessions import apply_move
from app.services.sessions.set_rule import rounds_with
from app.services.stale_forms import outdate
from app.store import sessions, studies
from app.store.engine import Db
from app.store.sets import sets_with_questions
from app.store.tables import Arm, Question, QuestionSet, Study

_FALLING = SetRule(Relation.FALLING)


def _targets(db: Db, arm: Arm) -> list[Question]:
    """From the earliest time. A set's questions have one role."""
    return [q for q in store.asked_of(db, arm.id).values() if q.role is Role.TARGET]


def set_of(db: Db, arm: Arm) -> tuple[QuestionSet, list[Question]] | None:
    ids = [question.set_id for question in _targets(db, arm)]
    found = [
        pair for pair in sets_with_questions(db, arm.trial.study_id).items() if pair[0].id in ids
    ]
    return max(found, key=lambda pair: ids.count(pair[0].id), default=None)


def _free_name(db: Db, study: Study, arm: Arm) -> str:
    wanted = group_name(arm.trial.name, arm.name)
    names = chain([wanted], (f"{wanted} ({number})" for number in count(2)))
    return next(name for name in names if set_called(db, study, name) is None)


def _put(
    db: Db, staff: Staff, arm: Arm, old: QuestionSet | None, rule: SetRule, members: list[Question]
) -> None:
    name = old.name if old else _free_name(db, staff.study, arm)
    put_set(db, staff.study, name, rule, members)
    done, keys = Logged.SET_CHANGED if old else Logged.SET_MADE, [each.key for each in members]
    log(db, staff, done, name=name, keys=keys, detail=rule.relation.value)


def slot_in(db: Db, staff: Staff, arm: Arm, new: Question) -> None:
    """Put a question that has just been tied among the arm's others. A set that the facilitator
    dissolved stays so."""
    ordered = _targets(db, arm)
    if new not in ordered or len(ordered) < 2 or new.set_id:
        return
    old, members = set_of(db, arm) or (None, [])
    if old and old.relation is Relation.RISING:
        ordered.reverse()
    ordered = [q for q in ordered if q is new or q in members or not old]
    at = ordered.index(new)
    neighbour = ordered[at - 1 if at else 1]
    listed = [q for q in studies.questions(db, new.study_id) if q is not new]
    listed.insert(listed.index(neighbour) + bool(at), new)
    new.section_id = neighbour.section_id
    renumber(listed)
    if old and old.total is None:
        _put(db, staff, arm, old, old.rule, [q for q in listed if q is new or q in members])
    elif not old and len(ordered) == 2:
        _put(db, staff, arm, None, _FALLING, ordered)
    _open_with_its_set(db, staff, new)


def _open_with_its_set(db: Db, staff: Staff, new: Question) -> None:
    """Otherwise it would be asked alone, and a step behind the others from then on."""
    for round_ in sessions.running_rounds(db, new):
        others_open = any(each.state is RoundState.OPEN for each in rounds_with(db, round_))
        if round_.state is RoundState.WAITING and others_open:
            apply_move(db, staff.study, staff.account.name, round_.session, round_, Move.OPEN)
            advance(db, staff.study, round_.session)


def leave_set(db: Db, staff: Staff, question: Question) -> bool:
    """Whether it was in one. The parts of a total stay together."""
    for old, members in sets_with_questions(db, question.study_id).items():
        if question in members and old.total is None:
            keys = [member.key for member in members if member is not question]
            if len(keys) > 1:
                log(
                    db,
                    staff,
                    Logged.SET_CHANGED,
                    name=old.name,
                    keys=keys,
                    detail=old.relation.value,
                )
            else:
                log(db, staff, Logged.SET_DISSOLVED, name=old.name)
            take_out_of_sets(db, staff.study, [question])
            return True
    return False


def set_problem(db: Db, arm: Arm) -> str:
    """Why an expert could give a survival that rises with time, or be made to."""
    ordered = _targets(db, arm)
    if len(ordered) < 2:
        return ""
    old, members = set_of(db, arm) or (None, [])
    in_set = [question for question in members if question in ordered]
    in_time = [question for question in ordered if question in members]
    wanted = {Relation.FALLING: in_time, Relation.RISING: in_time[::-1]}
    if old and old.relation in wanted and in_set != wanted[old.relation]:
        return f"The order of the set “{old.name}” does not let survival fall with time."
    if old is None or old.relation not in wanted or len(in_set) < len(ordered):
        group = group_name(arm.trial.name, arm.name)
        return (
            f"The questions about “{group}” are not in one falling set, so an expert's answers "
            "could rise with time."
        )
    return ""


def restore_set(db: Db, staff: Staff, arm: Arm) -> None:
    """Within the caller's transaction. A set that holds other questions too keeps those."""
    ordered = _targets(db, arm)
    old, members = set_of(db, arm) or (None, [])
    if not {*members} <= {*ordered}:
        old, members = None, []
    if len(ordered) > 1:
        take_out_of_sets(db, staff.study, [q for q in ordered if q not in members])
        _put(db, staff, arm, old, _FALLING, ordered)


def follow_names(db: Db, staff: Staff, before: Mapping[Arm, str]) -> None:
    """Sets that are still called as we called them `before`. Two arms may have swapped names."""
    following = {}
    for arm, was in before.items():
        found, changed = set_of(db, arm), was != group_name(arm.trial.name, arm.name)
        if changed and found and re.fullmatch(rf"{re.escape(was)}( \(\d+\))?", found[0].name):
            following[arm], found[0].name = found, f" {found[0].id}"
    for arm, (old, members) in following.items():
        old.name, keys = _free_name(db, staff.study, arm), [member.key for member in members]
        outdate(db, staff.study, f"set {old.id}")
        log(db, staff, Logged.SET_CHANGED, name=old.name, keys=keys, detail=old.relation.value)
