"""Random streams: each quantity has its own, made from the seed and its name."""

from hashlib import sha256

import numpy as np


def stream(seed: int, *names: str) -> np.random.Generator:
    """Draws that depend on the seed and these names alone.

    Quantities are then independent unless something links them, and adding one to a study or a
    model does not change another's draws.
    """
    digests = (int.from_bytes(sha256(name.encode()).digest()) for name in names)
    return np.random.default_rng([seed, *digests])
