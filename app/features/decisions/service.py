"""Saving formula models, population models and tables of simulations, and their run settings."""

from collections.abc import Collection
from dataclasses import replace
from secrets import token_hex

from app.analysis.fingerprints import fingerprint
from app.analysis.input_pools import OwnPool
from app.analysis.jobs import Job
from app.analysis.supplied_inputs import INPUT_FUNCTIONS, SOURCES, InputCall, Names
from app.domain.analyses import SCHEME_LABELS, AnalysisKind
from app.domain.errors import NotFound, Refused
from app.domain.forms import Entries, Fields
from app.domain.json_shapes import Json, RunOptionsJson
from app.domain.limits import MAX_DECISION_MODELS, MAX_MODEL_DRAWS, MAX_NAME
from app.domain.numbers import parse_amount
from app.domain.pools import POOL_KINDS
from app.domain.sampling import read_draws, read_random_seed
from app.features.decisions.analysis.formula_runs import (
    answers_behind,
    answers_behind_supplied,
    stored_formulas,
)
from app.features.decisions.log_kinds import DecisionLog
from app.features.decisions.rules.formula_model import (
    FORMULA_FIELDS,
    IGNORED_PAIR,
    FormulaModel,
    Supply,
    formula_inputs,
    read_formulas,
    supplied_calls,
    with_calls_renamed,
)
from app.features.decisions.rules.population import POPULATION_FIELDS, read_population
from app.features.decisions.rules.research import is_research_field, read_groups, read_horizon
from app.features.decisions.store import decision_models, model_by_key
from app.features.dependence.analysis.results import COPULA_LABELS
from app.features.method_comparison.service.comparison import data_by_method
from app.services.changes import Staff, changing, log
from app.services.results.study_data import read_answers, study_data_for
from app.services.results.supplied_inputs import sources_for
from app.services.stale_forms import require_own, take_edit
from app.services.studies.protocol import steps_of
from app.store.engine import Db
from app.store.tables import DecisionModel, Study

_COPY = " (copy)"
_SETTINGS = ("threshold", "draws", "random_seed", "scheme", "pooling", "copula", "compare")
# What a run rests on even if it takes nothing from the panel.
_OWN_OPTIONS = ("threshold", "draws", "random_seed", "groups", "horizon")


def model_in(db: Db, study: Study, model_id: int) -> DecisionModel:
    model = db.get(DecisionModel, model_id)
    if model is None or model.study_id != study.id:
        raise NotFound("There is no such model in this study.")
    return model


def current_definition(db: Db, study: Study, options: RunOptionsJson) -> Json | None:
    model = model_by_key(db, study.id, options["model"])
    return model.definition if model else None


def current_formulas(db: Db, study: Study, options: RunOptionsJson) -> Json | None:
    """With the sources of its supplied inputs, and with the answers by each method of a cross-over,
    since a study's data hold only one's."""
    definition, steps = current_definition(db, study, options), steps_of(study)
    if definition and (calls := supplied_calls(definition)):
        definition = definition | {SOURCES: sources_for(db, study.id, calls)}
    if definition is None or not (steps.crossover and options["compare"]):
        return definition
    records = data_by_method(read_answers(db, study.id), {})
    arms = {
        # A subgroup's name can identify someone, and erasure does not look here.
        method: replace(own, subgroups=dict.fromkeys(own.subgroups, ()), notes=()).to_json()
        for method, own in zip((steps.crossover_a, steps.crossover_b), records, strict=True)
        if own.statements
    }
    return definition | {"crossover": arms}


def model_address(db: Db, study: Study, options: RunOptionsJson) -> str:
    model = model_by_key(db, study.id, options["model"])
    return f"/models/decisions/{model.id}" if model else ""


def options_today(db: Db, study: Study, options: RunOptionsJson) -> RunOptionsJson:
    """The threshold and the other choices that a run's model now holds."""
    model = model_by_key(db, study.id, options["model"])
    return options | run_options(model.kind, model.settings) if model else options


def decision_inputs(_db: Db, _study: Study, job: Job) -> Json:
    """A run from before there were groups is one with none."""
    options = {name: job.options.get(name) or None for name in _OWN_OPTIONS}
    typed = {name: value for name, value in job.model.items() if name not in ("crossover", SOURCES)}
    return {"model": typed, "options": options}


def formula_run_inputs(db: Db, study: Study, job: Job) -> Json:
    inputs, (model, _) = decision_inputs(db, study, job), stored_formulas(job, INPUT_FUNCTIONS)
    if model.supplied:
        bases = {(c.function, c.names): each.basis for c, each in model.supplied.items()}
        digests = {names: fingerprint(basis) for names, basis in bases.items()}

        def by_basis(call: InputCall) -> Names:
            """So that a source's new name changes nothing."""
            digest = digests.get((call.function, call.names))
            return (digest,) * len(call.names) if digest else call.names

        inputs["model"] = with_calls_renamed(inputs["model"], by_basis)
        inputs["informing"] = answers_behind_supplied(job, model)
    if answers := answers_behind(job, model):
        options = job.options
        chosen = [options["copula"], options["compare"], sorted(options["pairs_out"])]
        return inputs | {"chosen": chosen, "answers": answers}
    return inputs


