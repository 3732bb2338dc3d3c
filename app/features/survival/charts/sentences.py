"""A trial's curve, the scenario, and what an answer implies, in an expert's words."""

import math
from collections.abc import Callable, Mapping
from dataclasses import replace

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
_ABOVE_END = {
    "middle": N_(
        "Your middle value, %(value)s, is above the %(survival)s at which the trial's curve ends. "
        "The curve cannot rise, so please check it."
    ),
    "high": N_(
        "Your high value, %(value)s, is above the %(survival)s at which the trial's curve ends. "
        "The curve cannot rise, so please check it."
    ),
}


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


def _above_end(arm: ShownArm, values: Mapping[str, float | None]) -> str:
    # Nobody is questioned for the very number that they were shown.
    limit = max(100 * arm.at_end, round(100 * arm.at_end)) + 1e-9
    for which, value in values.items():
        if value is not None and value > limit:
            shown = {"value": with_percent(rounded(value, 3)), "survival": percent(arm.at_end, 0)}
            return gettext(_ABOVE_END[which], **shown)
    return ""


def _population_hazard(arm: ShownArm, start: float, time: float) -> float | None:
    if arm.population is None:
        return None
    before, after = population_at(arm.population, [start, time], arm.unit).tolist()
    return None if math.isnan(after) else mean_hazard(before, after, time - start)


def _below_population(arm: ShownArm, start: float, time: float, hazard: float) -> str:
    least = _population_hazard(arm, start, time)
    if least is None or hazard >= least:
        return ""
    own, general = (yearly_risk(each, arm.unit) for each in (hazard, least))
    if own == general:
        return ""
    # Translators: the span is such as "from 5 to 10 years".
    return gettext(
        "Your middle value gives these patients a lower yearly risk from %(start)s to %(time)s "
        "than the general population has: %(own)s in 100, against %(general)s. Please check it.",
        start=_time(start),
        time=when(arm, time),
        own=own,
        general=general,
    )


def _change(arm: ShownArm, hazard: float) -> str:
    late, after = (yearly_risk(each, arm.unit) for each in (arm.late_hazard, hazard))
    way = 1 if late == after else 0 if hazard < arm.late_hazard else 2
    return gettext(_RISK[arm.endpoint][way], late=late, after=after)


def _implied(
    arm: ShownArm, time: float, middle: float, earlier: tuple[float, float] | None
) -> Implied:
    """`earlier` is the time and the middle value of the answer before it. Values are shares."""
    hazard = max(mean_hazard(arm.at_end, middle, time - arm.end), 0)
    details = [
        gettext(
            "That goes by the middle value. It compares the trial from %(start)s to %(end)s with "
            "the average from then until %(time)s.",
            start=_time(arm.curve["late"]["start"]),
            end=when(arm, arm.end),
            time=when(arm, time),
        )
    ]
    if (general := _population_hazard(arm, arm.end, time)) is not None:
        risk = yearly_risk(general, arm.unit)
        # Translators: "it" is the yearly risk.
        details.append(gettext("In the general population it is about %(risk)s in 100.", risk=risk))
    doubt = _below_population(arm, arm.end, time, hazard)
    if earlier and middle <= earlier[1] > 0:
        start, since = earlier[0], mean_hazard(earlier[1], middle, time - earlier[0])
        details.append(
            gettext(
                "From %(start)s to %(time)s alone, the risk is about %(risk)s in 100.",
                start=_time(start),
                time=when(arm, time),
                risk=yearly_risk(since, arm.unit),
            )
        )
        doubt = doubt or _below_population(arm, start, time, since)
    return Implied(_change(arm, hazard), " ".join(details), doubt)


def implications(
    arm: ShownArm,
    entered: Mapping[int, Entered],
    middles: Mapping[int, float | None],
    reworded: Callable[[str], str],
) -> dict[int, Implied]:
    found, earlier = {}, None
    for question, time in arm.times.items():
        if question not in entered or time <= arm.end:
            continue
        middle, high = middles[question], max(entered[question].values, default=None)
        own = Implied()
        if middle is not None and not _above_end(arm, {"middle": middle}):
            own, earlier = _implied(arm, time, middle / 100, earlier), (time, middle / 100)
        # A lone value need not be the high one.
        high = high if len(entered[question].values) > 1 else None
        doubt = _above_end(arm, {"middle": middle, "high": high}) or own.doubt
        found[question] = replace(own, doubt=reworded(doubt))
    return found
