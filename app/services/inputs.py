"""An elicited question as the input of a model. No database."""

import math
from dataclasses import dataclass, replace

from app.domain.analyses import SCHEME_LABELS
from app.domain.errors import Refused
from app.domain.methods import METHODS
from app.services.bench import Bench
from app.services.pools import QuestionPools, question_pools
from app.stats.distributions import Distribution, Stated


@dataclass(frozen=True)
class InputChoice:
    """A blank `scheme` is the bench's. `pooling` is a key of POOL_KINDS, and a question with no
    consensus takes the pool of the fits in its place. With a `method`, only the answers given by
    it count, and their authors' weights are rescaled."""

    scheme: str = ""
    pooling: str = "fitted"
    method: str = ""
    vague: bool = False


def input_distribution(bench: Bench, key: str, choice: InputChoice) -> Distribution:
    if key not in {question.key for question in bench.record.questions}:
        raise Refused(f"The study has no question “{key}” that is answered with a distribution.")
    bench = replace(bench, scheme=choice.scheme or bench.scheme)
    if bench.missing:
        raise Refused(f"{SCHEME_LABELS[bench.scheme]} weights cannot be formed. {bench.missing}")
    pools = question_pools(bench, key)
    if choice.vague:
        return _vague(pools)
    if choice.method:
        pools = _by_method(pools, choice)
    kind = choice.pooling if choice.pooling in pools.pools else "fitted"
    if kind not in pools.pools:
        raise Refused(f"Nobody with weight has answered “{key}”.")
    return pools.pool(kind)


def methods_used(bench: Bench, key: str) -> set[str]:
    pools = question_pools(bench, key)
    return {s.switched_to or pools.question.method for s in pools.statements.values()}


def _by_method(pools: QuestionPools, choice: InputChoice) -> QuestionPools:
    if choice.pooling in ("classical", "consensus"):
        raise Refused("One method's answers can be pooled only as stated or as fitted.")
    record, own = pools.bench.record, pools.question.method
    kept = {at: s for at, s in record.statements.items() if (s.switched_to or own) == choice.method}
    narrowed = replace(pools, bench=replace(pools.bench, record=replace(record, statements=kept)))
    if not sum(narrowed.weights) > 0:
        label = METHODS[choice.method].label
        raise Refused(f"Nobody with weight answered “{pools.question.key}” by “{label}”.")
    return narrowed


def _vague(pools: QuestionPools) -> Distribution:
    """Uniform between the hard limits, as in the model that Grigore et al. (2016) start from.
    Where a limit is missing, it ends a little beyond everything that was stated."""
    quantity = pools.question.quantity
    stated = pools.bench.record.span(pools.index) or (math.nan, math.nan)
    ends = [
        limit if math.isfinite(limit) and (limit > 0 or not quantity.log) else end
        for limit, end in zip(quantity.support, stated, strict=True)
    ]
    if math.isnan(sum(ends)):
        raise Refused(f"A vague prior for “{pools.question.key}” needs two limits, or an answer.")
    return Stated(ends, (0.0, 1.0), log=quantity.log)
