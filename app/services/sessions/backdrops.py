"""Which backdrop stands behind a round's form, and what of it an expert may see."""

from collections.abc import Sequence

from app.domain.backdrops import Backdrop
from app.domain.column_values import Showing
from app.domain.participation import has_declined
from app.domain.quantity import Role
from app.domain.rounds import RoundState
from app.services.hooks import HOOKS
from app.services.sessions.batch import Batch
from app.services.sessions.earlier import own_answers
from app.services.sessions.set_rule import asked_together, rounds_with
from app.services.sessions.shared_reads import shared_read
from app.store import sessions
from app.store.engine import Db
from app.store.tables import Expert, Question, Round


def backdrop_of(db: Db, question: Question, *, scenario: bool = False) -> Backdrop | None:
    found = (hooks.backdrop(db, question, scenario=scenario) for hooks in HOOKS)
    return next(filter(None, found), None)


def full_backdrop(db: Db, round_: Round) -> Backdrop | None:
    """With any scenario that the round shows. Another version may have asked something else."""
    if round_.superseded:
        return None
    return backdrop_of(db, round_.question, scenario=round_.shown is Showing.SCENARIO)


def _first_backdrop(db: Db, round_: Round) -> tuple[Backdrop | None, bool]:
    """And whether all of its set is drawn on it."""
    backdrop = None if round_.superseded else backdrop_of(db, round_.question)
    if backdrop is None or not asked_together(round_.question):
        return backdrop, False
    return backdrop, all(r.question_id in backdrop.questions for r in rounds_with(db, round_))


def own_backdrop(db: Db, round_: Round) -> Backdrop | None:
    """For feedback on one question. There is none if its set's feedback follows that picture."""
    backdrop, of_set = shared_read(db, _first_backdrop, round_)
    return None if of_set else backdrop


def set_backdrop(db: Db, rounds: Sequence[Round]) -> Backdrop | None:
    """For feedback on a set."""
    backdrop, of_set = shared_read(db, _first_backdrop, rounds[0])
    return backdrop if of_set else None


def past_first_answer(batch: Batch, expert: Expert, round_: Round) -> bool:
    """Whether they dealt with all of its set in other rounds, and did not skip it all."""
    earlier = [
        [answer for answer, asked_in in own_answers(batch, expert, each) if asked_in is not each]
        for each in batch.once(rounds_with, round_)
    ]
    return all(earlier) and any(answer.statement for own in earlier for answer in own)


def sees_scenario(batch: Batch, expert: Expert, round_: Round) -> bool:
    """A scenario would anchor a first answer."""
    return round_.shown is Showing.SCENARIO and past_first_answer(batch, expert, round_)


def backdrop_for(batch: Batch, expert: Expert, round_: Round) -> Backdrop | None:
    if sees_scenario(batch, expert, round_):
        return shared_read(batch.db, full_backdrop, round_)
    return shared_read(batch.db, _first_backdrop, round_)[0]


def without_first_answer(db: Db, round_: Round, experts: Sequence[Expert]) -> list[Expert]:
    """Of those who are taking part."""
    batch, taking_part = Batch(db, experts), (e for e in experts if not has_declined(e.progress))
    return [expert for expert in taking_part if not past_first_answer(batch, expert, round_)]


def shared_backdrop(db: Db, round_: Round, experts: Sequence[Expert]) -> Backdrop | None:
    """For a screen that all these can see."""
    if round_.shown is Showing.SCENARIO and (
        round_.state is RoundState.REVEALED or not without_first_answer(db, round_, experts)
    ):
        return shared_read(db, full_backdrop, round_)
    return shared_read(db, _first_backdrop, round_)[0]


def drawn_with(db: Db, round_: Round, backdrop: Backdrop | None) -> list[Round]:
    """The other rounds whose answers stand on its `backdrop`: those of its set that it was revealed
    with or, until then, that are as far on. Never a seed's, as a look makes answers final."""
    if backdrop is None or round_.question.role is Role.SEED:
        return []
    others = [
        each
        for each in rounds_with(db, round_)
        if each.question_id != round_.question_id and each.question_id in backdrop.questions
    ]
    if round_.state is not RoundState.REVEALED:
        return [each for each in others if each.state is round_.state]
    place = len(sessions.revealed_before(db, round_))
    reveals = ([*sessions.revealed_before(db, each), each] for each in others)
    at_place = (each for own in reveals for each in own[place : place + 1])
    return [each for each in at_place if each.state is RoundState.REVEALED and not each.superseded]
