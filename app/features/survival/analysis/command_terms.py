"""The times and beliefs that are typed after `calibrant survival`."""

import math
from collections.abc import Sequence

from app.domain.errors import Refused
from app.domain.statement import OwnBeta
from app.features.survival.stats.beliefs import Belief

_LEAST_BETA, _MOST_BETA = 0.01, 1e6


def _number(text: str) -> float:
    """NaN if it is none. No comma is read, as "2,5" could be one time or two."""
    try:
        return float(text.replace("_", " "))
    except ValueError:
        return math.nan


def file_and_times(arguments: Sequence[str], at: Sequence[str]) -> tuple[str, list[float]]:
    """An option takes one value, so the other times of `--at 2 5 8` arrive among the arguments."""
    words = [each for each in arguments if math.isnan(_number(each))]
    if len(words) > 1:
        raise Refused(
            f"Give one file, but there is both “{words[0]}” and “{words[1]}”. Times are plain "
            "numbers, and each belief needs its own --belief."
        )
    if not words:
        raise Refused("Give the trial's file, as in: calibrant survival trial.csv --at 2 5 8")
    times = [part for each in at for part in each.split() or [each]]
    times += [each for each in arguments if each != words[0]]
    for text in times:
        if not 0 <= _number(text) < math.inf:
            raise Refused(
                f"--at: “{text}” is not a time of 0 or more. Put spaces between the times and "
                "a point before decimals, as in --at 2 5 7.5."
            )
    return words[0], sorted({_number(text) + 0.0 for text in times})


def beliefs_from(texts: Sequence[str], arms: Sequence[str]) -> dict[str, list[Belief]]:
    """By arm."""
    found: dict[str, list[Belief]] = {arm: [] for arm in arms}
    for text in texts:
        try:
            arm, belief = _belief(text, arms)
            if any(other.time == belief.time for other in found[arm]):
                raise Refused("That arm already has a belief at that time.")
        except Refused as refusal:
            raise Refused(f"--belief {text}: {refusal}") from None
        found[arm].append(belief)
    return found


def _belief(text: str, arms: Sequence[str]) -> tuple[str, Belief]:
    parts = text.split(":")
    numbers = [_number(part) for part in parts[-3:]]
    if len(numbers) < 3 or not all(map(math.isfinite, numbers)):
        raise Refused("Write ARM:T:ALPHA:BETA, as in control:5:52:48. Decimals take a point.")
    time, alpha, beta = numbers
    if time <= 0:
        raise Refused("Its time must be above 0.")
    if not (min(alpha, beta) >= _LEAST_BETA and max(alpha, beta) <= _MOST_BETA):
        raise Refused(f"Alpha and beta must be from {_LEAST_BETA} to {_MOST_BETA:,.0f}.")
    arm = _arm(":".join(parts[:-3]).strip(), arms)
    return arm, Belief(time, OwnBeta(alpha, beta, 0.0, 1.0, ()).fit)


def _arm(name: str, arms: Sequence[str]) -> str:
    """A trial's only arm need not be named."""
    if name in arms:
        return name
    meant = [arm for arm in arms if not name or arm.casefold() == name.casefold()]
    if len(meant) != 1:
        raise Refused(f"Begin with the name of an arm: {', '.join(f'“{arm}”' for arm in arms)}.")
    return meant[0]
