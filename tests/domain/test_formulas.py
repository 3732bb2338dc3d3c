import math
from types import SimpleNamespace

import numpy as np
import pytest
from scipy import stats

from app.domain.formulas import formulas
from app.stats.distributions import Stated
from app.stats.fitted import Fit
from app.stats.fitting import fit_all, fit_points
from app.stats.pooling import Mixture

FIVE = [0.05, 0.25, 0.5, 0.75, 0.95]
LIMITS = [{"lower": -2, "upper": 8}, {"lower": -2}, {"upper": 8}, {}]
FITS = [fit for limits in LIMITS for fit in fit_all([-1.5, 0, 1.5, 3.5, 7], FIVE, **limits)]
STATED = [
    Stated([-3, -2, 0, 4, 5, 6], [0, 0, 0.3, 0.3, 1, 1]),
    Stated([1e-9, 1e-3, 1, 50], [0, 0.4, 0.4, 1], log=True),
]


def run(script):
    names = {}
    exec(script, names)
    return names["x"]


@pytest.mark.parametrize(
    "distribution", FITS + STATED, ids=lambda d: getattr(d, "family", "stated")
)
def test_python_turns_evenly_spread_uniforms_into_our_quantiles(distribution, monkeypatch):
    p = np.linspace(0.013, 0.987, 9)
    even = SimpleNamespace(uniform=lambda low=0, high=1, size=None: low + p * (high - low))
    monkeypatch.setattr(np.random, "default_rng", lambda seed: even)
    x = np.sort(run(formulas(distribution).python))
    assert x == pytest.approx(distribution.ppf(p), rel=1e-8)


def test_python_draws_from_a_pool():
    pool = Mixture([*FITS[:10], *STATED], np.arange(1, 13))
    x = run(formulas(pool, n=20_000).python)
    assert x.shape == (20_000,)
    assert stats.kstest(x, pool.cdf).pvalue > 0.001


def made(family, parameters, lower, upper, kept=(0, 1)):
    return Fit(family, parameters, lower, upper, kept, 0, 0, 0)


def test_excel_and_r_scale_shift_mirror_and_truncate():
    beta = formulas(made("beta", {"alpha": 2, "beta": 3.5}, -0.5, 0.25))
    assert beta.excel == "=-0.5+0.75*BETA.INV(RAND(),2,3.5)"
    assert beta.r.endswith("x <- -0.5 + 0.75 * qbeta(runif(n), 2, 3.5)\n")
    gamma = formulas(made("mirror_gamma", {"shape": 2, "rate": 4}, 9, 10, kept=(0.25, 1)))
    assert gamma.excel == "=10-GAMMA.INV(0.75*RAND(),2,1)/4"
    assert gamma.r.endswith("x <- 10 - qgamma(runif(n, 0, 0.75), 2, rate = 4)\n")


def test_excel_passes_over_empty_bins():
    assert formulas(STATED[0]).excel == "=CHOOSE(MATCH(RAND(),{0,0.3}),-2+2*RAND(),4+RAND())"


def test_excel_says_what_it_cannot_express():
    cut = fit_points([1, 4, 6, 8, 12], FIVE, lower=0, family="skew_normal")
    for distribution in (cut, Mixture([FITS[0], cut])):
        assert formulas(distribution).excel is None
        assert "skew normal" in formulas(distribution).excel_problem
    whole = made("skew_normal", {"location": 1, "scale": 5, "shape": -0.75}, -math.inf, math.inf)
    assert formulas(whole).excel == "=NORM.INV(RAND(),1,4)-3*ABS(NORM.INV(RAND(),0,1))"
    crowd = formulas(Mixture([FITS[0]] * 200))
    assert crowd.excel is None
    assert "too long" in crowd.excel_problem
