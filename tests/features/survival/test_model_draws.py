import tracemalloc
from dataclasses import replace

import numpy as np
import pytest
from scipy import integrate, special, stats

from app.features.survival.stats.beliefs import Belief
from app.features.survival.stats.draws import parameter_draws
from app.features.survival.stats.families import MODELS
from app.features.survival.stats.fitting import fit_model
from app.features.survival.stats.likelihood import Likelihood
from app.features.survival.stats.patients import Patients
from app.features.survival.stats.proposal import Proposal
from app.stats.distributions import Stated
from app.stats.pooling import Mixture
from tests.features.survival.arms import ARM, SCIPY, cut, evenly, log_likelihood, weibull_grid


def drawn(key, patients=ARM, beliefs=(), count=10_000, seed=1):
    return parameter_draws(fit_model(key, patients, beliefs), count, np.random.default_rng(seed))


def largest_gap(draws, values, log_weights):
    """Between the draws' CDF and a weighted grid's. Chance alone gives about 0.01."""
    weights, at = np.exp(log_weights - log_weights.max()), np.quantile(draws, np.arange(1, 50) / 50)
    below = np.array([weights[values <= x].sum() for x in at]) / weights.sum()
    return np.abs(below - np.arange(1, 50) / 50).max()


@pytest.mark.parametrize("patients", [ARM, Patients.of([0.5, 2, 2], [1, 0, 0])])
@pytest.mark.parametrize("extra", [0, 20])
def test_the_exponentials_rate_has_a_gamma_posterior(patients, extra):
    """Its shape is the events, and a Beta(a, 1) belief adds (a - 1) T to the time at risk."""
    events, exposure = patients.after(0, 2)
    draws = drawn("exponential", patients, [Belief(5, stats.beta(extra + 1, 1))] * bool(extra))
    posterior = stats.gamma(events, scale=1 / (exposure + 5 * extra))
    assert stats.kstest(draws.parameters["rate"], posterior.cdf).statistic < 0.02
    assert draws.effective >= 10_000
    assert not draws.problem


POOLS = {
    "none": {},
    "two peaks": {5: Mixture([stats.beta(50, 150), stats.beta(1300, 700)], [0.3, 0.7])},
    "steps": {5: Stated([0.2, 0.3, 0.32, 0.5, 0.6, 0.7], [0, 0.1, 0.5, 0.5, 0.9, 1])},
    "two times": {
        5: Mixture([stats.beta(30, 70), stats.beta(60, 40)]),
        10: Stated([0.02, 0.1, 0.3, 0.4], [0, 0.4, 0.5, 1]),
    },
}


@pytest.mark.parametrize("case", POOLS)
def test_weibull_draws_agree_with_a_grid(case):
    beliefs = [Belief(time, pool) for time, pool in POOLS[case].items()]
    shares = np.arange(0.0005, 0.85, 0.001)
    models, logs = weibull_grid(ARM, beliefs, np.geomspace(0.4, 3.5, 50), shares)
    # Draws are flat in log shape and log H(5), and the grid is even in S(5).
    share = models.sf(5)[:, 0]
    logs -= np.log(-share * np.log(share))
    draws = drawn("weibull", ARM, beliefs).survival([5, 10])
    assert largest_gap(draws[:, 0], share, logs) < 0.025
    assert largest_gap(draws[:, 1], models.sf(10)[:, 0], logs) < 0.025
    lower_camp = np.exp(special.logsumexp(logs[share < 0.45]) - special.logsumexp(logs))
    assert 0.1 < lower_camp < 0.9
    assert np.mean(draws[:, 0] < 0.45) == pytest.approx(lower_camp, abs=0.015)


def test_generalised_gamma_draws_agree_with_a_grid():
    patients = cut(np.ceil(evenly(stats.gamma(2), 60) * 2) / 2, 4)
    axes = np.linspace(-1.2, 0.6, 24), np.linspace(-1.4, 0.9, 30), np.arange(-3.95, 4, 0.1)
    level, slope, q = (each.reshape(-1, 1) for each in np.meshgrid(*axes))
    sigma = 1 / (np.exp(slope) * np.hypot(1, q))
    mu = np.average(np.log(patients.times), weights=patients.events) - level / np.exp(slope)
    logs = log_likelihood(SCIPY["generalised_gamma"](mu, sigma, q), patients)
    weights = special.softmax(logs + stats.cauchy.logpdf(q[:, 0]))
    draws = drawn("generalised_gamma", patients).parameters["Q"]
    for cut_at in (-0.5, 0, 0.5, 1):
        assert np.mean(draws < cut_at) == pytest.approx(weights[q[:, 0] < cut_at].sum(), abs=0.02)


