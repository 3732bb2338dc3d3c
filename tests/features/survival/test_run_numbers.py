"""The numerics that only a run uses."""

import numpy as np
import pytest
from scipy import stats

from app.domain.column_values import TimeUnit
from app.domain.errors import Invalid
from app.features.survival.rules.run_choices import (
    cycle_ends,
    read_choices,
    time_key,
    usual_entries,
)
from app.features.survival.stats.draws import parameter_draws
from app.features.survival.stats.families import MODELS
from app.features.survival.stats.fitting import fit_model
from app.features.survival.stats.from_parameters import survival_from
from app.features.survival.stats.patients import Patients
from app.features.survival.stats.scores import LEVELS, crps, expected_distance

USUAL = usual_entries(TimeUnit.YEARS, 2, [5, 10])


@pytest.mark.parametrize("observed", [50, 53, 41, 90])
def test_scores_of_a_normal_match_their_closed_forms(observed):
    """E|X - y| is a folded normal's mean. CRPS is that less E|X - X2| / 2, or sd / sqrt(pi)."""
    quantiles, z = stats.norm(50, 5).ppf(LEVELS), (observed - 50) / 5
    distance = 5 * (z * (2 * stats.norm.cdf(z) - 1) + 2 * stats.norm.pdf(z))
    assert expected_distance(quantiles, observed) == pytest.approx(distance, abs=0.002)
    assert crps(quantiles, observed) == pytest.approx(distance - 5 / np.sqrt(np.pi), abs=0.002)


def test_a_single_value_scores_its_error_and_misses_do_not_tie():
    assert crps(np.full(len(LEVELS), 40.0), 47) == pytest.approx(7)
    uniform = 40 + 20 * LEVELS
    assert [expected_distance(uniform, value) for value in (10, 20)] == pytest.approx([40, 30])


@pytest.mark.parametrize("model", MODELS)
def test_stored_parameters_give_the_curves_that_were_drawn(model):
    rng = np.random.default_rng(3)
    times = 20 * rng.weibull(1.3, 150)
    draws = parameter_draws(fit_model(model, Patients.of(times.clip(0, 24), times < 24)), 200, rng)
    at = np.array([0, 0.1, 6, 24, 120, 480])
    assert survival_from(model, draws.parameters, at) == pytest.approx(draws.survival(at), abs=1e-8)


def test_cycles_are_whole_and_cover_the_horizon():
    assert cycle_ends(40, 1 / 12)[[0, 12, -1]].tolist() == [0, 1, 40]
    assert len(cycle_ends(40, 1 / 12)) == 481
    assert cycle_ends(10, 3).tolist() == [0, 3, 6, 9, 12]


def test_a_time_is_known_in_any_unit():
    assert time_key(5, TimeUnit.YEARS) == time_key(60, TimeUnit.MONTHS)


@pytest.mark.parametrize(
    ("unit", "end", "asked", "horizon", "cycle"),
    [
        ("years", 2, [5, 10], 10, 1 / 12),
        ("months", 23.9, [], 100, 1),
        ("months", 3, [12], 12, 7 / 30.4375),
        ("days", 28, [90], 90, 1),
        ("years", 60, [], 150, 1 / 12),
    ],
)
def test_the_usual_settings_suit_the_trial_and_are_accepted(unit, end, asked, horizon, cycle):
    choices = read_choices(usual_entries(TimeUnit(unit), end, asked), MODELS, ["a"])
    assert choices.lengths_in(TimeUnit(unit)) == pytest.approx((horizon, cycle))


@pytest.mark.parametrize("typed", ["1.1250", "2,5", "0.001", "12.5000"])
def test_remembered_settings_are_read_as_they_were(typed):
    choices = read_choices(USUAL | {"horizon": typed, "cycle": typed}, MODELS, ["a"])
    assert read_choices(choices.to_entries(), MODELS, ["a"]) == choices


@pytest.mark.parametrize(
    ("changes", "field", "words"),
    [
        ({"horizon": ""}, "horizon", "Enter the horizon"),
        ({"horizon": "-1"}, "horizon", "above 0"),
        ({"cycle": "0"}, "cycle", "above 0"),
        ({"horizon": "480"}, "horizon", "at most 150 years"),
        ({"cycle": "28", "cycle_unit": "years"}, "cycle", "longer than the horizon"),
        ({"cycle_unit": "days"}, "cycle", "at most 3,000 cycles"),
        ({"draws": "7000"}, "draws", "at most 6,666 draws"),
        ({"leading": "spline"}, "leading", "Choose one"),
    ],
)
def test_settings_that_cannot_be_run_say_why(changes, field, words):
    with pytest.raises(Invalid) as refusal:
        read_choices(USUAL | changes, MODELS, ["a", "b", "c"])
    assert words in refusal.value.problems[field]
