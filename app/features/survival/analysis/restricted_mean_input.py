"""`rmst(…)`, by which a formula takes draws of an arm's restricted mean survival. No database."""

import math
import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass

from app.analysis.result import QuestionResult
from app.analysis.scoring_settings import listed
from app.analysis.supplied_inputs import (
    InputCall,
    InputFunction,
    ResultOf,
    Sources,
    SuppliedDraws,
    SuppliedInput,
)
from app.domain.column_values import Endpoint, TimeUnit
from app.domain.conventions import all_of
from app.domain.errors import Refused
from app.domain.json_shapes import Json
from app.domain.limits import MAX_RESTRICTED_YEARS
from app.domain.numbers import percent, rounded
from app.domain.suggestion import suggestion
from app.features.survival.analysis.arm_models import ArmModels
from app.features.survival.rules.model_names import in_a_sentence
from app.features.survival.rules.run_choices import time_key
from app.features.survival.rules.stored import patients_in
from app.features.survival.rules.times import when
from app.features.survival.rules.trial_data import ArmData
from app.features.survival.rules.units import factor, time_in_words
from app.features.survival.stats.draws import Draws
from app.features.survival.stats.families import MODELS
from app.features.survival.stats.fitting import NotFitted
from app.features.survival.stats.likelihood import time_for_events_at_zero

# Above it, a rate is far likelier to be a percentage without its sign.
MOST_DISCOUNT = 0.2

_USAGE = 'rmst("trial", "arm", "informed weibull", years = 20)'
_KEYWORDS = ("years", "discount", "informed_at")
_BEYOND = (
    "A horizon lies beyond the last time that informs its survival model. From there on, survival "
    "rests on that model's shape alone."
)
_MODEL_NAMES = {key.replace("_", " "): key for key in MODELS}
_MEANS = {
    Endpoint.DEATH: "Mean years of life",
    Endpoint.PROGRESSION: "Mean years alive without progression",
    Endpoint.OTHER: "Mean years free of the event",
}


@dataclass(frozen=True)
class _Wanted:
    """`trial` is the source under `key`, and `arm` is one of its own. `informed_at` is in years,
    where only one time is to inform."""

    key: str
    trial: Json
    arm: Json
    model: str
    informed: bool
    years: float
    discount: float
    informed_at: float | None

    @property
    def unit(self) -> TimeUnit:
        return TimeUnit(self.trial["unit"])

    @property
    def whose(self) -> str:
        return _whose(self.trial, self.arm)

    def model_name(self, *, informed: bool) -> str:
        return f"{'informed' if informed else 'plain'} {in_a_sentence(self.model)} model"


def _whose(trial: Json, arm: Json) -> str:
    return f"“{arm['name']}” in “{trial['name']}”" if arm["name"] else f"“{trial['name']}”"


def _trial_called(sources: Sources, name: str) -> str:
    keys = {trial["name"]: key for key, trial in sources.items()}
    if name not in keys:
        raise Refused(f"no trial is called “{name}”.{_choices(name, [*keys])}")
    return keys[name]


def _arm_called(trial: Json, names: Sequence[str]) -> Json:
    """A trial's only arm need not be named."""
    arms: dict[str, Json] = {arm["name"]: arm for arm in trial["arms"]}
    if not names and len(arms) > 1:
        raise Refused(f"name the trial, one of its arms and a model, as in {_USAGE}.")
    name = names[0] if names else next(iter(arms))
    if name not in arms:
        advice = _choices(name, [*filter(None, arms)]) or " It has one arm, so leave this name out."
        raise Refused(f"“{trial['name']}” has no arm called “{name}”.{advice}")
    return arms[name]


def _choices(typed: str, known: Sequence[str]) -> str:
    alike = [name for name in known if name.casefold() == typed.casefold()]
    if advice := suggestion(alike[0] if alike else typed, known):
        return advice
    return f" You can choose from {listed(known)}." if known else ""


