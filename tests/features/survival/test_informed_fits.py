import numpy as np
import pytest
from scipy import optimize, stats

from app.domain.quantity import Quantity
from app.domain.statement import Statement
from app.features.survival.stats.beliefs import Belief
from app.features.survival.stats.families import MODELS
from app.features.survival.stats.fitting import fit_model
from app.features.survival.stats.patients import Patients
from app.stats.distributions import Stated
from app.stats.pooling import Mixture
from tests.features.survival.arms import (
    ARM,
    SCIPY,
    colon,
    cut,
    evenly,
    log_evidence,
    log_likelihood,
    weibull_grid,
)
from tests.reference import expected_rows, needs_data

PERCENT = Quantity("%", 0, 100)
LEVELS = (0.05, 0.5, 0.95)


def fitted_pool(*answers):
    return Mixture([Statement(answer, LEVELS).curve(PERCENT) for answer in answers])


def step_pool(*answers):
    ends = max(np.min(answers) - 3, 0), np.max(answers) + 3
    return Mixture([Statement(answer, LEVELS).stated(PERCENT, ends) for answer in answers])


@needs_data
def test_the_colon_trial_agrees_with_optim_on_flexsurvs_densities():
    rows = expected_rows("survival/expected_informed.csv")
    assert len(rows) == 9
    belief = Belief(5, stats.beta(52, 48))
    fits = {row["model"]: None for row in rows}
    fits = {key: fit_model(key, colon("observation"), [belief]) for key in fits}
    for row in rows:
        found = fits[row["model"]].survival(float(row["time"]))
        assert found == pytest.approx(float(row["survival"]), abs=2e-4)


def test_an_exponential_takes_a_belief_as_more_time_at_risk():
    """Beta(a, 1) has the density a exp(-rate (a - 1) T)."""
    events, exposure = ARM.after(0, 2)
    fitted = fit_model("exponential", ARM, [Belief(5, stats.beta(21, 1))])
    assert fitted.parameters["rate"] == pytest.approx(events / (exposure + 20 * 5), rel=1e-3)


def test_the_log_likelihood_is_of_the_patients_alone():
    fitted = fit_model("weibull", ARM, [Belief(5, stats.beta(70, 30))])
    alone = log_likelihood(SCIPY["weibull"](**fitted.parameters), ARM)
    assert (fitted.log_likelihood, fitted.aic) == pytest.approx((alone, 4 - 2 * alone))
    assert alone < fit_model("weibull", ARM).log_likelihood


POOLS = {
    "a far peak that is higher": {5: fitted_pool((30, 42, 55), (69.5, 70, 70.5))},
    "three camps": {5: fitted_pool((8, 10, 12), (27, 30, 33), (58, 60, 62))},
    "steps": {5: step_pool((20, 30, 38), (55, 57, 66), (10, 50, 70))},
    "a range that the data are outside": {5: step_pool((68, 75, 80))},
    "steps at two times": {
        5: step_pool((20, 30, 38), (55, 57, 66), (10, 50, 70)),
        10: step_pool((2, 6, 15), (30, 36, 40), (5, 20, 50)),
    },
    "camps at three times": {
        3: fitted_pool((55, 60, 65), (70, 74, 78)),
        5: fitted_pool((25, 30, 35), (55, 60, 65)),
        10: fitted_pool((1, 3, 8), (28, 35, 42)),
    },
}


@pytest.mark.parametrize("case", POOLS)
def test_no_point_of_a_grid_is_higher(case):
    beliefs = [Belief.in_percent(time, pool) for time, pool in POOLS[case].items()]
    fitted = fit_model("weibull", ARM, beliefs)
    shares = np.arange(0.001, 0.85, 0.002)
    models, values = weibull_grid(ARM, beliefs, np.geomspace(0.4, 3, 100), shares)
    found = log_evidence(SCIPY["weibull"](**fitted.parameters), ARM, beliefs)
    # A step is placed to within a cell of the belief's table, so the fit can give up that much.
    assert found >= values.max() - 0.01
    assert fitted.survival(5) == pytest.approx(models.sf(5)[values.argmax(), 0], abs=0.01)


