"""Long runs, each in a process of its own, so that a live session beside one stays quick.

The run's row in the database is its only channel: progress goes out through it, and a
cancellation comes in.
"""

import math
import os
import time
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

from app.domain.analyses import AnalysisState
from app.domain.errors import Refused
from app.domain.record import Record
from app.domain.table import Table
from app.processes import process_context
from app.services.analysis_settings import AnalysisSettings, read_settings
from app.services.bench import Bench, describe_settings, open_bench
from app.store.analyses import update_running
from app.store.engine import Db, open_database, open_engine
from app.store.tables import Analysis

_REPORT_SECONDS = 0.4


@dataclass(frozen=True)
class Job:
    """All that a run may read, as it was stored."""

    record: Record
    settings: AnalysisSettings
    options: dict[str, Any]
    model: dict[str, Any]

    def bench(self) -> Bench:
        return open_bench(self.record, self.settings)


@dataclass(frozen=True)
class Outcome:
    """What a run found. Each table is a CSV file, under its name."""

    tables: dict[str, Table]
    settings: list[tuple[str, str]]
    notes: list[str]
    baseline: dict[str, float] = field(default_factory=dict)

    def to_json(self) -> dict[str, Any]:
        def plain(value: Any) -> Any:
            return None if isinstance(value, float) and not math.isfinite(value) else value

        return vars(self) | {
            "tables": [
                [name, {"columns": [*t.columns], "rows": [[*map(plain, row)] for row in t.rows]}]
                for name, t in self.tables.items()
            ],
            "baseline": {name: plain(value) for name, value in self.baseline.items()},
        }


# Takes the steps done and their total. It raises once the run is cancelled.
Progress = Callable[[int, int], None]
Work = Callable[[Job, Progress], Outcome]


class _Cancelled(Exception):
    pass


def bench_outcome(bench: Bench, tables: Mapping[str, Table], notes: Sequence[str]) -> Outcome:
    score = bench.pool().score
    baseline = {"accuracy": score.accuracy, "information": score.information_seeds}
    return Outcome(dict(tables), list(describe_settings(bench)), list(notes), baseline)


def launch(database_url: str, analysis_id: int, work: Work) -> None:
    process_context().Process(
        target=_run, args=(database_url, analysis_id, work), daemon=True
    ).start()


def _run(database_url: str, analysis_id: int, work: Work) -> None:
    if os.name != "nt":
        os.nice(10)
    with open_database(open_engine(database_url))() as db:
        state, result = AnalysisState.FAILED, None
        try:
            stored = db.get_one(Analysis, analysis_id)
            record = Record.from_json(stored.inputs, {})
            job = Job(record, read_settings(stored.settings), stored.options, stored.model or {})
            result = work(job, _reporter(db, analysis_id)).to_json()
            state = AnalysisState.DONE
        except Refused as refusal:
            result = {"problem": str(refusal)}
        except _Cancelled:
            pass
        finally:
            db.rollback()
            update_running(db, analysis_id, state=state, result=result)
            db.commit()


def _reporter(db: Db, analysis_id: int) -> Progress:
    reported_at = -math.inf

    def progress(done: int, total: int) -> None:
        nonlocal reported_at
        if time.monotonic() - reported_at > _REPORT_SECONDS:
            reported_at = time.monotonic()
            if not update_running(db, analysis_id, done=done, total=total):
                raise _Cancelled
            db.commit()

    return progress
