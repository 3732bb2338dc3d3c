"""Starting a stored run of a model, and telling when one is out of date."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import Any

from app.analysis.fingerprints import Freshness, covers_inputs, fingerprint
from app.analysis.input_pools import INPUT_POOLS
from app.analysis.jobs import Job, Outcome, Work
from app.analysis.result_in_view import ResultInView
from app.analysis.settings import AnalysisSettings, read_settings
from app.domain.analyses import AnalysisKind, AnalysisState
from app.domain.errors import Refused
from app.domain.json_shapes import Json, RunOptionsJson
from app.domain.study_data import StudyData
from app.domain.table import Table
from app.services.changes import Staff
from app.services.results import runs, stored_analyses
from app.services.results.study_data import study_data_for
from app.store.engine import Db
from app.store.tables import Analysis, Study


@dataclass(frozen=True)
class ResultCard:
    """A card on the run's page, and a figure and a table in the report. `csv` names the outcome's
    table that is offered beside it, and `table` is what is printed. `findings` come first, a
    paragraph each. On the page, a table with a title in `folded` stays shut until it is wanted.
    `table_note` explains the table, where the `caption` is about the figure."""

    title: str
    caption: str = ""
    figure: dict[str, Any] | None = None
    table: Table | None = None
    csv: str = ""
    findings: Sequence[str] = ()
    folded: str = ""
    table_note: str = ""


def input_pools_card(outcome: Outcome) -> Iterator[ResultCard]:
    """If the run took anything from the panel, and is recent enough to say."""
    if (table := outcome.tables.get(INPUT_POOLS)) and table.rows:
        width = 3 if any(stand_in for *_, stand_in in table.rows) else 2
        heads = ["Question", "Pool", "Why it stands in"][:width]
        shown = Table(heads, [row[:width] for row in table.rows])
        yield ResultCard("The pool behind each input", table=shown, csv=INPUT_POOLS)


def _unchanged(_db: Db, _study: Study, options: RunOptionsJson) -> RunOptionsJson:
    return options


@dataclass(frozen=True)
class RunKind:
    """`work` is a module's own function, since another process imports it. `current` takes a
    run's options and gives its model as it stands now, or None if that is gone. `section` is the
    heading in the report.

    `inputs` gives all that the results rest on and that can change afterwards, and no more. The run
    is up to date for as long as that is the same for today's model, answers and result.

    `options_today` turns a run's options into those that its model now holds, and `renewed` into
    those for running it again. `address` is the page of its model within the study, if it has one.
    `template` draws the notes and the cards on the run's page.
    """

    kind: AnalysisKind
    section: str
    work: Work
    current: Callable[[Db, Study, RunOptionsJson], Json | None]
    show: Callable[[Outcome], Iterable[ResultCard]]
    inputs: Callable[[Db, Study, Job], object]
    uses_answers: bool = True
    options_today: Callable[[Db, Study, RunOptionsJson], RunOptionsJson] = _unchanged
    renewed: Callable[[Db, Study, RunOptionsJson], RunOptionsJson] = _unchanged
    address: Callable[[Db, Study, RunOptionsJson], str] = lambda _db, _study, _options: ""
    template: str = "analyst/result_cards.html"


# Features add theirs.
RUN_KINDS: dict[AnalysisKind, RunKind] = {}


def _fingerprint(db: Db, study: Study, kind: RunKind, job: Job) -> str:
    try:
        return fingerprint(kind.inputs(db, study, job))
    except Refused as refusal:
        return fingerprint(str(refusal))


def _answers_for(kind: RunKind, data: StudyData) -> StudyData:
    return data if kind.uses_answers else StudyData((), (), {}, (), {})


def _tried(study: Study, data: StudyData, settings: AnalysisSettings) -> list[str]:
    """The names of the settings that depart from the study's result. Weights that are tried come
    with their way of pooling, even if that is blank."""
    view = ResultInView(data, study.result, settings.alone)
    if not view.is_trial:
        return []
    own, result = settings.to_entries(), view.own.settings.to_entries()
    names = {name for name in own.keys() | result.keys() if own.get(name) != result.get(name)}
    return sorted(names | ({"pooling"} if "scheme" in names else set()))


def settings_today(study: Study, run: Analysis) -> AnalysisSettings:
    """Today's result, under whatever the run tried. One from before there was a result tried all
    its settings."""
    then = stored_analyses.stored_settings(run).to_entries()
    tried = run.options.get("tried", then.keys())
    return read_settings({**study.result, **{name: then.get(name, "") for name in tried}})


def start_run(
    db: Db,
    staff: Staff,
    kind: RunKind,
    name: str,
    options: RunOptionsJson,
    settings: AnalysisSettings,
    database_url: str,
    again: Analysis | None = None,
) -> Analysis:
    """Store the model, the answers and the `settings`, and start the work. `options` say
    which model it is, by no database id, and hold any `random_seed`. A run that is made `again`
    takes its own copy of a model that has since been deleted."""
    stored_analyses.check_room(db)
    options = kind.renewed(db, staff.study, options) if again else options
    model = kind.current(db, staff.study, options)
    gone = not model and again is not None
    if again and gone:
        model = again.model
    chosen = settings if kind.uses_answers else AnalysisSettings()
    data = _answers_for(kind, study_data_for(db, staff))
    options = options | {"tried": _tried(staff.study, data, chosen) if kind.uses_answers else []}
    job = Job(data, chosen, options, model or {})
    analysis = stored_analyses.store(
        db,
        staff,
        job.data,
        name,
        again=again,
        kind=kind.kind,
        state=AnalysisState.RUNNING,
        settings=chosen.to_entries(),
        options=options,
        model=model,
        fingerprint=fingerprint(None) if gone else _fingerprint(db, staff.study, kind, job),
    )
    runs.launch(database_url, analysis.id, kind.work)
    return analysis


def freshness_of(
    db: Db, study: Study, data: StudyData, analysis: Analysis, kind: RunKind | None
) -> Freshness:
    """Of a run or, with no `kind`, of a stored analysis. `data` is today's."""
    if analysis.state is AnalysisState.CLEARED:
        return Freshness.OUT_OF_DATE
    if kind is None:
        return stored_analyses.freshness_of(analysis, data)
    if not covers_inputs(analysis.fingerprint):
        return Freshness.EARLIER_VERSION
    model = kind.current(db, study, analysis.options)
    if model is None:
        return Freshness.OUT_OF_DATE
    options = kind.options_today(db, study, analysis.options)
    job = Job(_answers_for(kind, data), settings_today(study, analysis), options, model)
    same = analysis.fingerprint == _fingerprint(db, study, kind, job)
    return Freshness.UP_TO_DATE if same else Freshness.OUT_OF_DATE
