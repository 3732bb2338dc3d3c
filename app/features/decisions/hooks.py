"""What the core asks of decision models."""

from collections.abc import Callable, Iterator

from app.analysis.supplied_inputs import InputCall, Names
from app.domain.analyses import AnalysisKind
from app.features.decisions.rules.formula_model import (
    IGNORED_PAIR,
    elicited_name,
    supplied_calls,
    with_calls_renamed,
    with_key_changed,
)
from app.features.decisions.rules.research import GROUP_FIELDS, with_member_renamed
from app.features.decisions.store import decision_models
from app.services.hooks import Context, Hooks
from app.services.stale_forms import outdate
from app.services.texts.free_texts import FreeText, TextReader, model_text
from app.store import studies
from app.store.engine import Db
from app.store.tables import DecisionModel, Question, Study


class DecisionHooks(Hooks):
    def before_key_change(self, db: Db, question: Question, new: str) -> None:
        old, study = question.key, db.get_one(Study, question.study_id)
        keys = {each.key for each in studies.questions(db, study.id)}
        ignored = {IGNORED_PAIR + old: IGNORED_PAIR + new}
        for model in _formula_models(db, study.id):
            before = model.definition, model.settings
            model.definition = with_key_changed(model.definition, old, new, keys)
            settings = {ignored.get(n, n): value for n, value in model.settings.items()}
            model.settings = with_member_renamed(settings, elicited_name(old), elicited_name(new))
            if (model.definition, model.settings) != before:
                outdate(db, study, f"model {model.key}")

    def uses_of(self, db: Db, question: Question) -> Iterator[str]:
        keys = {each.key for each in studies.questions(db, question.study_id)}
        for model in _formula_models(db, question.study_id):
            if with_key_changed(model.definition, question.key, "", keys) != model.definition:
                yield f"the model “{model.name}”"

    def input_calls(self, db: Db, study_id: int) -> Iterator[tuple[str, InputCall]]:
        for model in _formula_models(db, study_id):
            for call in supplied_calls(model.definition):
                yield f"the model “{model.name}”", call

    def before_input_rename(
        self, db: Db, study_id: int, renamed: Callable[[InputCall], Names]
    ) -> None:
        for model in _formula_models(db, study_id):
            if (definition := with_calls_renamed(model.definition, renamed)) != model.definition:
                model.definition = definition
                outdate(db, db.get_one(Study, study_id), f"model {model.key}")

    def on_models_page(self, db: Db, study: Study) -> Context:
        return {"decision_models": decision_models(db, study.id)}

    def staff_texts(self, reader: TextReader) -> Iterator[FreeText]:
        for model in decision_models(reader.db, reader.study.id):
            typed = {} if model.kind is AnalysisKind.SIMULATIONS else model.definition
            groups = [model.settings[name] for name in GROUP_FIELDS if model.settings.get(name)]
            yield model_text("Model", model.name, [typed, groups], f"models/decisions/{model.id}")


def _formula_models(db: Db, study_id: int) -> list[DecisionModel]:
    return [model for model in decision_models(db, study_id) if model.kind is AnalysisKind.FORMULAS]
