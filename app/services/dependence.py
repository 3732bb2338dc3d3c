"""Dependence: scores, weights, and a copula for each expert and pool. No database."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from app.domain.analyses import SCHEME_LABELS
from app.domain.errors import Invalid, NotFound, Refused
from app.domain.forms import Entries, Fields
from app.domain.marginal import Marginal
from app.domain.methods.dependence import Dependence, DependenceStatement, marginals
from app.domain.record import OtherQuestion, Record
from app.services.bench import is_left_out, open_bench, read_share
from app.services.scoring_settings import listed
from app.stats import copulas
from app.stats.copulas import Answers, AnyCopula, Copula, CopulaFit, DependenceScores, Unusable

Weights = Mapping[int, float]

COPULA_LABELS = {"faithful": "Meets every answer", "family": "Plain family"}


@dataclass(frozen=True)
class View:
    """An expert's answers to a pair or, with no `number`, a pool's."""

    name: str
    number: int | None
    answers: Answers

    @cached_property
    def fit(self) -> CopulaFit:
        return copulas.fit_answers(self.answers)

    def copula(self, plain: bool) -> AnyCopula | None:
        """The one that meets every answer or, if `plain`, the suggested family where one fits."""
        return self.fit.suggested if plain else self.fit.faithful


@dataclass(frozen=True)
class Pair:
    """`pools` lacks a scheme under which nobody with weight answered."""

    key: str
    text: str
    x: Marginal
    y: Marginal
    statements: Mapping[int, DependenceStatement]
    experts: tuple[View, ...]
    pools: Mapping[str, View]

    @property
    def views(self) -> list[View]:
        return [*self.experts, *self.pools.values()]


@dataclass(frozen=True)
class DependenceResults:
    """Experts are known by their alias `numbers`, which give the rows of `scores`. `weights` has
    "equal", and "classical" and "dependence" where they can be formed. `missing_pools` says why
    one cannot."""

    record: Record
    numbers: tuple[int, ...]
    seeds: tuple[OtherQuestion, ...]
    scores: DependenceScores | None
    weights: Mapping[str, Weights]
    pool_labels: Mapping[str, str]
    missing_pools: Mapping[str, str]
    pairs: tuple[Pair, ...]

    @property
    def notes(self) -> list[str]:
        unknown = [s.key for s in self.record.of_method("dependence_seed") if not s.reference]
        unscored = f"Dependence seeds with no reference yet are not scored: {listed(unknown)}."
        return [*[unscored] * bool(unknown), *self.missing_pools.values()]

    @property
    def usual_pool(self) -> str:
        """Dependence weights once anyone has a score, even if the cut-off then leaves nobody."""
        scored = self.scores is not None and np.isfinite(self.scores.mean).any()
        return "dependence" if scored else "equal"

    def pair(self, key: str) -> Pair:
        for pair in self.pairs:
            if pair.key == key:
                return pair
        raise NotFound("There is no such dependence question in these results.")


def has_dependence(record: Record) -> bool:
    asked = [*record.of_method("dependence"), *record.of_method("dependence_seed")]
    return any(question.answers for question in asked)


def reference_copula(seed: OtherQuestion) -> Copula:
    assert seed.reference is not None
    return Copula(**seed.reference["copula"])


def stated_points(answers: Answers) -> list[tuple[float, float]]:
    """The answers that lie on the exceedance curve: the median's, the tail's and any further."""
    return [(u, chance) for u, v, chance in answers.stated if u == v]


def pooled_answers(given: Sequence[Answers], weights: Sequence[float]) -> Answers:
    """The weighted mean of each probability. Further answers are pooled only if everyone with
    weight gave one at the same level."""
    used = [(answers, weight) for answers, weight in zip(given, weights, strict=True) if weight > 0]

    def mean(values: Sequence[float | None]) -> float:
        return float(np.average(np.array(values, dtype=float), weights=[w for _, w in used]))

    further = [answers.further for answers, _ in used if answers.further]
    agreed = len(further) == len(used) and len({level for level, _ in further}) == 1
    return Answers(
        mean([answers.median for answers, _ in used]),
        mean([answers.tail for answers, _ in used]),
        mean([answers.step for answers, _ in used]),
        (further[0][0], mean([chance for _, chance in further])) if agreed else None,
    )


def is_plain(fields: Fields) -> bool:
    """Whether the plain family is asked for, in place of the copula that meets every answer."""
    return fields.choice("copula", {name: name == "family" for name in COPULA_LABELS}, "faithful")


def _read_cutoff(entries: Entries) -> float:
    fields = Fields(entries)
    cutoff = fields.value("dependence_cutoff", read_share) or 0.0
    fields.finish()
    if not 0 <= cutoff <= 1:
        raise Invalid({"dependence_cutoff": "The cut-off must be from 0 to 1."})
    return cutoff


def _classical(record: Record, entries: Entries) -> tuple[Weights, str]:
    """Item weights belong to single questions, so a pair takes the global ones in their place."""
    try:
        bench = open_bench(record, entries)
        scheme = bench.scheme if bench.scheme not in ("equal", "item") else "global"
        weights = bench.results.pool(scheme).expert_weights.tolist()
    except Invalid:
        raise
    except Refused:
        return {}, "Classical Model"
    label = f"Classical Model ({SCHEME_LABELS[scheme].lower()})"
    return dict(zip(record.numbers, weights, strict=True)), label


def _score(seeds: Sequence[OtherQuestion], numbers: Sequence[int]) -> DependenceScores | None:
    if not seeds or not numbers:
        return None
    chances = [[s.answers.get(n, {}).get("chance", np.nan) for s in seeds] for n in numbers]
    return copulas.score_experts([reference_copula(seed) for seed in seeds], chances)


def analyse_dependence(record: Record, entries: Entries) -> DependenceResults:
    cutoff = _read_cutoff(entries)
    asked, every_seed = record.of_method("dependence"), record.of_method("dependence_seed")
    answering = {number for question in (*asked, *every_seed) for number in question.answers}
    numbers = tuple(n for n in sorted(answering) if not is_left_out(entries, record, n))
    seeds = tuple(seed for seed in every_seed if seed.reference)
    missing = {}
    weights: dict[str, Weights] = {"equal": {number: 1 / len(numbers) for number in numbers}}
    classical, classical_label = _classical(record, entries)
    if total := sum(classical.get(number, 0) for number in numbers):
        weights["classical"] = {number: classical.get(number, 0) / total for number in numbers}
    else:
        missing["classical"] = (
            "There is no Classical Model pool: no expert here has weight from ordinary seeds."
        )
    scores = _score(seeds, numbers)
    try:
        earned = copulas.dependence_weights(scores.mean if scores else [np.nan], cutoff)
        weights["dependence"] = dict(zip(numbers, earned.tolist(), strict=True))
    except Unusable as reason:
        missing["dependence"] = f"There is no dependence-weighted pool. {reason}"
    labels = {
        "equal": "Equal weights",
        "classical": classical_label,
        "dependence": "Dependence weights",
    }
    pairs = tuple(_pair(question, record, numbers, weights, labels) for question in asked)
    return DependenceResults(record, numbers, seeds, scores, weights, labels, missing, pairs)


def _pair(
    question: OtherQuestion,
    record: Record,
    numbers: Sequence[int],
    weights: Mapping[str, Weights],
    labels: Mapping[str, str],
) -> Pair:
    said = {n: Dependence().load(question.answers[n]) for n in numbers if n in question.answers}
    experts = tuple(View(record.label(n), n, statement.answers) for n, statement in said.items())
    pools = {}
    for scheme, by_expert in weights.items():
        if any(shares := [by_expert[number] for number in said]):
            pooled = pooled_answers([view.answers for view in experts], shares)
            pools[scheme] = View(labels[scheme], None, pooled)
    return Pair(
        question.key, question.prompt.text, *marginals(question.prompt), said, experts, pools
    )
