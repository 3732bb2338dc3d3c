"""A run of a trial's models: its numbers, its page, its files and the report."""

import html
import re

import numpy as np
import pytest
from scipy import stats
from sqlalchemy import select

from app.store.tables import Analysis
from tests.cast import Study, find, invite, quantiles, read_csv, text_of
from tests.features.survival.run_steps import answer, answered_trial, run
from tests.features.survival.steps import Trial, invented_table
from tests.figures import figures_in
from tests.forms import form_with
from tests.group import console_form, post_json, sign, switch_on
from tests.reference import DATA, expected_rows, needs_data
from tests.web.test_analyses import finished, table

pytestmark = pytest.mark.usefixtures("run_in_this_process")

ONE_ARM = invented_table({"control": 0.3})


def rows(trial, url, name, /, **where):
    found = table(trial.study, url, name)
    return [row for row in found if all(row[column] == value for column, value in where.items())]


def number(trial, url, name, column, /, **where):
    [row] = rows(trial, url, name, **where)
    return float(row[column])


def said(trial, url):
    return text_of(trial.study.client.get(url))


@pytest.mark.full
@needs_data
def test_the_colon_trial_matches_r_and_is_scored_on_its_later_data(study, join):
    """One expert holds the Beta(52, 48) of expected_informed.csv. Nobody answers on treatment."""
    trial = Trial(study, (DATA / "survival/colon_2_years.csv").read_bytes(), times="5")
    trial.add_later((DATA / "survival/colon_full.csv").read_bytes())
    expert, belief = join("Plantedname"), stats.beta(52, 48, scale=100)
    study.start("self_paced")
    answer(trial, expert, "observation_5y", belief.ppf([0.05, 0.5, 0.95]).round(4))
    trial.ask("10")
    study.post("/results/choose", pooling="fitted")
    url = run(trial, horizon=8, cycle=1, cycle_unit="years")

    cycles = {
        (row["arm"], row["fit"], row["model"], row["time_years"]): float(row["survival"])
        for row in table(study, url, "survival/cycles")
    }
    for fit, file in (("plain", "fits"), ("informed", "informed")):
        for row in expected_rows(f"survival/expected_{file}.csv"):
            ours = cycles[row["arm"], fit, row["model"], row["time"]]
            assert ours == pytest.approx(float(row["survival"]), abs=1e-3), row
    assert not rows(trial, url, "fits", arm="treatment", fit="informed")

    at_five = {"arm": "observation", "time": "5"}
    later = number(trial, url, "later-estimates", "survival", **at_five)
    assert later == pytest.approx(0.526, abs=5e-4)
    # CRPS by its definition, as the integral of (F(x) - 1[x >= y]) squared.
    grid = np.linspace(0, 100, 100_001)
    crps = np.trapezoid((belief.cdf(grid) - (grid >= 100 * later)) ** 2, grid)
    for name in ("Plantedname", "The study's result"):
        assert number(trial, url, "later-scores", "crps", name=name) == pytest.approx(
            crps, abs=0.01
        )
    gompertz = {"name": "Gompertz, plain", **at_five}
    assert number(trial, url, "later-scores", "within_90", **gompertz) == 0
    page = said(trial, url)
    assert "the later estimate for observation is 52.6%" in page
    assert "does not reach 10 years" in page
    assert "No result from the experts informs treatment" in page
    assert "Only those who forecast every estimate are drawn" in page


