"""What a trial takes from later files: other patients, later follow-up and a general population.

Each `foresee_…` refuses what its change would refuse, and returns what to say before it is made.
"""

from collections.abc import Iterator, Mapping

import numpy as np

from app.domain.column_values import TimeUnit
from app.domain.conventions import all_of
from app.domain.errors import Refused
from app.domain.json_shapes import PatientsJson, PopulationJson
from app.features.survival import store
from app.features.survival.log_kinds import SurvivalLog
from app.features.survival.rules.follow_up import check_follow_up, goes_further, matched
from app.features.survival.rules.stored import patients_in, patients_json, population_at
from app.features.survival.rules.times import when
from app.features.survival.service.corrections import (
    ALREADY_ANSWERED,
    answered,
    check_asked,
    remake_curves,
)
from app.features.survival.service.trials import (
    arm_names,
    called,
    counts_in_words,
    curve_of,
    trial_in,
)
from app.features.survival.stats.patients import Patients
from app.services.changes import Staff, changing, log, nudge
from app.services.stale_forms import outdate
from app.store.engine import Db
from app.store.tables import Arm, Trial

Arms = Mapping[str, Patients]


def _labels(db: Db, trial: Trial, read: Arms) -> dict[Arm, str | None]:
    arms = store.arms(db, trial.id)
    found = matched([(arm.label, arm.name) for arm in arms], [*read])
    return {arm: found.get(at) for at, arm in enumerate(arms)}


def _other_arms(labels: Mapping[Arm, str | None], read: Arms) -> str:
    ours = all_of(f"“{arm.label}”" if arm.label else "one arm" for arm in labels)
    return f"The trial has {ours}, but this file has {all_of(f'“{label}”' for label in read)}."


def _compare(arm: Arm, patients: PatientsJson, later: PatientsJson) -> list[str]:
    unit = arm.trial.unit
    both = patients_in(patients, unit), patients_in(later, unit)
    start = f"In the arm “{arm.name}”: " if arm.name else ""
    try:
        doubts = check_follow_up(*both, unit, TimeUnit(later["unit"]))
    except Refused as reason:
        raise Refused(f"{start}{reason}") from None
    return [start + doubt for doubt in doubts]


def _check_replacement(db: Db, arm: Arm, patients: PatientsJson) -> None:
    check_asked(db, arm, curve_of(arm.trial, arm, patients))
    try:
        if arm.later:
            _compare(arm, patients, arm.later)
    except Refused:
        raise Refused(
            f"{called(arm)} has later follow-up that does not match these patients. "
            "Check the unit, or remove the later follow-up first."
        ) from None


def foresee_patients(db: Db, trial: Trial, read: Arms, file_unit: TimeUnit) -> list[str]:
    labels = _labels(db, trial, read)
    said = []
    for arm, label in labels.items():
        if label is None and store.asked_of(db, arm.id):
            raise Refused(
                f"{_other_arms(labels, read)} Label the file's arms as before, or first take the "
                f"questions about “{arm.name or trial.name}” out of the trial."
            )
        if label is None:
            said.append(f"“{arm.name or trial.name}” is not an arm of this file, so that arm goes.")
        elif len(read) > 1 and not arm.name:
            raise Refused("This file has several arms. First give the trial's one arm a name.")
        else:
            _check_replacement(db, arm, patients_json(read[label], file_unit))
    said += [f"“{new}” becomes a new arm." for new in read if new not in labels.values()]
    if answered(db, trial):
        said.append(
            f"{ALREADY_ANSWERED} To score their answers against newer data, add it as later "
            "follow-up instead."
        )
    if store.runs_of(db, trial):
        said.append("Stored runs keep the earlier patients until you delete those runs.")
    return said


