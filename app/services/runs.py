"""Long checks, each in a process of its own, so that a live session beside one stays quick.

The run's row in the database is its only channel: progress goes out through it, and a
cancellation comes in.
"""

import math
import multiprocessing
import os
import time
from collections.abc import Mapping, Sequence
from typing import Any

from app.domain.analyses import AnalysisKind, AnalysisState
from app.domain.errors import Refused
from app.domain.record import Record
from app.domain.table import Table
from app.services import checks
from app.services.bench import Bench, describe_settings, open_bench
from app.store.analyses import update_running
from app.store.engine import Db, open_database, open_engine
from app.store.tables import Analysis

_REPORT_SECONDS = 0.4


class _Cancelled(Exception):
    pass


def result_json(bench: Bench, tables: Mapping[str, Table], notes: Sequence[str]) -> dict[str, Any]:
    def plain(value: Any) -> Any:
        return None if isinstance(value, float) and not math.isfinite(value) else value

    score = bench.results.pool(bench.scheme).score
    return {
        "tables": [
            [title, {"columns": list(t.columns), "rows": [list(map(plain, row)) for row in t.rows]}]
            for title, t in tables.items()
        ],
        "settings": list(describe_settings(bench)),
        "notes": list(notes),
        "baseline": {
            "accuracy": plain(score.accuracy),
            "information": plain(score.information_seeds),
        },
    }


def launch(database_url: str, analysis_id: int) -> None:
    if os.name == "nt":
        context: Any = multiprocessing.get_context("spawn")
    else:
        # A fork server has the libraries loaded, so every run after the first starts at once.
        context = multiprocessing.get_context("forkserver")
        context.set_forkserver_preload([__name__])
    context.Process(target=_run, args=(database_url, analysis_id), daemon=True).start()


def _run(database_url: str, analysis_id: int) -> None:
    if os.name != "nt":
        os.nice(10)
    with open_database(open_engine(database_url))() as db:
        state, result = AnalysisState.FAILED, None
        try:
            result = _check(db, db.get_one(Analysis, analysis_id))
            state = AnalysisState.DONE
        except Refused as refusal:
            result = {"problem": str(refusal)}
        except _Cancelled:
            pass
        finally:
            db.rollback()
            update_running(db, analysis_id, state=state, result=result)
            db.commit()


def _check(db: Db, analysis: Analysis) -> dict[str, Any]:
    bench = open_bench(Record.from_json(analysis.inputs, {}), analysis.settings)
    reported_at = -math.inf

    def progress(done: int, total: int) -> None:
        nonlocal reported_at
        if time.monotonic() - reported_at > _REPORT_SECONDS:
            reported_at = time.monotonic()
            if not update_running(db, analysis.id, done=done, total=total):
                raise _Cancelled
            db.commit()

    run: Any = checks.robustness if analysis.kind is AnalysisKind.ROBUSTNESS else checks.validate
    check = run(bench.record.panel, bench.results.settings, progress=progress, **analysis.options)
    tables = {"summary": check.summary, "subsets": check.table}
    return result_json(bench, tables, (*check.notes, *bench.record.notes))
