"""What a deleted question or a second round used to take along."""

import pytest
from sqlalchemy import update

from app.store.tables import Round
from tests.cast import JSON, PERCENT, chances, text_of
from tests.features import steps_of_feature
from tests.features.decisions.steps import save_model
from tests.features.networks.steps import Drawn
from tests.forms import form_with

forecasts = steps_of_feature("forecasts")
survival = steps_of_feature("survival")

CHANCES = chances(70, 80, 30)


def triggers(study):
    return [row["trigger"] for row in study.table("scenarios")]


def test_a_question_with_notes_is_kept(study):
    question = study.add(key="rate")
    study.post("/protocol/consensus", switch="on")
    url = f"{study.url}{study.start().path}/notes/{question}/draft"
    assert study.client.post(url, data={"text": "Said aloud"}, headers=JSON).status_code == 200
    assert "has discussion notes" in text_of(study.post(f"/questions/{question}/delete"))


@pytest.mark.feature("forecasts")
def test_deleting_a_question_names_what_will_lose_it(study):
    question, unused = study.add(key="rate", **PERCENT), study.add()
    Drawn(study).add("Rain").rows("Rain", [{"question": "rate"}])
    forecasts.add_series(study, {2020: question}, dict.fromkeys(range(2000, 2016), 30))
    save_model(study, lines1='cost = elicited("rate")')
    used = "the model “A model” and the network “Weather” and the series “Invented rate”"
    assert used in study.get(f"/questions/{question}").text
    assert "is used by" not in study.get(f"/questions/{unused}").text


@pytest.mark.feature("survival")
def test_deleting_a_trials_question_names_what_will_lose_it(study):
    trial = survival.Trial(study)
    save_model(study, lines1='cost = elicited("control_5y")')
    editor = study.get(f"/questions/{trial.questions['control_5y']}")
    assert "the trial “Invented trial”" in editor.text
    assert "Delete control_5y? It is used by the model “A model”, which" in trial.page().text


@pytest.mark.parametrize(("prefilled", "standing"), [(False, ["Warm seas"]), (True, [])])
def test_scenarios_stand_through_a_round_that_started_blank(study, join, db, prefilled, standing):
    study.add_pair()
    expert, session = join("Someone"), study.start().do("open")
    expert.answer(CHANCES | {"trigger0": "A slip"})
    expert.answer(CHANCES | {"trigger0": "Warm seas"})
    session.do("close", "reveal", "ask_again")
    db.execute(update(Round).values(prefilled=prefilled))
    db.commit()
    expert.answer(chances(60, 70, 20))
    assert triggers(study) == standing
    assert study.table("dependence")[0]["p_median"] == "0.6"
    expert.answer(CHANCES | {"trigger0": "New dams"})
    assert triggers(study) == ["New dams"]


def test_a_stale_merged_map_is_kept_beside_the_saved_one(study, join):
    path = f"/dependence/{study.add_pair()}/map"
    expert, _ = join("Someone"), study.start().do("open")
    expert.answer(CHANCES | {"trigger0": "Warm seas"})
    first, second = (form_with(study.get(path), "trigger0") for _ in range(2))
    first.post(study.client, trigger0="Theirs")
    refused = second.post(study.client, trigger0="Mine")
    assert "Theirs" in text_of(refused).partition("Saved version")[2]
    assert "Mine" in text_of(form_with(refused, "trigger0").post(study.client))
