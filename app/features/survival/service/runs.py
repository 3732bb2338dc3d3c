"""Choosing a run of a trial's models, and telling what it rests on."""

from collections.abc import Sequence
from hashlib import sha256
from urllib.parse import urlencode

import numpy as np

from app.analysis.fingerprints import result_used
from app.analysis.jobs import Job
from app.domain.analyses import AnalysisKind, AnalysisState
from app.domain.forms import Entries
from app.domain.json_shapes import Json, PatientsJson, RunOptionsJson
from app.features.survival import store
from app.features.survival.rules.run_choices import (
    RunChoices,
    left_out_in,
    read_choices,
    time_key,
    usual_entries,
)
from app.features.survival.rules.shown_curve import curve_end
from app.features.survival.rules.times import as_shown
from app.features.survival.rules.units import time_in_words
from app.features.survival.service.trial_data import trial_json
from app.features.survival.service.trials import trial_in
from app.features.survival.stats.families import MODELS
from app.services.changes import Staff, changing
from app.services.hooks import Context
from app.store import analyses
from app.store.engine import Db
from app.store.tables import Analysis, Study, Trial


def asked_times(db: Db, trial: Trial) -> dict[str, float]:
    """Of any arm, by their `time_key`s."""
    times = {time for arm in store.arms(db, trial.id) for time in store.asked_of(db, arm.id)}
    return {time_key(time, trial.unit): time for time in sorted(times)}


def run_entries(db: Db, trial: Trial, wanted: Entries | None = None) -> dict[str, str]:
    """The form as it opens: with what is `wanted`, or was last chosen, or else is usual."""
    arms, times = store.arms(db, trial.id), asked_times(db, trial)
    end = max(curve_end(arm.curve) for arm in arms)
    entries = usual_entries(trial.unit, end, times.values()) | trial.settings | dict(wanted or {})
    if entries.get("reference") not in {arm.label for arm in arms}:
        entries["reference"] = arms[0].label
    left_out = left_out_in(entries)
    return entries | {f"informs-{key}": "yes" for key in times if key not in left_out}


def read_run(db: Db, trial: Trial, entries: Entries) -> RunChoices:
    """What is not posted stays as it was. The form lists the times that it `offered`, so that one
    that has been added since is not taken for unticked."""
    typed = run_entries(db, trial) | dict(entries)
    if "offered" in entries:
        unticked = (key for key in entries["offered"].split() if f"informs-{key}" not in entries)
        typed["left_out"] = " ".join(unticked)
    typed["left_out"] = " ".join(key for key in asked_times(db, trial) if key in left_out_in(typed))
    return read_choices(typed, MODELS, [arm.label for arm in store.arms(db, trial.id)])


def remember(db: Db, staff: Staff, trial_id: int, choices: RunChoices) -> None:
    with changing(db, staff.study):
        trial_in(db, staff.study, trial_id).settings = choices.to_entries()


def run_name(db: Db, trial: Trial, choices: RunChoices) -> str:
    parts = [f"{trial.name} to {time_in_words(choices.horizon, choices.horizon_unit)}"]
    if choices.leading:
        parts.append(MODELS[choices.leading].label)
    if choices.left_out:
        times = (t for key, t in asked_times(db, trial).items() if key not in choices.left_out)
        used = " and ".join(time_in_words(as_shown(time), trial.unit) for time in times)
        parts.append(f"informed at {used}" if used else "not informed")
    return ", ".join(parts)


def stored_runs(db: Db, trial: Trial) -> Sequence[Analysis]:
    """Newest first."""
    return [
        run
        for run in analyses.analyses(db, trial.study_id)
        if run.kind is AnalysisKind.SURVIVAL and run.options["trial"] == trial.key
    ]


def latest_run(db: Db, trial: Trial) -> Analysis | None:
    return next((run for run in stored_runs(db, trial) if run.state is AnalysisState.DONE), None)


def beside_results(db: Db, study: Study, key: str) -> Context:
    """For the results page of the question with this key."""
    for trial in store.trials(db, study.id):
        asked = (q for arm in store.arms(db, trial.id) for q in store.asked_of(db, arm.id).values())
        if any(question.key == key for question in asked):
            return {"asked_trial": trial, "survival_run": latest_run(db, trial)}
    return {}


def current_trial(db: Db, study: Study, options: RunOptionsJson) -> Json | None:
    trial = store.trial_by_key(db, study.id, options["trial"])
    return trial_json(db, trial) if trial else None


def form_address(db: Db, study: Study, options: RunOptionsJson) -> str:
    """It opens with this run's choices, whatever was chosen since."""
    trial = store.trial_by_key(db, study.id, options["trial"])
    chosen = urlencode(RunChoices.from_options(options).to_entries())
    return f"/trials/{trial.id}/run?{chosen}" if trial else ""


def _digest(patients: PatientsJson | None) -> list[str] | None:
    """Far quicker than writing 100,000 times as text."""
    if patients is None:
        return None
    numbers = np.array([patients["times"], patients["events"], patients["censored"]], dtype="<f8")
    return [patients["unit"], sha256(numbers.tobytes()).hexdigest()]


def survival_inputs(_db: Db, _study: Study, job: Job) -> Json:
    """Questions are known by their arm and time, so that no name or key is a part of it."""
    arms = job.model["arms"]
    places = {key: f"{a} at {time}" for a, arm in enumerate(arms) for time, key in arm["asked"]}
    answered = (key for key, q in job.data.places.items() if job.data.answers_to(q))
    used = None
    if keys := places.keys() & answered:
        used = result_used(job.data, job.settings, keys, drawn=False)
        used["answers"] = {places.get(key, key): each for key, each in used["answers"].items()}
    return {
        "trial": [job.model[part] for part in ("endpoint", "unit", "population")],
        "arms": [
            [
                *(arm["label"], _digest(arm["patients"]), _digest(arm["later"])),
                *(curve_end(arm["curve"]), [time for time, _ in arm["asked"]]),
            ]
            for arm in arms
        ],
        "result": used,
    }
