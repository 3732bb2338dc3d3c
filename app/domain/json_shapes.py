"""What each JSON column holds. These are stored formats, so a change needs a migration, unless it
only adds a field that may be missing.

Where the shape depends on a kind, the alias names the one place that reads and writes it.
"""

from collections.abc import Sequence
from typing import Any, NotRequired

# pydantic, which checks stored rows against these in the tests, needs this one before Python 3.12.
from typing_extensions import TypedDict

Json = dict[str, Any]
# A form's fields as they were typed, by name.
EntriesJson = dict[str, str]
# The fields of `Steps` in app/domain/steps.py, which `steps_of` reads.
StepsJson = dict[str, Any]
# The outcome of each step by its name, and under "background" the keys of the answers sent.
ProgressJson = dict[str, str | list[str]]
# Written by a `Said`, and read by its `Method.load` (app/domain/methods/base.py).
StatementJson = dict[str, Any]
# Written and read by the rules of the model's kind, or of a network. A run holds a copy.
ModelJson = dict[str, Any]


class QuantityJson(TypedDict):
    unit: str
    lower: float | None
    upper: float | None
    log: bool


class AskedQuantityJson(QuantityJson):
    noun: NotRequired[str]


class PromptJson(TypedDict):
    """`options` are those of the `method`, whose `read_options` writes them."""

    text: str
    quantity: AskedQuantityJson
    method: str
    options: dict[str, Any]
    alternatives: list[str]
    definition: NotRequired[str]


class TranslationJson(TypedDict):
    """A wording: see app/domain/wordings.py. Both mappings are by part, and an answer knows it by
    its `mark`."""

    texts: dict[str, str]
    originals: dict[str, str]
    mark: str


# By language, as a lower-case ISO 639 code.
TranslationsJson = dict[str, TranslationJson]


class ReferenceJson(TypedDict):
    """A dependence seed's true copula, with the form that was `typed` or the `data` behind it."""

    copula: dict[str, Any]
    typed: NotRequired[EntriesJson]
    data: NotRequired[dict[str, Any]]


class MergedMapJson(TypedDict):
    scenarios: list[dict[str, Any]]
    revealed: bool


class OfferedForecastJson(TypedDict):
    """Each row is a year and five quantiles."""

    model: str
    rows: list[list[float]]


class PatientsJson(TypedDict):
    """At each distinct time, so many had the event and so many were censored. Nothing else of a
    patient is kept, not even the place of their row."""

    unit: str
    times: list[float]
    events: list[int]
    censored: list[int]


class PopulationJson(TypedDict):
    """A general population's survival, from 1 at time 0. `reading` says whose it is."""

    unit: str
    times: list[float]
    survival: list[float]
    reading: NotRequired[str]


class LatePeriodJson(TypedDict):
    """The Kaplan-Meier estimate at its `start`, and the events and time at risk since."""

    start: float
    survival: float
    log_error: float
    events: int
    exposure: float


class ShownCurveJson(TypedDict):
    """Each of `steps` is a time, the survival from then on, and its 95% interval. The last is at
    the curve's end. `at_risk` has times and counts."""

    patients: int
    events: int
    steps: list[list[float]]
    at_risk: Sequence[tuple[float, int]]
    late: LatePeriodJson


class CategoriesJson(TypedDict):
    labels: list[str]


class ScoredSeedJson(TypedDict):
    text: str
    quantity: QuantityJson
    values: Sequence[float]
    realization: float


class ScorecardJson(TypedDict):
    levels: Sequence[float]
    seeds: Sequence[ScoredSeedJson]
    accuracy: float | None
    information: float | None


class InputsJson(TypedDict):
    """Mappings are lists of pairs, since JSON has no keys but text."""

    levels: Sequence[float]
    numbers: Sequence[int]
    subgroups: Sequence[tuple[int, str]]
    others: Sequence[dict[str, Any]]
    questions: Sequence[dict[str, Any]]
    statements: Sequence[Sequence[Any]]
    consensus: Sequence[tuple[str, dict[str, Any]]]
    notes: Sequence[str]
    no_consensus: NotRequired[Sequence[tuple[str, str]]]
    noted: NotRequired[Sequence[tuple[str, Sequence[str]]]]
    sets: NotRequired[Sequence[dict[str, Any]]]
    conditions: NotRequired[Sequence[tuple[str, str, bool]]]
    titles: NotRequired[Sequence[tuple[str, str]]]
    protocol: NotRequired[str]
    sections: NotRequired[Sequence[tuple[str, str]]]
    pending_seeds: NotRequired[Sequence[str]]
    order: NotRequired[Sequence[str]]


class RunOptionsJson(TypedDict, total=False):
    """Each kind of analysis has some of these."""

    random_seed: int
    draws: int
    # Models: the names of the settings in which the run departed from the study's result.
    tried: list[str]
    # Robustness and validation, and a formula model's own pool.
    scheme: str
    leave_out: str
    up_to: int
    training: int | None
    sample: int | None
    # Decision models.
    model: str
    threshold: float
    pooling: str
    copula: str
    compare: bool
    pairs_out: list[str]
    groups: Sequence[tuple[str, list[str]]]
    # People a year, years and discount rate.
    horizon: tuple[float, int, float] | None
    # Networks.
    network: str
    query: dict[str, Any]
    betas: bool
    # Forecasts. `later` has each series' years and values.
    joining: str
    earned: bool
    later: dict[str, Any]
    # Survival. The horizon and a cycle are each a length and its unit.
    trial: str
    restricted_to: tuple[float, str]
    cycle: tuple[float, str]
    leading: str
    reference: str
    times_out: list[str]
    # Only in runs that schema 0001 stored.
    model_fingerprint: str


class TableJson(TypedDict):
    columns: list[str]
    rows: list[list[Any]]


class ResultJson(TypedDict, total=False):
    """A run that was refused has only the `problem`. Each setting is its kind and its value."""

    tables: list[tuple[str, TableJson]]
    settings: list[tuple[str, str]]
    notes: list[str]
    baseline: dict[str, Any]
    problem: str


class SaveOutcomeJson(TypedDict, total=False):
    """The reply to a posted form, or that a second page has `shared` in typing an answer."""

    status: int
    headers: list[tuple[str, str]]
    shared: bool
