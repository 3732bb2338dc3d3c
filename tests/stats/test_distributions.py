import math

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import stats

from app.stats.distributions import Stated

P = np.linspace(0, 1, 41)


def test_bins_match_scipys_histogram_distribution():
    edges, counts = np.array([-1, 0, 0.5, 3]), np.array([2, 5, 3])
    ours = Stated(edges, [0, 0.2, 0.7, 1])
    theirs = stats.rv_histogram((counts, edges), density=False)
    x = np.linspace(-2.01, 4, 50)
    assert ours.cdf(x) == pytest.approx(theirs.cdf(x))
    assert ours.pdf(x) == pytest.approx(theirs.pdf(x))
    assert ours.ppf(P) == pytest.approx(theirs.ppf(P))
    assert ours.mean() == pytest.approx(theirs.mean())


def test_one_bin_on_a_log_scale_is_scipys_log_uniform():
    ours, theirs = Stated([1e-9, 10], [0, 1], log=True), stats.loguniform(1e-9, 10)
    x = np.array([-1, 0, 1.5e-9, 1e-4, 9, 11])
    assert ours.cdf(x) == pytest.approx(theirs.cdf(x))
    assert ours.pdf(x) == pytest.approx(theirs.pdf(x))
    assert ours.ppf(P) == pytest.approx(theirs.ppf(P), rel=1e-12, abs=0)
    assert ours.mean() == pytest.approx(theirs.mean())


def test_a_level_stretch_gives_its_middle_and_empty_ends_do_not_count():
    camps = Stated([0, 1, 2, 3, 8, 9, 10], [0, 0, 0.1 + 0.2, 0.1 + 0.2, 0.1 + 0.2, 1, 1])
    assert camps.ppf([0, 0.15, 0.3, 0.65, 1]) == pytest.approx([1, 1.5, 5, 8.5, 9])
    assert Stated([1, 10, 1000, 2000], [0, 0.5, 0.5, 1], log=True).ppf(0.5) == pytest.approx(100)


def test_a_stated_point_comes_back_exactly_and_no_probability_gives_nan():
    stated = Stated([0.1, 0.3, 0.7], [0, 0.05, 1], log=True)
    assert stated.ppf([0, 0.05, 1]).tolist() == [0.1, 0.3, 0.7]
    assert np.isnan(stated.ppf([-0.1, 1.1, math.nan])).all()


@pytest.mark.parametrize(
    ("values", "probabilities", "log"),
    [
        ([1, 1, 2], [0, 0.5, 1], False),
        ([1, 2], [0.05, 0.95], False),
        ([1, 2, 3, 4], [0, 0.6, 0.4, 1], False),
        ([0, 1], [0, 1], True),
        ([0, math.inf], [0, 1], False),
    ],
)
def test_points_that_are_no_distribution_are_rejected(values, probabilities, log):
    with pytest.raises(ValueError, match="must"):
        Stated(values, probabilities, log)


@given(st.lists(st.integers(0, 9), min_size=1, max_size=20).filter(any), st.booleans())
def test_cdf_undoes_ppf(chips, log):
    shares = np.cumsum([0, *np.divide(chips, sum(chips))])
    stated = Stated(np.arange(1, len(chips) + 2), shares, log)
    assert stated.cdf(stated.ppf(P)) == pytest.approx(P, abs=1e-11)