def _model_called(typed: str) -> tuple[str, bool]:
    """Its key, and whether it is informed. That is never assumed."""
    words = re.findall(r"[^\W_]+", typed.casefold().replace("ized", "ised"))
    kinds = [word for word in words if word in ("informed", "plain")]
    rest = [word for word in words if word not in kinds]
    name = next((n for n in _MODEL_NAMES if n.replace(" ", "") == "".join(rest)), None)
    if name is None:
        advice = _choices(" ".join(rest), [*_MODEL_NAMES])
        raise Refused(f"there is no survival model “{typed}”.{advice}")
    if len(kinds) != 1:
        raise Refused(
            f'write "informed {name}" for the model that takes in the experts\' judgement, or '
            f'"plain {name}" for that of the patients alone.'
        )
    return _MODEL_NAMES[name], kinds == ["informed"]


def _span(call: InputCall) -> tuple[float, float]:
    """The horizon in years, and the yearly discount rate."""
    numbers = dict(call.numbers)
    for keyword in (keyword for keyword in numbers if keyword not in _KEYWORDS):
        raise Refused(
            f"rmst takes no “{keyword}”. Give its horizon as years = 20, whatever the trial's "
            "unit, any yearly rate as discount = 3.5%, and any one time that is to inform it as "
            "informed_at = 5."
        )
    years, discount = numbers.get("years", 0.0), numbers.get("discount", 0.0)
    if not 0 < years <= MAX_RESTRICTED_YEARS:
        raise Refused(
            f"give a horizon above 0 and up to {MAX_RESTRICTED_YEARS} years, as in years = 20."
        )
    if not 0 <= discount <= MOST_DISCOUNT:
        raise Refused(
            f"a yearly discount rate is from 0% to {percent(MOST_DISCOUNT)}. Write it with its "
            "% sign, as in discount = 3.5%."
        )
    return years, discount


def _wanted(sources: Sources, call: InputCall) -> _Wanted:
    if len(call.names) not in (2, 3):
        raise Refused(f"write {_USAGE}.")
    key = _trial_called(sources, call.names[0])
    arm = _arm_called(sources[key], call.names[1:-1])
    model, only = _model_called(call.names[-1]), dict(call.numbers).get("informed_at")
    wanted = _Wanted(key, sources[key], arm, *model, *_span(call), only)
    if only is not None and not wanted.informed:
        raise Refused("a plain model takes no informed_at.")
    if only is not None and arm["asked"] and not _informing(wanted):
        years = (time * factor(wanted.unit, TimeUnit.YEARS) for time, _ in arm["asked"])
        raise Refused(
            f"informed_at is in years, and {wanted.whose} is asked about at "
            f"{all_of(rounded(each, 3) for each in years)}."
        )
    return wanted


def _models_of(wanted: _Wanted, result_of: ResultOf | None) -> ArmModels:
    """Only the times that inform are asked for their results, as another's may be refused."""
    arm, unit = wanted.arm, wanted.unit
    patients = patients_in(arm["patients"], unit)
    data = ArmData(arm["name"], patients, None, arm["curve"], _informing(wanted), arm["label"])
    return ArmModels(data, unit, result_of)


def _informing(wanted: _Wanted) -> dict[float, str]:
    """A time in days has no round number of years, so three digits of one are enough."""
    asked: dict[float, str] = dict(wanted.arm["asked"])
    if wanted.informed_at is None or not asked:
        return asked
    only = wanted.informed_at * factor(TimeUnit.YEARS, wanted.unit)
    nearest = min(asked, key=lambda time: abs(time - only))
    return {nearest: asked[nearest]} if math.isclose(nearest, only, rel_tol=0.005) else {}


def _curves(wanted: _Wanted, models: ArmModels, draws: int, seed: int) -> Draws:
    informed = wanted.informed and models.result_of is not None
    called = f"The {wanted.model_name(informed=informed)} of {wanted.whose}"
    fitted = models.fit(wanted.model, informed=informed)
    if isinstance(fitted, NotFitted):
        raise Refused(f"{called} cannot be made. {fitted.reason}")
    curves = models.draws(fitted, draws, seed)
    if curves.problem:
        raise Refused(f"{called} cannot be used. {curves.problem} Choose another model.")
    return curves


def _in_words(times: Iterable[float], unit: TimeUnit) -> str:
    return all_of(when(time, unit) for time in times)


def _informed_note(wanted: _Wanted, models: ArmModels) -> str:
    unit = wanted.unit
    model, times = wanted.model_name(informed=True), _in_words(models.results, unit)
    note = f"The {model} of {wanted.whose} takes the result at {times}."
    if without := [time for time in models.arm.asked if time not in models.results]:
        note += f" There is no result at {_in_words(without, unit)}."
    return note


