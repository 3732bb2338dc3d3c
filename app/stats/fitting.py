"""Fit a family to the points (value, cumulative probability) that an expert stated."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from itertools import pairwise

import numpy as np
from scipy import special

from app.stats.distributions import SAME_PROBABILITY, Floats, Numbers
from app.stats.families import FAMILIES, Family
from app.stats.fitted import NEGLIGIBLE, Fit
from app.stats.kernels import Kernel, Parameters
from app.stats.least_squares import Position, Residuals, minimise, search
from app.stats.points import Points
from app.stats.screening import promising

__all__ = [
    "FAMILIES",
    "Fit",
    "faithful_fit",
    "fit_all",
    "fit_mode_and_upper",
    "fit_points",
    "given_fit",
]

Point = tuple[float, float]

# Of candidates that fit equally well, the default is the earliest here: the plainest to explain.
_PREFERENCE = (
    "beta",
    "normal",
    "gamma",
    "lognormal",
    "mirror_gamma",
    "mirror_lognormal",
    "student_t",
    "skew_normal",
)
_EQUALLY_GOOD = 1e-6
_WILD_MISS = 0.25
# The search for a faithful fit is kept short. No beta is sought if its first guess misses a
# probability by this much, and no more than this many other families are.
_HOPELESS = 0.25
_MOST_TRIED = 2


@dataclass(frozen=True)
class _Answer:
    """The points as `stated`, and the points (x, p) that least squares works on."""

    stated: list[Point]
    x: Floats
    p: Floats
    lower: float
    upper: float
    log: bool = False


def fit_points(
    values: Numbers,
    probabilities: Numbers,
    *,
    lower: float = -math.inf,
    upper: float = math.inf,
    log: bool = False,
    family: str | None = None,
    on_values: bool = False,
) -> Fit:
    """Minimise sum((F(x) - p)^2) over the points with 0 < p < 1, as SHELF's `fitdist` does.

    Where those points do not settle a curve, the quarter points of the occupied bins join them.
    With no `family`, it is the family with a finite mean that comes closest to the points after
    truncation, however far that is. If `on_values`, a beta minimises sum((ppf(p) - x)^2) instead
    (Graziadio and Wilson); other families are unaffected.

    A poor fit shows in `Fit.misfit`. ValueError is for points that are no distribution, and for
    a family that does not suit the limits.
    """
    answer = _read(values, probabilities, lower, upper, log)
    with np.errstate(all="ignore"):
        if family is None:
            return _best_fit(answer)
        chosen = FAMILIES[family]
        if not chosen.suits(answer.lower, answer.upper):
            raise ValueError(f"The {chosen.name} family needs {chosen.requirement}.")
        return _fit(chosen, answer, on_values and family == "beta")


def faithful_fit(points: Points) -> Fit | None:
    """A least-squares fit that honours the points: the beta if it does, or else another family
    with a finite mean, the most promising first."""
    answer = _read(points.values, points.probabilities, points.lower, points.upper, points.log)
    others = _candidates(answer)
    with np.errstate(all="ignore"):
        if others[0].name == "beta" and (beta := _if_faithful(others.pop(0), answer, points)):
            return beta
        likely = promising(others, points, answer.x.tolist(), answer.p.tolist())[:_MOST_TRIED]
        return next(filter(None, (_if_faithful(family, answer, points) for family in likely)), None)


def _if_faithful(family: Family, answer: _Answer, points: Points) -> Fit | None:
    """A faithful fit is near the line through the outermost points, so one search finds it."""
    kernel = family.kernel
    u, p, starts = _problem(family, answer)
    residuals, outermost = _residuals(kernel, kernel.cdf, u, p), starts[: len(kernel.skews)]
    misfits = [max(map(abs, row)) for row in residuals(outermost).tolist()]
    misfit, start = min(zip(misfits, outermost, strict=True))
    if not misfit < _HOPELESS:
        return None
    fit = _assess(family, kernel.parameters(*minimise(residuals, start)[1]), answer)
    return fit if _portable(fit) and points.honoured_by(fit) else None


def _portable(fit: Fit) -> bool:
    """Whether other programs can draw from it. Excel has no skew normal that is cut off, and beta
    and gamma quantiles lose their digits at extreme shapes."""
    if fit.family == "skew_normal":
        return fit.cut_off < NEGLIGIBLE
    shapes = [fit.parameters[name] for name in ("alpha", "beta", "shape") if name in fit.parameters]
    return min(shapes, default=1.0) < 1e6 and max(shapes, default=1.0) < 1e12


def given_fit(points: Points, family: str, parameters: Parameters) -> Fit:
    """The fit with these parameters, and how far it is from the points."""
    answer = _read(points.values, points.probabilities, points.lower, points.upper, points.log)
    with np.errstate(all="ignore"):
        return _assess(FAMILIES[family], parameters, answer)


def fit_all(
    values: Numbers,
    probabilities: Numbers,
    *,
    lower: float = -math.inf,
    upper: float = math.inf,
    log: bool = False,
) -> list[Fit]:
    """A fit for each family that suits the limits, in the order of `FAMILIES`."""
    answer = _read(values, probabilities, lower, upper, log)
    with np.errstate(all="ignore"):
        return [_fit(f, answer) for f in FAMILIES.values() if f.suits(answer.lower, answer.upper)]


def fit_mode_and_upper(
    mode: float, value: float, *, lower: float = 0.0, upper: float = 1.0, level: float = 0.95
) -> Fit:
    """The beta with this mode whose quantile at `level` is `value` (Graziadio and Wilson).

    With m the mode on 0..1, a = 1 + m k and b = 1 + (1 - m) k, which is
    a = (1 + m (b - 2)) / (1 - m), and k is solved for. Of two solutions it is the more peaked.
    With none it is the nearest, and `misfit` says by how much it misses.
    """
    if not (lower <= mode <= upper and lower <= value <= upper and 0 < upper - lower < math.inf):
        raise ValueError("The mode and the value must lie between two finite limits.")
    m, u = (mode - lower) / (upper - lower), (value - lower) / (upper - lower)
    k = np.geomspace(1e-9, 1e15, 200)
    for _ in range(8):
        gaps = special.betainc(1 + m * k, 1 + (1 - m) * k, u) - level
        crossings = np.flatnonzero(gaps[:-1] * gaps[1:] <= 0)
        i = crossings[-1] if crossings.size else np.nanargmin(np.abs(gaps))
        best = float(k[i])
        k = np.linspace(k[max(i - 1, 0)], k[min(i + 1, k.size - 1)], 64)
    answer = _Answer([(value, level)], np.array([value]), np.array([level]), lower, upper)
    return _assess(FAMILIES["beta"], (1 + m * best, 1 + (1 - m) * best), answer)


def _read(
    values: Numbers, probabilities: Numbers, lower: float, upper: float, log: bool
) -> _Answer:
    lower, upper = float(max(lower, 0) if log else lower), float(upper)
    stated = [(float(x), float(p)) for x, p in zip(values, probabilities, strict=True)]
    if not all(x < y and p <= q + 1e-9 for (x, p), (y, q) in pairwise(stated)):
        raise ValueError("Values must rise, and probabilities must not fall.")
    if len(stated) < 2 or not -1e-9 < stated[0][1] < stated[-1][1] < 1 + 1e-9:
        raise ValueError("A fit needs two different probabilities between 0 and 1.")
    # A computed bin edge can pass a limit by a rounding error.
    slack = 1e-9 * (stated[-1][0] - stated[0][0])
    if not (
        math.isfinite(slack) and lower - slack <= stated[0][0] < stated[-1][0] <= upper + slack
    ):
        raise ValueError("Values must be finite and within the limits.")
    for end in (0, -1):
        stated[end] = min(max(stated[end][0], lower), upper), stated[end][1]
    used = _interior(stated)
    # A point on a limit says nothing about the parameters of a family that starts there.
    telling = [p for x, p in used if lower < x < upper]
    if not telling or telling[-1] - telling[0] < SAME_PROBABILITY:
        used = sorted(used + _quarter_points(stated, log))
    x, p = np.array(list(zip(*used, strict=True)))
    return _Answer(stated, x, p, lower, upper, log)


def _interior(stated: list[Point]) -> list[Point]:
    return [(x, p) for x, p in stated if SAME_PROBABILITY < p < 1 - SAME_PROBABILITY]


def _quarter_points(stated: list[Point], log: bool) -> list[Point]:
    return [
        (x ** (1 - t) * y**t if log and x > 0 else x + t * (y - x), p + t * (q - p))
        for (x, p), (y, q) in pairwise(stated)
        if q - p > SAME_PROBABILITY
        for t in (0.25, 0.5, 0.75)
    ]


def _candidates(answer: _Answer) -> list[Family]:
    early = ("beta", "lognormal") if answer.log else ()
    families = (FAMILIES[name] for name in sorted(_PREFERENCE, key=lambda name: name not in early))
    return [family for family in families if family.suits(answer.lower, answer.upper)]


def _best_fit(answer: _Answer) -> Fit:
    """Judge the curves as they will be shown: one that fits by passing a limit does not fit."""
    fits = [_fit(family, answer) for family in _candidates(answer)]
    x, p = np.array(sorted({*answer.stated, *zip(answer.x, answer.p, strict=True)})).T
    totals = np.fmin([np.sum((fit.cdf(x) - p) ** 2) for fit in fits], math.inf)
    return fits[int(np.argmax(totals <= totals.min() + _EQUALLY_GOOD))]


def _fit(family: Family, answer: _Answer, on_values: bool = False) -> Fit:
    """With chips 1, 1, 18, the points with 0 < p < 1 say nothing of where the 18 lie.

    So a curve that misses an end of the chips wildly is fitted again with the quarter points.
    """
    fit = _least_squares(family, answer, on_values)
    if fit.misfit <= _WILD_MISS:
        return fit
    interior = _interior(answer.stated)
    if fit.misfit_at in dict(interior) or len(interior) < answer.x.size:
        return fit
    x, p = np.array(sorted(interior + _quarter_points(answer.stated, answer.log))).T
    again = _least_squares(family, replace(answer, x=x, p=p), on_values)
    return again if again.misfit < fit.misfit else fit


def _problem(family: Family, answer: _Answer) -> tuple[Floats, Floats, list[Position]]:
    """The points as the family's kernel sees them, and where to search from."""
    kernel = family.kernel
    u = family.to_kernel(answer.x, answer.lower, answer.upper)
    p = answer.p
    if family.mirrored:
        u, p = u[::-1], 1 - p[::-1]
    lines = _lines(kernel.straighten(u).tolist(), special.ndtri(p).tolist())
    return u, p, [line + skew for line in lines for skew in kernel.skews]


