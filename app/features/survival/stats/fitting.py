"""A model fitted to an arm's patients, alone (plain) or with experts' beliefs (informed)."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from app.features.survival.stats.beliefs import Belief
from app.features.survival.stats.curves import Curves
from app.features.survival.stats.evidence import Evidence
from app.features.survival.stats.families import LARGEST_Q, MODELS, Family
from app.features.survival.stats.informed import held, search
from app.features.survival.stats.likelihood import Likelihood
from app.features.survival.stats.newton import Summits, ascend
from app.features.survival.stats.patients import Patients
from app.features.survival.stats.proposal import Proposal
from app.stats.distributions import Floats

# Less curvature than this is a standard error above 30, in coordinates whose usual size is 1.
_FLAT = 1e-3
_UNSETTLED = 1e-4
_PARTS = 8
_ALLOWED = 0.99


@dataclass(frozen=True)
class NotFitted:
    """`reason` is one or two whole sentences."""

    family: Family
    reason: str


@dataclass(frozen=True, eq=False)
class Fitted:
    """`log_likelihood` and `aic` are those of the patients alone, in an informed model too.
    `evidence` and `proposal` are what draws are made from."""

    curve: Curves
    log_likelihood: float
    evidence: Evidence
    proposal: Proposal

    @property
    def family(self) -> Family:
        return self.curve.family

    @property
    def aic(self) -> float:
        return 2 * self.family.size - 2 * self.log_likelihood

    @property
    def parameters(self) -> dict[str, float]:
        return {name: float(values[0]) for name, values in self.curve.parameters.items()}

    @property
    def missed(self) -> list[float]:
        """The beliefs' times at which it is outside their central 99%, as a stiff model or a large
        trial can make it."""
        levels = np.array([1 - _ALLOWED, 1 + _ALLOWED]) / 2
        ranges = ((belief.time, *belief.quantiles(levels)) for belief in self.evidence.beliefs)
        return [t for t, low, high in ranges if not low - 1e-3 <= self.survival(t) <= high + 1e-3]

    def survival(self, times: ArrayLike) -> Floats:
        return np.asarray(self.curve.survival(times)[0])

    def restricted_mean(self, horizon: float, discount: float = 0.0) -> float:
        """Time t counts (1 + discount)^-t, so the rate is for each unit of time."""
        return float(self.curve.restricted_mean(horizon, discount)[0])


def fit_model(key: str, patients: Patients, beliefs: Sequence[Belief] = ()) -> Fitted | NotFitted:
    """The maximum of the likelihood, times the density of each belief about survival."""
    family = MODELS[key]
    if not patients.event_count:
        return NotFitted(family, "No patient had the event.")
    if patients.times[-1] <= 0:
        return NotFitted(family, "Every patient's time is 0.")
    with np.errstate(all="ignore"):
        likelihood = Likelihood.of(family, patients)
        return _informed(likelihood, tuple(beliefs)) if beliefs else _plain(likelihood)


def _plain(likelihood: Likelihood) -> Fitted | NotFitted:
    family, rough = likelihood.family, likelihood.grouped
    limits = np.array(family.limits)
    top = ascend(lambda points, _: rough(points), rough.starts(), limits)
    best = int(top.values.argmax())
    if rough is not likelihood:
        top, best = ascend(lambda points, _: likelihood(points), top.points[[best]], limits, 30), 0
    if reason := _fault(family, top, best):
        return NotFitted(family, reason)
    point = top.points[[best]]
    return Fitted(
        Curves(family, likelihood.clock, point),
        float(top.values[best]) + likelihood.unit_term,
        Evidence(rough, ()),
        _scattered(point, top.curvatures[[best]]),
    )


def _informed(likelihood: Likelihood, beliefs: tuple[Belief, ...]) -> Fitted | NotFitted:
    family, evidence = likelihood.family, Evidence(likelihood.grouped, beliefs)
    found = search(evidence)
    if found is None:
        when = " at all of their times" if len(beliefs) > 1 else ""
        return NotFitted(family, f"This model cannot reach what the experts allow{when}.")
    top, point = held(evidence, found.point), found.point[None]
    if reason := _at_limit(family, found.point) or _fault(family, top, 0):
        return NotFitted(family, reason)
    return Fitted(
        Curves(family, likelihood.clock, point),
        float(likelihood(point)[0]) + likelihood.unit_term,
        evidence,
        found.proposal.joined(_scattered(point, top.curvatures), 0.3),
    )


def _scattered(point: Floats, curvature: Floats) -> Proposal:
    """Several parts about a maximum, which can learn to follow a ridge that is skewed or bent."""
    centres = Proposal.around(point, curvature).sample(_PARTS, np.random.default_rng(0))
    return Proposal.around(np.r_[point, centres], curvature.repeat(_PARTS + 1, axis=0))


def _at_limit(family: Family, point: Floats) -> str:
    reached = np.abs(point) > 0.98 * np.array(family.limits)
    if reached[2:].any():
        way = f"rises to {LARGEST_Q:g}" if point[2] > 0 else f"falls to -{LARGEST_Q:g}"
        return f"It did not converge: the fit goes on improving as Q {way}, where the search ends."
    if reached.any():
        return (
            "It did not converge: the fit goes on improving as the curve turns into a step. "
            "The events are too few, or too close together in time."
        )
    return ""


def _fault(family: Family, top: Summits, best: int) -> str:
    """Why this is no maximum, if it is none."""
    if reason := _at_limit(family, top.points[best]):
        return reason
    if np.linalg.eigvalsh(top.curvatures[best])[0] < _FLAT or top.rises[best] > _UNSETTLED:
        return "It did not converge: very different values of its parameters fit equally well."
    return ""
