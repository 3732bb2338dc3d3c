"""Keeping formulas in step with the sources that features supply to them."""

from collections.abc import Callable, Collection

from app.analysis.supplied_inputs import InputCall, Names, Sources
from app.services.hooks import HOOKS, gather
from app.store.engine import Db


def sources_for(db: Db, study_id: int, calls: Collection[InputCall] = ()) -> dict[str, Sources]:
    """By function. See `Hooks.input_sources`."""
    return gather(lambda hooks: hooks.input_sources(db, study_id, calls))


def callers_of(db: Db, study_id: int, matches: Callable[[InputCall], bool]) -> list[str]:
    """What holds such a call, in words."""
    held = (each for hooks in HOOKS for each in hooks.input_calls(db, study_id))
    return [*dict.fromkeys(holder for holder, call in held if matches(call))]


def repoint_calls(db: Db, study_id: int, renamed: Callable[[InputCall], Names]) -> None:
    """Within the caller's transaction."""
    for hooks in HOOKS:
        hooks.before_input_rename(db, study_id, renamed)
