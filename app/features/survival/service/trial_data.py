"""A trial as a run stores it."""

from app.domain.json_shapes import Json
from app.features.survival import store
from app.store.engine import Db
from app.store.tables import Trial


def trial_json(db: Db, trial: Trial) -> Json:
    """What `TrialData.from_json` reads."""
    return {
        "name": trial.name,
        "endpoint": trial.endpoint.value,
        "unit": trial.unit.value,
        "population": trial.population,
        "arms": [
            {
                "name": arm.name,
                "label": arm.label,
                "patients": arm.patients,
                "later": arm.later,
                "curve": arm.curve,
                "asked": [[time, q.key] for time, q in store.asked_of(db, arm.id).items()],
            }
            for arm in store.arms(db, trial.id)
        ],
    }
