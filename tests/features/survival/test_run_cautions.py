"""Which model leads a run, and what its first card says against that model."""

import math

import numpy as np
import pytest
from scipy import optimize, stats

from app.domain.column_values import Endpoint, TimeUnit
from app.features.survival.analysis.leading import leading_model
from app.features.survival.charts.curves import Line, survival_figure
from app.features.survival.report.cautions import crossings
from tests.cast import read_csv
from tests.features.survival.run_steps import answer, run
from tests.features.survival.steps import Trial, invented_table
from tests.features.survival.test_runs import ONE_ARM, number, rows, said
from tests.reference import DATA, needs_data

pytestmark = pytest.mark.usefixtures("run_in_this_process")


def first_card(trial, url):
    return said(trial, url).split("Restricted mean survival to")[1].split("The curves are")[0]


@pytest.mark.parametrize(
    ("totals", "leads"),
    [
        ({"generalised_gamma": 100, "weibull": 101.9, "lognormal": 101.5}, "lognormal"),
        ({"generalised_gamma": 100, "lognormal": 102.1}, "generalised_gamma"),
        ({"weibull": 100, "exponential": 102}, "exponential"),
        ({"generalised_gamma": 100, "weibull": 101.5, "exponential": 103}, "weibull"),
    ],
)
def test_the_simplest_model_within_2_of_the_lowest_aic_leads(totals, leads):
    assert leading_model(totals) == leads


def test_curves_cross_only_if_each_is_clearly_above_the_other():
    gaps = {0: 0, 1: 0.1, 2: 0.001, 3: -0.003, 4: -0.1, 5: 0.001, 6: -0.1}
    assert list(crossings(gaps)) == pytest.approx([2.25])
    assert not list(crossings({0: 0, 1: -0.004, 2: 0.2}))


@pytest.mark.parametrize(("horizon", "phone", "wide"), [(30, [], [0, 2]), (12, [0, 2], [0, 1, 2])])
def test_the_numbers_at_risk_reach_the_end_of_the_curve_or_are_left_out(horizon, phone, wide):
    counts = [(0, 315), (0.5, 310), (1, 291), (1.5, 263), (2, 239)]
    line = Line("Model", [(0, 1), (horizon, 0.1)])
    figure = survival_figure([line], Endpoint.DEATH, TimeUnit.YEARS, at_risk=counts)
    for drawn, times in ((figure, phone), (figure["wide"], wide)):
        assert [x for trace in drawn["data"] if "text" in trace for x in trace["x"]] == times
        assert bool(drawn["layout"]["annotations"]) == bool(times)


def test_hazards_bic_and_the_mean_of_the_draws_match_closed_forms(study):
    """The population's hazard is 0.01 until 6 years and 0.35 after, and the arm's is 0.3. The
    exponential's drawn rate is a gamma's, so mean survival at t is (1 + t / exposure)^-events."""
    trial = Trial(study, ONE_ARM, times=None)
    table = f"years,survival\n0,1\n6,{math.exp(-0.06)}\n20,{math.exp(-0.06 - 0.35 * 14)}"
    trial.add_population(table.encode())
    url, which = run(trial, horizon=20), {"model": "exponential"}
    [fit] = rows(trial, url, "fits", **which)
    assert float(fit["hazard_below_population_from"]) == pytest.approx(6, abs=0.02)
    assert fit["above_population_from"] == ""
    card = first_card(trial, url)
    assert "below the general population's for control from about 6 years" in card
    assert "The 7 plain models give" in card
    assert "The draws" not in card

    patients = read_csv(ONE_ARM)
    events, exposure = (sum(float(row[name]) for row in patients) for name in ("event", "time"))
    bic = math.log(120) - 2 * events * (math.log(events / exposure) - 1)
    assert (float(fit["bic"]), fit["bic_n"]) == (pytest.approx(bic), "120")
    mean = exposure / (events - 1) * (1 - (1 + 20 / exposure) ** (1 - events))
    drawn = number(trial, url, "restricted-means", "mean_of_draws", **which)
    assert drawn == pytest.approx(mean, abs=0.04)

    # The lognormal's hazard falls, and so comes to meet a constant one.
    trial.add_population(f"years,survival\n0,1\n20,{math.exp(-0.12 * 20)}".encode())
    url = run(trial, horizon=20)
    mu, sigma = (float(r["estimate"]) for r in rows(trial, url, "parameters", model="lognormal"))
    curve = stats.lognorm(sigma, scale=np.exp(mu))
    meets = optimize.brentq(lambda time: curve.pdf(time) / curve.sf(time) - 0.12, 2, 20)
    found = number(trial, url, "fits", "hazard_below_population_from", model="lognormal")
    assert found == pytest.approx(meets, abs=0.03)
    assert f"lognormal from about {meets:.2g} years" in said(trial, url)
    assert "Take care" not in first_card(trial, url)


