"""Shares of a whole as a chain of conditional betas (Graziadio and Wilson).

A chain has a row (alpha, beta) for each category but the last. With V_i ~ Beta(alpha_i, beta_i)
independent, category i has the share V_i (1 - V_1) ... (1 - V_(i-1)), and the last has the rest.
"""

import numpy as np
from numpy.typing import ArrayLike

from app.stats.distributions import Floats


def _of_the_whole(conditional: Floats) -> Floats:
    one = np.ones((*conditional.shape[:-1], 1))
    left = np.concatenate([one, np.cumprod(1 - conditional, axis=-1)], axis=-1)
    return np.asarray(left * np.concatenate([conditional, one], axis=-1))


def mean_shares(chains: ArrayLike) -> Floats:
    """Each category's expected share, for one chain or a stack of them.

    The V_i are independent, so each can be replaced by its mean, alpha / (alpha + beta).
    """
    parameters = np.asarray(chains, dtype=float)
    return _of_the_whole(parameters[..., 0] / parameters.sum(axis=-1))


def draw_shares(
    chains: ArrayLike, draws: int, rng: np.random.Generator, weights: ArrayLike | None = None
) -> Floats:
    """A row for each draw and a column for each category, from one chain or a stack of them.

    A stack is pooled linearly: each draw takes one whole chain, chosen by `weights` (equal by
    default), so every row adds to 1.
    """
    stack = np.array(chains, dtype=float, ndmin=3)
    shares = np.ones(len(stack)) if weights is None else np.asarray(weights, dtype=float)
    if shares.shape != (len(stack),) or (shares < 0).any() or not shares.sum() > 0:
        raise ValueError("Each chain needs a weight, none negative and not all zero.")
    chosen = rng.choice(len(stack), draws, p=shares / shares.sum())
    links = [rng.beta(*stack[chosen, link].T) for link in range(stack.shape[1])]
    return _of_the_whole(np.column_stack(links))