def test_with_no_answers_plain_models_stand_alone_and_match_closed_forms(study):
    """An exponential's rate is events over exposure, its likelihood in the log rate is a gamma's,
    and its restricted mean is (1 - exp(-rate x horizon)) / rate."""
    trial = Trial(study, times=None)
    url = run(trial, horizon=240, horizon_unit="months", leading="exponential", draws=2000)
    patients, means = read_csv(invented_table()), {}
    for arm in ("control", "treatment"):
        own = [row for row in patients if row["arm"] == arm]
        events, exposure = (sum(float(row[name]) for row in own) for name in ("event", "time"))
        rates = np.r_[events, stats.gamma(events).ppf([0.975, 0.025])] / exposure
        means[arm] = -np.expm1(-rates * 20) / rates
        [row] = rows(trial, url, "restricted-means", arm=arm, model="exponential")
        assert float(row["estimate"]) == pytest.approx(means[arm][0], rel=1e-5)
        assert [float(row["lower"]), float(row["upper"])] == pytest.approx(means[arm][1:], rel=0.03)
    [row] = rows(trial, url, "differences", model="exponential")
    gap = means["treatment"][0] - means["control"][0]
    assert (row["arm"], row["minus_arm"], row["fit"]) == ("treatment", "control", "plain")
    assert float(row["estimate"]) == pytest.approx(gap, rel=1e-4)
    page = said(trial, url)
    assert f"The difference, treatment minus control, is {gap:.2f} years" in page
    assert "The plain models stand alone" in page
    assert "Experts were not asked about this arm" in page
    assert "Pool:" not in page

    cycles = rows(trial, url, "survival/cycles", arm="treatment", model="exponential")
    assert [len(cycles), cycles[0]["event_chance"], cycles[-1]["time_years"]] == [241, "", "20"]
    chances = [float(row["event_chance"]) for row in cycles[1:]]
    assert chances == pytest.approx([-np.expm1(-rates[0] / 12)] * 240, rel=1e-5)
    file = study.client.get(f"{url}/survival/draws.csv", params={"model": "2-plain-exponential"})
    last = [float(value) for value in [*read_csv(file.content)[-1].values()][2:]]
    stored = rows(trial, url, "parameter-draws", arm="treatment")
    drawn = np.array([float(row["plain_exponential_rate"]) for row in stored])
    assert last == pytest.approx(np.exp(-20 * drawn), abs=1e-9)
    ends = [float(cycles[-1][end]) for end in ("lower", "upper")]
    assert ends == pytest.approx(np.quantile(last, [0.025, 0.975]), abs=1e-9)
    missing = study.client.get(f"{url}/survival/draws.csv?model=2-informed-exponential")
    assert (missing.status_code, "no draws of that model" in missing.text) == (404, True)


def test_choices_are_remembered_and_the_same_seed_gives_the_same_draws(study):
    trial = Trial(study)
    form = form_with(study.get(f"{trial.path}/run"), "horizon")
    assert form.entries.items() >= {"horizon": "10", "cycle": "1", "cycle_unit": "months"}.items()
    refused = form.post(study.client, horizon="480", cycle="3")
    assert "at most 150 years" in refused.text
    assert form_with(refused, "horizon").entries["cycle"] == "3"
    del form.entries["informs-3652.5"]
    first = finished(study, form.post(study.client, horizon="7,5", reference="treatment"))
    assert "The difference, control minus treatment, is -" in said(trial, first)

    trial.correct(name="Renamed", unit="months", **{f"arm{trial.arms[0]}": "<b>Usual</b>"})
    trial.ask("15")
    kept = form_with(study.get(f"{trial.path}/run"), "horizon").entries
    assert kept.items() >= {"horizon": "7.5", "horizon_unit": "years"}.items()
    assert [name for name in kept if "informs" in name] == ["informs-1826.25", "informs-5478.75"]
    again, other = run(trial), run(trial, random_seed=2)
    page = study.client.get(again)
    assert "<b>Usual" not in page.text
    assert "<b>Usual" not in str(figures_in(page))
    years, months, reseeded = (
        number(trial, url, "differences", "lower", model="weibull") for url in (first, again, other)
    )
    assert months == pytest.approx(12 * years, rel=1e-4)
    assert months != pytest.approx(reseeded, rel=1e-4)


