"""Stored analyses: saving scores, starting and cancelling checks, and reading them back."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from datetime import timedelta
from functools import partial
from importlib.metadata import version
from typing import Any

from sqlalchemy.orm.attributes import set_committed_value

from app.analysis import validation
from app.analysis.fingerprints import Freshness, answers_used, covers_inputs, fingerprint
from app.analysis.jobs import Job, Outcome, Progress, outcome_with_scores
from app.analysis.result import StudyResult
from app.analysis.result_tables import POOLED, RESULT_TABLES
from app.analysis.scored_study import ScoredStudy, score_study
from app.analysis.settings import AnalysisSettings, usable_settings
from app.domain.analyses import (
    SEED_DISTANCE,
    AnalysisKind,
    AnalysisState,
    weights_name,
)
from app.domain.errors import Invalid, NotFound, Refused
from app.domain.forms import Entries, Fields
from app.domain.json_shapes import RunOptionsJson
from app.domain.limits import MAX_EXPERTS, MAX_RUNNING_ANALYSES
from app.domain.log_kinds import Logged
from app.domain.methods import OTHER_KINDS
from app.domain.participation import has_declined
from app.domain.people import alias
from app.domain.progress_bar import stage, watching
from app.domain.sampling import read_random_seed
from app.domain.setting_kinds import Setting, StatedSetting
from app.domain.study_data import StudyData
from app.domain.table import Cell, Table
from app.services.changes import Staff, changing, log
from app.services.hooks import HOOKS
from app.services.results import runs
from app.services.results.study_data import names_for, study_data_for
from app.services.texts.names import panel_names
from app.store import analyses, studies
from app.store.engine import Db
from app.store.tables import Analysis, now

# A run that has been silent for this long died with its server.
_SILENCE = timedelta(minutes=2)
_SAVED_TABLES = (POOLED, "scores", "weights", "bins", "pools")
_NAME_COLUMNS = ("name", "expert", "left_out")
# So many are fitted and pooled in about half a second.
_QUICK_ANSWERS = 1_000

_FromFeatures = Sequence[tuple[Mapping[str, Table], Sequence[str]]]


def analysis_in(db: Db, staff: Staff, analysis_id: int) -> Analysis:
    analysis = db.get(Analysis, analysis_id)
    if analysis is None or analysis.study_id != staff.study.id:
        raise NotFound("There is no such analysis in this study.")
    withhold_names(db, staff, [analysis])
    return analysis


def withhold_names(db: Db, staff: Staff, listed: Iterable[Analysis]) -> None:
    """A facilitator may have called one “Without So-and-so”. An analyst reads no name there, and
    nothing is stored. Nor do they read an alias: a run is named after its model, which they see."""
    if not staff.sees_names:
        names = panel_names(db, staff.study)
        for analysis in listed:
            set_committed_value(analysis, "name", names.without(analysis.name, aliases=False))


def state_of(analysis: Analysis) -> AnalysisState:
    dead = analysis.state is AnalysisState.RUNNING and analysis.alive_at < now() - _SILENCE
    return AnalysisState.FAILED if dead else analysis.state


def stored_study_data(db: Db, staff: Staff, analysis: Analysis) -> StudyData:
    if analysis.state is AnalysisState.CLEARED:
        raise NotFound("An expert withdrew, so this analysis no longer holds any answers.")
    return StudyData.from_json(analysis.inputs, names_for(db, staff))


def store(
    db: Db,
    staff: Staff,
    data: StudyData,
    name: str,
    remark: str = "",
    again: Analysis | None = None,
    **columns: Any,
) -> Analysis:
    """Store a new analysis or, with `again`, fill one that a withdrawal cleared."""
    columns |= {"version": version("calibrant"), "inputs": data.to_json()}
    with changing(db, staff.study):
        panel = studies.experts(db, staff.study.id, removed_too=True)
        if any(has_declined(e.progress) and e.number in data.subgroups for e in panel):
            raise Refused("An expert has just withdrawn. Try again without their answers.")
        if again is None:
            author = {"author": staff.account.name, "account_id": staff.account.id}
            analysis = Analysis(study_id=staff.study.id, name=name, **author, **columns)
            db.add(analysis)
            log(db, staff, Logged.ANALYSIS_STORED, analysis=name, detail=remark)
            return analysis
        if not analyses.refill(db, again.id, **columns):
            raise Refused("This analysis has been run again already.")
        log(db, staff, Logged.ANALYSIS_RUN_AGAIN, analysis=again.name, detail=remark)
        return again


def _store(db: Db, staff: Staff, scored_study: ScoredStudy, name: str, **columns: Any) -> Analysis:
    left_out = [
        *map(alias, sorted(scored_study.settings.experts_out)),
        *scored_study.results.settings.seeds_out,
    ]
    remark = f", excluding {', '.join(left_out)}" if left_out else ""
    settings = scored_study.in_full
    columns["settings"] = settings.to_entries()
    columns["fingerprint"] = _fingerprint(
        columns["kind"], columns["options"], scored_study.data, settings
    )
    return store(db, staff, scored_study.data, name, remark, **columns)


def _fingerprint(
    kind: AnalysisKind, options: RunOptionsJson, data: StudyData, settings: AnalysisSettings
) -> str:
    if kind is AnalysisKind.SCORES:
        others = (q for q in data.others if q.prompt.method not in OTHER_KINDS)
        keys = {q.key for q in data.questions} | {q.key for q in others}
        return fingerprint(answers_used(data, settings, keys, scored=True, consensus=True))
    # A check scores pools on the seeds alone, but leaves out in turn anyone with an answer.
    in_turn = data.numbers if options.get("leave_out") == "experts" else ()
    experts = [number for number in in_turn if not settings.leaves_out(data, number)]
    return fingerprint([answers_used(data, settings, (), scored=True), experts])


def freshness_of(analysis: Analysis, data: StudyData) -> Freshness:
    """`data` is today's. An earlier version may have made other numbers of the same answers."""
    settings = stored_settings(analysis)
    of = partial(_fingerprint, analysis.kind, analysis.options, settings=settings)
    if covers_inputs(analysis.fingerprint):
        stored, unchanged = analysis.fingerprint, Freshness.UP_TO_DATE
    else:
        stored, unchanged = of(StudyData.from_json(analysis.inputs, {})), Freshness.EARLIER_VERSION
    return unchanged if stored == of(data) else Freshness.OUT_OF_DATE


