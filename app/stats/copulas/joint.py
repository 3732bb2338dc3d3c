"""Joint samples of several quantities, of which some pairs have a copula."""

import math
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

import numpy as np
from scipy import special

from app.stats.copulas.completion import complete, smallest_contradiction
from app.stats.copulas.copula import Copula, Unusable, inside
from app.stats.copulas.elliptical import Array

# (i, j, copula): quantity i is the copula's U, the one that was conditioned on, and j is its V.
Link = tuple[int, int, Copula]

MAX_DRAWS = 1_000_000
MAX_VALUES = 100_000_000
MAX_LINKS_WITH_LOOPS = 500
_CHUNK = 20_000


@dataclass(frozen=True, eq=False)
class JointSample:
    """`uniforms[draw, quantity]`, strictly between 0 and 1, for each marginal's quantile function.

    The "vine" route keeps each pair's copula. The "gaussian" route keeps only each pair's
    Spearman's rho, and so loses any tail dependence.
    """

    route: Literal["vine", "gaussian"]
    uniforms: Array


@dataclass(frozen=True)
class Contradiction:
    """A smallest set of the (i, j) given whose rank correlations no Gaussian copula has."""

    pairs: tuple[tuple[int, int], ...]


def joint_sample(
    quantities: int, links: Sequence[Link], draws: int, rng: np.random.Generator
) -> JointSample | Contradiction:
    """Draw quantities 0 to `quantities` - 1. One that is in no link is independent of the rest.

    Where the links form no loop, the draws are from the vine whose first tree they are and whose
    higher trees are independent. Otherwise they are from the Gaussian copula with correlations
    2 sin(pi rho / 6), completed to the greatest determinant.
    """
    _check(quantities, links, draws)
    order = _outwards(links)
    if len(order) == len(links):
        values = rng.random((quantities, draws))
        for chunk in _chunks(values):
            chunk[:] = inside(chunk)
            for parent, child, copula in order:
                chunk[child] = copula.quantile(chunk[parent], chunk[child])
        return JointSample("vine", values.T)
    if len(links) > MAX_LINKS_WITH_LOOPS:
        raise Unusable(f"Where pairs form a loop, the limit is {MAX_LINKS_WITH_LOOPS} pairs.")
    given = {(i, j): 2 * math.sin(math.pi / 6 * copula.spearman) for i, j, copula in links}
    completed = complete(given)
    if completed is None:
        named = set(smallest_contradiction(given))
        return Contradiction(tuple(pair for pair in given if pair in named))
    linked, factor = completed[0], np.linalg.cholesky(completed[1])
    values = rng.standard_normal((quantities, draws))
    for chunk in _chunks(values):
        chunk[linked] = factor @ chunk[linked]
        chunk[:] = inside(special.ndtr(chunk))
    return JointSample("gaussian", values.T)


def _check(quantities: int, links: Sequence[Link], draws: int) -> None:
    if quantities < 1 or not all(0 <= k < quantities for link in links for k in link[:2]):
        raise ValueError("Links must name quantities from 0 to one less than their number.")
    if any(i == j for i, j, _ in links):
        raise Unusable("A quantity cannot be paired with itself.")
    if len({frozenset(link[:2]) for link in links}) < len(links):
        raise Unusable("Two quantities are paired more than once. Keep one of their pairings.")
    most = min(MAX_DRAWS, MAX_VALUES // quantities)
    if not 1 <= draws <= most:
        raise Unusable(f"A sample of {quantities:,} quantities can have 1 to {most:,} draws.")


def _outwards(links: Sequence[Link]) -> list[Link]:
    """A spanning forest as (parent, child, their copula in that order), parents first."""
    neighbours: dict[int, dict[int, Copula]] = defaultdict(dict)
    for i, j, copula in links:
        neighbours[i][j], neighbours[j][i] = copula, copula.transposed()
    order: list[Link] = []
    reached: set[int] = set()
    for root in sorted(neighbours):
        waiting = [] if root in reached else [root]
        reached.add(root)
        while waiting:
            parent = waiting.pop()
            for child in sorted(neighbours[parent].keys() - reached):
                order.append((parent, child, neighbours[parent][child]))
                reached.add(child)
                waiting.append(child)
    return order


def _chunks(values: Array) -> list[Array]:
    """Views of a few draws at a time, so that working arrays stay small beside the result."""
    return [values[:, start : start + _CHUNK] for start in range(0, values.shape[1], _CHUNK)]