def test_results_lead_to_the_latest_run_and_a_run_to_its_own_settings(study, join):
    trial = Trial(study, invented_table({"a & b": 0.3, "c=d": 0.2}), times="5")
    expert = join("Someone")
    study.start("self_paced")
    answer(trial, expert, next(iter(trial.questions)), (10, 20, 30))

    def linked(page, words):
        return html.unescape(find(rf'href="([^"]+)"\s*>\s*{words}', page))

    assert linked(study.get("/results"), "Survival models") == f"{study.url}{trial.path}/run"
    older = run(trial, horizon=90, horizon_unit="months", reference="a & b", offered="1826.25")
    own = form_with(study.get(f"{trial.path}/run"), "horizon").entries
    assert "Go to the scores" not in said(trial, older)
    trial.add_later(invented_table({"a & b": 0.3, "c=d": 0.2}, until=12))
    changes = {"leading": "gamma", "reference": "c=d", "random_seed": 4, "informs-1826.25": "yes"}
    latest = run(trial, horizon=9, horizon_unit="years", offered="1826.25", **changes)
    assert linked(study.get("/results"), "Survival models") == latest
    for words in ("Open the model", "Choose another horizon"):
        form = study.client.get(linked(study.client.get(older), words))
        assert form_with(form, "horizon").entries == own
    tried = run(trial, "?scheme=user&weight-0=1")
    form = study.client.get(linked(study.client.get(tried), "Open the model"))
    again = finished(study, form_with(form, "horizon").post(study.client))
    assert "a trial, not the study's result" in said(trial, again)
    page = study.client.get(latest)
    card = page.text.split(f'id="{linked(page, "Go to the scores")[1:]}"')[1]
    assert "Scores against later follow-up" in card[: card.index("</h2>")]


def test_a_model_that_did_not_converge_is_named_and_has_no_numbers(study):
    """With every event at one time, a model with a shape turns into a step."""
    trial = Trial(study, b"time,event\n" + b"2,1\n" * 12 + b"2,0\n" * 30, times=None)
    url = run(trial, leading="weibull")
    failed = {row["model"] for row in rows(trial, url, "fits") if row["reason"]}
    assert failed & {"weibull", "exponential"} == {"weibull"}
    assert rows(trial, url, "fits", model="weibull")[0]["aic"] == ""
    for name in ("curves", "parameters", "restricted-means", "survival/cycles"):
        assert failed.isdisjoint(row["model"] for row in rows(trial, url, name)), name
    assert "plain_weibull_shape" not in rows(trial, url, "parameter-draws")[0]
    page = study.client.get(url)
    assert "The Weibull model is left out. It did not converge" in text_of(page)
    assert "There is no estimate for All patients" in text_of(page)
    assert "Weibull" not in str(figures_in(page))
    assert "1-plain-weibull" not in page.text
    assert "did not converge" in text_of(study.get("/report.html"))


def test_cautions_and_the_times_that_inform(study, join):
    trial = Trial(study, ONE_ARM)
    trial.add_population(b"years,survival\n0,1\n2,0.6\n5,0.3\n8,0.2")
    expert = join("Someone")
    study.start("self_paced")
    answer(trial, expert, next(iter(trial.questions)), (55, 60, 65), (50, 53, 57))
    both = run(trial)
    page = said(trial, both)
    for words in (
        "median at 5 years is above the 55% at the trial's end",
        "90% range at 10 years reaches above",
        "median at 5 years is above the general population",
        "Survival is above the general population's in the",
        "multiplied as if independent",
        "table ends at about",
        "cannot follow both the trial and the experts",
    ):
        assert words in page
    fits = sorted(
        rows(trial, both, "fits", fit="informed", reason=""),
        key=lambda r: float(r["aic_with_experts"]),
    )
    assert rows(trial, both, "total-aic")[0]["model"] == fits[0]["model"]
    assert [int(row["aic_rank"]) for row in fits] == list(range(1, len(fits) + 1))

    one = run(trial, offered="1826.25 3652.5", **{"informs-3652.5": "yes"})
    assert "as if independent" not in said(trial, one)
    assert [row["informs"] for row in rows(trial, one, "results")] == ["no", "yes"]
    which = {"fit": "informed", "model": "exponential"}
    pulled = [number(trial, url, "restricted-means", "estimate", **which) for url in (both, one)]
    assert pulled[0] < pulled[1]
    assert "None of the times with a result was chosen" in said(
        trial, run(trial, offered="1826.25 3652.5")
    )


