"""A run of a formula model, under the chosen inputs and under others. No database."""

import math
from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from dataclasses import replace
from functools import partial

import numpy as np

from app.analysis.draws import EDGE, SetSampler, set_notes
from app.analysis.events import EventWeights, event_weights, pooled_events
from app.analysis.fingerprints import result_used
from app.analysis.input_pools import (
    INPUT_POOLS,
    InputPool,
    OwnPool,
    input_pools_table,
    pool_notes,
    stated_pool,
)
from app.analysis.jobs import Job, Outcome, Progress
from app.analysis.links import joined
from app.analysis.model_inputs import InputChoice, input_result, input_source, methods_used
from app.analysis.pools import Source
from app.analysis.result import QuestionResult, StudyResult
from app.analysis.scored_study import ScoredStudy
from app.analysis.scoring_settings import listed
from app.analysis.settings import chosen_pool
from app.analysis.supplied_inputs import SOURCES, InputFunction
from app.domain.analyses import SCHEME_LABELS
from app.domain.errors import NotFound, Refused
from app.domain.limits import MAX_KEPT_VALUES
from app.domain.methods import METHODS
from app.domain.methods.event import EVENT
from app.domain.people import alias
from app.domain.setting_kinds import Setting
from app.domain.study_data import OtherQuestion, StudyData
from app.domain.table import Cell, Table
from app.features.decisions.analysis.formula_draws import RandomStreams, simulate
from app.features.decisions.analysis.supplied_draws import (
    SUPPLIED_INPUTS,
    draw_supplied,
    overlap_notes,
    supplied_table,
    vague_notes,
)
from app.features.decisions.analysis.value_of_information import (
    information_outcome,
    research_outcome,
)
from app.features.decisions.rules.expressions import Elicited
from app.features.decisions.rules.formula_model import (
    SHARED,
    FormulaModel,
    Supply,
    formula_inputs,
    read_formulas,
)
from app.features.decisions.rules.simulations import Simulations
from app.features.dependence.analysis.joint_samples import Joint, draw_joint
from app.features.dependence.analysis.results import COPULA_LABELS, analyse_dependence, lost_targets
from app.features.dependence.rules.method import marginals
from app.stats.distributions import Floats

CHOSEN = "As chosen"
_VAGUE = "Vague prior"

_BATCH = 2_000


def _under_own_pool(job: Job) -> Job:
    return replace(job, settings=OwnPool.of(job.options).over(job.settings))


def stored_formulas(
    job: Job, functions: Mapping[str, InputFunction]
) -> tuple[FormulaModel, Supply]:
    supply = Supply(functions, job.model.get(SOURCES, {}))
    return read_formulas(job.model, formula_inputs(job.data), supply), supply


def run_formulas(functions: Mapping[str, InputFunction], job: Job, progress: Progress) -> Outcome:
    job = _under_own_pool(job)
    model, supply = stored_formulas(job, functions)
    streams = RandomStreams(job.options["draws"], job.options["random_seed"])
    if _quantities(job.data, model) or any(each.needs_panel for each in model.supplied.values()):
        outcome = _with_answers(job, model, supply, streams, progress)
    elif model.elicited:
        outcome = _with_events_alone(job, model, supply, streams, progress)
    else:
        outcome = _without_pools(job, model, supply, {}, streams, progress)
    if model.supplied:
        outcome.tables[SUPPLIED_INPUTS] = supplied_table(model)
        outcome.notes.extend(overlap_notes(model))
    outcome.tables["formulas"] = _formulas(model)
    outcome.settings.append((Setting.RANDOM_SEED, str(streams.seed)))
    return outcome


def _quantities(data: StudyData, model: FormulaModel) -> list[Elicited]:
    """The elicited inputs that are not events."""
    events = {question.key for question in data.of_method(EVENT.key)}
    return [source for source in model.elicited if source.keys[0] not in events]


