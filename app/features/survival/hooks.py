"""What the core asks of survival."""

from collections.abc import Collection, Iterable, Iterator, Sequence

from app.analysis.supplied_inputs import InputCall, Sources
from app.domain.column_values import Showing
from app.domain.prompt import Prompt
from app.features.survival import store
from app.features.survival.charts.backdrop import ArmBackdrop
from app.features.survival.service.arm_sets import set_problem
from app.features.survival.service.asking import follow_edit, tie_of
from app.features.survival.service.formula_inputs import models_informed_by, trial_sources
from app.features.survival.service.runs import beside_results, latest_run
from app.features.survival.service.scenario import scenario_state
from app.features.survival.service.shown import arm_asked_about, shown_arm
from app.features.survival.service.trial_view import trial_lines
from app.services.changes import Staff
from app.services.hooks import Context, Hooks
from app.services.questions.edit_effects import Effects
from app.services.sessions.console_tools import ConsolePart
from app.services.sessions.console_view import Console
from app.services.studies.studies import ChecklistLine
from app.services.texts.free_texts import FreeText, TextReader, model_text
from app.store.engine import Db
from app.store.tables import Question, Round, Study


class SurvivalHooks(Hooks):
    def checks(
        self, db: Db, study: Study, questions: Sequence[Question]
    ) -> Iterator[ChecklistLine]:
        for trial in store.trials(db, study.id):
            arms, page = store.arms(db, trial.id), f"trials/{trial.id}"
            if not any(store.asked_of(db, arm.id) for arm in arms):
                text = f"No question asks about the trial “{trial.name}”. Choose its later times."
                yield ChecklistLine(False, False, text, page)
            for problem in filter(None, (set_problem(db, arm) for arm in arms)):
                yield ChecklistLine(False, False, problem, page)

    def before_edit(
        self, db: Db, staff: Staff, question: Question, new: Prompt, *, same_meaning: bool
    ) -> Effects:
        return follow_edit(db, staff, question, new, same_meaning=same_meaning)

    def uses_of(self, db: Db, question: Question) -> Iterable[str]:
        tie = tie_of(db, question)
        return [f"the trial “{tie[1].trial}”", *models_informed_by(db, tie[0])] if tie else []

    def data_shown(self, db: Db, round_: Round) -> Showing:
        return Showing.CURVE if store.tied(db, round_.question) else Showing.NOTHING

    def backdrop(self, db: Db, question: Question, *, scenario: bool) -> ArmBackdrop | None:
        arm = arm_asked_about(db, question)
        return ArmBackdrop(shown_arm(db, arm, scenario=scenario, twin=question)) if arm else None

    def on_console(self, db: Db, study: Study, console: Console) -> ConsolePart:
        current = console.current
        return ConsolePart({"scenario": current and scenario_state(db, current.round)})

    def on_question_editor(self, db: Db, question: Question) -> Context:
        return {"trial_tie": tie_of(db, question)}

    def on_models_page(self, db: Db, study: Study) -> Context:
        return {"trials": trial_lines(db, study.id)}

    def on_results(self, db: Db, study: Study) -> Context:
        trials = store.trials(db, study.id)
        return {"survival_runs": [(trial, latest_run(db, trial)) for trial in trials]}

    def on_question_results(self, db: Db, study: Study, key: str) -> Context:
        return beside_results(db, study, key)

    def input_sources(
        self, db: Db, study_id: int, calls: Collection[InputCall]
    ) -> dict[str, Sources]:
        return trial_sources(db, study_id, calls)

    def staff_texts(self, reader: TextReader) -> Iterator[FreeText]:
        for trial in store.trials(reader.db, reader.study.id):
            names = [arm.name for arm in store.arms(reader.db, trial.id) if arm.name]
            read = [trial.reading, trial.population.get("reading", "") if trial.population else ""]
            yield model_text("Trial", trial.name, [*names, *read], f"trials/{trial.id}")
