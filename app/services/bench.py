"""A record under the analyst's settings. No database."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, replace
from functools import lru_cache

import numpy as np

from app.domain.analyses import SCHEME_LABELS, SEED_DISTANCE
from app.domain.errors import Refused
from app.domain.numbers import exact
from app.domain.panel import level_column
from app.domain.parameters import parameters_cell
from app.domain.record import Record, RecordedQuestion
from app.domain.statement import Statement
from app.domain.table import Table
from app.services import scoring
from app.services.analysis_settings import AnalysisSettings
from app.services.fits import FIT_COLUMNS, fitted_answers
from app.services.scoring import Pool, Results, analyse
from app.services.scoring_settings import listed
from app.stats.distributions import Distribution
from app.stats.pooling import seed_distance_weights

SEED_DISTANCE_RANDOM_SEED = 1


@dataclass(frozen=True, eq=False)
class Bench:
    """`scheme` is the weights in force. Where they cannot be formed, no others stand in."""

    record: Record
    settings: AnalysisSettings
    results: Results
    scheme: str

    @property
    def notes(self) -> tuple[str, ...]:
        unknown = sorted(self.settings.seeds_out.difference(self.results.settings.seeds_out))
        passed_over = (
            f"The settings leave out {listed(unknown)}, but no seed has that name here. "
            "One that was renamed is scored."
        )
        return (*[passed_over] * bool(unknown), *self.results.notes, *self.record.notes)

    @property
    def missing(self) -> str:
        """Why there is no pool under the weights in force, if there is none."""
        if self.scheme in self.results.pools:
            return ""
        if self.scheme in self.results.missing:
            return self.results.missing[self.scheme]
        if self.scheme == "user":
            return "There is no user pool, because the settings give no weights of your own."
        cause = "they are not added in the settings" if self.results.seeds else "they need seeds"
        return f"There are no seed-distance weights, because {cause}."

    def pool(self) -> Pool:
        """The pool under the weights in force, or a refusal that says why there is none."""
        if self.missing:
            raise Refused(self.missing)
        return self.results.pools[self.scheme]


def open_bench(record: Record, settings: AnalysisSettings) -> Bench:
    results = analyse(record.panel, settings.for_scoring(record))
    if settings.seed_distance and results.seeds:
        results = _with_seed_distance(record, results)
    # Judged without the cut-off, so that one that nobody reaches does not bring equal weights.
    usual = "global" if "global_no_cutoff" in results.pools else "equal"
    return Bench(record, settings, results, settings.scheme or usual)


def _evidence(question: RecordedQuestion) -> Distribution | float:
    assert question.realization is not None
    if question.evidence is None:
        return question.realization
    values = (question.evidence[0], question.realization, question.evidence[1])
    return Statement(values, (0.025, 0.5, 0.975)).curve(question.quantity)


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
    yield "Weights in view", SCHEME_LABELS[bench.scheme] + ", not formed" * bool(bench.missing)
    settings = bench.settings
    yield "Accuracy", "CRPS" if settings.accuracy == "crps" else "chi-square"
    yield "Cut-off", "optimised" if settings.cutoff is None else exact(settings.cutoff)
    yield "Overshoot", exact(settings.overshoot)
    yield "Calibration power", exact(settings.power)
    yield "Drop-outs", "scored" if settings.dropouts else "not scored"
    yield from describe_others(bench.record, settings)
    if seeds := bench.results.settings.seeds_out:
        yield "Seeds left out", listed(seeds, most=len(seeds))
    if weights := bench.results.settings.user_weights:
        yield "User weights", "; ".join(f"{name}: {exact(w)}" for name, w in weights.items())
    if SEED_DISTANCE in bench.results.pools:
        yield "Random seed for seed distance", str(SEED_DISTANCE_RANDOM_SEED)


def describe_others(record: Record, settings: AnalysisSettings) -> Iterator[tuple[str, str]]:
    """The settings that act on answers that are not distributions."""
    if record.of_method("dependence") or record.of_method("dependence_seed"):
        cutoff = settings.dependence_cutoff
        yield "Dependence cut-off", exact(cutoff) if cutoff else "none"
    if settings.subgroup:
        yield "Subgroup", settings.subgroup
    if out := [record.label(number) for number in settings.left_out(record)]:
        yield "Experts left out", listed(out, most=len(out))


def settings_table(described: Iterable[tuple[str, str]]) -> Table:
    return Table(("setting", "value"), list(described))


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
    """Each answer's curve. `seen_` marks the one that the expert was shown, if it is known."""
    rows = []
    for q in range(len(record.questions)) if question is None else [question]:
        for e, fitted in fitted_answers(record, q).items():
            seen = fitted.statement.seen_curve
            shown = [seen.family, parameters_cell(seen)] if seen else ["", ""]
            rows.append([*fitted.row(record.labels[e], record.questions[q].key), *shown])
    return Table([*FIT_COLUMNS, "seen_family", "seen_parameters"], rows)


def _pool_scores(bench: Bench) -> Table:
    columns = ["statistical_accuracy", "information_seeds", "combined_score", "cutoff"]
    scores = scoring.scores_table(bench.results)
    places = [scores.columns.index(column) for column in columns]
    rows = (row for row in scores.rows if row[1] == "pool")
    return Table(
        ["pool", *columns, "experts_with_weight"],
        [
            [row[0], *(row[at] for at in places), int((pool.expert_weights > 0).sum())]
            for row, pool in zip(rows, bench.results.pools.values(), strict=True)
        ],
    )


def _formed(bench: Bench) -> str:
    bench.pool()
    return bench.scheme


# Those that need the pool under the weights in force.
POOL_TABLES: dict[str, Callable[[Bench], Table]] = {
    "pooled-quantiles": lambda bench: scoring.pool_table(bench.results, _formed(bench)),
    "question-weights": lambda bench: scoring.weights_table(bench.results, _formed(bench)),
}
RESULT_TABLES: dict[str, Callable[[Bench], Table]] = {
    "scores": lambda bench: scoring.scores_table(bench.results, bench.scheme),
    "weights": lambda bench: scoring.weights_table(bench.results),
    "bins": lambda bench: scoring.bins_table(bench.results),
    "pools": pools_table,
    **POOL_TABLES,
    "pool-scores": _pool_scores,
    "settings": lambda bench: settings_table(describe_settings(bench)),
}