def replace_patients(
    db: Db, staff: Staff, trial_id: int, read: Arms, file_unit: TimeUnit, source: str, reading: str
) -> None:
    with changing(db, staff.study):
        trial = trial_in(db, staff.study, trial_id)
        foresee_patients(db, trial, read, file_unit)
        labels, kept = _labels(db, trial, read), []
        for arm, label in labels.items():
            if label is None:
                db.delete(arm)
            else:
                arm.label, arm.patients = label, patients_json(read[label], file_unit)
                kept.append(arm)
        new = [label for label in read if label not in labels.values()]
        names = arm_names([*(arm.name or arm.label for arm in kept), *new])[len(kept) :]
        for label, name in zip(new, names, strict=True):
            patients = patients_json(read[label], file_unit)
            arm = Arm(trial=trial, label=label, name=name, patients=patients)
            arm.curve = curve_of(trial, arm)
            db.add(arm)
        trial.reading = reading
        remake_curves(db, trial)
        outdate(db, staff.study, f"trial {trial.id}")
        done, detail = SurvivalLog.TRIAL_PATIENTS_REPLACED, counts_in_words(read, file_unit)
        log(db, staff, done, name=trial.name, about=source, detail=detail)
        nudge(staff.study)


def foresee_later(db: Db, trial: Trial, read: Arms, file_unit: TimeUnit) -> list[str]:
    labels, said, longer = _labels(db, trial, read), [], False
    if len(read) > sum(label is not None for label in labels.values()):
        raise Refused(f"{_other_arms(labels, read)} Label its arms as in the first file.")
    for arm, label in labels.items():
        if label is None:
            said.append(f"{called(arm)} is not in this file, and will have no later follow-up.")
            continue
        stored = patients_json(read[label], file_unit)
        said += _compare(arm, arm.patients, stored)
        later = patients_in(stored, trial.unit)
        longer |= goes_further(patients_in(arm.patients, trial.unit), later)
        if unreached := [time for time in store.asked_of(db, arm.id) if time > later.times[-1]]:
            said.append(
                f"{called(arm)} is followed up to {when(later.times[-1], trial.unit)}, so answers "
                f"about {all_of(when(time, trial.unit) for time in unreached)} cannot be scored."
            )
    if not longer:
        raise Refused(
            "This file follows no patient for longer than the trial does. Choose the later cut of "
            "the data, with times that count from each patient's start."
        )
    return said


def put_later(
    db: Db, staff: Staff, trial_id: int, read: Arms, file_unit: TimeUnit, source: str
) -> None:
    with changing(db, staff.study):
        trial = trial_in(db, staff.study, trial_id)
        foresee_later(db, trial, read, file_unit)
        for arm, label in _labels(db, trial, read).items():
            arm.later = None if label is None else patients_json(read[label], file_unit)
        log(db, staff, SurvivalLog.TRIAL_LATER_READ, name=trial.name, about=source)


def remove_later(db: Db, staff: Staff, trial_id: int) -> None:
    with changing(db, staff.study):
        trial = trial_in(db, staff.study, trial_id)
        if followed := [arm for arm in store.arms(db, trial.id) if arm.later]:
            for arm in followed:
                arm.later = None
            log(db, staff, SurvivalLog.TRIAL_LATER_REMOVED, name=trial.name)


def foresee_population(db: Db, trial: Trial, population: PopulationJson) -> Iterator[str]:
    arms = store.arms(db, trial.id)
    times = sorted({time for arm in arms for time in store.asked_of(db, arm.id)})
    if beyond := [time for time in times if np.isnan(population_at(population, time, trial.unit))]:
        yield f"It ends before {when(beyond[0], trial.unit)}, so experts see no ceiling there."
    for arm in arms:
        end, _, lower_limit, _ = arm.curve["steps"][-1]
        if population_at(population, end, trial.unit) < lower_limit:
            yield (
                f"{called(arm)} has a higher survival at {when(end, trial.unit)} than this "
                "population. Check the unit of time and the age."
            )


def put_population(
    db: Db, staff: Staff, trial_id: int, population: PopulationJson | None, source: str = ""
) -> None:
    """None removes it."""
    with changing(db, staff.study):
        trial = trial_in(db, staff.study, trial_id)
        if population:
            log(db, staff, SurvivalLog.TRIAL_POPULATION_READ, name=trial.name, about=source)
        elif trial.population:
            log(db, staff, SurvivalLog.TRIAL_POPULATION_REMOVED, name=trial.name)
        trial.population = population
        nudge(staff.study)
