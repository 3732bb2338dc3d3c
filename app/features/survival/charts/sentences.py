"""A trial's curve, the scenario, and what an answer implies, in an expert's words."""

import math
from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace

from app.domain.backdrops import Entered, Implied
from app.domain.column_values import Endpoint, TimeUnit
from app.domain.numbers import out_of_100, percent, rounded, with_percent
from app.domain.translation import N_, gettext, ngettext
from app.features.survival.rules.stored import population_at
from app.features.survival.rules.units import factor, time_in_words
from app.features.survival.service.shown import ShownArm

# For a risk that falls, stays and rises.
_RISK = {
    Endpoint.DEATH: (
        N_(
            "This means that the yearly risk of dying falls from about %(late)s in 100 to about "
            "%(after)s."
        ),
        N_("This means that the yearly risk of dying stays at about %(late)s in 100."),
        N_(
            "This means that the yearly risk of dying rises from about %(late)s in 100 to about "
            "%(after)s."
        ),
    ),
    Endpoint.PROGRESSION: (
        N_(
            "This means that the yearly risk of progression or death falls from about %(late)s in "
            "100 to about %(after)s."
        ),
        N_(
            "This means that the yearly risk of progression or death stays at about %(late)s in "
            "100."
        ),
        N_(
            "This means that the yearly risk of progression or death rises from about %(late)s in "
            "100 to about %(after)s."
        ),
    ),
    Endpoint.OTHER: (
        N_(
            "This means that the yearly risk of the event falls from about %(late)s in 100 to "
            "about %(after)s."
        ),
        N_("This means that the yearly risk of the event stays at about %(late)s in 100."),
        N_(
            "This means that the yearly risk of the event rises from about %(late)s in 100 to "
            "about %(after)s."
        ),
    ),
}


@dataclass(frozen=True)
class Judged(Implied):
    """`brief` is its doubt in a few words, for the picture."""

    brief: str = ""


@dataclass(frozen=True)
class _Period:
    """With the share that is left at its end, and its mean hazard."""

    start: float
    end: float
    left: float
    hazard: float


def when(arm: ShownArm, time: float) -> str:
    return time_in_words(float(f"{time:.4g}"), arm.unit)


def _time(time: float) -> str:
    return rounded(time, 4, (0, math.inf))


def yearly_risk(hazard: float, unit: TimeUnit) -> str:
    """In 100. Small risks keep a decimal, as a general population's often need one."""
    risk = -math.expm1(-hazard * factor(TimeUnit.YEARS, unit))
    return out_of_100(min(risk, 0.99), 1 if risk < 0.02 else 0)


def mean_hazard(before: float, after: float, span: float) -> float:
    return math.log(before / after) / span if after > 0 else math.inf


def curve_sentence(arm: ShownArm) -> str:
    _, survival, low, high = arm.curve["steps"][-1]
    # Translators: it is a survival curve. The time is such as "2 years".
    return ngettext(
        "The trial's curve follows %(num)s patient. It ends at %(time)s, where it stands at "
        "%(survival)s (95%% interval: %(low)s to %(high)s).",
        "The trial's curve follows %(num)s patients. It ends at %(time)s, where it stands at "
        "%(survival)s (95%% interval: %(low)s to %(high)s).",
        arm.curve["patients"],
        time=when(arm, arm.end),
        survival=percent(survival, 0),
        low=percent(low, 0),
        high=percent(high, 0),
    )


def scenario_sentence(arm: ShownArm, time: float, values: list[float]) -> str:
    survival, low, high = (percent(value, 0) for value in values)
    return gettext(
        "If the yearly risk stayed at about %(late)s in 100, as it was late in the trial, the "
        "curve would stand at %(survival)s at %(time)s (95%% interval: %(low)s to %(high)s).",
        late=yearly_risk(arm.late_hazard, arm.unit),
        time=when(arm, time),
        survival=survival,
        low=low,
        high=high,
    )


def middle_of(entered: Entered) -> float | None:
    """In percent."""
    said = entered.statement
    return said.quantiles([0.5], entered.quantity)[0] if said else None


