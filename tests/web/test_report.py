"""The report, as a web page and as a Word document."""

import io
import re
from itertools import pairwise

import docx
import pytest

from app.domain.numbers import parse_number
from app.report import blocks, front, source
from app.services.studies.report_notes import TOPICS
from tests.cast import Study, chances, find, invite, quantiles, text_of
from tests.features.preparation.steps import prepare
from tests.reference import needs_data
from tests.web.test_analyses import finished
from tests.web.test_results import upload

PROMPT = "For the author to complete"


@pytest.fixture
def undrawn(monkeypatch):
    monkeypatch.setattr(source, "MAX_REPORT_DRAWN", 0)


def word(study, **settings):
    return docx.Document(io.BytesIO(study.get("/report.docx", **settings).content))


def rows(document, caption):
    """The cells of the table whose caption holds these words."""
    [found] = [
        after
        for before, after in pairwise(document.iter_inner_content())
        if before.style.name == "Caption" and caption in before.text
    ]
    return [[cell.text for cell in row.cells] for row in found.rows]


def test_prompts_are_in_the_appendix_and_in_the_text_only_of_word(study):
    body, _, text = text_of(study.get("/report.html")).partition("Guidance on elicitation asks")
    assert PROMPT not in body
    assert all(f"{PROMPT}: {topic.prompt}" in text for topic in TOPICS.values())
    styled = [(p.style.name, p.text) for p in word(study).paragraphs]
    assert ("Heading 1", "1. Purpose") in styled
    assert ("Prompt", f"[{PROMPT}: {TOPICS['purpose'].prompt}]") in styled


def test_notes_replace_prompts_and_a_stale_page_wipes_nothing(study, owner, connect):
    blank = find(r'name="was-funding" value="(\d+)"', study.get("/report"))
    analyst = Study(invite(owner, connect(), "An Analyst", "analyst", study), url=study.url)
    analyst.post("/report", funding="A grant <b>\x0b")
    study.post("/report", purpose="A model", funding="", **{"was-funding": blank})
    text = text_of(study.get("/report.html"))
    assert {name for name in TOPICS if TOPICS[name].prompt not in text} == {"purpose", "funding"}
    assert "A grant <b>" in text
    assert "A model" in [p.text for p in word(study).paragraphs]
    refused = study.post("/report", purpose="x" * 5001, use="Kept")
    assert (refused.status_code, "Kept" in refused.text) == (422, True)


def test_every_round_is_given_under_aliases(study, join):
    question = study.add("First wording?", key="cost", unit=r"$\oops$")
    first, second, _, removed = (join(f"Plantedname {n}") for n in range(4))
    session = study.start().do("open")
    first.answer(quantiles(1, 2, 3, rationale="Seen\x0cit <i>\ntwice"))
    second.answer(quantiles(4, 5, 6))
    removed.answer(quantiles(7, 8, 9, rationale="Plantedreason"))
    study.post(f"/panel/{study.expert_ids()[3]}/remove")
    session.do("close", "reveal", "ask_again")
    first.answer(quantiles(2, 3, 4))
    session.do("close")

    study.post("/analyses", name="Without Plantedname 1")

    document = word(study)
    assert rows(document, "cost: session 1, round 1")[1:] == [
        ["Expert A", "Quantiles 5%: 1; 50%: 2; 95%: 3", "Seen it <i>\ntwice", "No: replaced later"],
        ["Expert B", "Quantiles 5%: 4; 50%: 5; 95%: 6", "", "Yes"],
    ]
    assert rows(document, "round 2")[1:] == [["Expert A", "Quantiles 5%: 2; 50%: 3; 95%: 4"]]
    assert [row[1] for row in rows(document, "invited and finished")[1:]] == ["4", "1", "2", "2"]
    assert rows(document, "Reveals")[1][1] == "Revealed the answers to cost, round 1 of session 1"
    # The quantile average of (2, 3, 4) and (4, 5, 6).
    assert ["Quantile average, equal weights", "3", "4", "5"] in rows(document, "Pools for cost")
    # The forest plot twice, the rounds compared, the ranges, the curves, and who moved.
    assert len(document.inline_shapes) == 6
    assert "Who moved on" in document.element.xml
    assert "Planted" not in document.element.xml

    study.edit(question, text="Second wording?", meaning="changed")
    page = study.get("/report.html")
    assert "Planted" not in text_of(page)
    assert "Second wording?" in text_of(page)
    assert "round 1 was asked as another version: First wording?" in text_of(page)


