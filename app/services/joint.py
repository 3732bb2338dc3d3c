"""Joint samples of linked quantities, in their own units. No database."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from app.domain.errors import Refused
from app.domain.limits import MAX_JOINT_VALUES
from app.domain.marginal import Marginal
from app.domain.table import Table
from app.services.dependence import Pair
from app.services.scoring_settings import listed
from app.stats.copulas import Contradiction, Copula, Unusable, joint_sample
from app.stats.distributions import Floats

_ROUTES = {
    "vine": "Each pair keeps its own copula. Quantities that no question links are related only "
    "through those between them.",
    "gaussian": "These pairs form a loop, so the sample comes from a Gaussian copula. It keeps "
    "each pair's rank correlation, but loses any extra dependence in the tails.",
}


@dataclass(frozen=True)
class Joint:
    table: Table
    notes: tuple[str, ...]


def _pooled_copula(pair: Pair, scheme: str) -> Copula:
    if scheme not in pair.pools:
        raise Refused(
            f"Nobody with weight answered “{pair.key}”. Leave it out, or choose other weights."
        )
    copula = pair.pools[scheme].fit.suggested
    if copula is None:
        raise Refused(
            f"No family fits the pooled answers to “{pair.key}”, so it cannot be sampled."
        )
    return copula


def joint_levels(
    pairs: Sequence[Pair], scheme: str, draws: int, random_seed: int
) -> tuple[list[Marginal], Floats, tuple[str, ...]]:
    """The quantities, a column of uniform levels for each, and notes.

    Where pairs froze one quantity differently, the marginal of the last of them is used."""
    if not pairs:
        raise Refused("Choose at least one pair.")
    quantities: dict[str, Marginal] = {}
    notes = []
    for pair in pairs:
        for marginal in (pair.x, pair.y):
            if quantities.get(marginal.identity, marginal).values != marginal.values:
                notes.append(
                    f"{marginal.name} was frozen twice. Its numbers in “{pair.key}” are used."
                )
            quantities[marginal.identity] = marginal
    if draws * len(quantities) > MAX_JOINT_VALUES:
        raise Refused(
            f"A joint sample holds at most {MAX_JOINT_VALUES:,} numbers. Ask for fewer draws."
        )
    place = {identity: index for index, identity in enumerate(quantities)}
    ends = [(place[pair.x.identity], place[pair.y.identity]) for pair in pairs]
    uses = Counter(map(frozenset, ends))
    if twice := [p.key for p, both in zip(pairs, ends, strict=True) if uses[frozenset(both)] > 1]:
        raise Refused(f"{listed(twice)} link the same two quantities. Choose one of them.")
    links = [(*both, _pooled_copula(p, scheme)) for p, both in zip(pairs, ends, strict=True)]
    try:
        drawn = joint_sample(len(quantities), links, draws, np.random.default_rng(random_seed))
    except Unusable as reason:
        raise Refused(str(reason)) from None
    if isinstance(drawn, Contradiction):
        keys = [p.key for p, both in zip(pairs, ends, strict=True) if both in drawn.pairs]
        raise Refused(
            f"The pooled answers to {listed(keys, 20)} contradict each other: no Gaussian copula "
            "has all their rank correlations. Ask one of them again, or leave one out."
        )
    return [*quantities.values()], drawn.uniforms, (_ROUTES[drawn.route], *notes)


def joint_table(pairs: Sequence[Pair], scheme: str, draws: int, random_seed: int) -> Joint:
    marginals, levels, notes = joint_levels(pairs, scheme, draws, random_seed)
    columns = [m.distribution.ppf(levels[:, i]).tolist() for i, m in enumerate(marginals)]
    names = [marginal.source or marginal.name for marginal in marginals]
    return Joint(Table(names, list(zip(*columns, strict=True))), notes)
