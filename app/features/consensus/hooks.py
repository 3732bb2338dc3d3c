"""What the core asks of a consensus."""

from collections.abc import Iterator, Mapping, Sequence

from app.domain.errors import Refused
from app.domain.methods import CONTINUOUS
from app.domain.quantity import Role
from app.domain.rounds import Move, RoundState
from app.domain.statement import Statement
from app.domain.steps import Steps
from app.features.consensus import store
from app.features.consensus.charts import group_answer
from app.features.consensus.service.console import console_part
from app.features.consensus.service.deliberation import deliberation_on, leave_panels
from app.features.consensus.service.proposals import (
    consensus_outcomes,
    latest_of,
    question_proposals,
    study_proposals,
)
from app.features.consensus.service.texts import reason_texts
from app.services.hooks import Context, Hooks
from app.services.panel.experts import Seat
from app.services.questions.wordings_shown import shown_prompt
from app.services.results.study_data import GroupAnswers
from app.services.sessions.batch import Batch
from app.services.sessions.console_tools import ConsolePart
from app.services.sessions.console_view import Console
from app.services.sessions.expert_view import ExpertView
from app.services.sessions.phases import Phase
from app.services.sessions.rounds import family_for
from app.services.studies.protocol import steps_of
from app.services.texts.free_texts import TextKind
from app.store import studies
from app.store.engine import Db
from app.store.tables import Expert, Question, Round, Session, Study


class ConsensusHooks(Hooks):
    def before_withdrawal(self, db: Db, expert: Expert) -> None:
        leave_panels(db, expert)

    def before_deletion(self, db: Db, study: Study, question: Question) -> None:
        if store.has_consensus(db, question.id):
            raise Refused(
                f"{question.key} has a consensus, so it is kept. "
                "To leave it out of the results, make it a practice question."
            )

    def moves_due(self, steps: Steps, round_: Round) -> Iterator[Move]:
        suits = round_.question.role is not Role.SEED and round_.prompt["method"] in CONTINUOUS
        if steps.consensus and suits:
            yield Move.CONSENSUS

    def phases(
        self,
        db: Db,
        steps: Steps,
        session: Session,
        first: list[Round],
        later: list[Round],
        **matching: int,
    ) -> Iterator[Phase]:
        if steps.consensus:
            latest = {round_.question_id: round_ for round_ in (*first, *later)}
            yield _sign_off(db, session, list(latest.values()))

    def on_group_view(self, batch: Batch, seat: Seat, view: ExpertView) -> Context:
        whole = None
        if view.asked and view.asked.reveal and steps_of(seat.study).consensus:
            whole = batch.once(deliberation_on, batch.db.get_one(Round, view.asked.round_id))
        number = seat.expert.number
        return {"deliberation": whole and whole.seen_by(number), "own_number": number}

    def on_console(self, db: Db, study: Study, console: Console) -> ConsolePart:
        return console_part(db, console)

    def on_presenter(
        self, db: Db, study: Study, round_: Round, experts: Sequence[Expert]
    ) -> Context:
        shown = round_.state is RoundState.REVEALED and steps_of(study).consensus
        found = deliberation_on(db, round_) if shown else None
        prompt = shown_prompt(round_)
        answer = found and group_answer(found, prompt, family_for(round_.question, prompt))
        return {
            "deliberation": found and found.without_words(),
            "group_answer": answer,
            "overlay": answer and answer.overlay,
            "group": found and (found.label, answer and found.statement),
        }

    def on_sessions_page(self, db: Db, study: Study) -> Context:
        return {"has_consensus": bool(store.begun(db, study.id))}

    def standing_group_answers(self, db: Db, question: Question) -> Mapping[int, Statement]:
        proposals = question_proposals(db, question)
        return {each.id: each.statement for each in proposals if each.stands and each.statement}

    def group_answers(self, db: Db, study_id: int) -> GroupAnswers:
        return consensus_outcomes(db, study_id)

    def text_kinds(self) -> Mapping[str, TextKind]:
        return {"consensus": TextKind("Consensus", reason_texts)}


def _sign_off(db: Db, session: Session, rounds: list[Round]) -> Phase:
    """Someone who came after a consensus was put may sign it, but is not waited for."""
    latest = (latest_of(own) for own in study_proposals(db, session.study_id).values())
    put = {proposal.round_id: proposal for proposal in latest if proposal.signable}
    asked = [round_ for round_ in rounds if round_.id in put]
    waited_for = {(r.id, s.number) for r in asked for s in put[r.id].signatures if s.agrees is None}
    experts = studies.experts(db, session.study_id) if asked else ()
    done = {(r.id, e.id) for r in asked for e in experts if (r.id, e.number) not in waited_for}
    return Phase("Sign-off", asked, done, session.ended_at is None, place=3, task="to sign")
