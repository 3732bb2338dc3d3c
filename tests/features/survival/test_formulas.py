"""Restricted mean survival as the input of a formula model.

The trial is invented. With d events in T years at risk, and a flat prior on its logarithm, an
exponential's rate is Gamma(d, T). Its restricted mean to h years, discounted at the force f, is
(1 - exp(-(rate + f) h)) / (rate + f).
"""

import json
import math
import pickle

import numpy as np
import pytest
from sqlalchemy import select

from app.domain.analyses import AnalysisKind
from app.features.survival.analysis import arm_models
from app.features.survival.stats.families import MODELS
from app.features.survival.stats.fitting import NotFitted
from app.services.results.model_runs import RUN_KINDS
from app.store.tables import Analysis
from app.store.tables import Trial as StoredTrial
from tests.cast import Study, find, quantiles, text_of
from tests.features import steps_of_feature
from tests.features.survival.run_steps import answered_trial
from tests.features.survival.run_steps import run as run_trial
from tests.features.survival.steps import Trial, invented_table, upload
from tests.forms import save_fields
from tests.web.test_analyses import finished, table

decisions = steps_of_feature("decisions")

pytestmark = [pytest.mark.feature("decisions"), pytest.mark.usefixtures("run_in_this_process")]

INFORMED = '"Invented trial", "control", "informed exponential"'
PLAIN = INFORMED.replace("informed", "plain")
MODEL = "/models/decisions/1"


def area(rate, years, discount=0.0):
    force = rate + math.log1p(discount)
    return -np.expm1(-force * years) / force


def plain_mean(arm, years):
    rows = [row.split(",") for row in invented_table().decode().splitlines() if row.endswith(arm)]
    exposure, events = (sum(float(row[column]) for row in rows) for column in (0, 1))
    return exposure / (events - 1) * (1 - (1 + years / exposure) ** (1 - events))


def save(study, shared, path="/models/decisions/new", **entries):
    lines = {"shared": f"{shared}\neffect = 1", "lines1": "cost = x", "draws": 2000}
    return decisions.save_model(study, path, **lines | entries)


def run(study, shared, query="", **entries):
    path = f"/models/decisions/new{query}"
    return finished(study, save(study, shared, path, run="yes", **entries))


def drawn(study, url):
    rows = table(study, url, "simulations")
    return {name: np.array([float(row[name]) for row in rows]) for name in rows[0]}


def said(study, url):
    return text_of(study.client.get(url))


def answer(trial, expert, key, middle):
    """So sure that the patients hardly count."""
    url = expert.round_url(question=trial.questions[key])
    expert.answer(quantiles(middle - 0.2, middle, middle + 0.2), url)


@pytest.fixture
def trial(study, join):
    """Expert A puts the control arm's survival at 5 years at 30%."""
    trial = Trial(study, times="5")
    trial.experts = [join("Expert A"), join("Expert B")]
    study.start("self_paced")
    answer(trial, trial.experts[0], "control_5y", 30)
    return trial


@pytest.mark.parametrize(("unit", "scale"), [("years", 1), ("days", 365.25)])
def test_a_plain_exponential_gives_its_closed_form_in_years(study, unit, scale):
    trial = Trial(study, invented_table(scale=scale), times=None, file_unit=unit)
    assert trial.correct(unit=unit).status_code == 200
    url = run(
        study,
        f"x = rmst({PLAIN}, years = 20)\n"
        f"ever = RMST({PLAIN}, years = 150)\n"
        f"short = rmst({PLAIN}, discount = rate, years = 2 * half)\nhalf = 4\nrate = 3.5%\n"
        f"other = rmst({PLAIN.replace('control', 'treatment')}, years = 20)",
    )
    values = drawn(study, url)
    assert values["x"].mean() == pytest.approx(plain_mean("control", 20), rel=0.01)
    assert values["other"].mean() == pytest.approx(plain_mean("treatment", 20), rel=0.01)
    rates = 1 / values["ever"]
    assert values["x"] == pytest.approx(area(rates, 20), rel=1e-5)
    assert values["short"] == pytest.approx(area(rates, 8, 0.035), rel=1e-5)
    assert abs(np.corrcoef(values["x"], values["other"])[0, 1]) < 0.1
    assert {row["parameter"] for row in table(study, url, "evppi")} == {*values} - {
        f"{what}_{option}" for what in ("cost", "effect") for option in ("Old", "New")
    }
    assert (
        "Mean years of life up to 8 years for “control” in “Invented trial”, discounted at 3.5% a "
        "year, by the plain exponential model."
    ) in said(study, url)


def test_options_share_an_arms_draws_and_another_trial_has_its_own(study):
    Trial(study, times=None)
    Trial(study, invented_table(count=130), times=None, name="Second")
    own = f"cost = rest\nrest = rmst({PLAIN}, years = 20)"
    shared = f"x = rmst({PLAIN.replace('Invented trial', 'Second')}, years = 20)"
    values = drawn(study, run(study, shared, lines0=own, lines1=own))
    assert (values["rest (Old)"] == values["rest (New)"]).all()
    assert abs(np.corrcoef(values["x"], values["cost_Old"])[0, 1]) < 0.1