def stored_settings(analysis: Analysis) -> AnalysisSettings:
    return usable_settings(analysis.settings)


def kept_choices(analysis: Analysis) -> list[StatedSetting]:
    """What its author chose, where that is not the default."""
    seed = analysis.options.get("random_seed")
    return [
        *stored_settings(analysis).changes(alias),
        *([(Setting.RANDOM_SEED, str(seed))] if seed is not None else []),
    ]


def check_room(db: Db) -> None:
    if analyses.count_running(db, now() - _SILENCE) >= MAX_RUNNING_ANALYSES:
        raise Refused(
            f"{MAX_RUNNING_ANALYSES} checks are running. Try again when one has finished."
        )


def save_scores(
    db: Db,
    staff: Staff,
    scored_study: ScoredStudy,
    entries: Entries,
    database_url: str,
    again: Analysis | None = None,
) -> Analysis:
    """A result that takes many fits is worked out in a process of its own, as a check is."""
    fields = Fields(entries)
    name = fields.text("name") or StudyResult(scored_study).name
    fields.finish()
    scored_study.pool()
    data, settings = replace(scored_study.data, names={}), scored_study.settings
    more = [hooks.stored_with_scores(data, settings) for hooks in HOOKS]
    keep = partial(
        _store, db, staff, scored_study, name, again=again, kind=AnalysisKind.SCORES, options={}
    )
    if not (scored_study.needs_fits and len(data.questions) * scored_study.cost > _QUICK_ANSWERS):
        return keep(state=AnalysisState.DONE, result=_scores(data, settings, more).to_json())
    check_room(db)
    analysis = keep(state=AnalysisState.RUNNING)
    runs.launch(database_url, analysis.id, partial(_slow_scores, settings, more))
    return analysis


def _scores(data: StudyData, settings: AnalysisSettings, more: _FromFeatures) -> Outcome:
    scored_study = score_study(data, settings)
    tables = {title: RESULT_TABLES[title](scored_study) for title in _SAVED_TABLES}
    notes = scored_study.notes
    for more_tables, more_notes in more:
        tables |= more_tables
        notes += tuple(more_notes)
    return outcome_with_scores(scored_study, tables, notes)


def _slow_scores(
    settings: AnalysisSettings, more: _FromFeatures, job: Job, progress: Progress
) -> Outcome:
    """Under the settings as they were given: those stored no longer say why a pool stands in."""
    total = len(job.data.questions)
    with watching(lambda position: progress(round(position.share * total), total)):
        stage("Pooling each question", until=1)
        return _scores(job.data, settings, more)