def _events(data: StudyData, model: FormulaModel) -> dict[Elicited, str]:
    quantities = _quantities(data, model)
    return {source: source.keys[0] for source in model.elicited if source not in quantities}


def _event_pools(
    data: StudyData, model: FormulaModel, scheme: str, stand_in: str
) -> list[InputPool]:
    return [
        InputPool.linear(key, "chances", scheme, stand_in) for key in _events(data, model).values()
    ]


def _state_pools(outcome: Outcome, job: Job, name: str, pools: Sequence[InputPool]) -> None:
    outcome.tables[INPUT_POOLS] = input_pools_table(pools)
    outcome.notes.extend(pool_notes(job.data, pools))
    outcome.settings.append(stated_pool(job, name, own=bool(OwnPool.of(job.options))))
    outcome.settings.extend(job.settings.changes(alias))


def _chances(
    data: StudyData, model: FormulaModel, weights: EventWeights | None, streams: RandomStreams
) -> dict[Elicited, Floats]:
    """Draws of the model's events. With no `weights` they are vague: uniform from 0 to 1."""
    events = _events(data, model)
    if weights is None:
        return {source: streams.levels(key) for source, key in events.items()}
    if events and weights.missing:
        raise Refused(weights.missing)
    pooled = pooled_events(data, weights)
    return {source: pooled[key].draw(streams.draws, streams.seed) for source, key in events.items()}


def _without_pools(
    job: Job,
    model: FormulaModel,
    supply: Supply,
    chances: Mapping[Elicited, Floats],
    streams: RandomStreams,
    progress: Progress,
) -> Outcome:
    """For a model that takes no quantity from the panel."""
    alive = partial(progress, 0, 1)
    supplied = draw_supplied(model, supply, None, streams, alive)
    outcome = _in_full(job, simulate(model, chances, streams, alive, supplied.values), progress)
    outcome.notes.extend(supplied.notes)
    return outcome


def _with_events_alone(
    job: Job, model: FormulaModel, supply: Supply, streams: RandomStreams, progress: Progress
) -> Outcome:
    scored_study = job.scored_study() if job.data.statements else None
    weights = event_weights(job.data, job.settings, scored_study)
    chances = _chances(job.data, model, weights, streams)
    outcome = _without_pools(job, model, supply, chances, streams, progress)
    if job.options["compare"]:
        outcome.notes.append("Other inputs are not compared, as the model takes only events.")
    chosen = scored_study or chosen_pool(job.data, job.settings, lambda: False)
    pools = _event_pools(job.data, model, weights.scheme, chosen.stand_in)
    _state_pools(outcome, job, pools[0].pool, pools)
    return outcome