def test_an_informed_model_follows_the_runs_pool_and_each_comparison(study, trial):
    def mean_if(share):
        return pytest.approx(area(-math.log(share) / 5, 20), rel=0.005)

    answer(trial, trial.experts[1], "control_5y", 20)
    study.post("/results/choose", scheme="user", **{"weight-0": 1, "weight-1": 0})
    line = f"x = rmst({INFORMED}, years = 20)"
    url = run(study, f'{line}\ny = elicited("control_5y")', compare="yes")
    costs = {row["inputs"]: float(row["cost"]) for row in table(study, url, "compared-options")}
    assert costs["As chosen"] == mean_if(0.3)
    assert costs["Vague prior"] == pytest.approx(plain_mean("control", 20), rel=0.01)
    assert area(-math.log(0.2) / 5, 20) < costs["Weights: Equal"] < costs["As chosen"] - 0.3
    [pool] = table(study, url, "input-pools")
    assert (pool["question"], "user weights" in pool["pool"]) == ("control_5y", True)
    for page in (said(study, url), text_of(study.get("/report.html"))):
        assert "by the informed exponential model" in page
        assert "takes the result at 5 years" in page
        assert "rests on that model's shape alone" in page
        assert "gives way to its plain one" in page
        assert "The draws of “x” are independent of those that elicited(…) takes" in page

    tried = run(study, line, "?scheme=user&weight-0=0&weight-1=1")
    assert drawn(study, tried)["x"].mean() == mean_if(0.2)
    assert "a trial, not the study's result" in said(study, tried)
    assert "independent of those" not in said(study, tried)


def test_an_informed_model_that_cannot_be_made_is_refused(study, trial, monkeypatch):
    def problem(names):
        page = said(study, run(study, f"x = rmst({names}, years = 20)"))
        assert "The decision" not in page
        return page

    refused = save(study, f"x = rmst({INFORMED}, years = 20, informed_at = 60)")
    assert "informed_at is in years, and “control”" in text_of(refused)
    unanswered = problem(INFORMED.replace("control", "treatment"))
    assert "The informed exponential model of “treatment” in “Invented trial” cannot" in unanswered
    with monkeypatch.context() as patch:
        failed = NotFitted(MODELS["exponential"], "It did not converge.")
        patch.setattr(arm_models, "fit_model", lambda *_: failed)
        assert "cannot be made. It did not converge." in problem(INFORMED)


def test_with_no_answers_only_a_plain_model_runs(study):
    Trial(study)
    assert "nobody has answered" in said(study, run(study, f"x = rmst({INFORMED}, years = 9)"))
    assert "The decision" in said(study, run(study, f"x = rmst({PLAIN}, years = 9)"))


def test_mistakes_are_named(study):
    Trial(study, times=None)
    for formula, message in {
        f"rmst({PLAIN}, 20)": "with the names in quotes and a word before each number",
        f"rmst({PLAIN})": "give a horizon above 0 and up to 150 years",
        f"rmst({PLAIN}, years = 240)": "up to 150 years",
        f"rmst({PLAIN}, months = 24)": "rmst takes no “months”",
        f"rmst({PLAIN}, years = 20, informed_at = 5)": "a plain model takes no informed_at",
        f"rmst({PLAIN}, years = 2,5)": "Write numbers with a decimal point",
        f"rmst({PLAIN}, years = 2, years = 3)": "“years” is given twice",
        f"rmst({PLAIN}, years = 20, discount = 3.5)": "Write it with its % sign",
        f"rmst({PLAIN}, years = h)\nh = uniform(1, 2)": "the same in every draw",
        f"rmst({PLAIN}, years = h)": "nothing is called “h”",
        f"2 * rmst({PLAIN}, years = 20)": "Give each rmst(…) a line of its own",
        f"rsmt({PLAIN}, years = 20)": "Did you mean “rmst”?",
        f"rmst({INFORMED}, years = 20)": "no question asks about “control”",
        'rmst("INVENTED TRIAL", "a", "b", years = 1)': "Did you mean “Invented trial”?",
        'rmst("Invented trial", "b", "c", years = 1)': "choose from “control”, “treatment”",
        'rmst("Invented trial", "plain gamma", years = 1)': "name the trial, one of its arms",
        'rmst("Invented trial", "control", "plain wiebull", years = 1)': "mean “weibull”?",
        'rmst("Invented trial", "control", "Log-Normal", years = 1)': '"informed lognormal"',
        "rmst(years = 1)": 'write rmst("trial", "arm",',
    }.items():
        refused = save(study, f"x = {formula}")
        assert (refused.status_code, message in text_of(refused)) == (422, True), text_of(refused)
    typed = "x = rmst(“Invented trial”, 'control', “Generalized gamma, plain”, Years=1)"
    assert save(study, typed).status_code == 200


