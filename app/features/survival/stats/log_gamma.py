"""The logarithm of a gamma variable, scaled as by Prentice (1974) so that Q = 0 is the normal."""

import math

import numpy as np
from scipy import special

from app.stats.distributions import Floats

_LOG_ROOT_TWO_PI = 0.5 * math.log(2 * math.pi)
# Closer to 0, the incomplete gamma function loses digits and Temme's expansion has them all.
_NEARLY_NORMAL = 3e-3


def _bend(y: Floats) -> Floats:
    """(exp(y) - 1 - y) / y^2."""
    series = 1 / 2 + y * (1 / 6 + y * (1 / 24 + y * (1 / 120 + y * (1 / 720 + y / 5040))))
    return np.where(np.abs(y) < 0.02, series, (np.expm1(y) - y) / y**2)


def _stirling_error(q: Floats) -> Floats:
    """What Stirling's formula leaves out of log Gamma(1 / q^2)."""
    r = q**2
    series = r * (1 / 12 - r**2 * (1 / 360 - r**2 * (1 / 1260 - r**2 / 1680)))
    exact = special.gammaln(1 / r) + (1 / r - 0.5) * np.log(r) + 1 / r - _LOG_ROOT_TWO_PI
    return np.where(r < 0.05, series, exact)


def log_density(w: Floats, q: Floats) -> Floats:
    """`w` has a row for each value of `q`, which is a column."""
    return -_LOG_ROOT_TWO_PI - _stirling_error(q) - w**2 * _bend(q * w)


def log_survival(w: Floats, q: Floats) -> Floats:
    """`w` has a row for each value of `q`, which is a column."""
    result = np.full(w.shape, np.nan)
    for rows, tail in (
        (np.abs(q[:, 0]) < _NEARLY_NORMAL, _nearly_normal),
        (q[:, 0] >= _NEARLY_NORMAL, _upper_tail),
        (q[:, 0] <= -_NEARLY_NORMAL, _lower_tail),
    ):
        if rows.any():
            result[rows] = tail(w[rows], q[rows])
    return result


def _nearly_normal(w: Floats, q: Floats) -> Floats:
    root = w * np.sqrt(2 * _bend(q * w))
    eta, normal = (q * root).clip(-1, 1), special.log_ndtr(-root)
    hazard = math.sqrt(2 / math.pi) / special.erfcx(root / math.sqrt(2))
    term = q * (-1 / 3 + eta / 12 - 2 * eta**2 / 135 - q**2 / 540)
    return np.asarray(normal + np.log1p(np.fmax(term * hazard, -0.9)))


def _upper_tail(w: Floats, q: Floats) -> Floats:
    shape, log_x, log_lower = _gamma_terms(w, q)
    tail = np.where(log_x < -40, -np.expm1(log_lower), special.gammaincc(shape, np.exp(log_x)))
    return np.log(tail)


def _lower_tail(w: Floats, q: Floats) -> Floats:
    shape, log_x, log_lower = _gamma_terms(w, q)
    return np.where(log_x < -40, log_lower, np.log(special.gammainc(shape, np.exp(log_x))))


def _gamma_terms(w: Floats, q: Floats) -> tuple[Floats, Floats, Floats]:
    """The shape, log x, and the log of the lower tail where x itself is too small to hold."""
    shape = q**-2.0
    log_x = q * w + np.log(shape)
    return shape, log_x, shape * log_x - special.gammaln(shape + 1)
