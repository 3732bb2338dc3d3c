"""A record under the analyst's settings. No database.

Settings travel as form entries, in the address of a page and in a stored analysis. They name
experts by alias number, so that they mean the same to facilitators and analysts.
"""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from functools import lru_cache
from typing import Any, Literal

import numpy as np

from app.domain.analyses import SCHEME_LABELS, SEED_DISTANCE
from app.domain.errors import Refused
from app.domain.forms import Entries, Fields
from app.domain.numbers import exact, parse_number
from app.domain.panel import level_column
from app.domain.record import Record, RecordedQuestion
from app.domain.statement import Statement
from app.domain.table import Table
from app.services import scoring
from app.services.fits import FIT_COLUMNS, fit_row
from app.services.scoring import Results, Settings, analyse
from app.services.scoring_settings import listed
from app.stats.distributions import Distribution
from app.stats.pooling import seed_distance_weights

SEED_DISTANCE_RANDOM_SEED = 1

_ACCURACY: dict[str, Literal["chi_square", "crps"]] = {"chi_square": "chi_square", "crps": "crps"}
_PLAIN = (
    "accuracy",
    "overshoot",
    "power",
    "cutoff",
    "dropouts",
    "subgroup",
    SEED_DISTANCE,
    "scheme",
    "dependence_cutoff",
)
_PREFIXES = ("out-", "weight-", "seed-")


@dataclass(frozen=True, eq=False)
class Bench:
    """`scheme` is the pool in view: the `wanted` one if it can be formed, and otherwise equal."""

    record: Record
    entries: dict[str, str]
    results: Results
    scheme: str
    wanted: str

    @property
    def notes(self) -> tuple[str, ...]:
        return (*self.results.notes, *self.record.notes)


def setting_entries(entries: Entries) -> dict[str, str]:
    """The entries that are settings and are filled in."""
    return {
        name: value.strip()
        for name, value in entries.items()
        if value.strip() and (name in _PLAIN or name.startswith(_PREFIXES))
    }


def read_share(text: str) -> float:
    return parse_number(text) / (100 if "%" in text else 1)


def _checked(name: str) -> Callable[[str], float]:
    def read(text: str) -> float:
        value: Any = read_share(text)
        Settings(**{name: value})
        return float(value)

    return read


def _read_weight(text: str) -> float:
    weight = parse_number(text)
    if weight < 0:
        raise Refused("A weight cannot be negative.")
    return weight


def is_left_out(entries: Entries, record: Record, number: int) -> bool:
    return f"out-{number}" in entries or entries.get("subgroup") not in (
        None,
        record.subgroups[number],
    )


def read_settings(entries: Entries, record: Record) -> Settings:
    """Experts and seeds that the record no longer holds are passed over."""
    fields = Fields(entries)
    numbers: dict[str, Any] = {
        n: fields.value(n, _checked(n)) for n in ("overshoot", "power", "cutoff")
    }
    accuracy = fields.choice("accuracy", _ACCURACY, "chi_square")
    experts = list(zip(record.numbers, record.labels, strict=True))
    weights = {label: fields.value(f"weight-{number}", _read_weight) for number, label in experts}
    fields.finish()
    return Settings(
        accuracy=accuracy,
        user_weights={label: weight for label, weight in weights.items() if weight is not None},
        experts_out=[label for number, label in experts if is_left_out(entries, record, number)],
        seeds_out=[
            q.key
            for q in record.questions
            if q.realization is not None and fields.raw(f"seed-{q.key}")
        ],
        include_dropouts=bool(fields.raw("dropouts")),
        **{name: value for name, value in numbers.items() if value is not None},
    )


def open_bench(record: Record, entries: Entries) -> Bench:
    own = setting_entries(entries)
    results = analyse(record.panel, read_settings(own, record))
    if own.get(SEED_DISTANCE) and results.seeds:
        results = _with_seed_distance(record, results)
    wanted = own.get("scheme", "")
    if wanted not in results.pools and wanted not in ("global", "global_no_cutoff", "item"):
        wanted = "global" if any(q.realization is not None for q in record.questions) else "equal"
    return Bench(record, own, results, wanted if wanted in results.pools else "equal", wanted)


