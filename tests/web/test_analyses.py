import pytest

from tests.cast import Study, read_csv, text_of
from tests.figures import figures_in
from tests.reference import expected_rows, needs_data
from tests.server import wait_for
from tests.web.test_results import upload


def finished(study, response):
    assert response.status_code == 200, text_of(response)
    url = response.url.path
    wait_for(lambda: study.client.get(f"{url}/progress").status_code == 204, "the check")
    return url


def table(study, url, name):
    return read_csv(study.client.get(f"{url}/{name}.csv").content)


@needs_data
@pytest.mark.parametrize(("what", "up_to"), [("seeds", 2), ("experts", 1)])
def test_robustness_in_the_app_matches_anduryl(owner, what, up_to):
    study = Study.imported(owner, *upload("uk.dtt"))
    url = finished(study, study.post("/analyses", check=what, up_to=up_to))
    ours = {row["left_out"]: row for row in table(study, url, "subsets")}
    expected = [
        r
        for r in expected_rows("classical/expected_robustness.csv")
        if (r["file"], r["leave_out"]) == ("uk.dtt", what)
    ]
    assert expected
    for row in expected:
        for column in ("statistical_accuracy", "information_seeds"):
            assert float(ours[row["left_out"]][column]) == pytest.approx(
                float(row[column]), abs=1e-6
            )
    assert len(figures_in(owner.get(url))) == 1


@pytest.fixture
def example(owner):
    return Study(owner, url=owner.post("/studies/example").url)


@pytest.fixture
def many_seeds(owner):
    rows = [
        f"E{e},s{q},{q % 7},{e - 9 + q % 3},{e - 2},{e + 5}" for e in range(30) for q in range(40)
    ]
    content = "\n".join(["expert,question,realization,q5,q50,q95", *rows])
    return Study.imported(owner, ("answers.csv", content.encode()))


def test_validation_covers_every_training_set(example):
    url = finished(example, example.post("/analyses", check="validation"))
    assert [int(row["subsets"]) for row in table(example, url, "summary")] == [
        8,
        28,
        56,
        70,
        56,
        28,
        8,
    ]
    assert len(figures_in(example.client.get(url))) == 1


def test_too_many_subsets_are_refused_or_sampled_with_a_stated_seed(many_seeds):
    assert "1,099,511,627,774 subsets, too many" in text_of(
        many_seeds.post("/analyses", check="validation")
    )
    url = finished(
        many_seeds, many_seeds.post("/analyses", check="validation", sample=78, random_seed=5)
    )
    assert "random seed 5" in text_of(many_seeds.client.get(url))
    assert len(table(many_seeds, url, "subsets")) == 78


def test_a_long_check_can_be_cancelled(many_seeds):
    url = many_seeds.post("/analyses", check="experts", up_to=4).url.path
    assert "of 31,930 subsets" in many_seeds.client.get(f"{url}/progress").text
    assert "was cancelled" in many_seeds.client.post(f"{url}/cancel").text
    assert many_seeds.client.get(f"{url}/subsets.csv").status_code == 404


def test_a_stored_analysis_keeps_its_numbers_and_goes_out_of_date(example):
    settings = {"accuracy": "crps", "out-1": "yes"}
    page = example.client.post(
        f"{example.url}/analyses", params=settings, data={"name": "For the paper"}
    )
    url, analysis = page.url.path, page.url.path.rsplit("/")[-1]
    before = example.table("scores", **settings)
    assert table(example, url, "scores") == before
    assert "CRPS" in page.text
    example.post("/panel", names="Someone who never answers")
    assert "Out of date" not in example.client.get(url).text
    example.post(f"/panel/{example.expert_ids()[0]}/remove")
    assert "Out of date" in example.client.get(url).text
    assert "out of date" in example.get("/analyses").text
    assert example.table("scores", **settings) != before
    assert table(example, url, "scores") == before
    assert example.table("scores", analysis=analysis, **settings) == before


def test_an_analysis_is_left_out_of_the_report_and_put_back(example):
    url = example.post("/analyses", name="Kept for later").url.path
    for _ in range(2):
        assert "not in the report" in example.client.post(f"{url}/report").text
    report = text_of(example.get("/report.html"))
    assert "This report leaves out 1 stored analysis." in report
    assert "The pools' scores as they were stored" not in report
    example.client.post(f"{url}/report", data={"in_report": "yes"})
    report = text_of(example.get("/report.html"))
    assert "This report leaves out 1 stored" not in report
    assert "The pools' scores as they were stored" in report
    assert example.get("/log.csv").text.count("out of the report") == 1