def test_the_example_is_one_file_that_marks_what_is_out_of_date(owner, undrawn):
    study = Study(owner, url=owner.post("/studies/example").url)
    finished(study, study.post("/analyses", check="seeds", up_to=2, sample=10, random_seed=4321))
    page = study.get("/report.html")
    assert re.search(r"Random seed of “[^”]+” 4321", text_of(page))
    assert "Out of date" not in page.text
    assert "A shortage of beds" in page.text
    assert "<script" not in page.text
    assert set(re.findall(r'(?:src|href)="(#|\w*)', page.text)) == {"#", "data"}
    study.post(f"/panel/{study.expert_ids()[0]}/remove")
    assert "Out of date" in study.get("/report.html").text


def test_dependence_and_ratings_need_no_other_answers(study, join):
    pair = study.add_pair(key="pair")
    study.add(method="rating", key="ease", rating_labels="Hard\nEasy")
    expert, session = join("Someone"), study.start().do("open")
    expert.answer(chances(70, 80, 30))
    session.do("close", "next", "open")
    expert.answer({"rating": 2})
    study.post(f"/dependence/{pair}/map", trigger0="Warm seas", effect0="raises")
    document = word(study)
    assert rows(document, "experts' chances and copulas for pair")[1][:4] == [
        "Expert A",
        "70%",
        "80%",
        "30%",
    ]
    assert rows(document, "merged scenario map")[1][0] == "Warm seas"
    assert rows(document, "Summary of ease")[2] == ["Easy", "1", "100"]
    assert len(document.inline_shapes) == 2


def test_the_steps_before_the_questions_unmask_nobody(study, join, owner, connect):
    prepare(study, [join("One"), join("Two")], interest="Plantedinterest")
    join("Three")
    document = word(study)
    assert rows(document, "Consent")[1] == ["2", "0", "0", "1"]
    assert rows(document, "Interests")[1:] == [["Plantedinterest", "2"]]
    assert rows(document, "Summary of B1")[1] == ["Surgery", "2", "100"]
    assert "Expert A: Agreed to take part" in [row[1] for row in rows(document, "log")]
    analyst = Study(invite(owner, connect(), "An Analyst", "analyst", study), url=study.url)
    text = text_of(analyst.get("/report.html"))
    assert "Plantedinterest" not in text
    assert "finished by 2 and skipped by 0" in text
    assert "trial.pdf" in text


def test_pooled_shares_give_their_random_seed(study, join, undrawn):
    study.add(method="shares", shares_labels="A\nB")
    study.start().do("open")
    join("Someone").answer({"s0-q0": 10, "s0-q1": 20, "s0-q2": 40})
    assert "Random seed of pooled shares, from 20,000 draws 1" in text_of(study.get("/report.html"))


@needs_data
def test_the_settings_in_the_address_give_the_numbers_of_the_csv(owner, undrawn):
    study = Study.imported(owner, *upload("uk.dtt"))
    settings = {"scheme": "item", "out-1": "yes", "overshoot": "0.2"}
    assert "overshoot=0.2" in find(r'report\.docx[^"]+', study.get("/report", **settings))
    document = word(study, **settings)
    shown = {row[0].split(":")[0]: row[1:6] for row in rows(document, "Every target")[1:]}
    assert len(shown) == 30
    for row in study.table("pooled-quantiles", **settings):
        if cells := shown.get(row.pop("question")):
            expected = pytest.approx(
                [float(row[f"q{level}"]) for level in (5, 25, 50, 75, 95)], rel=1e-3
            )
            assert list(map(parse_number, cells)) == expected
    assert ["Experts left out", "“Expert B”"] in rows(document, "Versions and settings")
    assert "No report under these settings" in study.get("/report", overshoot="9").text


def test_a_large_study_says_what_it_leaves_to_the_files(owner, undrawn, monkeypatch):
    for module in (source, front):
        monkeypatch.setattr(module, "MAX_REPORT_ANSWERS", 10)
    monkeypatch.setattr(blocks, "MAX_REPORT_ROWS", 4)
    text = text_of(Study(owner, url=owner.post("/studies/example").url).get("/report.html"))
    assert "those to 2 of the 24 answered questions" in text
    assert "the answers (5) are in every-round.csv" in text
    assert "the first 4 of 5 rows. All are in scores.csv" in text
