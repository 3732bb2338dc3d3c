"""Practice: the training for a study's methods, and the truth of its own practice questions."""

from app.domain.errors import NotFound
from app.domain.methods import CONTINUOUS
from app.domain.prompt import Prompt
from app.domain.quantity import Role
from app.domain.statement import Statement
from app.domain.training import Page, Verdict, course, judge
from app.services.answers import round_for
from app.services.experts import Seat, changing_as
from app.store import answers, studies
from app.store.engine import Db
from app.store.tables import Exposure, Round, Study


def course_for(db: Db, study: Study) -> list[Page]:
    return course([Prompt.from_json(q.prompt) for q in studies.questions(db, study.id)])


def tells_truth(round_: Round) -> bool:
    question = round_.question
    known = question.role is Role.PRACTICE and question.realization is not None
    return known and not round_.superseded and round_.prompt["method"] in CONTINUOUS


def practice_verdict(db: Db, seat: Seat, round_id: int) -> Verdict:
    """Seeing the truth counts as a reveal, in case the question is later made a seed."""
    with changing_as(db, seat):
        round_ = round_for(db, seat, round_id)
        answer = answers.last_answer(db, round_.id, seat.expert.id)
        truth = round_.question.realization
        if not (tells_truth(round_) and answer and answer.statement) or truth is None:
            raise NotFound("There is no true value to show.")
        if db.get(Exposure, (round_.id, seat.expert.id)) is None:
            db.add(
                Exposure(round_id=round_.id, expert_id=seat.expert.id, revision=seat.study.revision)
            )
        quantity = Prompt.from_json(round_.prompt).quantity
        return judge(Statement.from_json(answer.statement), quantity, truth)
