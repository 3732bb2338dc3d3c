import numpy as np
import pytest
from scipy import optimize, stats

from app.features.survival.stats import log_gamma
from app.features.survival.stats.families import MODELS
from app.features.survival.stats.fitting import Fitted, NotFitted, fit_model
from app.features.survival.stats.from_parameters import survival_from
from app.features.survival.stats.likelihood import time_for_events_at_zero
from app.features.survival.stats.patients import Patients
from tests.features.survival.arms import ARM, SCIPY, colon, cut, evenly, log_likelihood
from tests.reference import expected_rows, needs_data

WEIBULL = evenly(stats.weibull_min(1.3), 400)
HARD = {
    "heavy censoring": cut(evenly(stats.weibull_min(1.3), 5000), 0.008),
    "one event": Patients.of([0.5] + [2] * 99, [1] + [0] * 99),
    "ties": cut(np.ceil(WEIBULL * 3), 5),
    "events at one time, then censoring": Patients.of([1] * 5 + [2] * 15, [1] * 5 + [0] * 15),
    "plateau": cut(np.r_[WEIBULL, [99] * 400], 20),
    "twenty orders of magnitude": cut(evenly(stats.lognorm(8), 200), 1e5),
    "one far patient": Patients.of(np.r_[WEIBULL, 1e6], [1] * 400 + [0]),
}


@needs_data
def test_the_colon_trial_agrees_with_r_flexsurv():
    rows = expected_rows("survival/expected_fits.csv")
    assert len(rows) == 42
    for row in rows:
        fitted = fit_model(row["model"], colon(row["arm"]))
        assert fitted.survival(float(row["time"])) == pytest.approx(
            float(row["survival"]), abs=1e-4
        )
        assert fitted.aic == pytest.approx(float(row["aic"]), abs=1e-6)
        assert fitted.log_likelihood >= float(row["log_likelihood"]) - 1e-10


def test_the_exponential_is_events_over_time_at_risk():
    events, exposure = ARM.after(0, 2)
    fitted = fit_model("exponential", ARM)
    assert fitted.parameters == pytest.approx({"rate": events / exposure}, rel=1e-5)
    assert fitted.aic == pytest.approx(2 - 2 * events * (np.log(events / exposure) - 1))


@pytest.mark.parametrize("key", MODELS)
def test_parameters_mean_what_they_do_in_scipy(key):
    fitted, times = fit_model(key, ARM), np.array([0.01, 1, 5, 12])
    theirs = SCIPY[key](**fitted.parameters)
    assert fitted.survival(times) == pytest.approx(np.exp(theirs.logsf(times)))
    assert fitted.log_likelihood == pytest.approx(log_likelihood(theirs, ARM))
    assert survival_from(key, fitted.curve.parameters, times)[0] == pytest.approx(
        fitted.survival(times)
    )
    assert fitted.survival(0) == 1


@pytest.mark.parametrize("case", HARD)
@pytest.mark.parametrize("key", [key for key in MODELS if key != "generalised_gamma"])
def test_scipy_cannot_improve_a_fit_to_hard_data(key, case):
    fitted = fit_model(key, HARD[case])
    found = np.array(list(fitted.parameters.values()))

    def loss(change):
        return -log_likelihood(SCIPY[key](*found * np.exp(change)), HARD[case])

    assert -loss(0) == pytest.approx(fitted.log_likelihood)
    better = optimize.minimize(loss, 0 * found, options={"maxiter": 3})
    assert -better.fun <= fitted.log_likelihood + 1e-6


@pytest.mark.parametrize("key", MODELS)
@pytest.mark.parametrize("factor", [365.25, 1e-100, 1e100])
def test_the_unit_of_time_changes_nothing(key, factor):
    usual = fit_model(key, ARM)
    other = fit_model(key, Patients(ARM.times * factor, ARM.events, ARM.censored))
    assert other.survival(8 * factor) == pytest.approx(usual.survival(8), abs=1e-6)
    shift = ARM.event_count * np.log(factor)
    assert other.log_likelihood + shift == pytest.approx(usual.log_likelihood)


