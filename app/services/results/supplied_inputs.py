"""Keeping formulas, and their runs, in step with the sources that features supply to them."""

from collections.abc import Callable, Collection

from app.analysis.supplied_inputs import SOURCES, InputCall, Names, Sources
from app.services.hooks import HOOKS, gather
from app.store import analyses
from app.store.engine import Db


def sources_for(db: Db, study_id: int, calls: Collection[InputCall] = ()) -> Sources:
    """Every source of the study. Only these `calls` can be drawn from what it gives."""
    return gather(lambda hooks: dict(hooks.input_sources(db, study_id, calls)))


def callers_of(db: Db, study_id: int, matches: Callable[[InputCall], bool]) -> list[str]:
    """What holds such a call, in words."""
    held = (each for hooks in HOOKS for each in hooks.input_calls(db, study_id))
    return [*dict.fromkeys(holder for holder, call in held if matches(call))]


def repoint_calls(db: Db, study_id: int, renamed: Callable[[InputCall], Names]) -> None:
    """Within the caller's transaction."""
    for hooks in HOOKS:
        hooks.before_input_rename(db, study_id, renamed)


def forget_source(db: Db, study_id: int, key: str) -> None:
    """Runs keep their results, and lose their copies of a source that is being deleted."""
    for run in analyses.analyses(db, study_id):
        if "model" in run.options and run.model and key in (held := run.model.get(SOURCES, {})):
            run.model = run.model | {SOURCES: {k: kept for k, kept in held.items() if k != key}}
