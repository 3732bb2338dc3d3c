"""Numbers with two readings, from the form to the stored answer and back."""

from sqlalchemy import select

from app.store.tables import Answer
from tests.cast import find, quantiles, text_of


def test_thousands_or_decimal_is_asked_and_either_can_be_said(study, join):
    study.add(unit="cases", lower="0")
    expert = join("Expert A")
    study.start().do("open")
    refused = expert.send("answer", quantiles(1, "1.234", 5000))
    assert "could mean 1.234 or 1234" in refused.json()["problems"]["q1"]
    expert.answer(quantiles(1, "1.2340", 5000))
    assert study.table("answers")[0]["q50"] == "1.234"


def test_a_question_with_three_decimals_saves_again_unchanged(study):
    question = study.add(role="seed", lower="1.1250", realization="1.2340")
    page = study.get(f"/questions/{question}")
    shown = {n: find(rf'name="{n}"[^>]*value="([^"]*)"', page) for n in ("lower", "realization")}
    assert "could mean" not in text_of(study.edit(question, **shown))
    assert [float(text) for text in shown.values()] == [1.125, 1.234]


def test_an_answer_stored_as_typed_reopens_and_is_sent_again_unchanged(study, join, db):
    study.add(unit="cases", lower="0")
    expert = join("Expert A")
    study.start().do("open")
    url = expert.round_url()
    expert.answer(quantiles(1, "1.2340", 5))
    stored = db.scalars(select(Answer)).one()
    stored.entries = quantiles(1, "1.234", "5%")
    db.commit()

    page = expert.page()
    assert "could mean" not in page.text
    shown = {f"q{i}": find(rf'name="q{i}"[^>]*value="([^"]*)"', page) for i in range(3)}
    assert shown == quantiles(1, "1.2340", 5)
    expert.answer(shown, url)
    assert len(db.scalars(select(Answer)).all()) == 1