def test_the_editors_lines_run_as_they_are(study):
    Trial(study, invented_table({"": 0.3}), times=None, name='The "A" trial – 2020', arm="-")
    page = text_of(study.get("/models/decisions/new"))
    line = 'years = rmst("The ""A"" trial – 2020", "plain weibull", years = 20)'
    assert line in page
    assert "The decision" in said(study, run(study, f"{line}\nx = years"))


def test_a_run_is_out_of_date_when_its_patients_or_answers_change(study, trial):
    informed, plain = (run(study, f"x = rmst({n}, years = 20)") for n in (INFORMED, PLAIN))

    def stale():
        return ["Out of date" in said(study, url) for url in (informed, plain)]

    answer(trial, trial.experts[0], "treatment_5y", 40)
    changes = {"name": "Renamed", f"arm{trial.arms[0]}": "Usual", "unit": "months"}
    assert trial.correct(**changes).status_code == 200
    trial.add_later()
    trial.add_population()
    other = invented_table({"control": 0.3, "treatment": 0.25})
    assert upload(study, f"{trial.path}/patients", other, file_unit="years").status_code == 200
    assert stale() == [False, False]
    answer(trial, trial.experts[1], next(iter(trial.questions)), 20)
    assert stale() == [True, False]
    trial.post("/later/delete")
    upload(study, f"{trial.path}/patients", invented_table(count=121), file_unit="years")
    assert stale() == [True, True]


def test_formulas_follow_names_and_no_other_quotation_does(study):
    trial = Trial(study)
    question = study.add(key="control")
    lines = f'x = rmst({INFORMED}, years = 20)  # "control"\ny = elicited("control")'
    opened = save(study, lines)
    study.edit(question, key="other")
    control, treatment = trial.arms
    trial.correct(name='New "one"', **{f"arm{control}": "treatment", f"arm{treatment}": "control"})
    page = text_of(study.get(MODEL))
    assert (
        'rmst("New ""one""", "treatment", "informed exponential", years = 20) # "control"' in page
    )
    assert 'y = elicited("other")' in page
    stale = save(study, "x = 1", MODEL, **save_fields(opened, "shared"))
    assert "after you opened this page" in stale.text


def test_deleting_names_the_models_and_leaves_no_patients(study, trial, db):
    other = Trial(study, invented_table(count=130), times=None, name="Second")
    trial.ask("10")
    kept = run(study, f"x = rmst({PLAIN.replace('Invented trial', 'Second')}, years = 5)", name="B")
    run(study, f"x = rmst({INFORMED}, years = 20)")
    asked = {key: f"/questions/{q}" for key, q in trial.questions.items()}
    assert "and the model “A model”, which will lose it" in study.get(asked["control_10y"]).text
    assert "A model" not in study.get(asked["treatment_10y"]).text
    assert "the model “A model”" in text_of(trial.page()).split("Delete the trial")[1]
    assert "A model" not in text_of(other.page())
    key = db.get_one(StoredTrial, int(trial.id)).key
    trial.post("/delete")
    db.rollback()
    [left] = db.scalars(select(Analysis))
    assert key not in json.dumps(left.model)
    assert "Out of date" not in said(study, kept)
    assert 'rmst("Invented trial (deleted)"' in text_of(study.get("/models/decisions/2"))


def test_a_formula_and_the_trials_run_give_the_same_numbers(owner, connect):
    trial = answered_trial(owner, connect)
    study = trial.study
    own = run_trial(trial, horizon=20, draws=2000, random_seed=7, offered="1826.25")
    names = INFORMED.replace("exponential", "weibull")
    lines = f"x = rmst({names}, years = 20, informed_at = 10)\ny = rmst({names}, years = 20)"
    url = run(study, lines, random_seed=7)
    rows = {(r["arm"], r["fit"], r["model"]): r for r in table(study, own, "restricted-means")}
    interval = [float(rows["control", "informed", "weibull"][end]) for end in ("lower", "upper")]
    assert np.quantile(drawn(study, url)["x"], [0.025, 0.975]) == pytest.approx(interval, rel=1e-9)
    page = said(study, url)
    for times in ("10 years.", "5 years and 10 years."):
        assert f"takes the result at {times}" in page
    run_trial(trial, offered="3652.5")
    assert "Out of date" not in said(study, url)


def test_a_clone_and_an_archive_keep_the_formulas(owner, study, trial):
    lines = f"x = rmst({INFORMED}, years = 20)"
    before = drawn(study, run(study, lines))["x"]
    copy = Study.imported(owner, ("s.calibrant", study.get("/archive").content))
    assert "up to date" in copy.get("/models").text
    assert (drawn(copy, run(copy, lines))["x"] == before).all()
    clone = Study(owner, url=study.post("/clone", clone_title="Again").url)
    model = find(r"/models/decisions/\d+", clone.get("/models"))
    assert lines in text_of(clone.get(model))
    assert "The decision" in said(clone, run(clone, f"x = rmst({PLAIN}, years = 20)"))


def test_the_work_takes_the_function_to_its_own_process(app):
    assert "rmst" in pickle.loads(pickle.dumps(RUN_KINDS[AnalysisKind.FORMULAS].work)).args[0]
