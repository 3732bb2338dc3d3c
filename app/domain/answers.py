"""From an expert's form to a statement, and back to them as plain sentences."""

from dataclasses import dataclass, replace

import numpy as np

from app.domain.forms import Entries, Fields
from app.domain.limits import MAX_TEXT
from app.domain.methods import METHODS
from app.domain.numbers import rounded, rounded_apart
from app.domain.prompt import Prompt
from app.domain.quantity import Quantity
from app.domain.statement import Statement, misses
from app.stats.distributions import Distribution
from app.stats.fitting import MISFIT_LIMIT, Fit


@dataclass(frozen=True)
class Feedback:
    """The sentences describe `curve`: the fit, or the stated shape if the expert kept it."""

    problems: dict[str, str]
    labels: dict[str, str]
    statement: Statement | None = None
    curve: Distribution | None = None
    sentences: tuple[str, ...] = ()
    misfit: str = ""


def own_entries(entries: Entries, prompt: Prompt) -> dict[str, str]:
    """The filled fields that belong to this question's form, and no others."""
    names = [*METHODS[prompt.method].field_names(prompt), "keep_shape", "rationale"]
    return {name: entries[name] for name in names if entries.get(name, "").strip()}


def read_rationale(fields: Fields) -> str:
    return fields.text("rationale", longest=MAX_TEXT)


def read_statement(fields: Fields, prompt: Prompt) -> Statement:
    """A complete answer. Raises Invalid with a message for each field that is wrong or blank."""
    statement = METHODS[prompt.method].read(fields, prompt).statement
    fields.finish()
    assert statement is not None
    return replace(statement, keep_shape=bool(fields.raw("keep_shape")))


def give_feedback(entries: Entries, prompt: Prompt, family: str | None) -> Feedback:
    fields = Fields(entries)
    reading = METHODS[prompt.method].read(fields, prompt)
    read_rationale(fields)
    statement = reading.statement
    if statement is None:
        return Feedback(fields.problems, reading.labels)
    fit = statement.fit(prompt.quantity, family)
    misfit = describe_misfit(fit, prompt.quantity)
    kept = misfit and fields.raw("keep_shape")
    curve: Distribution = statement.stated(prompt.quantity) if kept else fit
    sentences = describe(curve, prompt.quantity)
    return Feedback(fields.problems, reading.labels, statement, curve, sentences, misfit)


def describe(curve: Distribution, quantity: Quantity) -> tuple[str, ...]:
    values = curve.ppf(np.array([0.1, 0.5, 0.9])).tolist()
    low, middle, high = (quantity.label(text) for text in rounded_apart(values))
    return (
        f"You think there is a 1 in 10 chance that it is below {low}.",
        f"You think there is a 1 in 10 chance that it is above {high}.",
        f"You think it is as likely to be above {middle} as below.",
    )


def describe_misfit(fit: Fit, quantity: Quantity) -> str:
    if not misses(fit):
        return ""
    if fit.misfit <= MISFIT_LIMIT and fit.lost_tail_at is not None:
        side = "above" if fit.cdf(fit.lost_tail_at) > 0.5 else "below"
        return (
            f"A smooth curve cannot follow your answer closely. It leaves almost no chance {side} "
            f"{quantity.label(rounded(fit.lost_tail_at, 6))}, where you left some."
        )
    return (
        "A smooth curve cannot follow your answer closely. For the chance of being below "
        f"{quantity.label(rounded(fit.misfit_at, 6))}, it differs from what you said by "
        f"{fit.misfit * 100:.0f} percentage points."
    )
