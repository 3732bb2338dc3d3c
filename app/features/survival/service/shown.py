"""What experts see of a trial. Their pages take it from here alone, so secrets are kept here: no
patients and no later follow-up."""

from collections.abc import Mapping
from dataclasses import dataclass

from app.domain.column_values import Endpoint, TimeUnit
from app.domain.json_shapes import PopulationJson, ShownCurveJson
from app.features.survival import store
from app.features.survival.rules.shown_curve import curve_end
from app.services.sessions.reveal import Digested
from app.store.engine import Db
from app.store.tables import Arm, Question

# More than this many other arms would hide the one that is asked about.
_MOST_OTHERS = 2


@dataclass(frozen=True, eq=False, repr=False)
class ShownArm(Digested):
    """A trial's only arm has no `name`. `times` are by question, from the earliest. `others` are
    the steps of the other arms' curves, by name."""

    name: str
    endpoint: Endpoint
    unit: TimeUnit
    curve: ShownCurveJson
    population: PopulationJson | None
    others: Mapping[str, list[list[float]]]
    times: Mapping[int, float]
    scenario: bool

    @property
    def end(self) -> float:
        return curve_end(self.curve)

    @property
    def at_end(self) -> float:
        return self.curve["steps"][-1][1]

    @property
    def late_hazard(self) -> float:
        return self.curve["late"]["events"] / self.curve["late"]["exposure"]


def shown_arm(
    db: Db, arm: Arm, *, scenario: bool = False, twin: Question | None = None
) -> ShownArm:
    """A cross-over's `twin` takes the place of the question that it repeats."""
    trial, arms = arm.trial, store.arms(db, arm.trial_id)
    others = {each.name: each.curve["steps"] for each in arms if each is not arm}
    times = {
        twin.id if twin and twin.twin_of_id == question.id else question.id: time
        for time, question in store.asked_of(db, arm.id).items()
    }
    return ShownArm(
        arm.name if others else "",
        trial.endpoint,
        trial.unit,
        arm.curve,
        trial.population,
        others if len(others) <= _MOST_OTHERS else {},
        times,
        scenario,
    )


def arm_asked_about(db: Db, question: Question) -> Arm | None:
    asked = store.tied(db, question)
    return db.get_one(Arm, asked.arm_id) if asked else None