def test_draws_stay_where_the_experts_allow():
    share = drawn("lognormal", ARM, [Belief(5, POOLS["steps"][5])]).survival(5)
    assert 0.2 <= share.min() < share.max() <= 0.7
    assert not ((share > 0.3201) & (share < 0.4999)).any()


def test_a_tie_keeps_its_chance():
    """Half the belief is on 0.5, and is weighted by the likelihood there against its mean."""
    belief = Belief(5, Stated([0.3, 0.5, 0.5 + 1e-12, 0.7], [0, 0.25, 0.75, 1]))
    events, exposure = ARM.after(0, 2)
    grid = np.linspace(0.3, 0.7, 4001)
    data = stats.gamma(events, scale=5 / exposure).pdf(-np.log(grid)) / grid
    wanted = data[2000] * (1 + 0.005 / 0.4) / (data[2000] + data.mean())
    share = drawn("exponential", ARM, [belief]).survival(5)
    assert np.mean(np.abs(share - 0.5) <= 0.0026) == pytest.approx(wanted, abs=0.015)


def test_a_seed_fixes_the_draws_and_their_order_is_random():
    first, again, other = (drawn("gompertz", count=500, seed=s).survival(5) for s in (1, 1, 2))
    assert first.tolist() == again.tolist() != other.tolist()
    assert abs(np.corrcoef(first[1:], first[:-1])[0, 1]) < 0.15


def test_draws_that_miss_the_evidence_say_so():
    fitted = fit_model("exponential", ARM, [Belief(5, POOLS["steps"][5])])
    astray = Proposal.around(np.array([[150.0]]), np.array([[[1e10]]]))
    draws = parameter_draws(replace(fitted, proposal=astray), 100, np.random.default_rng(1))
    assert "intervals are unreliable" in draws.problem


@pytest.mark.parametrize("key", MODELS)
def test_grouped_times_give_draws_their_exact_weights(key):
    rng = np.random.default_rng(1)
    patients = cut(rng.lognormal(0, 1.5, 5000), rng.uniform(0, 5, 5000))
    points, exact = drawn(key, patients, count=20).points, Likelihood.of(MODELS[key], patients)
    with np.errstate(all="ignore"):
        assert np.ptp(exact(points) - exact.grouped(points)) < 0.005


@pytest.mark.parametrize("discount", [0, 0.035])
@pytest.mark.parametrize("horizon", [0.1, 10, 5000])
def test_the_exponentials_restricted_mean(horizon, discount):
    draws = drawn("exponential", count=200)
    rate = draws.parameters["rate"] + np.log1p(discount)
    wanted = -np.expm1(-rate * horizon) / rate
    assert draws.restricted_mean(horizon, discount) == pytest.approx(wanted, rel=1e-6)


@pytest.mark.parametrize("shape", [0.2, 1.3, 8, 300])
def test_the_weibulls_restricted_mean_is_an_incomplete_gamma(shape):
    draws = drawn("weibull", cut(evenly(stats.weibull_min(shape), 60), 1.5), count=200)
    k, scale = draws.parameters.values()
    with np.errstate(over="ignore"):
        wanted = scale * special.gamma(1 + 1 / k) * special.gammainc(1 / k, (30 / scale) ** k)
    assert draws.restricted_mean(30) == pytest.approx(wanted, rel=1e-5)


@pytest.mark.parametrize("key", MODELS)
def test_restricted_means_agree_with_scipys_quadrature(key):
    fitted = fit_model(key, ARM)
    model = SCIPY[key](**fitted.parameters)
    with np.errstate(divide="ignore"):
        wanted = integrate.quad(lambda t: np.exp(model.logsf(t)) / 1.035**t, 0, 40)[0]
    assert fitted.restricted_mean(40, 0.035) == pytest.approx(wanted, rel=1e-6)


def test_bands_for_many_draws_and_times_need_little_memory():
    draws, times = drawn("weibull"), np.arange(1200) / 12
    tracemalloc.start()
    try:
        band = draws.quantiles(times, [0.025, 0.975])
        peak = tracemalloc.get_traced_memory()[1]
    finally:
        tracemalloc.stop()
    assert peak < 10_000 * 1200 * 8 / 4
    assert band[:, 60] == pytest.approx(np.quantile(draws.survival(5), [0.025, 0.975]))
