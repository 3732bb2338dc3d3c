"""A mixture of Student's t distributions that learns the shape of a density from weighted draws
(population Monte Carlo: Cappe, Douc, Guillin, Marin and Robert 2008)."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from app.stats.distributions import Floats

_DEGREES = 5
_ROUND = 2000
_LEAST_ROUNDS, _MOST_ROUNDS = 3, 16
_GOOD_SHARE = 0.6
_CLIPPED = 40


@dataclass(frozen=True, eq=False)
class Proposal:
    """Each part has a share, a centre and a scale matrix."""

    shares: Floats
    centres: Floats
    scales: Floats

    @classmethod
    def around(cls, centres: Floats, curvatures: Floats) -> "Proposal":
        """Equal parts, as wide as the curvature says but never wider than 1."""
        bends, axes = np.linalg.eigh(curvatures)
        scales = np.einsum("kij,kj,klj->kil", axes, 1 / np.abs(bends).clip(1, 1e10), axes)
        return cls(np.full(len(centres), 1 / len(centres)), centres, scales)

    def joined(self, other: "Proposal", share: float) -> "Proposal":
        return Proposal(
            np.r_[self.shares * (1 - share), other.shares * share],
            np.r_[self.centres, other.centres],
            np.r_[self.scales, other.scales],
        )

    def sample(self, count: int, rng: np.random.Generator) -> Floats:
        part = rng.choice(len(self.shares), count, p=self.shares)
        noise = rng.standard_normal((count, self.centres.shape[1]))
        noise /= np.sqrt(rng.chisquare(_DEGREES, (count, 1)) / _DEGREES)
        roots = np.linalg.cholesky(self.scales)
        return np.asarray(self.centres[part] + np.einsum("nij,nj->ni", roots[part], noise))

    def _parts(self, points: Floats) -> tuple[Floats, Floats]:
        """[part, point]: its term in the density, up to a constant, and 1 + distance^2 / df."""
        roots = np.linalg.cholesky(self.scales)
        off = np.linalg.inv(roots) @ (points.T - self.centres[:, :, None])
        far = 1 + np.einsum("kin,kin->kn", off, off) / _DEGREES
        heights = self.shares / np.diagonal(roots, axis1=1, axis2=2).prod(axis=1)
        return heights[:, None] * far ** (-(_DEGREES + points.shape[1]) / 2), far

    def log_density(self, points: Floats) -> Floats:
        """Up to a constant."""
        return np.asarray(np.log(self._parts(points)[0].sum(axis=0)))

    def refitted(self, points: Floats, weights: Floats) -> "Proposal":
        """One step of EM. A part keeps a little of its old scale, so that it cannot collapse."""
        terms, far = self._parts(points)
        owned = terms / terms.sum(axis=0) * (weights / weights.sum())
        kept = owned.sum(axis=1) > 1e-3
        owned, size = owned[kept], points.shape[1]
        shares, pull = owned.sum(axis=1), owned * (1 + size / _DEGREES) / far[kept]
        centres = np.einsum("kn,ni->ki", pull, points) / pull.sum(axis=1)[:, None]
        off = points.T - centres[:, :, None]
        scales = (off * (pull / shares[:, None])[:, None]) @ off.transpose(0, 2, 1)
        old = (size / (size + shares**2 / (owned**2).sum(axis=1)))[:, None, None]
        scales = (1 - old) * scales + old * self.scales[kept]
        scales += 1e-12 * np.trace(scales, axis1=1, axis2=2)[:, None, None] * np.eye(size)
        return Proposal(shares / shares.sum(), centres, scales)


def weights_of(log_weights: Floats) -> Floats:
    """The largest is 1."""
    return np.asarray(np.nan_to_num(np.exp(log_weights - log_weights.max())))


def effective_size(weights: Floats) -> float:
    """Kish's: so many independent draws would be as precise."""
    return float(weights.sum() ** 2 / (weights**2).sum()) if weights.any() else 0.0


def adapted(
    first: Proposal, log_density: Callable[[Floats], Floats], rng: np.random.Generator
) -> Proposal:
    """A proposal close to the density. A tenth stays as it began, and a tenth is three times as
    wide, so that neither a peak nor a tail is lost."""
    learnt = first
    for done in range(_MOST_ROUNDS):
        whole = _guarded(learnt, first)
        points = whole.sample(_ROUND, rng)
        logs = log_density(points) - whole.log_density(points)
        if done >= _LEAST_ROUNDS and effective_size(weights_of(logs)) > _GOOD_SHARE * _ROUND:
            break
        # While a few draws hold all the weight, the best ones count alike.
        weights = weights_of(np.minimum(logs, np.sort(logs)[-_CLIPPED]))
        if (used := weights > 1e-6).any():
            for _ in range(3):
                learnt = learnt.refitted(points[used], weights[used])
    return _guarded(learnt, first)


def _guarded(learnt: Proposal, first: Proposal) -> Proposal:
    wide = Proposal(learnt.shares, learnt.centres, 9 * learnt.scales)
    return learnt.joined(wide.joined(first, 0.5), 0.2)