def test_a_plateau_gives_a_negative_gompertz_shape():
    fitted = fit_model("gompertz", HARD["plateau"])
    assert fitted.parameters["shape"] < 0
    assert fitted.survival(1e9) == pytest.approx(0.5, abs=0.01)


def test_the_generalised_gamma_passes_through_the_lognormal():
    """Log times that are symmetric give Q = 0, and the lognormal's closed form."""
    times = evenly(stats.lognorm(0.7, scale=3), 200)
    fitted = fit_model("generalised_gamma", Patients.of(times, np.ones(200)))
    wanted = {"mu": np.log(3), "sigma": np.log(times).std(), "Q": 0}
    assert fitted.parameters == pytest.approx(wanted, abs=1e-5)


@pytest.mark.parametrize("q", [-8, -1, -0.1, -0.0031, -0.0029, 0.0029, 0.0031, 0.2, 0.3, 8])
def test_prentices_form_is_scipys_loggamma(q):
    w = np.linspace(-3.5, 3.5, 15)
    gamma, x = stats.loggamma(q**-2.0), q * w - np.log(q**2)
    with np.errstate(all="ignore"):
        terms = w[None], np.array([[q]], dtype=float)
        survival, density = log_gamma.log_survival(*terms)[0], log_gamma.log_density(*terms)[0]
    assert np.exp(survival) == pytest.approx(gamma.sf(x) if q > 0 else gamma.cdf(x), abs=1e-11)
    assert np.exp(density) == pytest.approx(gamma.pdf(x) * abs(q), abs=1e-8)


@pytest.mark.parametrize(
    ("times", "way"),
    [(np.arange(1.0, 101), "rises to 10"), (evenly(stats.pareto(1), 200), "falls to -10")],
)
def test_a_generalised_gamma_that_runs_off_is_not_fitted(times, way):
    """The uniform and the Pareto are its limits as Q goes to plus and minus infinity."""
    result = fit_model("generalised_gamma", Patients.of(times, np.ones(len(times))))
    assert f"as Q {way}" in result.reason


@pytest.mark.parametrize(
    "patients",
    [
        Patients.of([3], [1]),
        Patients.of([2] * 20, [1] * 20),
        Patients.of([2] * 20, [1] * 5 + [0] * 15),
        Patients.of([0.5, 1, 2], [0, 0, 1]),
    ],
)
def test_events_only_at_the_last_time_fit_only_the_exponential(patients):
    """Any other likelihood grows without limit as the curve steepens there."""
    exponential, *others = (fit_model(key, patients) for key in MODELS)
    assert isinstance(exponential, Fitted)
    assert all(isinstance(each, NotFitted) and "step" in each.reason for each in others)


def test_no_events_or_no_time_is_a_reason():
    assert "No patient" in fit_model("weibull", Patients.of([1, 2], [0, 0])).reason
    assert "time is 0" in fit_model("weibull", Patients.of([0, 0], [1, 0])).reason


@pytest.mark.parametrize("key", ["exponential", "weibull", "lognormal"])
def test_at_time_zero_censoring_adds_nothing_and_events_move_half_way(key):
    def with_first(time, events, censored):
        first = (time, ARM.times), (events, ARM.events), (censored, ARM.censored)
        return Patients(*(np.r_[each] for each in first))

    assert time_for_events_at_zero(with_first(0, 0, 3)) is None
    assert fit_model(key, with_first(0, 0, 3)).parameters == fit_model(key, ARM).parameters
    assert time_for_events_at_zero(with_first(0, 1, 3)) == ARM.times[0] / 2
    moved = fit_model(key, with_first(ARM.times[0] / 2, 1, 0))
    assert fit_model(key, with_first(0, 1, 3)).parameters == moved.parameters


def test_many_distinct_times_give_the_exact_maximum():
    """Without censoring, the lognormal's is the mean and deviation of the log times."""
    times = np.random.default_rng(1).weibull(0.8, 20_000)
    fitted = fit_model("lognormal", Patients.of(times, np.ones(len(times))))
    wanted = {"meanlog": np.log(times).mean(), "sdlog": np.log(times).std()}
    assert fitted.parameters == pytest.approx(wanted, abs=1e-6)
