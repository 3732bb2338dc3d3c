"""Fitted distributions as a table."""

import math

import numpy as np

from app.domain.errors import Refused
from app.domain.numbers import exact
from app.domain.panel import Panel, PanelQuestion
from app.domain.table import Cell, Table
from app.stats.fitting import FAMILIES, Fit, fit_all, fit_points

ALL_FAMILIES = "all"

FIT_COLUMNS = (
    "expert",
    "question",
    "family",
    "parameters",
    "sum_of_squares",
    "mean",
    "q5",
    "q50",
    "q95",
    "misfit",
    "lost_tail_at",
    "lower",
    "upper",
)


def fit_row(expert: str, question_key: str, fit: Fit) -> list[Cell]:
    """A row of FIT_COLUMNS. The limits are there because shifted families start from them."""
    parameters = "; ".join(f"{name}={value!r}" for name, value in fit.parameters.items())
    quantiles = fit.ppf([0.05, 0.5, 0.95]).tolist()
    numbers = [fit.sum_of_squares, fit.mean(), *quantiles, fit.misfit, fit.lost_tail_at]
    finite = [
        number if number is not None and math.isfinite(number) else None
        for number in (*numbers, fit.lower, fit.upper)
    ]
    return [expert, question_key, fit.family, parameters, *finite]


def fits_table(panel: Panel, family: str | None = None) -> Table:
    """A row for each answer: by the default rule, for a named family, or for "all" that suit.

    Questions that a named family does not suit are left out, as `unsuited_note` explains. If that
    is all of them, it is refused.
    """
    unsuited = _unsuited(panel, family)
    if unsuited and len(unsuited) == len(panel.questions):
        raise Refused(
            f"The {family} family needs {FAMILIES[str(family)].requirement}, which no question "
            "has. Give the questions their limits, or choose another family."
        )
    answered = np.asarray(~np.isnan(panel.quantiles).any(axis=2))
    answered[:, unsuited] = False
    rows = []
    for e, q in np.argwhere(answered).tolist():
        expert, question, values = panel.experts[e], panel.questions[q], panel.quantiles[e, q]
        fits = _fits(expert, question, values.tolist(), panel.levels, family)
        rows += [fit_row(expert, question.key, fit) for fit in fits]
    return Table(FIT_COLUMNS, rows)


def unsuited_note(panel: Panel, family: str | None) -> str | None:
    """Which questions `fits_table` leaves out, and why."""
    keys = [f"“{panel.questions[q].key}”" for q in _unsuited(panel, family)]
    if not keys:
        return None
    more = f" and {len(keys) - 10} more" if len(keys) > 10 else ""
    need = FAMILIES[str(family)].requirement
    return f"Left out, because the {family} family needs {need}: {', '.join(keys[:10])}{more}."


def _unsuited(panel: Panel, family: str | None) -> list[int]:
    if family is None or family == ALL_FAMILIES:
        return []
    if family not in FAMILIES:
        raise Refused(f"“{family}” is not a family. Choose {', '.join(FAMILIES)} or all.")
    suits = FAMILIES[family].suits
    return [q for q, item in enumerate(panel.questions) if not suits(*item.quantity.support)]


def _fits(
    expert: str,
    question: PanelQuestion,
    values: list[float],
    levels: tuple[float, ...],
    family: str | None,
) -> list[Fit]:
    (lower, upper), log = question.quantity.support, question.quantity.log
    try:
        if family == ALL_FAMILIES:
            return fit_all(values, levels, lower=lower, upper=upper, log=log)
        return [fit_points(values, levels, lower=lower, upper=upper, log=log, family=family)]
    except ValueError as problem:
        raise Refused(
            f"The answer of “{expert}” to “{question.key}” ({', '.join(map(exact, values))}) "
            f"cannot be fitted. {problem}"
        ) from problem