class RestrictedMeanInput(InputFunction):
    name = "rmst"
    usage = _USAGE
    title = "Restricted mean survival in a trial"
    hint = (
        "Each gives the mean years lived up to the horizon. Both are in years, whatever the "
        "trial's unit. An informed model takes in the experts' judgement, and a plain one, such "
        'as "plain weibull", the patients alone. For discounted years, add discount = 3.5% after '
        "the horizon. Every time that was asked informs a model, unless you name one in years, as "
        f"in informed_at = 5. The models are {all_of(_MODEL_NAMES)}."
    )
    when_vague = "Under “Vague prior”, each informed survival model gives way to its plain one."

    def examples(self, sources: Sources) -> Iterator[tuple[str, InputCall, str]]:
        """With the model that was last chosen to lead, if any was."""
        taken: set[str] = set()
        for trial in sources.values():
            unit, model = TimeUnit(trial["unit"]), trial["leading"].replace("_", " ") or "weibull"
            for arm in trial["arms"]:
                name = "_".join(["years", *re.findall(r"\w+", arm["name"].lower())[:3]])
                name += f"_{len(taken) + 1}" if name in taken else ""
                taken.add(name)
                times = _in_words(dict(arm["asked"]), unit)
                fit = f"{'informed' if times else 'plain'} {model}"
                names = tuple(filter(None, (trial["name"], arm["name"], fit)))
                about = f"Experts are asked about {times}." if times else "Experts are not asked."
                yield name, InputCall(self.name, names, (("years", 20),)), about

    def read(self, sources: Sources, call: InputCall) -> SuppliedInput:
        wanted = _wanted(sources, call)
        arm, asked = wanted.arm, _informing(wanted) if wanted.informed else {}
        if wanted.informed and not arm["asked"]:
            raise Refused(
                f"no question asks about {wanted.whose}, so it has no informed model. Ask about "
                "it, or use a plain model."
            )
        rate = f"discounted at {percent(wanted.discount, 4)} a year" if wanted.discount else ""
        return SuppliedInput(
            f"{_MEANS[Endpoint(wanted.trial['endpoint'])]} up to "
            f"{time_in_words(wanted.years, TimeUnit.YEARS)} for {wanted.whose}, "
            f"{rate or 'undiscounted'}, by the {wanted.model_name(informed=wanted.informed)}.",
            wanted.informed,
            {
                key: f"{wanted.key} {arm['label']} {time_key(time, wanted.unit)}"
                for time, key in asked.items()
            },
            [key for _, key in arm["asked"]],
            [wanted.key, arm["label"], arm.get("patients"), wanted.model, wanted.informed],
        )

    def draw(
        self,
        sources: Sources,
        calls: Sequence[InputCall],
        result_of: ResultOf | None,
        draws: int,
        seed: int,
        alive: Callable[[], None],
    ) -> SuppliedDraws:
        arms: dict[tuple[object, ...], ArmModels] = {}
        curves: dict[tuple[object, ...], Draws] = {}
        values, pools, notes = {}, list[QuestionResult](), list[str]()
        for call in calls:
            wanted = _wanted(sources, call)
            arm = wanted.key, wanted.arm["label"], *_informing(wanted)
            if arm not in arms:
                arms[arm] = _models_of(wanted, result_of)
            models, fit = arms[arm], (*arm, wanted.model, wanted.informed)
            if fit not in curves:
                alive()
                curves[fit] = _curves(wanted, models, draws, seed)
            alive()
            year = factor(TimeUnit.YEARS, wanted.unit)
            rate = (1 + wanted.discount) ** (1 / year) - 1
            values[call] = curves[fit].restricted_mean(wanted.years * year, rate) / year
            if wanted.informed and result_of:
                pools += models.results.values()
                notes.append(_informed_note(wanted, models))
                if wanted.years * year > max(models.results) * (1 + 1e-9):
                    notes.append(_BEYOND)
            if time_for_events_at_zero(models.arm.patients) is not None:
                notes.append(f"Events at time 0 of {wanted.whose} are put half way to the next.")
        return SuppliedDraws(values, pools, [*dict.fromkeys(notes)])
