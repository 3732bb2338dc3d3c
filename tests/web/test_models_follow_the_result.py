"""Every kind of model, and dependence pairs, take the study's result, and name it."""

import numpy as np
import pytest
from sqlalchemy import insert, select

from app.domain.analyses import AnalysisState
from app.store.engine import open_engine
from app.store.migrate import migrate, upgrade_archive
from app.store.tables import Analysis, Question, StoredNetwork
from tests.cast import text_of
from tests.features import steps_of_feature
from tests.features.decisions.steps import save_model
from tests.features.networks.steps import Drawn
from tests.protocol_studies import idea_study, shelf_study
from tests.web.test_analyses import finished, table
from tests.web.test_names_upgrade import EARLY, tables_of

forecasts = steps_of_feature("forecasts")
survival = steps_of_feature("survival")

pytestmark = pytest.mark.usefixtures("run_in_this_process")

FITS = "Linear pool of the fits, equal weights"
AVERAGE = "Quantile average, equal weights"
# The IDEA panel's last best guesses of `fledged` are 25, 35, 45 and 55, each with an 80% interval
# from 15 below to 20 above.
AVERAGED = [25, 40, 60]
DECILES = [0.1, 0.5, 0.9]


def run_formulas(study, *keys, path="/models/decisions/new", **entries):
    cost = " + ".join(f'elicited("{key}")' for key in keys)
    return finished(study, save_model(study, path, lines1=f"cost = {cost}", run="yes", **entries))


def drawn(study, run, key, levels=DECILES):
    values = [float(row[f'elicited("{key}")']) for row in table(study, run, "simulations")]
    return np.quantile(values, levels).tolist()


def pools(study, run):
    return {row["question"]: row["pool"] for row in table(study, run, "input-pools")}


def said(study, url):
    return text_of(study.client.get(url))


def run_network(network, query=""):
    started = network.post(f"/simulate{query}", outcome="Fledges = Yes", draws=10_000)
    return finished(network.study, started)


def fledging(study):
    network = Drawn(study).add("Fledges")
    network.rows("Fledges", [{"question": "fledged"}])
    return network


def test_every_kind_of_model_takes_an_idea_studys_quantile_average(owner, connect, db):
    study = idea_study(owner, connect)
    runs = [run_formulas(study, "fledged"), run_network(fledging(study))]
    assert drawn(study, runs[0], "fledged") == pytest.approx(AVERAGED, abs=0.7)
    assert float(table(study, runs[1], "summary")[0]["median"]) == pytest.approx(0.4, abs=0.007)
    if forecasts:
        question = db.scalar(select(Question.id).where(Question.key == "fledged"))
        forecasts.add_series(study, {2018: question}, forecasts.HISTORY)
        runs.append(finished(study, study.post("/series/run")))
        medians = {row["name"]: row["q50"] for row in table(study, runs[2], "comparison")}
        assert float(medians[AVERAGE]) == pytest.approx(40)
        assert table(study, runs[2], "series")[0]["pool"] == AVERAGE
    if survival:
        question = db.scalar(select(Question.id).where(Question.key == "fledged"))
        trial = survival.Trial(study, survival.invented_table({"chicks": 0.2}), times=None)
        trial.post("/tie", question=question, time=5, tie_unit="years")
        runs.append(finished(study, trial.post("/run")))
        assert float(table(study, runs[-1], "results")[0]["q50"]) == pytest.approx(0.4)
    for run in runs:
        assert pools(study, run) == {"fledged": AVERAGE}
        assert f"Pool: {AVERAGE} (the study's result when it was run)" in said(study, run)

    pair = study.add_pair("a", "b", x_source="pairs", y_source="fledged")
    frozen = db.get_one(Question, int(pair)).prompt["options"]["y"]
    assert np.interp(DECILES, frozen["probabilities"], frozen["values"]) == pytest.approx(AVERAGED)
    assert frozen["origin"] == f"“{AVERAGE}”, 4 answers"

    assert not any("Out of date" in said(study, run) for run in runs)
    study.post("/results/choose", pooling="fitted")
    assert all("Out of date" in said(study, run) for run in runs)
    study.post("/results/choose", action="protocol")
    assert not any("Out of date" in said(study, run) for run in runs)


def test_a_consensus_is_taken_and_a_stand_in_gives_its_reason(owner, connect, db):
    study = shelf_study(owner, connect)
    run = run_formulas(study, "healed", "visits", compare="yes", draws=4000)
    assert drawn(study, run, "healed", [0.25, 0.5, 0.75]) == pytest.approx([38, 45, 52], abs=1)
    assert pools(study, run) == {"healed": "Consensus", "visits": FITS}
    for page in (said(study, run), text_of(study.get("/report.html"))):
        assert f"Standing in for “visits”: {FITS}. No consensus stands." in page
    compared = [row["inputs"] for row in table(study, run, "compared-options")]
    assert compared[::2] == ["As chosen", "Vague prior", "Weights: Equal"]
    assert "There is no result for “cost”" in said(study, run_formulas(study, "cost"))

    pair = study.add_pair("a", "b", x_source="healed", y_source="visits")
    x, y = (db.get_one(Question, int(pair)).prompt["options"][side] for side in "xy")
    assert np.interp(0.5, x["probabilities"], x["values"]) == pytest.approx(45, abs=0.5)
    assert (x["origin"], "standing in" in y["origin"]) == ("“Consensus”", True)
    assert np.isfinite(y["values"]).all()

    study.post("/protocol/consensus", switch="off")
    assert "Out of date" in said(study, run)


