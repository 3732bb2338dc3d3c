"""Reading and changing the steps of a study's protocol."""

from dataclasses import replace
from typing import Any

from app.domain.errors import NotFound
from app.domain.forms import Entries, Fields
from app.domain.steps import STEP_FORMS, Steps
from app.services.changes import Staff, changing, log, nudge
from app.store.engine import Db
from app.store.tables import Study


def steps_of(study: Study) -> Steps:
    return Steps(**study.steps)


def change_steps(db: Db, staff: Staff, **changes: Any) -> None:
    with changing(db, staff.study):
        before = steps_of(staff.study)
        staff.study.steps = replace(before, **changes).to_json()
        if changed := [name for name, value in changes.items() if getattr(before, name) != value]:
            log(db, staff, "Changed the protocol: " + ", ".join(changed).replace("_", " "))
            nudge(staff.study)


def edit_step(db: Db, staff: Staff, step: str, entries: Entries) -> None:
    """Switch a step on or off, or else save its settings."""
    if step not in STEP_FORMS:
        raise NotFound("There is no such step.")
    if "switch" in entries:
        change_steps(db, staff, **{step: entries["switch"] == "on"})
        return
    fields = Fields(entries)
    settings = STEP_FORMS[step](fields)
    fields.finish()
    change_steps(db, staff, **settings)
