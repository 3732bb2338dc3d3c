import math

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import stats

from app.stats.distributions import Stated
from app.stats.fitting import fit_all, fit_points
from app.stats.pooling import Mixture, QuantileAverage, fit_pool, sample, seed_distance_weights

THREE = [0.05, 0.5, 0.95]
P = np.array([1e-6, 0.05, 0.25, 0.5, 0.75, 0.95, 1 - 1e-6])


def normal(mean, sd):
    return fit_points(stats.norm.ppf(THREE, mean, sd), THREE, family="normal")


def uniform(low, high):
    return Stated([low, high], [0, 1])


def test_a_pool_of_normals_matches_scipys_mixture():
    ours = Mixture([normal(0, 1), normal(6, 2)], [1, 3])
    theirs = stats.Mixture([stats.Normal(), stats.Normal(mu=6, sigma=2)], weights=[0.25, 0.75])
    x = np.linspace(-3, 12, 16)
    assert ours.cdf(x) == pytest.approx(theirs.cdf(x))
    assert ours.pdf(x) == pytest.approx(theirs.pdf(x))
    assert ours.ppf(P) == pytest.approx(theirs.icdf(P), rel=1e-9)
    assert ours.mean() == pytest.approx(4.5)
    assert ours.ppf([0, 1]).tolist() == [-math.inf, math.inf]
    assert ours.ppf(0.5).shape == ()


def test_two_camps_stay_apart_with_the_median_between_them():
    pool = Mixture([uniform(0, 1)] * 3 + [uniform(9, 10)] * 3)
    assert pool.ppf([0, 0.25, 0.5, 0.75, 1]) == pytest.approx([0, 0.5, 5, 9.5, 10])
    assert pool.pdf([0.5, 5, 9.5]) == pytest.approx([0.5, 0, 0.5])
    assert fit_pool(pool, lower=-5, upper=15).misfit > 0.05


def test_an_expert_without_weight_has_no_effect():
    wild = fit_points([1, 2, 4], THREE, lower=0, family="log_t")
    pool = Mixture([uniform(2, 4), wild], [1, 0])
    assert (pool.mean(), pool.ppf(1)) == (3, 4)


@pytest.mark.parametrize("weights", [[0, 0], [2, -1], [1], [1, math.nan]])
def test_unusable_weights_are_rejected(weights):
    with pytest.raises(ValueError, match="weight"):
        Mixture([uniform(0, 1), uniform(1, 2)], weights)


@given(st.lists(st.tuples(st.integers(-12, 12), st.integers(1, 9)), min_size=1, max_size=4))
def test_quantiles_are_accurate_across_orders_of_magnitude(experts):
    fits = [fit_points(np.array([1, 2, 5]) * 10.0**power, THREE, log=True) for power, _ in experts]
    pool = Mixture(fits, [weight for _, weight in experts])
    assert pool.cdf(pool.ppf(P)) == pytest.approx(P, rel=1e-9)


def test_samples_follow_the_pool_and_the_seed_and_keep_to_the_limits():
    parts = [*fit_all([0.2, 3, 9], THREE, lower=0, upper=10), uniform(9, 10)]
    pool = Mixture(parts, np.arange(1, 12))
    draws = pool.sample(50_000, np.random.default_rng(1))
    assert np.array_equal(draws, pool.sample(50_000, np.random.default_rng(1)))
    assert 0 <= draws.min() < draws.max() <= 10
    assert stats.kstest(draws, pool.cdf).pvalue > 0.001
    assert stats.kstest(draws[:2000], pool.cdf).pvalue > 0.001


def test_the_quantile_average_of_normals_is_the_normal_of_the_mean_parameters():
    ours, theirs = QuantileAverage([normal(-4, 1), normal(4, 5)], [3, 1]), stats.norm(-2, 2)
    x = np.linspace(-8, 4, 13)
    assert ours.ppf(P) == pytest.approx(theirs.ppf(P))
    assert ours.cdf(x) == pytest.approx(theirs.cdf(x))
    assert ours.pdf(x) == pytest.approx(theirs.pdf(x))
    assert ours.mean() == pytest.approx(-2)
    assert stats.kstest(sample(ours, 5000, np.random.default_rng(1)), theirs.cdf).pvalue > 0.001


def test_an_empty_bin_leaves_a_gap_in_the_quantile_average():
    average = QuantileAverage([Stated([0, 1, 9, 10], [0, 0.5, 0.5, 1]), uniform(0, 2)])
    x = [-1, 0.5, 2, 4, 5.5, 7]
    assert average.cdf(x) == pytest.approx([0, 0.25, 0.5, 0.5, 0.75, 1])
    assert average.pdf(x) == pytest.approx([0, 0.5, 0, 0, 0.5, 0])


def test_a_beta_fitted_to_a_pool_that_is_a_beta_recovers_it():
    # Beta(2, 3) = 0.4 Beta(3, 3) + 0.6 Beta(2, 4), by one step of Polya's urn.
    parts = [
        fit_points(stats.beta.ppf(THREE, a, b), THREE, lower=0, upper=1)
        for a, b in [(3, 3), (2, 4)]
    ]
    fit = fit_pool(Mixture(parts, [0.4, 0.6]), lower=0, upper=1)
    assert fit.parameters == pytest.approx({"alpha": 2, "beta": 3})
    assert fit.misfit < 1e-6


def test_seed_distance_weights_match_the_closed_form():
    # |N(0, 1)| < |N(0, 3)| with probability (2 / pi) arctan 3, as their ratio is Cauchy.
    answers = [[normal(0, 1)], [normal(0, 3)]]
    weights = seed_distance_weights(answers, [0.0], np.random.default_rng(1))
    assert weights[0] == pytest.approx(2 / math.pi * math.atan(3), abs=0.015)


def test_seed_distance_weights_draw_from_the_evidence_and_average_over_answered_seeds():
    answers = [[uniform(0, 1e-9), uniform(0, 1), None], [uniform(0.5, 0.5 + 1e-9), None, None]]
    weights = seed_distance_weights(answers, [uniform(0, 1), 7, 7], np.random.default_rng(1))
    assert weights == pytest.approx([(0.25 + 1) / 2, 0.75 / 2], abs=0.01)


def test_seed_distance_ties_are_split():
    # From so far away, every distance rounds to the same number.
    weights = seed_distance_weights([[uniform(0, 1)]] * 200, [1e30], np.random.default_rng(1))
    assert weights == pytest.approx(np.full(200, 1 / 200))