def start_check(
    db: Db,
    staff: Staff,
    scored_study: ScoredStudy,
    entries: Entries,
    database_url: str,
    again: Analysis | None = None,
) -> Analysis:
    """Store a robustness check or a validation, and run it in a process of its own."""
    if scored_study.scheme == SEED_DISTANCE:
        raise Refused("These checks are for the Classical Model's weights. Choose one of those.")
    scored_study.pool()
    fields = Fields(entries)
    kind, name, options, plan = _plan(fields, scored_study)
    sample = fields.count("sample", 10, validation.MAX_SUBSETS, default=0) or None
    options |= {"sample": sample, "random_seed": read_random_seed(fields)}
    fields.finish()
    total = min(plan.subsets, sample or plan.subsets)
    if total > plan.most:
        many = f"{total:,}" if total < 10**15 else "over a million billion"
        advice = f"Ask for fewer, or enter a sample size of at most {plan.most} here."
        raise Invalid({"sample": f"That is {many} subsets, too many for one run. {advice}"})
    check_room(db)
    state = AnalysisState.RUNNING
    analysis = _store(
        db,
        staff,
        scored_study,
        name,
        again=again,
        kind=kind,
        state=state,
        options=options,
        total=total,
    )
    runs.launch(database_url, analysis.id, _check)
    return analysis


def run_again(db: Db, staff: Staff, analysis: Analysis, database_url: str) -> None:
    """Stored scores or a check, on today's answers."""
    data = study_data_for(db, staff)
    if not data.statements:
        raise Refused("No answers remain.")
    scored_study = score_study(data, stored_settings(analysis))
    if analysis.kind is AnalysisKind.SCORES:
        save_scores(db, staff, scored_study, {}, database_url, analysis)
    else:
        entries = {name: str(v) for name, v in analysis.options.items() if v is not None}
        entries["check"] = entries.get("leave_out", "validation")
        start_check(db, staff, scored_study, entries, database_url, analysis)


def _check(job: Job, progress: Progress) -> Outcome:
    scored_study = job.scored_study()
    run: Any = validation.robustness if "leave_out" in job.options else validation.validate
    check = run(
        scored_study.data.panel, scored_study.results.settings, progress=progress, **job.options
    )
    tables = {"summary": check.summary, "subsets": check.table}
    return outcome_with_scores(scored_study, tables, (*check.notes, *scored_study.data.notes))


def _plan(
    fields: Fields, scored_study: ScoredStudy
) -> tuple[AnalysisKind, str, dict[str, Any], validation.Plan]:
    panel, settings = scored_study.data.panel, scored_study.results.settings
    weights = weights_name(scored_study.scheme)
    options: dict[str, Any] = {"scheme": scored_study.scheme}
    what = fields.choice("check", {k: k for k in ("seeds", "experts", "validation")}, "seeds")
    if what == "validation":
        options["training"] = fields.count("training", 1, MAX_EXPERTS, default=0) or None
        fields.finish()
        plan = validation.plan_validation(panel, settings, **options)
        return AnalysisKind.VALIDATION, f"Out of sample: {weights}", options, plan
    options |= {"leave_out": what, "up_to": fields.count("up_to", 1, MAX_EXPERTS, default=1)}
    fields.finish()
    name = f"Without up to {options['up_to']} of the {what}: {weights}"
    return (
        AnalysisKind.ROBUSTNESS,
        name,
        options,
        validation.plan_robustness(panel, settings, **options),
    )


def may_discard(staff: Staff, analysis: Analysis) -> bool:
    """Facilitators cancel, delete or run again any, and analysts their own."""
    return staff.facilitates or analysis.account_id == staff.account.id


def cancel(db: Db, analysis: Analysis) -> None:
    analyses.update_running(db, analysis.id, state=AnalysisState.CANCELLED)
    db.commit()


def choose_for_report(db: Db, staff: Staff, analysis: Analysis, *, wanted: bool) -> None:
    with changing(db, staff.study):
        if analysis.in_report != wanted:
            analysis.in_report = wanted
            done = Logged.ANALYSIS_PUT_BACK if wanted else Logged.ANALYSIS_LEFT_OUT
            log(db, staff, done, analysis=analysis.name)


def delete(db: Db, staff: Staff, analysis: Analysis) -> None:
    log(db, staff, Logged.ANALYSIS_DELETED, analysis=analysis.name)
    db.delete(analysis)
    db.commit()


def outcome_of(db: Db, staff: Staff, analysis: Analysis) -> Outcome:
    if analysis.state is not AnalysisState.DONE or analysis.result is None:
        raise NotFound("This analysis has no result.")
    result = analysis.result
    names = {alias(number): name for number, name in names_for(db, staff).items()}
    if analysis.options.get("leave_out") == "seeds":
        names = {}
    return Outcome(
        {title: _named(Table(**table), names) for title, table in result["tables"]},
        [(Setting[kind.upper()], value) for kind, value in result["settings"]],
        result["notes"],
        result["baseline"],
    )


def _named(table: Table, names: Mapping[str, str]) -> Table:
    if not names or table.columns[0] not in _NAME_COLUMNS:
        return table

    def rename(cell: Cell) -> str:
        return "|".join(names.get(part, part) for part in str(cell).split("|"))

    return Table(table.columns, [[rename(row[0]), *row[1:]] for row in table.rows])