def _with_answers(
    job: Job, model: FormulaModel, supply: Supply, streams: RandomStreams, progress: Progress
) -> Outcome:
    if not job.data.statements:
        raise Refused("The model rests on the panel's answers, but nobody has answered yet.")
    scored_study = job.scored_study()
    quantities = _quantities(job.data, model)
    keys = [source.keys[0] for source in quantities]
    joint, notes = _joint(job, keys, streams)
    linked = _linked_levels(joint)
    notes += set_notes(job.data, keys, linked)
    results = {key: input_result(scored_study, key, InputChoice()) for key in keys}
    choices = {CHOSEN: (scored_study, InputChoice())}
    if job.options["compare"]:
        choices |= _crossed_over(job)
        choices |= {name: (scored_study, c) for name, c in _other_choices(scored_study, model)}
    outcomes: dict[str, Outcome] = {}
    for done, (label, (own, choice)) in enumerate(choices.items()):

        def alive(*_: int, done: int = done) -> None:
            progress(done, len(choices))

        try:
            values = _drawn(own, quantities, choice, linked, streams, alive)
            weighted = replace(own, scheme=choice.scheme or own.scheme)
            weights = None if choice.vague else event_weights(own.data, job.settings, weighted)
            values |= _chances(own.data, model, weights, streams)
            result_of = None if choice.vague else partial(_result, own, choice)
            supplied = draw_supplied(model, supply, result_of, streams, alive)
            drawn = simulate(model, values, streams, alive, supplied.values)
        except Refused as refusal:
            if label == CHOSEN:
                raise
            notes.append(f"“{label}” is left out of the comparison. {refusal}")
            continue
        if label == CHOSEN:
            outcomes[label] = _in_full(job, drawn, alive)
            results |= {pool.question.key: pool for pool in supplied.pools}
            notes += supplied.notes
            continue
        outcomes[label] = information_outcome(drawn, job.options["threshold"], alive)
        if choice.scheme or choice.pooling == "consensus":
            notes += _stand_ins(label, [input_result(own, key, choice) for key in results], choice)
    outcome = outcomes[CHOSEN]
    notes += vague_notes(model, supply) if _VAGUE in outcomes else []
    if len(outcomes) > 1:
        outcome.tables.update(_side_by_side(outcomes))
    events = _event_pools(job.data, model, scored_study.scheme, scored_study.stand_in)
    pools = [*map(InputPool.of, results.values()), *events]
    _state_pools(outcome, job, StudyResult(scored_study).name, pools)
    if endless := [key for key in keys if not math.isfinite(results[key].distribution.mean())]:
        notes.append(
            f"The pool of {listed(endless)} has no finite mean, so means may never settle."
        )
    outcome.notes.extend([*notes, *scored_study.notes])
    if joint:
        outcome.tables["joint-chances"] = joint.chances
        outcome.settings.append((Setting.COPULA, COPULA_LABELS[job.options["copula"]]))
    return outcome


def _stand_ins(label: str, results: Sequence[QuestionResult], choice: InputChoice) -> Iterator[str]:
    """For a row of the comparison whose name promises other weights, or the consensus."""
    if choice.scheme:
        others = [result for result in results if result.scheme != choice.scheme]
    else:
        others = [result for result in results if result.pooling != choice.pooling]
    for name in dict.fromkeys(result.name for result in others):
        keys = [result.question.key for result in others if result.name == name]
        yield f"Standing in for {listed(keys)} under “{label}” in the comparison: {name}."


def _source(scored_study: ScoredStudy, keys: Sequence[str], choice: InputChoice) -> Source:
    """A quantity that nobody answered by the chosen method keeps all its answers."""
    key = next((k for k in keys if choice.method in methods_used(scored_study, k)), None)
    return input_source(scored_study, key or keys[0], choice if key else replace(choice, method=""))


def _result(scored_study: ScoredStudy, choice: InputChoice, key: str) -> QuestionResult:
    """Likewise for a question behind a supplied input."""
    if key not in scored_study.data.places:
        raise NotFound("There is no such question in these results.")
    by_method = choice.method and choice.method in methods_used(scored_study, key)
    return input_result(scored_study, key, choice if by_method else replace(choice, method=""))


def _drawn(
    scored_study: ScoredStudy,
    elicited: Collection[Elicited],
    choice: InputChoice,
    linked: Mapping[str, Floats],
    streams: RandomStreams,
    alive: Callable[[], None],
) -> dict[Elicited, Floats]:
    data, ways = scored_study.data, {each.keys[0]: each.keys for each in elicited}
    sources = {each: _source(scored_study, each.keys, choice) for each in elicited}

    def source_of(key: str) -> Source:
        alive()
        return _source(scored_study, ways.get(key, [key]), choice)

    def alone(key: str, source: Source) -> Floats:
        levels, batches = linked[key] if key in linked else streams.levels(key), []
        for start in range(0, len(levels), _BATCH):
            alive()
            batches.append(source.pool.ppf(levels[start : start + _BATCH]))
        return np.concatenate(batches)

    in_sets: dict[str, Floats] = {}
    for question_set in data.ruled_sets(ways):
        sampler = SetSampler.of(data, question_set, source_of)
        in_sets |= sampler.draw(streams.draws, streams.seed, linked)
    return {
        each: in_sets[key] if (key := each.keys[0]) in in_sets else alone(key, source)
        for each, source in sources.items()
    }