def _is_above_end(arm: ShownArm, value: float) -> bool:
    # Nobody is questioned for the very number that they were shown.
    return value > max(100 * arm.at_end, round(100 * arm.at_end)) + 1e-9


def _above_end(arm: ShownArm, entered: Entered, middle: float | None) -> Judged | None:
    survival = percent(arm.at_end, 0)
    if middle is not None and _is_above_end(arm, middle):
        doubt = gettext(
            "Your middle value, %(value)s, is above the %(survival)s at which the trial's curve "
            "ends. The curve cannot rise, so please check it.",
            value=with_percent(rounded(middle, 3)),
            survival=survival,
        )
    elif _is_above_end(arm, max(entered.values, default=0)):
        doubt = gettext(
            "Your range reaches above the %(survival)s at which the trial's curve ends. The curve "
            "cannot rise, so please check it.",
            survival=survival,
        )
    else:
        return None
    # Translators: a warning within a small picture. There is room for 34 letters.
    return Judged(
        doubt=doubt, brief=gettext("Above the trial's last %(survival)s", survival=survival)
    )


def _population_hazard(arm: ShownArm, period: _Period) -> float | None:
    if arm.population is None:
        return None
    before, after = population_at(arm.population, [period.start, period.end], arm.unit).tolist()
    return None if math.isnan(after) else mean_hazard(before, after, period.end - period.start)


def _below_population(arm: ShownArm, hazard: float, least: float | None) -> Judged | None:
    if least is None or hazard >= least:
        return None
    if yearly_risk(hazard, arm.unit) == yearly_risk(least, arm.unit):
        return None
    doubt = gettext(
        "Your middle value gives these patients a lower risk than the general population has. "
        "Please check it."
    )
    # Translators: a warning within a small picture. There is room for 34 letters.
    return Judged(doubt=doubt, brief=gettext("Less risk than the population"))


def _change(arm: ShownArm, before: _Period, period: _Period) -> Judged:
    late, after = (yearly_risk(each.hazard, arm.unit) for each in (before, period))
    way = 1 if late == after else 0 if period.hazard < before.hazard else 2
    # Translators: the periods are such as "from 1 to 2 years" and "from 2 to 5 years".
    details = gettext(
        "That compares the period from %(first)s to %(second)s with that from %(start)s to "
        "%(end)s, going by the middle value.",
        first=_time(before.start),
        second=when(arm, before.end),
        start=_time(period.start),
        end=when(arm, period.end),
    )
    if (general := _population_hazard(arm, period)) is not None:
        details += " " + gettext(
            "The general population's risk is then about %(risk)s in 100.",
            risk=yearly_risk(general, arm.unit),
        )
    doubted = _below_population(arm, period.hazard, general)
    sentence = gettext(_RISK[arm.endpoint][way], late=late, after=after)
    return replace(doubted or Judged(), sentence=sentence, details=details)


def implications(
    arm: ShownArm,
    entered: Mapping[int, Entered],
    middles: Mapping[int, float | None],
    reworded: Callable[[str], str],
) -> dict[int, Judged]:
    """Each answer's period starts at the answer before it, or else at the trial's end. An average
    since the trial would hide a last period in which hardly anyone dies."""
    found = {}
    before = _Period(arm.curve["late"]["start"], arm.end, arm.at_end, arm.late_hazard)
    for question, time in arm.times.items():
        if question not in entered or time <= arm.end:
            continue
        own, middle = Judged(), middles[question]
        if middle is not None and before.left > 0 and not _is_above_end(arm, middle):
            left = min(middle / 100, arm.at_end)
            if left <= before.left:
                hazard = mean_hazard(before.left, left, time - before.end)
                period = _Period(before.end, time, left, hazard)
                own, before = _change(arm, before, period), period
            else:
                # Translators: a warning within a small picture. There is room for 34 letters.
                own = Judged(brief=gettext("The curve rises, which it cannot"))
        doubted = _above_end(arm, entered[question], middle) or own
        found[question] = replace(own, doubt=reworded(doubted.doubt), brief=doubted.brief)
    return found