def _evidence(question: RecordedQuestion) -> Distribution | float:
    assert question.realization is not None
    if question.evidence is None:
        return question.realization
    values = (question.evidence[0], question.realization, question.evidence[1])
    return Statement(values, (0.025, 0.5, 0.975)).fit(question.quantity)


@lru_cache(maxsize=2)
def _seed_distance(record: Record, seeds: tuple[str, ...], out: tuple[str, ...]) -> list[float]:
    columns = [q for q, question in enumerate(record.questions) if question.key in seeds]
    given: list[list[Distribution | None]] = [[None] * len(columns) for _ in record.labels]
    for column, q in enumerate(columns):
        span, quantity = record.span(q), record.questions[q].quantity
        for e, statement in record.answers_to(q).items():
            if record.labels[e] not in out:
                given[e][column] = statement.stated(quantity, span)
    evidence = [_evidence(record.questions[q]) for q in columns]
    rng = np.random.default_rng(SEED_DISTANCE_RANDOM_SEED)
    return [float(weight) for weight in seed_distance_weights(given, evidence, rng)]


def _with_seed_distance(record: Record, results: Results) -> Results:
    weights = _seed_distance(record, results.seeds, tuple(results.settings.experts_out))
    settings = replace(
        results.settings, user_weights=dict(zip(record.labels, weights, strict=True))
    )
    pool = analyse(record.panel, settings).pool("user")
    pool = replace(pool, score=replace(pool.score, name=SEED_DISTANCE))
    return replace(results, pools={**results.pools, SEED_DISTANCE: pool})


def describe_settings(bench: Bench) -> Iterator[tuple[str, str]]:
    settings = bench.results.settings
    yield "Weights in view", SCHEME_LABELS[bench.scheme]
    yield "Accuracy", "CRPS" if settings.accuracy == "crps" else "chi-square"
    yield "Cut-off", "optimised" if settings.cutoff is None else exact(settings.cutoff)
    yield "Overshoot", exact(settings.overshoot)
    yield "Calibration power", exact(settings.power)
    yield "Drop-outs", "scored" if settings.include_dropouts else "not scored"
    if subgroup := bench.entries.get("subgroup"):
        yield "Subgroup", subgroup
    for name, left in (("Experts", settings.experts_out), ("Seeds", settings.seeds_out)):
        if left:
            yield f"{name} left out", listed(left, most=50)
    if settings.user_weights:
        yield (
            "User weights",
            "; ".join(f"{n}: {exact(w)}" for n, w in settings.user_weights.items()),
        )
    if SEED_DISTANCE in bench.results.pools:
        yield "Random seed for seed distance", str(SEED_DISTANCE_RANDOM_SEED)


def pools_table(bench: Bench) -> Table:
    """The pooled quantiles under every scheme, and those of any consensus."""
    results = bench.results
    return Table(
        ["pool", "question", *map(level_column, bench.record.levels)],
        [
            [scheme, *row]
            for scheme in results.pools
            for row in scoring.pool_table(results, scheme).rows
        ]
        + [["consensus", key, *values] for key, values in bench.record.consensus_quantiles.items()],
    )


def fits_table(record: Record, question: int | None = None) -> Table:
    """Each answer's fit, made to all its stated points, as the expert saw it."""
    rows = []
    for q in range(len(record.questions)) if question is None else [question]:
        asked = record.questions[q]
        for e, statement in record.answers_to(q).items():
            fit = statement.fit(asked.quantity, asked.family)
            kept = "yes" if statement.keeps_shape_over(fit) else "no"
            rows.append([*fit_row(record.labels[e], asked.key, fit), kept])
    return Table([*FIT_COLUMNS, "kept_stated_shape"], rows)


RESULT_TABLES: dict[str, Callable[[Bench], Table]] = {
    "scores": lambda bench: scoring.scores_table(bench.results, bench.scheme),
    "weights": lambda bench: scoring.weights_table(bench.results),
    "bins": lambda bench: scoring.bins_table(bench.results),
    "pools": pools_table,
    "pooled-quantiles": lambda bench: scoring.pool_table(bench.results, bench.wanted),
    "question-weights": lambda bench: scoring.weights_table(bench.results, bench.wanted),
    "settings": lambda bench: Table(("setting", "value"), list(describe_settings(bench))),
}
