"""A trial's files. Each is sent again with every reply, so the server never keeps one.

The first post is answered with what was read, or with what must be asked. A post with `confirm`
saves, unless its `seen` shows that this would differ from what its page said.
"""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, replace
from hashlib import sha256
from typing import Generic, TypeVar

from fastapi import APIRouter, Request, Response

from app.domain.column_values import TimeUnit
from app.domain.errors import Invalid, NotFound, Refused
from app.domain.forms import Fields
from app.features.survival.formats.choices import Choice, Unsettled
from app.features.survival.formats.patient_table import ONE_ARM, PatientFile, read_patients
from app.features.survival.formats.population_table import PopulationFile, read_population
from app.features.survival.routes.trials import trial_url
from app.features.survival.rules.times import longest_in_words
from app.features.survival.rules.trial_fields import read_endpoint, read_name, read_unit
from app.features.survival.service import tables
from app.features.survival.service.trials import add_trial, name_problem, trial_in
from app.formats.isolation import read_isolated
from app.web.access import Facilitator, Member
from app.web.rendering import fragment
from app.web.site import DbHandle
from app.web.uploads import MAX_BODY, Files, Sent, leave_upload

router = APIRouter(prefix="/trials")
for_facilitators = APIRouter(prefix="/trials")

File = TypeVar("File", PatientFile, PopulationFile)


@dataclass(frozen=True)
class _Upload(Generic[File]):
    """`foresee` gives cautions, and `save` gives the address to go to."""

    form: str
    button: str
    done: str
    read: Callable[[Mapping[str, str]], File]
    foresee: Callable[[File], Iterable[str]]
    save: Callable[[File], str]


def _take(request: Request, sent: Files, fields: Fields, upload: _Upload[File]) -> Response:
    entries, choices = sent.entries, tuple[Choice, ...]()
    shown = {"form": upload.form}
    try:
        if len(sent.files) != 1:
            fields.missing["files"] = "Choose one file."
            fields.finish()
        file: File = upload.read(entries)
        choices = file.choices
        fields.finish()
        cautions = [*upload.foresee(file)]
        seen = sha256(repr((choices, file.description, cautions)).encode()).hexdigest()
        if entries.get("confirm") and entries.get("seen", seen) == seen:
            return leave_upload(request, upload.save(file), upload.done)
        shown |= {"seen": seen, "button": upload.button}
        return _reading(
            request, choices, file=file, cautions=cautions, again="seen" in entries, **shown
        )
    except NotFound:
        raise
    except Unsettled as refusal:
        return _reading(request, refusal.choices, message=str(refusal), asks=refusal.asks, **shown)
    except Refused as refusal:
        return _reading(request, choices, message=str(refusal), asks=False, **shown)


def _reading(request: Request, choices: Iterable[Choice], **context: object) -> Response:
    entries = {choice.field: choice.value for choice in choices}
    template = "features/survival/reading.html"
    return fragment(request, template, entries=entries, choices=choices, **context)


def _patient_reader(sent: Files, fields: Fields) -> tuple[TimeUnit, Callable[..., PatientFile]]:
    unit = read_unit(fields, "file_unit")

    def read(chosen: Mapping[str, str]) -> PatientFile:
        file = read_isolated(sent.names, read_patients, *sent.files[0], chosen)
        if "file_unit" in fields.missing | fields.problems:
            return file
        try:
            file.check_unit(unit)
        except Refused as reason:
            raise Unsettled(str(reason), file.choices) from None
        longest = longest_in_words(max(float(arm.times[-1]) for arm in file.arms.values()), unit)
        return replace(file, description=(*file.description, longest))

    return unit, read


def _what_was_read(sent: Files, file: PatientFile) -> str:
    """Without the counts and the longest time, which a trial's page makes for itself."""
    return " ".join([f"From {sent.names[:200]}.", *file.description[: -len(file.arms) - 1]])


@for_facilitators.post("", max_body_size=MAX_BODY)
def add(request: Request, db: DbHandle, staff: Facilitator, sent: Sent) -> Response:
    fields = Fields(sent.entries)
    name, endpoint = read_name(fields), read_endpoint(fields)
    unit, read = _patient_reader(sent, fields)

    def foresee(file: PatientFile) -> list[str]:
        if problem := name_problem(db, staff.study, name):
            raise Invalid({"name": problem})
        return [*file.cautions]

    def save(file: PatientFile) -> str:
        arms = {"" if label == ONE_ARM else label: arm for label, arm in file.arms.items()}
        arms = arms if len(arms) == 1 else file.arms
        reading = _what_was_read(sent, file)
        return trial_url(
            staff, add_trial(db, staff, name, arms, unit, endpoint, sent.names, reading).id
        )

    done = "The trial is added. Check its curves, then choose the later times."
    return _take(request, sent, fields, _Upload("new", "Add the trial", done, read, foresee, save))


@for_facilitators.post("/{trial_id:id}/patients", max_body_size=MAX_BODY)
def replace_patients(
    request: Request, db: DbHandle, staff: Facilitator, trial_id: int, sent: Sent
) -> Response:
    fields, trial = Fields(sent.entries), trial_in(db, staff.study, trial_id)
    unit, read = _patient_reader(sent, fields)

    def foresee(file: PatientFile) -> list[str]:
        return [*file.cautions, *tables.foresee_patients(db, trial, file.arms, unit)]

    def save(file: PatientFile) -> str:
        reading = _what_was_read(sent, file)
        tables.replace_patients(db, staff, trial_id, file.arms, unit, sent.names, reading)
        return trial_url(staff, trial_id)

    words = "patients", "Replace the patients", "The patients are replaced. Check the curves."
    return _take(request, sent, fields, _Upload(*words, read, foresee, save))


@router.post("/{trial_id:id}/later", max_body_size=MAX_BODY)
def add_later(request: Request, db: DbHandle, staff: Member, trial_id: int, sent: Sent) -> Response:
    fields, trial = Fields(sent.entries), trial_in(db, staff.study, trial_id)
    unit, read = _patient_reader(sent, fields)

    def foresee(file: PatientFile) -> list[str]:
        return [*file.cautions, *tables.foresee_later(db, trial, file.arms, unit)]

    def save(file: PatientFile) -> str:
        tables.put_later(db, staff, trial_id, file.arms, unit, sent.names)
        return trial_url(staff, trial_id)

    done = "The later follow-up is saved. Fit the models to get the scores."
    upload = _Upload("later", "Save the later follow-up", done, read, foresee, save)
    return _take(request, sent, fields, upload)


@for_facilitators.post("/{trial_id:id}/population", max_body_size=MAX_BODY)
def add_population(
    request: Request, db: DbHandle, staff: Facilitator, trial_id: int, sent: Sent
) -> Response:
    trial = trial_in(db, staff.study, trial_id)

    def read(chosen: Mapping[str, str]) -> PopulationFile:
        return read_isolated(sent.names, read_population, *sent.files[0], chosen)

    def foresee(file: PopulationFile) -> Iterable[str]:
        return tables.foresee_population(db, trial, file.population)

    def save(file: PopulationFile) -> str:
        tables.put_population(db, staff, trial_id, file.population, sent.names)
        return trial_url(staff, trial_id)

    words = "population", "Save the general population", "The general population is saved."
    return _take(request, sent, Fields(sent.entries), _Upload(*words, read, foresee, save))
