"""Trials as formulas read them, and keeping those formulas in step with a trial."""

from collections.abc import Collection, Mapping

from app.analysis.supplied_inputs import InputCall, Names, Sources
from app.domain.json_shapes import Json
from app.features.survival import store
from app.features.survival.analysis.restricted_mean_input import RestrictedMeanInput
from app.services.results.supplied_inputs import callers_of, repoint_calls
from app.store.engine import Db
from app.store.tables import Arm, Trial


def _of_trial(call: InputCall, trial: Trial) -> bool:
    return call.function == RestrictedMeanInput.name and call.names[0] == trial.name


def _of_arm(call: InputCall, arm: Arm) -> bool:
    return _of_trial(call, arm.trial) and call.names[1:-1] in ((), (arm.name,))


def _source(db: Db, trial: Trial, calls: Collection[InputCall]) -> Json:
    def arm_json(arm: Arm) -> Json:
        asked = [[time, question.key] for time, question in store.asked_of(db, arm.id).items()]
        outline = {"name": arm.name, "label": arm.label, "asked": asked}
        called = any(_of_arm(call, arm) for call in calls)
        return outline | ({"patients": arm.patients, "curve": arm.curve} if called else {})

    return {
        "name": trial.name,
        "endpoint": trial.endpoint.value,
        "unit": trial.unit.value,
        "leading": trial.settings.get("leading", ""),
        "arms": [*map(arm_json, store.arms(db, trial.id))],
    }


def trial_sources(db: Db, study_id: int, calls: Collection[InputCall]) -> dict[str, Sources]:
    """A run that holds a trial's key is deleted with the trial, so it gets only those it calls."""
    called = {
        trial.key: _source(db, trial, calls)
        for trial in store.trials(db, study_id)
        if not calls or any(_of_trial(call, trial) for call in calls)
    }
    return {RestrictedMeanInput.name: called}


def models_using(db: Db, trial: Trial) -> list[str]:
    return callers_of(db, trial.study_id, lambda call: _of_trial(call, trial))


def models_informed_by(db: Db, arm: Arm) -> list[str]:
    def informed(call: InputCall) -> bool:
        return _of_arm(call, arm) and "informed" in call.names[-1].casefold()

    return callers_of(db, arm.trial.study_id, informed)


def before_rename(db: Db, trial: Trial, name: str, arms: Mapping[str, str]) -> None:
    """`arms` has the new name of each arm, by its old one."""

    def renamed(call: InputCall) -> Names:
        if len(call.names) < 2 or not _of_trial(call, trial):
            return call.names
        return (name, *(arms.get(arm, arm) for arm in call.names[1:-1]), call.names[-1])

    repoint_calls(db, trial.study_id, renamed)


def before_deletion(db: Db, trial: Trial) -> None:
    """So that a later trial of its name does not take its place unnoticed."""
    before_rename(db, trial, f"{trial.name} (deleted)", {})
