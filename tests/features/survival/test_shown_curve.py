"""The curve that experts are shown, and the constant-hazard scenario."""

import math

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import stats

from app.domain.column_values import TimeUnit
from app.domain.errors import Refused
from app.features.survival.rules.shown_curve import shown_curve
from app.features.survival.stats.patients import Patients
from app.features.survival.stats.scenario import constant_hazard

YEARS = TimeUnit.YEARS


def test_without_censoring_it_is_the_share_left():
    """One of 100 dies in each of the years 1 to 100, so ten are at risk in year 91."""
    curve = shown_curve(Patients.of(range(1, 101), [1] * 100), YEARS)
    assert curve["steps"][-1][:2] == pytest.approx([91, 0.09])
    assert curve["at_risk"] == [(0, 100), (20, 81), (40, 61), (60, 41), (80, 21), (91, 10)]
    # After year 45, 46 die: they spend 1 to 46 years at risk, and the other nine 46 each.
    late = {"start": 45, "survival": 0.55, "events": 46, "exposure": 46 * 47 / 2 + 9 * 46}
    assert {name: curve["late"][name] for name in late} == pytest.approx(late)


@pytest.mark.parametrize(
    ("chosen", "cause"),
    [
        ({"end": 200}, "Nobody is left"),
        ({"late_from": 95}, "must start before its curve ends, at 91 years"),
        ({"end": 50.9, "late_from": 50.1}, "no events between 50.1 years and 50.9 years"),
    ],
)
def test_a_choice_that_does_not_suit_names_its_cause(chosen, cause):
    with pytest.raises(Refused, match=cause):
        shown_curve(Patients.of(range(1, 101), [1] * 100), YEARS, **chosen)


@given(st.integers(0, 10_000), st.integers(40, 400), st.floats(1e-2, 1e4))
def test_any_curve_falls_within_its_interval_to_the_estimate_at_its_end(seed, count, scale):
    """SciPy's `ecdf` is the reference."""
    rng = np.random.default_rng(seed)
    died, left = scale * rng.exponential(size=count), scale * rng.uniform(0.2, 2, count)
    curve = shown_curve(Patients.of(np.minimum(died, left), died <= left), YEARS)
    times, survival, low, high = np.array(curve["steps"]).T
    assert (np.diff(times) > 0).all()
    assert (np.diff(survival) <= 0).all()
    assert ((low > 0) & (low <= survival) & (survival <= high) & (high <= 1)).all()
    data = stats.CensoredData.right_censored(np.minimum(died, left), died > left)
    assert survival == pytest.approx(stats.ecdf(data).sf.evaluate(times))
    assert curve["at_risk"][-1][1] >= 10


def test_the_scenario_has_the_interval_of_either_source_of_doubt_alone():
    """Each is then a monotone function of one normal, so its quantiles are closed forms."""
    z = stats.norm.ppf(0.975)
    only_hazard = constant_hazard(0.9, 0, 25, 250, [4])[:, 0]
    hazards = 0.1 * np.exp(np.array([0, z, -z]) / 5)
    assert only_hazard == pytest.approx(0.9 * np.exp(-4 * hazards), abs=0.003)
    only_start = constant_hazard(0.6, 0.1, 10**12, 1e13, [4])[:, 0]
    starts = 0.6 * np.exp(np.array([0, -z, z]) / 10)
    assert only_start == pytest.approx(starts * math.exp(-0.4), abs=0.003)
