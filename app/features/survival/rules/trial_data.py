"""A trial without the database, with every time in its own unit."""

from dataclasses import dataclass

from app.domain.column_values import Endpoint, TimeUnit
from app.domain.json_shapes import Json, PopulationJson, ShownCurveJson
from app.features.survival.rules.stored import patients_in
from app.features.survival.stats.patients import Patients


@dataclass(frozen=True)
class ArmData:
    """`asked` has the key of the question for each time, from the earliest. `label` is what its
    file calls it, which a rename leaves alone."""

    name: str
    patients: Patients
    later: Patients | None
    curve: ShownCurveJson
    asked: dict[float, str]
    label: str = ""


@dataclass(frozen=True)
class TrialData:
    name: str
    endpoint: Endpoint
    unit: TimeUnit
    population: PopulationJson | None
    arms: tuple[ArmData, ...]

    @classmethod
    def from_json(cls, stored: Json) -> "TrialData":
        unit = TimeUnit(stored["unit"])
        arms = tuple(
            ArmData(
                arm["name"],
                patients_in(arm["patients"], unit),
                arm["later"] and patients_in(arm["later"], unit),
                arm["curve"],
                dict(arm["asked"]),
                arm["label"],
            )
            for arm in stored["arms"]
        )
        return cls(stored["name"], Endpoint(stored["endpoint"]), unit, stored["population"], arms)
