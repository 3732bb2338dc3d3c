"""A population's table that has women and men apart, and their mixture."""

import re
from collections.abc import Callable, Sequence
from dataclasses import replace

import numpy as np

from app.domain.errors import Refused
from app.domain.numbers import parse_number
from app.features.survival.formats.table import categories, column_names, few_values, only
from app.formats.tables.records import Records
from app.stats.distributions import Floats

_WOMEN = "females?|wom[ae]n|frauen|weiblich|femmes|mujeres|femmine|donne"
_MEN = "males?|m[ae]n|männer|männlich|hommes|hombres|maschi|uomini"
_LETTERS = {"f": True, "m": False}
_NAMED = re.compile(rf"[ _,:.(-]*(?<![^\W_])(?:({_WOMEN})|{_MEN})(?![^\W_])[ _,:.)-]*", re.I)


def _is_women(text: str) -> bool | None:
    """None unless it names just one sex."""
    named = {bool(found[1]) for found in _NAMED.finditer(text)}
    return named.pop() if len(named) == 1 else None


def women_and_men(records: Records, holds_values: Callable[[str], object]) -> list[Records]:
    """Two tables under the same headings, or none unless the file has these two groups alone."""
    names = column_names(records)
    sexes = {at: _is_women(name) for at, name in names.items()}
    plain = {at: _NAMED.sub(" ", name).strip() or "value" for at, name in names.items()}
    hers, his = (sorted(plain[at] for at in names if sexes[at] is sex) for sex in (True, False))
    if hers:
        shared = (name for at, name in names.items() if sexes[at] is None)
        if hers != his or any(map(holds_values, shared)):
            return []
        kept = ({at for at in names if sexes[at] in (women, None)} for women in (True, False))
        columns = range(len(records.header))
        return [
            replace(records, header=[plain[at] if at in own else "" for at in columns])
            for own in kept
        ]
    for at in names:
        values = few_values(records, at, 2)
        if values == set(_LETTERS) or set(map(_is_women, values)) == {True, False}:
            cells = categories(records, at)
            found = [_LETTERS.get(cell.lower().rstrip("."), _is_women(cell)) for cell in cells]
            return [only(records, [sex is women for sex in found]) for women in (True, False)]
    return []


def share_of_women(typed: str, source: str) -> float:
    if not typed:
        raise Refused(
            f"{source} has women and men apart. Enter the percentage of the patients who are "
            "women: 0 reads only the men, and 100 only the women."
        )
    percent = parse_number(typed.removesuffix("%"))
    if not 0 <= percent <= 100:
        raise Refused("The percentage of women must be from 0 to 100.")
    if 0 < percent <= 1 and "%" not in typed:
        raise Refused(
            f"Is {typed} a share of 1? Enter a percentage, such as 40, or write {typed}% if you "
            "mean so few."
        )
    return percent / 100


def mixed(curves: Sequence[tuple[Floats, Floats]], women: float) -> tuple[Floats, Floats]:
    """The weighted mean of the women's curve and the men's, as far as both go."""
    if women in (0, 1):
        return curves[0 if women else 1]
    times = np.union1d(curves[0][0], curves[1][0])
    times = times[times <= min(own[-1] for own, _ in curves)]
    hers, his = (np.exp(np.interp(times, own, np.log(survival))) for own, survival in curves)
    return times, np.minimum.accumulate(his + women * (hers - his))