def test_each_of_several_differences_says_how_it_depends_on_the_model(study):
    trial = Trial(study, invented_table({"a": 0.3, "b": 0.2, "c": 0.5}), times=None)
    _, first, second = first_card(trial, run(trial)).split("The difference, ")
    assert (first[:9], second[:9]) == ("b minus a", "c minus a")
    assert all("The 7 plain models give" in text for text in (first, second))


def test_the_count_at_a_scored_time_is_drawn_in_place_of_its_neighbours(study):
    trial = Trial(study, ONE_ARM, times="5, 8")
    trial.add_later(invented_table({"control": 0.3}, until=8.07))
    url = run(trial)
    drawn = {row["time"]: row["at_risk"] for row in rows(trial, url, "at-risk", follow_up="later")}
    assert list(drawn) == ["0", "2", "4", "5", "6", "8"]
    assert all(drawn[row["time"]] == row["at_risk"] for row in rows(trial, url, "later-estimates"))


@pytest.mark.full
@needs_data
def test_a_near_tie_in_the_colon_trial_does_not_turn_the_answer_round(study, join):
    """The experts are invented. The generalised gamma has the lowest total AIC by a hair, and is
    the only model by which treatment does harm."""
    trial = Trial(study, (DATA / "survival/colon_2_years.csv").read_bytes(), times="5, 8")
    trial.add_population()
    experts = [join(f"Expert {letter}") for letter in "ABCD"]
    study.start("self_paced")
    for expert, (a, b) in zip(experts, [(52, 42), (45, 30), (58, 50), (35, 20)], strict=True):
        answer(trial, expert, "observation_5y", (a - 10, a, a + 9), (b - 12, b, b + 11))
        answer(trial, expert, "treatment_5y", (a - 2, a + 9, a + 17), (b - 4, b + 10, b + 20))
    url = run(trial, horizon=30)
    for row in rows(trial, url, "total-aic"):
        fits = rows(trial, url, "fits", fit="informed", model=row["model"])
        total = sum(float(fit["aic_with_experts"]) for fit in fits)
        assert float(row["total_aic"]) == pytest.approx(total)
        assert f"{total:.2f}" in said(trial, url)
    card = first_card(trial, url)
    for words in (
        "is 4.73 years",
        "disagree on which arm does better",
        "-3.51 to 4.73 years, with the generalised gamma below 0",
        "the generalised gamma gives -3.51 and the log-logistic gives 2.71",
        "811.56 against 811.41",
    ):
        assert words in card
    assert not any(words in card for words in ("cross", "the opposite", "The draws"))

    url = run(trial, horizon=30, leading="generalised_gamma")
    which = {"fit": "informed", "model": "generalised_gamma"}
    control, treated = rows(trial, url, "restricted-means", **which)
    mean = number(trial, url, "differences", "mean_of_draws", **which)
    assert mean == pytest.approx(float(treated["mean_of_draws"]) - float(control["mean_of_draws"]))
    card = first_card(trial, url)
    for words in (
        "the lognormal would lead",
        "cross at about 5.2 years",
        "At 8 years the experts' medians put treatment above observation",
        "below the general population's for observation from about 10 years",
        f"average {mean:.2f} for treatment minus observation (estimate -3.51)",
    ):
        assert words in card
