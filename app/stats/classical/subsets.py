"""Subsets of seeds or experts: counted, listed in full, or sampled."""

import math
from collections.abc import Sequence
from itertools import combinations

import numpy as np

from app.stats.classical.answers import Mask


def count_subsets(members: int, sizes: Sequence[int]) -> int:
    return sum(math.comb(members, size) for size in sizes)


def all_subsets(members: int, sizes: Sequence[int]) -> Mask:
    """`[subset, member]`, by size and then in dictionary order."""
    return _as_masks(members, [s for size in sizes for s in combinations(range(members), size)])


def sample_subsets(
    members: int, sizes: Sequence[int], sample: int, rng: np.random.Generator
) -> Mask:
    """`sample` distinct subsets, spread evenly over the sizes and uniform within each.

    A uniform draw from all subsets would hardly ever be of a small size. A size with fewer
    subsets than its share is taken whole, and the rest of its share goes to the others.
    """
    chosen: list[tuple[int, ...]] = []
    for done, size in enumerate(sorted(sizes, key=lambda size: math.comb(members, size))):
        quota = min((sample - len(chosen)) // (len(sizes) - done), math.comb(members, size))
        chosen += _draw(members, size, quota, rng)
    return _as_masks(members, sorted(chosen, key=lambda subset: (len(subset), subset)))


def _draw(members: int, size: int, quota: int, rng: np.random.Generator) -> list[tuple[int, ...]]:
    if math.comb(members, size) <= 2 * quota:
        every = list(combinations(range(members), size))
        return [every[i] for i in rng.choice(len(every), quota, replace=False)]
    drawn: set[tuple[int, ...]] = set()
    while len(drawn) < quota:
        drawn.add(tuple(sorted(rng.choice(members, size, replace=False).tolist())))
    return list(drawn)


def _as_masks(members: int, subsets: Sequence[tuple[int, ...]]) -> Mask:
    masks = np.zeros((len(subsets), members), dtype=bool)
    rows = np.repeat(np.arange(len(subsets)), [len(subset) for subset in subsets])
    masks[rows, [member for subset in subsets for member in subset]] = True
    return masks
