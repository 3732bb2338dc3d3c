"""Shares of a whole (Graziadio and Wilson): each category in turn, as a share of what is left."""

from collections.abc import Mapping, Sequence
from dataclasses import asdict, dataclass
from itertools import takewhile
from typing import Any

import numpy as np

from app.domain.forms import Fields
from app.domain.methods.base import Reading
from app.domain.methods.item import Item
from app.domain.methods.quantiles import Quantiles
from app.domain.numbers import exact, rounded
from app.domain.prompt import Prompt
from app.domain.quantity import Quantity
from app.domain.statement import BETA_ON_VALUES
from app.domain.table import Table
from app.stats.distributions import Floats
from app.stats.shares import draw_shares, mean_shares

LEVELS = (0.05, 0.5, 0.95)
SUMMARY_DRAWS, SUMMARY_RANDOM_SEED = 20_000, 1

_STEP = Prompt("", Quantity("%", 0, 100), Quantiles.key, {"levels": list(LEVELS)})


@dataclass(frozen=True)
class SharesStatement:
    """For each category but the last: the `stated` percentages of what is left, at LEVELS, and in
    `chain` the (alpha, beta) fitted to them. `misfits` are the positions where that fit misses.
    An unfinished form gives the start of a chain."""

    stated: tuple[tuple[float, ...], ...]
    chain: tuple[tuple[float, ...], ...]
    misfits: tuple[int, ...] = ()
    summary: str = ""

    def to_json(self) -> dict[str, Any]:
        return asdict(self)


def pooled_draws(
    answers: Sequence[SharesStatement],
    draws: int,
    rng: np.random.Generator,
    weights: Sequence[float] | None = None,
) -> Floats:
    """Rows of shares that add to 1, from the linear pool of one or more answers."""
    return draw_shares([said.chain for said in answers], draws, rng, weights)


def implied_shares(answers: Sequence[SharesStatement]) -> list[list[float]]:
    """Each category's mean and quantiles, in percent of the whole, with equal weights."""
    drawn = pooled_draws(answers, SUMMARY_DRAWS, np.random.default_rng(SUMMARY_RANDOM_SEED))
    means = mean_shares([said.chain for said in answers]).mean(axis=0)
    return list((100 * np.column_stack([means, np.quantile(drawn, LEVELS, axis=0).T])).tolist())


class Shares(Item):
    key = kind = "shares"
    label = "Shares of a whole"
    summary = "How 100% divides among categories, with the uncertainty of each."

    def read_options(self, fields: Fields, quantity: Quantity) -> dict[str, Any]:
        return super().read_options(fields, quantity) | {"on_values": bool(fields.raw("on_values"))}

    def option_entries(self, options: dict[str, Any], quantity: Quantity) -> dict[str, str]:
        on_values = "yes" * options["on_values"]
        return super().option_entries(options, quantity) | {"on_values": on_values}

    def field_names(self, prompt: Prompt) -> list[str]:
        steps = range(len(prompt.options["labels"]) - 1)
        return [f"s{step}-{name}" for step in steps for name in Quantiles().own_fields(_STEP)]

    def read(self, fields: Fields, prompt: Prompt) -> Reading:
        labels = prompt.options["labels"]
        steps = []
        for step in range(len(labels) - 1):
            with fields.part(f"s{step}-") as part:
                steps.append(Quantiles().read_points(part, _STEP)[0])
        given = list(filter(None, takewhile(bool, steps)))
        if not given:
            return Reading()
        family = BETA_ON_VALUES if prompt.options["on_values"] else "beta"
        fits = [said.fit(_STEP.quantity, family) for said in given]
        chain = tuple((fit.parameters["alpha"], fit.parameters["beta"]) for fit in fits)
        summary = "Low, middle and high % of what is left. " + "; ".join(
            f"{label}: {', '.join(map(exact, said.values))}"
            for label, said in zip(labels, given, strict=False)
        )
        left = 100 * (1 - np.cumsum(mean_shares(chain)[:-1]))
        return Reading(
            SharesStatement(
                tuple(said.values for said in given),
                chain,
                tuple(step for step, fit in enumerate(fits) if fit.misses),
                summary,
            ),
            {f"left{step}": f"{rounded(max(x, 0), 2)}%" for step, x in enumerate(left.tolist(), 1)},
        )

    def load(self, stored: dict[str, Any]) -> SharesStatement:
        stated, chain = (tuple(map(tuple, stored[name])) for name in ("stated", "chain"))
        return SharesStatement(stated, chain, tuple(stored["misfits"]), stored["summary"])

    def meaning(self, prompt: Prompt) -> object:
        return self.key, len(prompt.options["labels"])

    def facts(self, prompt: Prompt) -> str:
        return f"{len(prompt.options['labels'])} shares that add to 100%"

    def summarise(self, prompt: Prompt, answers: Mapping[str, SharesStatement]) -> Table:
        shares = implied_shares(list(answers.values())) if answers else []
        rows = [(label, *row) for label, row in zip(prompt.options["labels"], shares, strict=False)]
        return Table(("category", "mean_%", "5%", "50%", "95%"), rows)

    def itemise(self, prompt: Prompt, said: SharesStatement) -> list[tuple[str, str, float | None]]:
        measures = ("mean_%", "q5_of_rest", "q50_of_rest", "q95_of_rest", "alpha", "beta")
        given = [(*stated, *link) for stated, link in zip(said.stated, said.chain, strict=True)]
        means = (100 * mean_shares(said.chain)).tolist()
        return [
            (label, measure, value)
            for label, mean, values in zip(
                prompt.options["labels"], means, [*given, ()], strict=True
            )
            for measure, value in zip(measures, (mean, *values), strict=False)
        ]
