"""Patients and a general population, to and from what is stored."""

import numpy as np
from numpy.typing import ArrayLike

from app.domain.column_values import TimeUnit
from app.domain.json_shapes import PatientsJson, PopulationJson
from app.features.survival.rules.units import factor
from app.features.survival.stats.patients import Patients
from app.stats.distributions import Floats


def patients_json(patients: Patients, unit: TimeUnit) -> PatientsJson:
    return {
        "unit": unit.value,
        "times": patients.times.tolist(),
        "events": patients.events.astype(int).tolist(),
        "censored": patients.censored.astype(int).tolist(),
    }


def _converted(times: list[float], given: str, wanted: TimeUnit) -> Floats:
    """Rounded, so that 24 months are 2 years and not a hair less."""
    if given == wanted:
        return np.array(times, dtype=float)
    return np.asarray(np.round(np.multiply(times, factor(TimeUnit(given), wanted)), 12))


def patients_in(stored: PatientsJson, unit: TimeUnit) -> Patients:
    counts = (np.array(each, dtype=float) for each in (stored["events"], stored["censored"]))
    return Patients(_converted(stored["times"], stored["unit"], unit), *counts)


def population_at(stored: PopulationJson, times: ArrayLike, unit: TimeUnit) -> Floats:
    """With a constant hazard between its rows, and NaN beyond the last."""
    known = _converted(stored["times"], stored["unit"], unit)
    logs = np.log(np.maximum(stored["survival"], 1e-300))
    return np.asarray(np.exp(np.interp(np.asarray(times, dtype=float), known, logs, right=np.nan)))
