"""How the core calls into features without knowing them.

A feature subclasses `Hooks` and overrides what concerns it. The core asks each of `HOOKS` in turn,
in the order in which the features are listed. A hook that is given `db` runs within its caller's
transaction, and one named `before_…` can raise Refused to stop what was about to happen.
"""

from __future__ import annotations

from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from typing import TYPE_CHECKING, Any

from app.domain.column_values import Showing

if TYPE_CHECKING:
    from app.analysis.links import Links
    from app.analysis.settings import AnalysisSettings
    from app.analysis.supplied_inputs import InputCall, Names, Sources
    from app.domain.backdrops import Backdrop
    from app.domain.json_shapes import Json
    from app.domain.prompt import Prompt
    from app.domain.question_parts import Part
    from app.domain.questions import QuestionSpec
    from app.domain.rounds import Move, SessionKind
    from app.domain.statement import Statement
    from app.domain.steps import Steps
    from app.domain.study_data import StudyData
    from app.domain.table import Table
    from app.services.changes import Staff
    from app.services.panel.experts import Seat
    from app.services.questions.counting import CountedAnswers
    from app.services.questions.edit_effects import Effects
    from app.services.results.study_data import GroupAnswers
    from app.services.sessions.batch import Batch
    from app.services.sessions.console_tools import ConsolePart
    from app.services.sessions.console_view import Console
    from app.services.sessions.expert_view import ExpertView
    from app.services.sessions.phases import Phase
    from app.services.sessions.question_order import OwnOrder
    from app.services.studies.studies import ChecklistLine
    from app.services.texts.free_texts import FreeText, TextKind, TextReader
    from app.store.engine import Db
    from app.store.tables import Expert, Question, Round, Session, Study

# Variables for a feature's templates in `slots/`, by name.
Context = dict[str, Any]


