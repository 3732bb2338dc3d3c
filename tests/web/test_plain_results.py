"""Results say what they rest on, and agree with their files. All of it is invented."""

import html
import io
import re

import docx
import pytest

from app.domain.numbers import readable_in
from app.domain.titles import cut_apart, in_reading_order, told_apart
from tests.cast import PERCENT, Study, find, quantiles, read_csv, text_of
from tests.features.events.steps import add_event, ask, suppose
from tests.sets import make_set, study_with_sets

ONE = {"scheme": "user", "weight-0": 1}


@pytest.fixture
def tree(study, join):
    """Only the second expert answers the event."""
    panel, erupts = [join("Expert A"), join("Expert B")], add_event(study, "erupts")
    ash = study.add("What is the chance of ash?", key="ash", title="Ash falls", **PERCENT)
    suppose(study, erupts, ash)
    session = study.start()
    ask(session, erupts, panel, [None, 40])
    ask(session, ash, panel, [quantiles(1, 5, 60), quantiles(30, 50, 70)])
    return study


def follow(study, page, label):
    address = find(rf'href="([^"]+\?[^"]*)"[^>]*>\s*{label}\s*<', page)
    return study.client.get(html.unescape(address))


def test_weights_that_rest_on_one_expert_are_said_to(tree, owner):
    said, sets = "Expert A has 100% of the weight", study_with_sets(owner)
    pages = [tree.get(f"/results/{page}", **ONE) for page in ("tree", "events")]
    for page in (*pages, sets.get("/results/set", key="y1", **ONE)):
        assert said in text_of(page)
        equal = follow(tree, page, "See it with equal weights")
        assert (equal.status_code, "of the weight" in text_of(equal)) == (200, False)
    report = text_of(tree.get("/report.html", **ONE))
    assert report.count(said) >= 2
    assert said in text_of(sets.get("/report.html", **ONE))
    for text in (text_of(pages[1]), report):
        assert "no weighted mean of “erupts”, because nobody who answered has any weight" in text


def test_the_tree_pools_as_the_question_does_and_its_files_follow_a_choice(tree):
    usual = tree.table("tree-paths")[1]
    pools = read_csv(tree.get("/results/question/pools.csv", key="ash").content)
    [mean] = [float(row["mean"]) for row in pools if row["pooling"] == "fitted"]
    assert (usual["pooling"], usual["weights"]) == ("fitted", "equal")
    assert float(usual["branch_mean"]) == pytest.approx(mean / 100, abs=0.01)

    page = tree.get("/results/tree", pooling="stated")
    assert "Linear pool of what was stated, equal weights" in text_of(page)
    link = find(r'href="([^"]*tree-paths.csv[^"]*)"', follow(tree, page, "Downloads"))
    chosen = read_csv(tree.client.get(html.unescape(link)).content)
    assert chosen == read_csv(follow(tree, page, "CSV").content)
    assert chosen[1]["pooling"] == "stated"
    word = follow(tree, follow(tree, page, "Report"), "Download for Word")
    report = docx.Document(io.BytesIO(word.content))
    assert any("supposes. Linear pool of what was" in each.text for each in report.paragraphs)
    [paths] = [table for table in report.tables if table.cell(0, 0).text == "Branch"]
    branch = paths.cell(2, 0).paragraphs[0]
    assert (branch.text, branch.paragraph_format.left_indent > 0) == ("ash: Ash falls", True)


def test_a_total_shows_means_that_add_up_and_every_breach_worst_first(owner):
    rows = [
        f"Expert {chr(65 + n)},{key},%,0,100,1,{middle},95"
        for n in range(12)
        for key, middle in (("a", 10), ("b", 20), ("c", 75 + n))
    ]
    table = "\n".join(["expert,question,unit,lower,upper,q5,q50,q95", *rows])
    study = Study.imported(owner, ("answers.csv", table.encode()))
    ids = re.findall(r'name="question-(\d+)"', study.get("/sets/new").text)
    make_set(study, "Parts", "total", ids, "100")
    assert "rule broken by 12 experts" in text_of(study.get("/results"))
    page = text_of(study.get("/results/set", key="a"))
    assert "broken by the answers of 12 experts" in page
    assert re.findall(r"values add up to (\d+)%", page) == [str(n) for n in range(116, 104, -1)]
    assert "and so do the means" in page
    pools = read_csv(study.get("/results/set/pools.csv", key="a").content)
    assert sum(float(row["drawn_mean"]) for row in pools) == pytest.approx(100)


def test_large_numbers_are_written_for_people(owner):
    table = b"expert,question,lower,q5,q50,q95\nA,mass,0,15200000000,28800000000,54300000000"
    study = Study.imported(owner, ("answers.csv", table))
    page = " ".join(text_of(study.get("/results/question", key="mass")).split())
    answers = page[page.index("Each expert's answer") :]
    assert "5%: 15.2 billion" in answers
    assert not re.search(r"(?<![.\d])\d{7}|\d{3} \d{3} \d{3}", answers)
    assert (
        readable_in("2.5%: -3e-07; 0.123456; 2030") == "2.5%: -3\u202f×\u202f10⁻⁷; 0.123456; 2030"
    )


def test_labels_keep_what_tells_them_apart_and_groups_are_in_order():
    assert told_apart(["Next, fluid, lava", "Next, fluid, last"]) == ["… lava", "… last"]
    assert told_apart(["At 1 year", "At 10 years"]) == ["At 1 year", "At 10 years"]
    long = [f"Of all the patients who joined, how many live {n} years?" for n in (1, 10)]
    assert cut_apart([*long, "Another that is far too long to be shown", "Short"], 30) == [
        "Of all the… 1 years?",
        "Of all the… 10 years?",
        "Another that is far too long…",
        "Short",
    ]
    groups = sorted(["Group 10", "group 3", "Group 2"], key=in_reading_order)
    assert groups == ["Group 2", "group 3", "Group 10"]
