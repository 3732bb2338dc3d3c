"""Who has dealt with an open round. In a set, that takes all the questions that are open."""

from collections.abc import Sequence
from dataclasses import dataclass, field

from app.domain.quantity import Role
from app.domain.rounds import RoundState
from app.services.sessions.set_rule import rounds_with
from app.store import answers
from app.store.engine import Db
from app.store.tables import Expert, Round


@dataclass(frozen=True)
class Progress:
    """By their ids, `finished` says of experts whether they skipped everything. Those who are
    `part_way` have sent something, and have more to answer: a question has joined the set, or has
    been asked again alone."""

    round_ids: frozenset[int] = frozenset()
    finished: dict[int, bool] = field(default_factory=dict)
    part_way: set[int] = field(default_factory=set)


def progress_in(db: Db, round_: Round, experts: Sequence[Expert]) -> Progress:
    """A round that is not open stands alone. Nobody owes a seed whose answers they have seen."""
    rounds = [round_]
    if round_.state is RoundState.OPEN:
        rounds = [each for each in rounds_with(db, round_) if each.state is RoundState.OPEN]
    skips: dict[tuple[int, int], bool] = {}
    for each in rounds:
        skips |= answers.skips(db, round_.session_id, round_id=each.id)
    of_seeds = len(rounds) > 1 and round_.question.role is Role.SEED
    seen = answers.exposures(db, round_.question.study_id) if of_seeds else {}
    finished, part_way = {}, set()
    for expert in (each.id for each in experts):
        if not (sent := [skips[r.id, expert] for r in rounds if (r.id, expert) in skips]):
            continue
        if all((r.id, expert) in skips or (expert, r.question_id) in seen for r in rounds):
            finished[expert] = all(sent)
        else:
            part_way.add(expert)
    return Progress(frozenset(each.id for each in rounds), finished, part_way)
