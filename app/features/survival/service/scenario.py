"""Showing the constant-hazard scenario to those who have answered once."""

from dataclasses import dataclass

from app.domain.column_values import Showing
from app.domain.errors import Refused
from app.domain.participation import has_declined
from app.domain.quantity import Role
from app.domain.rounds import Move, RoundState
from app.features.survival.log_kinds import SurvivalLog
from app.features.survival.service.shown import arm_asked_about
from app.services.changes import Staff, log
from app.services.sessions.backdrops import without_first_answer
from app.services.sessions.sessions import audience, move_session, steering
from app.services.sessions.set_rule import rounds_with
from app.services.sessions.standing import standing_in
from app.store import sessions
from app.store.engine import Db
from app.store.tables import Round

_MOVES = {
    RoundState.WAITING: Move.OPEN,
    RoundState.CLOSED: Move.ASK_AGAIN,
    RoundState.REVEALED: Move.ASK_AGAIN,
}


@dataclass(frozen=True)
class ScenarioState:
    """Of a round that the console shows. `lacking` counts those who have not answered before it.
    If it is `on_offer`, showing it makes the `move`, unless the round is open."""

    shown: bool
    on_offer: bool
    move: Move | None
    lacking: int


def scenario_state(db: Db, round_: Round) -> ScenarioState | None:
    """A seed's answer is final once seen, so it has no scenario."""
    session = round_.session
    if round_.question.role is Role.SEED or arm_asked_about(db, round_.question) is None:
        return None
    experts = [expert for expert in audience(db, session) if not has_declined(expert.progress)]
    move, lacking = _MOVES.get(round_.state), len(without_first_answer(db, round_, experts))
    shown = round_.shown is Showing.SCENARIO
    if move is Move.ASK_AGAIN:
        answered = any(each.answer.statement for each in standing_in(db, round_, experts).values())
    else:
        answered = lacking < len(experts) and not shown
    latest = sessions.latest_round(db, session.id, round_.question_id) is round_
    return ScenarioState(shown, answered and latest and not session.ended_at, move, lacking)


def show_scenario(db: Db, staff: Staff, session_id: int, step: int) -> None:
    """In the current question's next round, or in this one if it is open."""
    with steering(db, staff, session_id, step) as session:
        before = sessions.latest_round(db, session.id, session.question_id)
        state = scenario_state(db, before) if before else None
        if not (before and state and state.on_offer):
            raise Refused(
                "The scenario is for a question about a trial that somebody has answered before."
            )
        if state.move:
            move_session(db, staff, session, state.move)
            db.flush()
        round_ = sessions.latest_round(db, session.id, before.question_id) or before
        opened = [each for each in rounds_with(db, round_) if each.state is RoundState.OPEN]
        shown = [each for each in opened if arm_asked_about(db, each.question)]
        for each in shown:
            each.shown = Showing.SCENARIO
        log(db, staff, SurvivalLog.SCENARIO_SHOWN, keys=[each.question.key for each in shown])
