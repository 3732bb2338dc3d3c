"""Making a trial from its patients, finding it, and deleting it."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from secrets import token_hex

from app.domain.column_values import Endpoint, TimeUnit
from app.domain.errors import Invalid, NotFound, Refused
from app.domain.json_shapes import PatientsJson, ShownCurveJson
from app.domain.limits import MAX_TRIAL_NAME, MAX_TRIALS
from app.domain.log_kinds import Logged
from app.features.survival import store
from app.features.survival.log_kinds import SurvivalLog
from app.features.survival.rules.shown_curve import shown_curve, usual_end
from app.features.survival.rules.stored import patients_in, patients_json
from app.features.survival.rules.units import factor
from app.features.survival.service.formula_inputs import before_deletion
from app.features.survival.stats.patients import Patients
from app.services.changes import Staff, changing, log, nudge
from app.store.engine import Db
from app.store.tables import Arm, Study, Trial


def trial_in(db: Db, study: Study, trial_id: int) -> Trial:
    trial = db.get(Trial, trial_id)
    if trial is None or trial.study_id != study.id:
        raise NotFound("There is no such trial in this study. It may have been deleted.")
    return trial


def called(arm: Arm) -> str:
    """For the start of a sentence."""
    return f"The arm “{arm.name}”" if arm.name else "The trial"


@contextmanager
def about(arm: Arm) -> Iterator[None]:
    """Says which arm a refusal is about."""
    try:
        yield
    except Refused as reason:
        raise Refused(f"{called(arm)} cannot be shown. {reason}") from None


def curve_of(trial: Trial, arm: Arm, instead: PatientsJson | None = None) -> ShownCurveJson:
    with about(arm):
        patients = patients_in(instead or arm.patients, trial.unit)
        return shown_curve(patients, trial.unit, trial.end, trial.late_from)


def usual_unit(arms: Sequence[PatientsJson]) -> TimeUnit:
    """The largest in which the curves run to 1.5 or more. Weeks only if the file has them."""
    own = TimeUnit(arms[0]["unit"])
    end = max(usual_end(patients_in(arm, own)) for arm in arms)
    suited = (unit for unit in (TimeUnit.YEARS, TimeUnit.MONTHS) if end * factor(own, unit) >= 1.5)
    return next(suited, TimeUnit.MONTHS if own is TimeUnit.YEARS else own)


def counts_in_words(arms: Mapping[str, Patients], unit: TimeUnit) -> str:
    patients = sum(arm.count for arm in arms.values())
    events = sum(arm.event_count for arm in arms.values())
    where = f" in {len(arms)} arms" if len(arms) > 1 else ""
    return f"{patients} patients{where}, of whom {events} had the event, with times in {unit}"


def name_problem(db: Db, study: Study, name: str, own: Trial | None = None) -> str:
    others = (trial for trial in store.trials(db, study.id) if trial is not own)
    taken = any(other.name.casefold() == name.casefold() for other in others)
    return "Another trial has this name." if taken else ""


def arm_names(labels: Sequence[str]) -> list[str]:
    names = [" ".join(label.split()) for label in labels]
    if len(names) > 1:
        names = [f"Arm {name}" if name.isdecimal() else name or "Unnamed" for name in names]
    names = [name[:MAX_TRIAL_NAME].strip() for name in names]
    if len({name.casefold() for name in names}) == len(names):
        return names
    return [f"{name[: MAX_TRIAL_NAME - 5]} ({at})" for at, name in enumerate(names, start=1)]


def add_trial(
    db: Db,
    staff: Staff,
    name: str,
    arms: Mapping[str, Patients],
    file_unit: TimeUnit,
    endpoint: Endpoint = Endpoint.DEATH,
    source: str = "a table",
    reading: str = "",
) -> Trial:
    """`arms` are by their labels, with times in `file_unit`. A lone arm's label may be empty."""
    with changing(db, staff.study):
        if len(store.trials(db, staff.study.id)) >= MAX_TRIALS:
            raise Refused(f"A study holds at most {MAX_TRIALS} trials.")
        if problem := name_problem(db, staff.study, name):
            raise Invalid({"name": problem})
        stored = [patients_json(patients, file_unit) for patients in arms.values()]
        trial = Trial(study_id=staff.study.id, key=token_hex(8), name=name, endpoint=endpoint)
        trial.unit, trial.reading = usual_unit(stored), reading
        db.add(trial)
        for label, called_so, patients in zip(arms, arm_names([*arms]), stored, strict=True):
            arm = Arm(trial=trial, label=label, name=called_so, patients=patients)
            arm.curve = curve_of(trial, arm)
            db.add(arm)
        detail = counts_in_words(arms, file_unit)
        log(db, staff, SurvivalLog.TRIAL_ADDED, name=name, about=source, detail=detail)
    return trial


def delete_trial(db: Db, staff: Staff, trial_id: int) -> None:
    """Its questions stay, as ordinary ones."""
    with changing(db, staff.study):
        trial = trial_in(db, staff.study, trial_id)
        before_deletion(db, trial)
        for run in store.runs_of(db, trial):
            log(db, staff, Logged.ANALYSIS_DELETED, analysis=run.name)
            db.delete(run)
        log(db, staff, SurvivalLog.TRIAL_DELETED, name=trial.name)
        for arm in store.arms(db, trial.id):
            for question in store.asked_of(db, arm.id).values():
                question.arm_id = question.time = None
        db.delete(trial)
        nudge(staff.study)
