"""The example's trial. Its patients are drawn from a seed, and are invented like the rest of it."""

from collections.abc import Sequence

import numpy as np

from app.domain.column_values import TimeUnit
from app.domain.json_shapes import PopulationJson
from app.features.example.service.answers import add_answers, typed_quantiles
from app.features.survival.service.asking import ask_times
from app.features.survival.service.tables import put_later, put_population
from app.features.survival.service.trials import add_trial
from app.features.survival.stats.patients import Patients
from app.services.changes import Staff, changing
from app.services.questions.sections import put_in_section
from app.store.engine import Db
from app.store.tables import Expert, Session

_NAME = "Invented hip fracture trial"
_SOURCE = "invented data"
_INTRODUCTION = (
    "An invented trial followed patients for two years after a broken hip. Half of them had "
    "usual care, and half had rehabilitation at home. These questions ask how many will live on."
)
_PATIENTS = 300
# The general population's yearly hazard at the start, and its growth: a Gompertz model.
_HAZARD, _AGEING = 0.032, 0.1
# A fracture adds a Weibull hazard that fades. This is its shape, and each arm's rate.
_FADING = 0.7
_RATES = {"Usual care": 0.17, "Home rehabilitation": 0.11}
_YEARS = (5, 10)
# For each arm and then each of those years: each expert's low, middle and high value.
_ALIVE = [
    [(39, 47, 55), (38, 42, 46), (30, 46, 60), (48, 55, 61), (36, 45, 53)],
    [(15, 24, 33), (13, 17, 21), (8, 22, 40), (26, 34, 42), (12, 20, 29)],
    [(48, 57, 65), (45, 49, 53), (38, 56, 70), (58, 65, 71), (44, 53, 62)],
    [(21, 31, 41), (16, 20, 25), (12, 29, 49), (35, 44, 52), (16, 25, 35)],
]


def _population() -> PopulationJson:
    years = np.arange(31.0)
    survival = np.exp(-_HAZARD / _AGEING * np.expm1(_AGEING * years))
    return {
        "unit": TimeUnit.YEARS.value,
        "times": years.tolist(),
        "survival": survival.tolist(),
        "reading": "It is invented, for women and men of the patients' age.",
    }


def _follow_up() -> tuple[dict[str, Patients], dict[str, Patients]]:
    """Each arm at the trial's end, and the same patients nine years later."""
    rng = np.random.default_rng(1)
    first: dict[str, Patients] = {}
    later: dict[str, Patients] = {}
    for arm, rate in _RATES.items():
        of_age = np.log1p(rng.exponential(size=_PATIENTS) * _AGEING / _HAZARD) / _AGEING
        of_fracture = (rng.exponential(size=_PATIENTS) / rate) ** (1 / _FADING)
        death, lost = np.minimum(of_age, of_fracture), rng.exponential(60, _PATIENTS)
        cut = np.minimum(rng.uniform(1.5, 3, _PATIENTS), 2)
        for arms, end in ((first, np.minimum(cut, lost)), (later, np.minimum(cut + 9, lost))):
            arms[arm] = Patients.of(np.ceil(np.minimum(death, end) * 200) / 200, death <= end)
    return first, later


def add_invented_trial(db: Db, staff: Staff, session: Session, experts: Sequence[Expert]) -> None:
    """Each of its steps commits."""
    first, later = _follow_up()
    trial = add_trial(db, staff, _NAME, first, TimeUnit.YEARS, source=_SOURCE)
    questions = ask_times(db, staff, trial.id, _YEARS, TimeUnit.YEARS)
    with changing(db, staff.study):
        put_in_section(db, staff.study, questions, "Survival after a broken hip", _INTRODUCTION)
        add_answers(db, session, experts, questions, typed_quantiles(_ALIVE))
    put_population(db, staff, trial.id, _population(), _SOURCE)
    put_later(db, staff, trial.id, later, TimeUnit.YEARS, _SOURCE)