def read_threshold(text: str) -> float:
    if (threshold := parse_amount(text)) <= 0:
        raise Refused("The threshold must be above 0.")
    return threshold


def run_options(
    kind: AnalysisKind, entries: Entries, parameters: Collection[str] | None = None
) -> RunOptionsJson:
    """Groups are checked against the model's `parameters`, if those are given."""
    fields = Fields(entries)
    options: RunOptionsJson = {}
    if kind is not AnalysisKind.POPULATION:
        needed = "Enter what one unit of effect is worth."
        if (threshold := fields.value("threshold", read_threshold, needed=needed)) is not None:
            options["threshold"] = threshold
        options["groups"] = read_groups(fields, parameters)
        options["horizon"] = read_horizon(fields)
    if kind is not AnalysisKind.SIMULATIONS:
        options["draws"] = read_draws(fields, MAX_MODEL_DRAWS)
        options["random_seed"] = read_random_seed(fields)
    if kind is AnalysisKind.FORMULAS:
        fields.choice("scheme", {k: k for k in ("", *SCHEME_LABELS)}, "")
        fields.choice("pooling", {k: k for k in ("", *POOL_KINDS)}, "")
        own = OwnPool.of(entries)
        options["scheme"], options["pooling"] = own.scheme, own.pooling
        options["copula"] = fields.choice("copula", {k: k for k in COPULA_LABELS}, "faithful")
        options["compare"] = bool(fields.raw("compare"))
        options["pairs_out"] = [
            n.removeprefix(IGNORED_PAIR) for n in entries if n.startswith(IGNORED_PAIR)
        ]
    fields.finish()
    return options


def supply_of(db: Db, study: Study) -> Supply:
    """Enough to read formulas by, but not to run them."""
    return Supply(INPUT_FUNCTIONS, sources_for(db, study.id))


def _formulas(db: Db, staff: Staff, entries: Entries) -> FormulaModel:
    questions = formula_inputs(study_data_for(db, staff))
    return read_formulas(entries, questions, supply_of(db, staff.study))


def typed_definition(db: Db, staff: Staff, kind: AnalysisKind, entries: Entries) -> Json:
    """The model's own fields as they were typed, once they are found to be sound."""
    if kind is AnalysisKind.FORMULAS:
        _formulas(db, staff, entries)
    else:
        read_population(entries)
    names = FORMULA_FIELDS if kind is AnalysisKind.FORMULAS else POPULATION_FIELDS
    return {n: entries[n].replace("\r\n", "\n") for n in names if entries.get(n, "").strip()}


def parameters_of(db: Db, staff: Staff, kind: AnalysisKind, definition: Json) -> list[str]:
    """The names of the uncertain inputs. Formulas that are not sound are refused."""
    if kind is AnalysisKind.FORMULAS:
        return _formulas(db, staff, definition).parameters
    return list(definition.get("parameters", ()))


def as_chosen(entries: Entries) -> Entries:
    """Without the model's own pool, if the form gives that up."""
    given_up = ("follow", "scheme", "pooling") if entries.get("follow") else ()
    return {name: value for name, value in entries.items() if name not in given_up}


def new_model(study: Study, kind: AnalysisKind) -> DecisionModel:
    return DecisionModel(study_id=study.id, kind=kind, key=token_hex(8))


def model_entries(model: DecisionModel) -> dict[str, str]:
    typed = {} if model.kind is AnalysisKind.SIMULATIONS else model.definition
    return typed | model.settings | {"name": model.name}


def save(db: Db, staff: Staff, model: DecisionModel, definition: Json, entries: Entries) -> None:
    fields = Fields(entries)
    name = fields.text("name", needed="Name the model.")
    fields.finish()
    run_options(model.kind, entries, parameters_of(db, staff, model.kind, definition))
    with changing(db, staff.study):
        if model not in db and len(decision_models(db, staff.study.id)) >= MAX_DECISION_MODELS:
            raise Refused(f"A study holds at most {MAX_DECISION_MODELS} models. Delete one first.")
        if model not in db:
            model.by_facilitator = staff.facilitates
        else:
            require_own(staff, model)
            take_edit(db, staff.study, f"model {model.key}", entries, model_entries(model))
        model.name, model.definition = name, definition
        model.settings = {
            n: value
            for n, value in entries.items()
            if n in _SETTINGS or n.startswith(IGNORED_PAIR) or is_research_field(n)
        }
        db.add(model)


def is_unchanged(model: DecisionModel, definition: Json, entries: Entries) -> bool:
    options = run_options(model.kind, entries)
    return definition == model.definition and options == run_options(model.kind, model.settings)


def save_copy(
    db: Db, staff: Staff, model: DecisionModel, definition: Json, entries: Entries
) -> DecisionModel:
    copy, name = new_model(staff.study, model.kind), entries.get("name", "").strip()
    if name == model.name:
        name = f"{name[: MAX_NAME - len(_COPY)]}{_COPY}"
    save(db, staff, copy, definition, {**entries, "name": name})
    return copy


def delete(db: Db, staff: Staff, model: DecisionModel) -> None:
    require_own(staff, model)
    with changing(db, staff.study):
        db.delete(model)
        log(db, staff, DecisionLog.MODEL_DELETED)