def test_a_consensus_informs_the_models_and_is_named(study, join):
    trial = Trial(study, ONE_ARM, times="5")
    switch_on(study, "consensus")
    expert, session = join("Someone"), study.start().do("open")
    expert.answer(quantiles(10, 20, 30))
    session.do("close", "reveal", "consensus")
    post_json(study, f"{console_form(session)}/answer", **quantiles(38, 40, 42))
    sign(expert, "agree")
    study.post("/results/choose", pooling="consensus")
    url = run(trial)
    assert "Pool: Consensus (the study's result when it was run)" in said(trial, url)
    informed = number(trial, url, "curves", "survival", fit="informed", model="weibull", time="5")
    assert informed == pytest.approx(0.4, abs=0.02)


@pytest.mark.full
@pytest.mark.storage
def test_names_patients_archives_and_withdrawals(owner, connect, db):
    trial = answered_trial(owner, connect)
    study = trial.study
    trial.add_later()
    url = run(trial)
    assert "Plantedname" in said(trial, url)
    analyst = invite(owner, connect(), "An Analyst", "analyst", study)
    page = analyst.get(url)
    files = [analyst.get(path).text for path in {*re.findall(r'href="([^"]+\.csv)"', page.text)}]
    everything = "\n".join([page.text, *files, study.get("/report.html").text])
    assert "Expert A" in page.text
    assert "Plantedname" not in everything
    times = {row["time"] for row in read_csv(invented_table(until=12)) if row["time"][-1] != "0"}
    assert len(times & {*re.findall(r"\d+\.\d+", "\n".join(files))}) < 3

    [key, *_] = trial.questions
    assert f'href="{url}"' in study.get("/results/question", key=key).text
    copy = Study.imported(owner, ("s.calibrant", study.get("/archive").content))
    copied = f"/analyses/{db.scalar(select(Analysis.id).filter_by(study_id=int(copy.id)))}"
    assert "Out of date" not in copy.get(copied).text
    cycles = "/survival/cycles.csv"
    assert copy.get(copied + cycles).content == owner.get(url + cycles).content

    leaver = trial.experts[0]
    leaver.client.post(f"{leaver.home}/withdraw", data={"confirmed": "yes"})
    assert "Cleared by a withdrawal" in said(trial, url)
    assert owner.get(url + cycles).status_code == 404
    finished(study, owner.post(f"{url}/again"))
    assert [row["name"] for row in rows(trial, url, "mean-scores", kind="expert")] == ["Someone"]
    assert "Out of date" not in said(trial, url)


def test_the_report_says_what_was_shown_without_a_run(study, join):
    trial = Trial(study, invented_table({"<b>usual</b>": 0.3, "new": 0.2}), times="5")
    report = study.get("/report.html")
    assert "<b>usual" not in report.text
    assert "The arm “<b>usual</b>” has 120 patients, with 54 events by 2 years" in html.unescape(
        report.text
    )
    first, second = join("One"), join("Two")
    session = study.start().do("open")
    for expert in (first, second):
        expert.answer(quantiles(10, 20, 30))
    session.do("close", "reveal")
    study.post(f"{session.path}/scenario?step={session.step}")
    first.answer(quantiles(10, 20, 30))
    session.do("close")
    text = text_of(study.get("/report.html"))
    assert "1 of 2 came after the constant-hazard scenario" in text
    assert re.search(r"5 years \S+ 20% 10%\sto 30%", text)
    assert "were changed" not in text
    trial.add_population(), trial.correct(name="Renamed")
    text = text_of(study.get("/report.html"))
    assert "2 of 2 came before that" in text
    assert "a general population's survival" in text


def test_a_leading_curve_that_the_experts_would_not_expect_is_pointed_out(study, join):
    """A hazard of 0.3 leaves 22% at five years, and 2,000 patients hold the curve there."""
    trial, expert = Trial(study, invented_table({"only": 0.3}, count=2000), "5"), join("One")
    study.start("self_paced")
    answer(trial, expert, "only_5y", (30, 42, 55))
    page = text_of(study.client.get(run(trial, leading="exponential")))
    assert re.search(r"For only it gives 2\d\S*% at 5 years, outside the experts' 90% range", page)