class Hooks:
    # Studies.

    def study_created(self, db: Db, study: Study) -> None:
        """It has its template's steps, and nothing else yet."""

    def study_cloned(self, db: Db, clone: Study) -> None:
        """Take out whatever was copied that belongs to the earlier panel."""

    def checks(
        self, db: Db, study: Study, questions: Sequence[Question]
    ) -> Iterable[ChecklistLine]:
        """More lines for the checklist before a session."""
        return ()

    # The panel.

    def panel_changed(self, db: Db, study: Study) -> None:
        """Experts were added, removed, restored or merged."""

    def held_back(self, study: Study, expert: Expert) -> str:
        """What keeps an expert from the questions, in a word or two."""
        return ""

    def before_merge(self, db: Db, source: Expert, target: Expert) -> None:
        """The seat `source` is about to become part of `target`."""

    def before_erasure(self, db: Db, expert: Expert) -> None:
        """Their words are about to go, by an erasure or a withdrawal. Remove any copies."""

    def before_withdrawal(self, db: Db, expert: Expert) -> None:
        """Their numbers are about to go too."""

    # Questions.

    def new_question(self, study: Study, new: QuestionSpec) -> tuple[Part, QuestionSpec] | None:
        """Where and how to ask a new question, if not once and as it was written."""
        return None

    def questions_added(self, db: Db, study: Study, added: Sequence[Question]) -> None: ...

    def edited_spec(self, study: Study, question: Question, new: QuestionSpec) -> QuestionSpec:
        """What an edit is to store. It can refuse."""
        return new

    def before_edit(
        self, db: Db, staff: Staff, question: Question, new: Prompt, *, same_meaning: bool
    ) -> Effects:
        """Returns what the facilitator must be told. An edit is first made on trial."""
        return ()

    def after_edit(self, db: Db, study: Study, question: Question) -> None:
        """It has its new spec, and running sessions have yet to follow."""

    def before_key_change(self, db: Db, question: Question, new: str) -> None:
        """Repoint whatever holds the question's key."""

    def keys_held(self, questions: Sequence[Question]) -> Iterable[str]:
        """Keys that something refers to, perhaps of questions that are gone."""
        return ()

    def uses_of(self, db: Db, question: Question) -> Iterable[str]:
        """What rests on the question and would lose it, to be named before it is deleted."""
        return ()

    def before_deletion(self, db: Db, study: Study, question: Question) -> None: ...

    # Sessions.

    def before_session(self, db: Db, study: Study, kind: SessionKind) -> None: ...

    def after_move(self, db: Db, session: Session) -> None:
        """A facilitator has steered it: rounds may have been opened, closed or revealed."""

    def agenda(self, db: Db, questions: list[Question], expert_id: int | None) -> list[Question]:
        """The questions in the order of one expert or, with none named, of the panel."""
        return questions

    def own_order(self, db: Db, study: Study, expert: Expert, session: Session) -> OwnOrder | None:
        """Where an expert may not take the questions as they like."""
        return None

    def moves_due(self, steps: Steps, round_: Round) -> Iterable[Move]:
        """What the protocol still asks of a facilitator, once a panel has seen the answers."""
        return ()

    def phases(
        self,
        db: Db,
        steps: Steps,
        session: Session,
        first: list[Round],
        later: list[Round],
        **matching: int,
    ) -> Iterable[Phase]:
        """What else a session asks of experts, given its rounds before and after the reveals."""
        return ()

    def data_shown(self, db: Db, round_: Round) -> Showing:
        """What data have stood beside the question, for the record of an answer."""
        return Showing.NOTHING

    # Pages. An expert and a shared screen get only what these return, so keep secrets out.

    def above_own_pace(self, batch: Batch, seat: Seat, session: Session) -> Context:
        """For the top of every screen while a self-paced session runs. That part is sent anew when
        the `repr` of this changes."""
        return {}

    def backdrop(self, db: Db, question: Question, *, scenario: bool) -> Backdrop | None:
        """Data to draw its answers on. Whatever would anchor a first answer goes in only with the
        `scenario`. It is kept until the study is nudged."""
        return None

    def beside_question(
        self, batch: Batch, round_: Round, *, is_open: bool, answered: bool
    ) -> Context:
        """The round `is_open` to this expert or not. `answered` says that their first answer to
        the question is behind them."""
        return {}

    def beside_reveal(self, batch: Batch, seat: Seat, round_: Round) -> Context:
        """More for `beside_question`, once this expert is shown the round's answers."""
        return {}

    def beside_earlier_reveal(self, batch: Batch, seat: Seat, round_: Round) -> Context:
        """For an expert who is asked again, and has seen the answers of `round_`. A page is sent
        anew when the `repr` of this changes."""
        return {}

    def on_group_view(self, batch: Batch, seat: Seat, view: ExpertView) -> Context:
        """For the part that follows other people."""
        return {}

    def on_console(self, db: Db, study: Study, console: Console) -> ConsolePart | None:
        return None

    def on_presenter(
        self, db: Db, study: Study, round_: Round, experts: Sequence[Expert]
    ) -> Context:
        """An "overlay" among its variables is drawn over the panel's picture: see
        app/charts/panel_picture.py. A "group" is drawn on a backdrop: see parts/backdrop.html."""
        return {}

    def on_question_editor(self, db: Db, question: Question) -> Context:
        return {}

    def on_sessions_page(self, db: Db, study: Study) -> Context:
        return {}

    def on_results(self, db: Db, study: Study) -> Context:
        return {}

    def on_question_results(self, db: Db, study: Study, key: str) -> Context:
        return {}

    def on_models_page(self, db: Db, study: Study) -> Context:
        return {}

    # Results.

    def standing_group_answers(self, db: Db, question: Question) -> Mapping[int, Statement]:
        """By an id of their own, so that an edit can tell which it would cost."""
        return {}

    def group_answers(self, db: Db, study_id: int) -> GroupAnswers | None:
        return None

    def carried_over(self, given: CountedAnswers, steps: Steps) -> Mapping[tuple[int, int], Json]:
        """By expert and question, parts of earlier answers to lay over the one that counts."""
        return {}

    def result_notes(self, steps: Steps) -> Iterable[str]:
        return ()

    def results_page(self, data: StudyData) -> str:
        """Where to look, below /results, when nobody has answered with a distribution."""
        return ""

    def stored_with_scores(
        self, data: StudyData, settings: AnalysisSettings
    ) -> tuple[Mapping[str, Table], Sequence[str]]:
        """More tables and notes for an analysis that is being stored."""
        return {}, ()

    def links(
        self,
        data: StudyData,
        settings: AnalysisSettings,
        draws: int,
        seed: int,
        without: Collection[str],
    ) -> Links | None:
        """How targets move together in the study's sample, `without` the pairs of these keys."""
        return None

    # Inputs that one feature supplies to another's formulas.

    def input_sources(
        self, db: Db, study_id: int, calls: Collection[InputCall]
    ) -> dict[str, Sources]:
        """By its name, what each `InputFunction` of this feature needs to draw these `calls`. A run
        stores that. With no calls, it is an outline of every source, to check formulas by."""
        return {}

    def input_calls(self, db: Db, study_id: int) -> Iterable[tuple[str, InputCall]]:
        """The calls in this feature's formulas, without their numbers, after what holds each."""
        return ()

    def before_input_rename(
        self, db: Db, study_id: int, renamed: Callable[[InputCall], Names]
    ) -> None:
        """Give each of those calls the names that it is to have."""

    # Free text.

    def text_kinds(self) -> Mapping[str, TextKind]:
        """Texts that a facilitator reviews and corrects, by the first word of their keys."""
        return {}

    def staff_texts(self, reader: TextReader) -> Iterable[FreeText]:
        """Texts that have editors of their own."""
        return ()

    def texts_rewritten(self, db: Db, study: Study, before: Steps) -> None:
        """A name was taken out of everything that the study stores."""


HOOKS: list[Hooks] = []


def gather(part: Callable[[Hooks], Context]) -> Context:
    return {name: value for hooks in HOOKS for name, value in part(hooks).items()}
