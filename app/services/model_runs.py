"""Starting a stored run of a model, and telling when one is out of date."""

import json
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from hashlib import sha256
from typing import Any

from app.domain.analyses import AnalysisKind, AnalysisState
from app.domain.forms import Entries
from app.domain.record import Record
from app.domain.table import Table
from app.services import analyses, runs
from app.services.analysis_settings import read_settings
from app.services.changes import Staff
from app.services.record import record_for
from app.store.engine import Db
from app.store.tables import Analysis, Json, Study


@dataclass(frozen=True)
class Shown:
    """A card on the run's page, and a figure and a table in the report. `csv` names the outcome's
    table that is offered beside it, and `table` is what is printed."""

    title: str
    caption: str = ""
    figure: dict[str, Any] | None = None
    table: Table | None = None
    csv: str = ""


@dataclass(frozen=True)
class RunKind:
    """`work` is a module's own function, since another process imports it. `current` takes a
    run's options and gives its model as it stands now, or None if that is gone. `section` is the
    heading in the report."""

    kind: AnalysisKind
    section: str
    work: runs.Work
    current: Callable[[Db, Study, Json], Json | None]
    show: Callable[[runs.Outcome], Iterable[Shown]]
    uses_answers: bool = True


def _digest(model: Json | None) -> str:
    return sha256(json.dumps(model, sort_keys=True).encode()).hexdigest()


def start_run(
    db: Db,
    staff: Staff,
    kind: RunKind,
    name: str,
    options: Json,
    settings: Entries,
    database_url: str,
) -> Analysis:
    """Store the model, the answers and the bench's `settings`, and start the work. `options` say
    which model it is, by no database id, and hold any `random_seed`."""
    analyses.check_room(db)
    model = kind.current(db, staff.study, options)
    record = record_for(db, staff) if kind.uses_answers else Record((), (), {}, (), {})
    analysis = analyses.store(
        db,
        staff,
        record,
        name,
        kind=kind.kind,
        state=AnalysisState.RUNNING,
        settings=read_settings(settings).to_entries(),
        options=options | {"model_fingerprint": _digest(model)},
        model=model,
    )
    runs.launch(database_url, analysis.id, kind.work)
    return analysis


def out_of_date(
    db: Db, study: Study, record: Record, analysis: Analysis, kind: RunKind | None
) -> bool:
    if (kind is None or kind.uses_answers) and analysis.fingerprint != record.fingerprint:
        return True
    return kind is not None and analysis.options["model_fingerprint"] != _digest(
        kind.current(db, study, analysis.options)
    )