def test_a_networks_shares_take_the_results_weights(study, join):
    """Symmetric answers have their medians as means: (20 + 3 x 60) / 4 is 50."""
    study.add(key="split", method="shares", shares_labels="Yes\nNo")
    network = Drawn(study).add("Fledges")
    network.rows("Fledges", [{"question": "split"}])
    study.start().do("open")
    for name, median in (("One", 20), ("Two", 60)):
        join(name).answer({"s0-q0": median - 5, "s0-q1": median, "s0-q2": median + 5})
    assert network.means()["Fledges", "", "Yes"] == pytest.approx(0.4, abs=0.005)
    study.post("/results/choose", scheme="user", **{"weight-0": 1, "weight-1": 3})
    assert network.means()["Fledges", "", "Yes"] == pytest.approx(0.5, abs=0.005)
    run = run_network(network)
    assert pools(study, run) == {"split": "Linear pool of the shares, user weights"}
    study.post("/results/choose", scheme="user", **{"weight-0": 1, "weight-1": 2})
    assert "Out of date" in said(study, run)


def test_a_trial_is_named_and_lies_on_the_result_when_it_is_run_again(owner, connect, db):
    study = idea_study(owner, connect)
    network = fledging(study)
    plain, without = run_network(network), run_network(network, "?out-0=yes")
    pinned = run_network(network, "?pooling=stated&scheme=equal")
    spelled_out = run_network(network, "?pooling=average&scheme=equal")
    assert f"{AVERAGE} (a trial, not the study's result)" in said(study, without)
    assert f"{AVERAGE} (the study's result when it was run)" in said(study, spelled_out)

    study.post("/results/choose", pooling="fitted")
    outdated = ["Out of date" in said(study, run) for run in (plain, without, pinned)]
    assert outdated == [True, True, False]
    for analysis in db.scalars(select(Analysis)):  # As a withdrawal leaves them.
        analysis.state, analysis.result = AnalysisState.CLEARED, None
    db.commit()
    for run in (plain, without, pinned):
        finished(study, owner.post(f"{run}/again"))
        assert "Out of date" not in said(study, run)
    assert pools(study, plain) == pools(study, without) == {"fledged": FITS}
    assert pools(study, pinned) == {"fledged": "Linear pool of what was stated, equal weights"}
    assert "Experts left out: Expert A" in said(study, without)


def test_a_pool_that_a_model_stored_is_kept_until_it_is_given_up(owner, connect, db):
    study = idea_study(owner, connect)
    own, network = {"scheme": "equal", "pooling": "fitted"}, fledging(study)
    stored = db.scalars(select(StoredNetwork)).one()
    stored.scheme, stored.pooling = own.values()
    db.commit()
    runs = run_formulas(study, "fledged", **own), run_network(network)
    study.post("/results/choose", pooling="stated")
    editors = f"{study.url}/models/decisions/1", network.url
    for run, editor in zip(runs, editors, strict=True):
        assert f"{FITS} (kept by the model, not the study's result)" in said(study, run)
        assert "Out of date" not in said(study, run)
        assert "departs from the study's result" in said(study, editor)

    network.post("/follow")
    again = run_formulas(study, "fledged", path="/models/decisions/1", **own, follow="yes")
    assert "what was stated" in pools(study, again)["fledged"]
    for run, editor in zip(runs, editors, strict=True):
        assert "Out of date" in said(study, run)
        assert "departs" not in said(study, editor)


@pytest.mark.storage
@pytest.mark.empty_database
def test_an_upgrade_keeps_only_a_pool_that_was_chosen_for_a_network(database_url):
    stored = [("equal", "consensus"), ("global", "consensus"), ("equal", "average")]
    study = dict.fromkeys(("aliases_used", "revision", "stage_revision"), 0)
    study |= {"title": "", "description": "", "steps": {}, "report_notes": {}, "created_at": EARLY}
    rows = [
        {"study_id": 1, "name": str(n), "revision": 0, "content": {}, "scheme": s, "pooling": p}
        for n, (s, p) in enumerate(stored)
    ]
    engine = open_engine(database_url)
    migrate(engine, "0001")
    old = tables_of(engine)
    with engine.begin() as db:
        db.execute(insert(old["studies"]), study | {"is_example": False, "joining_locked": False})
        db.execute(insert(old["networks"]), rows)
    migrate(engine)
    with engine.begin() as db:
        found = db.execute(select(StoredNetwork.scheme, StoredNetwork.pooling).order_by("id")).all()
    engine.dispose()
    upgrade_archive({"networks": rows}, "0012")
    assert found == [(row["scheme"], row["pooling"]) for row in rows] == [("", ""), *stored[1:]]