@pytest.mark.parametrize("key", [key for key in MODELS if key != "exponential"])
def test_each_model_finds_the_higher_of_two_peaks(key):
    """SciPy climbs from our fit under each camp alone."""
    camps = [stats.beta(14, 26), stats.beta(1300, 700)]
    beliefs = [Belief(5, Mixture(camps))]

    def climbed(camp):
        start = np.array(list(fit_model(key, ARM, [Belief(5, camp)]).parameters.values()))
        return -optimize.minimize(
            lambda change: -log_evidence(SCIPY[key](*start * (1 + change / 100)), ARM, beliefs),
            0 * start,
            options={"maxiter": 3},
        ).fun

    found = log_evidence(SCIPY[key](**fit_model(key, ARM, beliefs).parameters), ARM, beliefs)
    assert found == pytest.approx(max(map(climbed, camps)), abs=1e-3)


def test_a_tie_wins_where_the_data_allow_it_and_not_where_they_do_not():
    def estimate(tie):
        belief = Belief.in_percent(5, step_pool((tie, tie, tie + 8), (20, 45, 70)))
        return fit_model("exponential", ARM, [belief]).survival(5)

    assert estimate(60) == pytest.approx(0.6, abs=1e-3)
    assert estimate(15) > 0.45


def test_one_value_alone_is_met():
    belief = Belief.in_percent(5, Stated([30, 30 + 1e-9], [0, 1]))
    assert fit_model("lognormal", ARM, [belief]).survival(5) == pytest.approx(0.3, abs=5e-4)


@pytest.mark.parametrize("key", ["exponential", "lognormal"])
@pytest.mark.parametrize("ends", [(0.5, 0.5), (0.3, 2), (2, 0.3)])
def test_an_infinite_density_at_an_end_does_not_outweigh_the_data(key, ends):
    patients = Patients(ARM.times, ARM.events * 10, ARM.censored * 10)
    fitted = fit_model(key, patients, [Belief(5, stats.beta(*ends))])
    assert fitted.survival(5) == pytest.approx(fit_model(key, patients).survival(5), abs=0.01)


def test_a_density_that_falls_to_zero_is_followed_to_tiny_survival():
    """Beta(2, 1) adds T to the time at risk, and here S(T) is near 1e-9."""
    events, exposure = ARM.after(0, 2)
    fitted = fit_model("exponential", ARM, [Belief(800, stats.beta(2, 1))])
    assert fitted.parameters["rate"] == pytest.approx(events / (exposure + 800), rel=1e-3)


def test_a_model_that_cannot_reach_the_experts_says_so():
    """An exponential has S(10) = S(5)^2, which is at most 0.36 here."""
    beliefs = [Belief(5, Stated([0.5, 0.6], [0, 1])), Belief(10, Stated([0.45, 0.5], [0, 1]))]
    assert "cannot reach what the experts allow" in fit_model("exponential", ARM, beliefs).reason
    assert fit_model("gompertz", ARM, beliefs).missed == []
    smooth = [Belief(5, stats.beta(550, 450)), Belief(10, stats.beta(500, 500))]
    assert fit_model("exponential", ARM, smooth).missed == [5, 10]


def test_a_belief_can_settle_what_the_data_leave_open_or_fail_to():
    patients = Patients.of([2] * 20, [1] * 5 + [0] * 15)
    fitted = fit_model("weibull", patients, [Belief(5, stats.beta(300, 700))])
    assert fitted.survival(5) == pytest.approx(0.3, abs=0.01)
    assert "not converge" in fit_model("weibull", patients, [Belief(5, stats.beta(1, 3))]).reason


def test_the_unit_of_time_changes_nothing():
    pool = POOLS["steps"][5]
    days = Patients(ARM.times * 365.25, ARM.events, ARM.censored)
    years = fit_model("gompertz", ARM, [Belief.in_percent(5, pool)])
    other = fit_model("gompertz", days, [Belief.in_percent(5 * 365.25, pool)])
    assert other.survival(10 * 365.25) == pytest.approx(years.survival(10), abs=1e-4)


def test_grouping_many_times_does_not_move_the_fit():
    patients = cut(evenly(stats.lognorm(1.5, scale=4), 20_000), 2)
    events, exposure = patients.after(0, 2)
    fitted = fit_model("exponential", patients, [Belief(5, stats.beta(201, 1))])
    assert fitted.survival(5) == pytest.approx(np.exp(-5 * events / (exposure + 1000)), abs=1e-4)
