import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import stats

from app.stats.fitted import Fit
from app.stats.shares import draw_shares, mean_shares


def betas(*pairs):
    return [Fit("beta", {"alpha": a, "beta": b}, 0, 1, (0, 1), 0, 0, 0) for a, b in pairs]


# A Dirichlet(2, 3, 5) is the chain Beta(2, 3 + 5), Beta(3, 5) (Connor and Mosimann 1969).
DIRICHLET = [betas((2, 8), (3, 5))]


def test_a_chain_can_be_a_dirichlet():
    drawn = draw_shares(DIRICHLET, 20_000, np.random.default_rng(1))
    assert mean_shares(DIRICHLET)[0] == pytest.approx([0.2, 0.3, 0.5])
    for column, alpha in zip(drawn.T, (2, 3, 5), strict=True):
        assert stats.kstest(column, stats.beta(alpha, 10 - alpha).cdf).pvalue > 0.01


def test_a_pool_keeps_each_experts_chain_together():
    high, low = betas((900, 100), (900, 100)), betas((100, 900), (100, 900))
    drawn = draw_shares([high, low], 10_000, np.random.default_rng(1), [3, 1])
    assert ((drawn[:, 0] > 0.5) == (drawn[:, 1] > drawn[:, 2])).all()
    assert (drawn[:, 0] > 0.5).mean() == pytest.approx(0.75, abs=0.02)


@pytest.mark.parametrize("weights", [[0], [-1], [1, 1]])
def test_weights_must_make_a_pool(weights):
    with pytest.raises(ValueError, match="needs a weight"):
        draw_shares(DIRICHLET, 1, np.random.default_rng(1), weights)


@given(st.lists(st.tuples(st.floats(1e-4, 1e9), st.floats(1e-4, 1e9)), min_size=1, max_size=29))
def test_every_draw_adds_to_one(chain):
    drawn = draw_shares([betas(*chain)], 50, np.random.default_rng(1))
    assert (drawn >= 0).all()
    assert drawn.sum(axis=1) == pytest.approx(1, abs=1e-12)