def _least_squares(family: Family, answer: _Answer, on_values: bool) -> Fit:
    kernel = family.kernel
    u, p, (first, *others) = _problem(family, answer)
    residuals = _residuals(kernel, kernel.cdf, u, p)
    position = search(residuals, first, others)
    if on_values:
        gaps, width = _residuals(kernel, kernel.ppf, p, u), u[-1] - u[0]
        position = search(lambda positions: gaps(positions) / width, first, [position, *others])
    return _assess(family, kernel.parameters(*position), answer)


def _residuals(
    kernel: Kernel, curve: Callable[..., Floats], given: Floats, wanted: Floats
) -> Residuals:
    parameters = kernel.parameters

    def residuals(positions: Sequence[Position]) -> Floats:
        table = np.array([parameters(*position) for position in positions])
        # Slices are quicker than unpacking an array.
        if table.shape[1] == 2:
            return curve(given, table[:, :1], table[:, 1:]) - wanted
        return curve(given, table[:, :1], table[:, 1:2], table[:, 2:]) - wanted

    return residuals


def _lines(values: list[float], scores: list[float]) -> list[Position]:
    """Centres and spreads of lines through pairs of points on normal probability paper.

    Least squares has a minimum for each group of points that it can fit by giving up the others,
    so there is a line for each pair that spans the middle, outermost first, and for neighbours.
    """
    points = [(v, z) for v, z in zip(values, scores, strict=True) if math.isfinite(v)]
    pairs = [*zip(points[: (len(points) - 1) // 2], reversed(points), strict=False)]
    lines: list[Position] = []
    for (v, z), (w, y) in (*pairs, *pairwise(points)):
        if y - z > 1e-9 and w - v > 1e-250:
            spread = (w - v) / (y - z)
            lines.append((v - spread * z, spread))
    # The points can be too close to tell apart once they are measured from a distant limit.
    centre = points[0][0] if points else 0.0
    return lines or [(centre, 1e-15 * abs(centre) + 1e-15)]


def _assess(family: Family, parameters: Parameters, answer: _Answer) -> Fit:
    lower, upper, stated = answer.lower, answer.upper, answer.stated
    x = np.array([lower, upper, *[x for x, _ in stated], *answer.x.tolist()])
    below, above, *whole = family.cdf(x, parameters, lower, upper).tolist()
    if not above > below:
        below, above = 0.0, 1.0
    misfit, misfit_at = -1.0, math.nan
    for (value, p), f in zip(stated, whole, strict=False):
        shown = (f - below) / (above - below)
        if abs(shown - p) > misfit:
            misfit, misfit_at = abs(shown - p), value
    return Fit(
        family=family.name,
        parameters=dict(zip(family.parameter_names, parameters, strict=True)),
        lower=lower,
        upper=upper,
        kept=(below, above),
        sum_of_squares=math.dist(whole[len(stated) :], answer.p.tolist()) ** 2,
        # Rounded so that 1 - 0.95 does not count as over 0.05.
        misfit=round(misfit, 12),
        misfit_at=misfit_at,
    )
