from statistics import NormalDist

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from app.domain.quantity import Quantity
from app.domain.series import Scale
from app.services.forecasts import Forecast
from app.stats.forecasts.verification import LEVELS


def forecast(mean, sd, scale, quantity):
    return Forecast("", scale, quantity, 2015, np.array([mean]), np.array([sd]), 0, 0, 0)


def test_a_forecast_centred_on_its_limit_is_half_normal():
    """Closed form: the half-normal's quantile at p is the normal's at (1 + p) / 2."""
    halved = np.array([NormalDist(0, 2).inv_cdf((1 + p) / 2) for p in LEVELS])
    plain = forecast(0, 2, Scale.PLAIN, Quantity(lower=0))
    assert plain.quantiles(2016) == pytest.approx(halved)
    assert plain.chance_outside(2016) == 0.5
    logged = forecast(np.log(50), 2, Scale.LOG, Quantity(lower=0, upper=50))
    assert logged.quantiles(2016) == pytest.approx(50 * np.exp(-halved[::-1]))


def test_a_percentage_is_not_changed_by_its_own_limits():
    free, limited = (forecast(-6, 3, Scale.PERCENT, q) for q in (Quantity(), Quantity("%", 0, 100)))
    assert limited.quantiles(2016) == pytest.approx(free.quantiles(2016))
    assert forecast(-6, 3, Scale.PERCENT, Quantity(log=True)).quantiles(2016).min() > 0


@settings(derandomize=True, deadline=None)
@given(
    st.floats(-1e4, 1e4),
    st.sampled_from([0, 1e-14, 1e-3, 1, 1e3]),
    st.sampled_from(Scale),
    st.sampled_from([None, -5, 0, 0.25]),
    st.sampled_from([None, 0.5, 1, 100, 1e6]),
    st.booleans(),
)
def test_quantiles_rise_within_the_limits(mean, sd, scale, lower, upper, log):
    quantity = Quantity("", lower, upper, log)
    values = forecast(mean, sd, scale, quantity).quantiles(2016).tolist()
    ends = [quantity.support[0], *values, quantity.support[1]]
    assert np.isfinite(values).all()
    assert ends == sorted(ends)