def _crossover_records(job: Job) -> dict[str, StudyData]:
    """They are stored without subgroups, which the settings may ask for."""
    stored = {m: StudyData.from_json(own, {}) for m, own in job.model.get("crossover", {}).items()}
    known = job.data.subgroups
    return {
        method: replace(data, subgroups={n: known.get(n, ()) for n in data.subgroups})
        for method, data in stored.items()
    }


def _of_answers(scored_study: ScoredStudy) -> InputChoice:
    """A consensus is the same under every method and weighting, so the fits are compared."""
    return InputChoice(pooling="fitted" if scored_study.pooling == "consensus" else "")


def _crossed_over(job: Job) -> dict[str, tuple[ScoredStudy, InputChoice]]:
    """Each method is weighted on its own answers to the seeds."""
    choices = {}
    for method, data in _crossover_records(job).items():
        scored_study = replace(job, data=data).scored_study()
        label = f"{METHODS[method].label}, weights: {SCHEME_LABELS[scored_study.scheme]}"
        choices[label] = scored_study, _of_answers(scored_study)
    return choices


def _other_choices(
    scored_study: ScoredStudy, model: FormulaModel
) -> Iterator[tuple[str, InputChoice]]:
    yield _VAGUE, InputChoice(vague=True)
    informing = [Elicited((key,)) for key in model.informing if key in scored_study.data.places]
    quantities = [*_quantities(scored_study.data, model), *informing]
    for source in quantities:
        methods = {method for key in source.keys for method in methods_used(scored_study, key)}
        for method in sorted(methods) if len(methods) > 1 else ():
            yield f"{METHODS[method].label} only", InputChoice(method=method)
    agreed = any(source.keys[0] in scored_study.data.consensus for source in quantities)
    by_consensus = agreed and scored_study.pooling == "consensus"
    for scheme in scored_study.results.pools:
        if scheme != scored_study.scheme or by_consensus:
            yield (
                f"Weights: {SCHEME_LABELS[scheme]}",
                replace(_of_answers(scored_study), scheme=scheme),
            )
    if agreed and not by_consensus:
        yield "Consensus", InputChoice(pooling="consensus")


def _linked_levels(joint: Joint | None) -> dict[str, Floats]:
    """Each linked question's place in its own distribution, draw by draw."""
    columns = zip(joint.marginals, joint.levels.T, strict=True) if joint else ()
    return {marginal.source: np.clip(own, EDGE, 1 - EDGE) for marginal, own in columns}


def _joint(job: Job, keys: Sequence[str], streams: RandomStreams) -> tuple[Joint | None, list[str]]:
    """The joint sample of the pairs that link these questions, if any do, and notes."""
    used, ignored = _pairs_used(job, keys)
    notes = [f"The dependence in {listed(ignored)} is ignored, as you chose."] if ignored else []
    notes += lost_targets(job.data) if len(keys) > 1 else []
    if not used:
        return None, notes
    results = analyse_dependence(job.data, job.settings)
    scheme, plain = results.usual_pool, job.options["copula"] == "family"
    results.require(scheme)
    joint = draw_joint([*map(results.pair, used)], scheme, streams.draws, streams.seed, plain=plain)
    kept = (
        f"The dependence in {listed(used)} is kept under every choice of "
        f"inputs, pooled with {results.pool_labels[scheme].lower()}."
    )
    return joint, [*notes, " ".join([kept, *joint.link_notes])]


def _linking(pairs: Sequence[OtherQuestion], keys: Collection[str]) -> list[str]:
    """The keys of the pairs that join two of the questions, even by way of others."""
    ends = {pair.key: {m.identity for m in marginals(pair.prompt)} for pair in pairs}
    groups, used = joined(ends.values()), {(key,) for key in keys}
    linked = {name for group in groups if len(group & used) > 1 for name in group}
    return [key for key, both in ends.items() if both <= linked]


