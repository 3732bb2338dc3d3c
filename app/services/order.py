"""The order in which each expert meets the questions, which differs only in a cross-over."""

from dataclasses import dataclass

from app.domain.crossover import ARMS, FINISHING, Part, next_arm, open_periods, period_of
from app.domain.methods import CONTINUOUS
from app.domain.people import alias
from app.domain.preparation import has_declined
from app.domain.rounds import RoundState
from app.services.changes import nudge
from app.services.steps import steps_of
from app.store import crossover, sessions, studies
from app.store.engine import Db
from app.store.tables import Event, Expert, Question, Round, Session, Study


@dataclass(frozen=True)
class Progress:
    """An expert's place in a cross-over. `questions` are in their order."""

    starts_with: Part | None
    questions: list[Question]
    periods: range

    def period(self, question: Question) -> int:
        return period_of(question.part, self.starts_with)

    def allows(self, round_: Round) -> bool:
        """A reveal waits until both methods are behind them, as it would sway the other one."""
        if round_.state is RoundState.REVEALED and round_.question.part in ARMS:
            return self.periods.start == FINISHING
        return self.period(round_.question) in self.periods


def in_order(db: Db, study_id: int, expert_id: int | None) -> list[Question]:
    """The questions as one expert meets them or, with none named, as they are listed."""
    questions = studies.questions(db, study_id)
    starts_with = db.get_one(Expert, expert_id).starts_with if expert_id else None
    return sorted(questions, key=lambda q: period_of(q.part, starts_with))


def progress_of(db: Db, study: Study, expert: Expert, session: Session) -> Progress | None:
    """None unless the study is a cross-over. Answers in any session count."""
    if not steps_of(study).crossover:
        return None
    questions = in_order(db, study.id, expert.id)
    period = {q.id: period_of(q.part, expert.starts_with) for q in questions}
    answered = crossover.answered(db, expert.id)
    done = {question_id for question_id, reworded in answered if not reworded}
    unfinished = {
        period[question_id]
        for question_id, round_ in sessions.latest_rounds(db, session.id).items()
        if round_.state in (RoundState.OPEN, RoundState.WAITING) and question_id not in done
    }
    reached = max((period[question_id] for question_id, _ in answered), default=0)
    return Progress(expert.starts_with, questions, open_periods(reached, unfinished))


def allocate(db: Db, study: Study) -> None:
    """Give newcomers an order, within the caller's transaction. Where departures have left the
    orders uneven, experts who have yet to open their link change over."""
    steps = steps_of(study)
    if not steps.crossover:
        return
    db.flush()
    panel = [e for e in studies.experts(db, study.id) if not has_declined(e.progress)]
    begun = crossover.begun(db, study.id)

    def assign(expert: Expert) -> None:
        others = [other.starts_with for other in panel if other is not expert]
        arm = next_arm(others, steps.crossover_seed, expert.number)
        if arm is not expert.starts_with:
            expert.starts_with = arm
            label = CONTINUOUS[steps.method_of(arm)].label
            text = f"Allocated {alias(expert.number)} to start with “{label}”"
            db.add(Event(study_id=study.id, actor="Calibrant", text=text))
            nudge(study, expert)

    for expert in panel:
        if expert.starts_with is None:
            assign(expert)
    for expert in reversed(panel):
        if expert.seen_at is None and expert.id not in begun:
            same = sum(other.starts_with is expert.starts_with for other in panel)
            if 2 * same - len(panel) > 1:
                assign(expert)


def keep_first_order(db: Db, source: Expert, target: Expert) -> None:
    """Two seats that are one person keep the order in which that person began."""
    if first := crossover.first_to_answer(db, [source.id, target.id]):
        target.starts_with = first.starts_with
