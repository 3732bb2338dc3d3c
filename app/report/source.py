"""What the sections of a report are written from. Experts are aliases throughout."""

from collections import Counter, defaultdict
from collections.abc import Collection, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

from app.analysis.result import QuestionResult, StudyResult
from app.analysis.result_in_view import ResultInView
from app.analysis.scored_study import ScoredStudy, score_study
from app.analysis.settings import AnalysisSettings
from app.analysis.summary import TargetSummary, summarise_targets
from app.domain.analyses import AnalysisKind
from app.domain.forms import Entries
from app.domain.limits import MAX_REPORT_ANSWERS, MAX_REPORT_DRAWN
from app.domain.people import AccountRole
from app.domain.quantity import Role
from app.domain.rounds import RoundState
from app.domain.study_data import StudyData
from app.services.changes import Staff
from app.services.results.stored_analyses import withhold_names
from app.services.results.study_data import StudyAnswers, read_in_full
from app.store import analyses, sessions
from app.store.answers import StoredAnswer
from app.store.engine import Db
from app.store.tables import Analysis, Question, Round, Session, Study


@dataclass(frozen=True, eq=False)
class ReportSource:
    """There is no `scored_study` until somebody has answered with a distribution. A `draft` is
    for its author to edit, and has prompts for what they have not written."""

    db: Db
    reader: Staff
    view: ResultInView
    study_answers: StudyAnswers
    scored_study: ScoredStudy | None
    draft: bool = False

    @property
    def study(self) -> Study:
        return self.reader.study

    @property
    def data(self) -> StudyData:
        return self.view.data

    @property
    def settings(self) -> AnalysisSettings:
        return self.view.settings

    @cached_property
    def result(self) -> StudyResult | None:
        return StudyResult(self.scored_study) if self.scored_study else None

    @cached_property
    def targets(self) -> list[TargetSummary]:
        return summarise_targets(self.result) if self.result else []

    @property
    def staff(self) -> Staff:
        """The reader as an analyst, so that no read model gives them a name."""
        return replace(self.reader, role=AccountRole.ANALYST)

    @cached_property
    def sessions(self) -> Sequence[Session]:
        return sessions.sessions(self.db, self.study.id)

    @cached_property
    def _finished(self) -> list[Analysis]:
        stored = analyses.analyses(self.db, self.study.id)
        withhold_names(self.db, self.staff, stored)
        return [analysis for analysis in stored if analysis.state == "done"]

    @property
    def analyses(self) -> list[Analysis]:
        """The finished ones, newest first, but for those `left_out`."""
        return [analysis for analysis in self._finished if analysis.in_report]

    def left_out(self, kinds: Collection[AnalysisKind]) -> int:
        return sum(not each.in_report and each.kind in kinds for each in self._finished)

    @cached_property
    def questions(self) -> list[Question]:
        """Practice never enters results."""
        return [q for q in self.study_answers.questions.values() if q.role is not Role.PRACTICE]

    @cached_property
    def answers(self) -> dict[int, list[StoredAnswer]]:
        """By round: each expert's last word, and an earlier one if that is what counts."""
        study_answers = self.study_answers
        last = {(answer.round_id, answer.expert_id): answer.id for answer in study_answers.answers}
        kept = {*last.values(), *(answer.id for answer in study_answers.counted.values())}
        present = {id_: e.number for id_, e in study_answers.experts.items() if not e.removed}
        shown = [a for a in study_answers.answers if a.id in kept and a.expert_id in present]
        by_round = defaultdict(list)
        for answer in sorted(shown, key=lambda answer: present[answer.expert_id]):
            by_round[answer.round_id].append(answer)
        return dict(by_round)

    @cached_property
    def rounds(self) -> dict[int, list[Round]]:
        """By question, the rounds that were put to anyone."""
        by_question = defaultdict(list)
        for round_ in self.study_answers.rounds.values():
            if round_.state is not RoundState.WAITING or round_.id in self.answers:
                by_question[round_.question_id].append(round_)
        return dict(by_question)

    @cached_property
    def listed(self) -> list[str]:
        """The keys of the questions whose answers there is room for. Targets get it first."""
        sizes: Counter[int] = Counter()
        for round_id, answers in self.answers.items():
            sizes[self.study_answers.rounds[round_id].question_id] += len(answers)
        keys, room = [], MAX_REPORT_ANSWERS
        for question in sorted(self.questions, key=lambda q: q.role is not Role.TARGET):
            if 0 < sizes[question.id] <= room:
                keys.append(question.key)
                room -= sizes[question.id]
        return keys

    def result_of(self, question: Question) -> QuestionResult | None:
        """For a question whose answers are distributions, and enter the results."""
        key = self.study_answers.key_in_results(question)
        return self.result.of(key) if self.result and key in self.data.places else None

    @property
    def drawn(self) -> list[str]:
        """The keys of the questions that get figures."""
        return self.listed[:MAX_REPORT_DRAWN]


def read_source(db: Db, staff: Staff, asked: Entries, *, draft: bool = False) -> ReportSource:
    """Under the study's result, with any settings that are `asked` for on top."""
    study_answers, data = read_in_full(db, staff.study.id)
    view = ResultInView(data, staff.study.result, asked)
    scored_study = score_study(data, view.settings) if data.statements else None
    # The report keeps names out by itself, so a facilitator's switch must take nothing from it.
    return ReportSource(db, replace(staff, aliased=False), view, study_answers, scored_study, draft)
