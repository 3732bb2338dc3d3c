import csv
import io
import subprocess
import sys

import pytest

ANSWERS = """expert,question,lower,upper,q5,q50,q95
Expert A,share,0,1,0.1,0.3,0.6
Expert B,share,0,1,,,
Expert A,change,,,-10,0,10
Expert B,cost,0,,10,100,1000
"""


@pytest.fixture
def fit(tmp_path):
    def run(*options, answers=ANSWERS):
        path = tmp_path / "answers.csv"
        path.write_text(answers)
        command = [sys.executable, "-c", "from app.cli.main import cli; cli()", "fit", path]
        done = subprocess.run([*command, *options], capture_output=True, encoding="utf-8-sig")
        return done.returncode, list(csv.DictReader(io.StringIO(done.stdout))), done.stderr

    return run


def test_each_answer_gets_its_default_family(fit):
    status, (share, change, cost), _ = fit()
    assert status == 0
    assert [row["family"] for row in (share, change, cost)] == ["beta", "normal", "lognormal"]
    parameters = dict(pair.split("=") for pair in share["parameters"].split("; "))
    # The beta was found with SciPy. The others pass through their three points exactly.
    assert [float(v) for v in parameters.values()] == pytest.approx([2.6904, 5.8163], abs=1e-4)
    assert float(change["q5"]) == pytest.approx(-10)
    assert float(cost["q95"]) == pytest.approx(1000)
    assert (change["lower"], float(cost["lower"])) == ("", 0)


def test_all_gives_the_families_that_suit_and_no_mean_where_there_is_none(fit):
    _, rows, _ = fit("--family", "all")
    assert [row["question"] for row in rows] == ["share"] * 10 + ["change"] * 3 + ["cost"] * 6
    assert [(row["question"], row["family"]) for row in rows if not row["mean"]] == [
        ("cost", "log_t")
    ]


def test_a_question_that_the_family_does_not_suit_is_named(fit):
    status, rows, message = fit("--family", "Gamma")
    assert (status, [row["question"] for row in rows]) == (0, ["share", "cost"])
    assert "needs a lower limit: “change”" in message


@pytest.mark.parametrize(
    ("family", "cause"), [("beta", "needs a lower and an upper limit"), ("weibull", "not a family")]
)
def test_a_family_that_suits_nothing_is_refused(fit, family, cause):
    status, rows, message = fit("--family", family, answers="expert,question,q5,q50,q95\nA,x,1,2,3")
    assert (status, rows) == (2, [])
    assert cause in message