def _pairs_used(job: Job, keys: Collection[str]) -> tuple[list[str], list[str]]:
    """The keys of the answered pairs that link these questions: those kept, and those ignored.
    A pair can reach a question through another member of its set."""
    keys = {*keys, *(key for each in job.data.ruled_sets(keys) for key in each.keys)}
    out = set(job.settings.left_out(job.data))
    answered = [pair for pair in job.data.of_method("dependence") if pair.answers.keys() - out]
    ignored = [key for key in _linking(answered, keys) if key in job.options["pairs_out"]]
    return _linking([pair for pair in answered if pair.key not in ignored], keys), ignored


def answers_behind(job: Job, model: FormulaModel) -> list[object]:
    """What a run takes from the panel. It is empty for a model with no elicited quantity."""
    job = _under_own_pool(job)
    keys = {key for source in model.elicited for key in source.keys}
    if not keys:
        return []
    if pairs := _pairs_used(job, [source.keys[0] for source in model.elicited])[0]:
        keys |= {*pairs, *(seed.key for seed in job.data.of_method("dependence_seed"))}
    used = [
        result_used(data, job.settings, keys, every_pool=job.options["compare"])
        for data in (job.data, *_crossover_records(job).values())
    ]
    return [*used, pairs and job.settings.dependence_cutoff]


def answers_behind_supplied(job: Job, model: FormulaModel) -> list[object]:
    """Likewise for its supplied inputs. A question that has no answer plays no part in them."""
    job, found = _under_own_pool(job), list[object]()
    for data in (job.data, *_crossover_records(job).values()):
        answered = {*data.consensus, *(key for key, q in data.places.items() if data.answers_to(q))}
        if names := {key: name for key, name in model.informing.items() if key in answered}:
            every_pool = job.options["compare"]
            used = result_used(data, job.settings, names, every_pool=every_pool, drawn=False)
            answers = {names.get(key, key): each for key, each in used["answers"].items()}
            found.append(used | {"answers": answers})
    return found


def _in_full(job: Job, drawn: Simulations, progress: Progress) -> Outcome:
    outcome = research_outcome(drawn, job.options, progress)
    outputs = [f"{what}_{option}" for what in ("cost", "effect") for option in drawn.options]
    columns, matrix = [*outputs, *drawn.parameters], drawn.matrix
    kept = MAX_KEPT_VALUES // len(columns)
    outcome.tables["summary"] = Table(
        ["Quantity", "Mean", "2.5%", "Median", "97.5%"],
        [
            [name, float(own.mean()), *np.quantile(own, (0.025, 0.5, 0.975)).tolist()]
            for name, own in zip(columns, matrix.T, strict=True)
        ],
    )
    outcome.tables["simulations"] = Table(columns, matrix[:kept].tolist())
    if kept < len(matrix):
        outcome.notes.append(f"The simulations file has the first {kept:,} draws. Results use all.")
    return outcome


def _side_by_side(outcomes: Mapping[str, Outcome]) -> dict[str, Table]:
    def stacked(name: str, evpi: bool = False) -> Table:
        rows: list[list[Cell]] = [
            [label, *row, *([outcome.baseline["evpi"]] if evpi else [])]
            for label, outcome in outcomes.items()
            for row in outcome.tables[name].rows
        ]
        return Table(
            ["inputs", *outcomes[CHOSEN].tables[name].columns, *(["evpi"] if evpi else [])], rows
        )

    return {
        "compared-options": stacked("options", evpi=True),
        "compared-evppi": stacked("evppi"),
        "compared-curves": stacked("curves"),
    }


def _formulas(model: FormulaModel) -> Table:
    lines = {
        (line.field != SHARED, line.field, line.number): (
            "Shared" if line.field == SHARED else option,
            line.text,
        )
        for option, own in model.options.items()
        for line in own
    }
    return Table(["Option", "Formula"], [lines[place] for place in sorted(lines)])
