"""What a released version stored opens whole. Every expected value is what that version said."""

import json
import lzma
import re
import shutil
from pathlib import Path
from urllib.parse import parse_qsl, urlsplit

import pytest
from fastapi.testclient import TestClient

from app.cli.backups import restore
from app.domain.analyses import AnalysisKind
from app.domain.methods import METHODS
from app.features import FEATURES
from app.settings import Settings
from tests.apps import create_app
from tests.cast import PASSWORD, Expert, Study, find, quantiles, read_csv, text_of
from tests.crowd import every_row
from tests.features.networks.steps import Drawn
from tests.forms import forms_of
from tests.web.test_analyses import finished
from tests.web.test_settings import WaysOn, is_page

pytestmark = [pytest.mark.usefixtures("run_in_this_process"), pytest.mark.storage]

RELEASED = Path(__file__).parents[1] / "released"
SAID = json.loads(lzma.decompress((RELEASED / "said.json.xz").read_bytes()))


@pytest.fixture
def restored(tmp_path, database_url, monkeypatch):
    """Makes clients of a server that was started after the backup was restored."""
    backup = tmp_path / "backup"
    backup.write_bytes(lzma.decompress((RELEASED / "backup.xz").read_bytes()))
    shutil.copy(RELEASED / "link.key", tmp_path / "backup.key")
    monkeypatch.setenv("CALIBRANT_DATA_DIR", str(tmp_path))
    monkeypatch.setenv("CALIBRANT_DATABASE_URL", database_url)
    restore(backup)
    app = create_app(Settings(data_dir=tmp_path, database_url=database_url))
    yield lambda: TestClient(app)
    app.state.site.database.kw["bind"].dispose()


def signed_in(client):
    client.post("/signin", data={"email": "the.owner@example.org", "password": PASSWORD})
    return {name: Study(client, url=said["url"]) for name, said in SAID.items()}


@pytest.fixture(params=["backup", "archive"])
def studies(request, database_url):
    if request.param == "backup":
        return signed_in(request.getfixturevalue("restored")())
    owner = request.getfixturevalue("owner")
    archives = {name: RELEASED / f"{name}.calibrant" for name in SAID}
    return {n: Study.imported(owner, (p.name, p.read_bytes())) for n, p in archives.items()}


def same(new, old):
    try:
        return float(new) == pytest.approx(float(old), rel=1e-6, nan_ok=True)
    except ValueError:
        return new == old


def assert_same(today, then, where):
    """Today's table may have more columns."""
    assert len(today) == len(then), where
    for new, old in zip(today, then, strict=True):
        changed = {name: (new[name], old[name]) for name in old if not same(new[name], old[name])}
        assert changed == {}, where


def comparable(rows):
    """Without what rests on the default curve, which now returns what was stated: a consensus's
    quantiles, and the shares that were not fitted on the values. `beta_miss` is a new measure, and
    the quantiles of shares come from random draws, which now have another stream."""
    return [
        row
        for row in rows
        if next(iter(row.values())) != "consensus"
        and not (row.get("question") == "shares" and "value" in row)
        and row.get("measure") not in ("beta_miss", "5%", "50%", "95%")
    ]


def stored_ids(study):
    pages = study.get("/analyses").text + study.get("/models").text
    return sorted({int(found) for found in re.findall(r'/analyses/(\d+)["?]', pages)})


def test_the_backup_has_every_table_method_and_kind_of_run(restored, database_url):
    rows = every_row(database_url)
    added_since = {"corrections", "saves", "sections", "question_sets", "images", "conditions"}
    added_since |= {"outbox", "tokens", "earlier_wordings"}
    added_since |= {"deadlines", "extensions", "privacy_notices", "mailings", "meetings"}
    added_since |= {"trials", "trial_arms"}
    assert {table for table in rows if not rows[table]} - added_since == {"failures"}
    released = METHODS.keys() - {"bisection", "fixed_values", "event"}
    assert {row["prompt"]["method"] for row in rows["questions"]} == released
    assert {row["kind"] for row in rows["analyses"]} == set(AnalysisKind) - {"survival"}


def test_the_same_answers_count_with_the_same_scores(studies):
    for name, study in studies.items():
        for table, then in SAID[name]["tables"].items():
            if table != "fits":
                today = study.table(table, scheme="global")  # The changelog's step.
                assert_same(comparable(today), comparable(then), (name, table))


def test_stored_analyses_and_runs_keep_their_numbers(studies):
    for name, study in studies.items():
        for stored, then in zip(stored_ids(study), SAID[name]["analyses"], strict=True):
            page = study.get(f"/analyses/{stored}").text
            for table, rows in then["tables"].items():
                assert f"/analyses/{stored}/{table}.csv" in page
                today = read_csv(study.get(f"/analyses/{stored}/{table}.csv").content)
                assert_same(today, rows, (name, stored, table))


def test_the_answers_frozen_in_a_stored_analysis_score_as_they_did(studies):
    study, then = studies["every-feature"], SAID["every-feature"]["analyses"][0]["tables"]
    stored = stored_ids(study)[0]
    for table in ("scores", "weights", "bins", "dependence", "dependence-weights"):
        assert_same(study.table(table, analysis=stored), then[table], table)
    for page in ("/results", "/results/other", "/results/dependence", "/files/workbook.xlsx"):
        assert study.get(page, analysis=stored).status_code == 200, page


def test_experts_links_still_work(restored):
    studies = signed_in(restored())
    seats = {}
    for name, study in studies.items():
        assert study.join_path == SAID[name]["join"]
        for expert, path in SAID[name]["experts"].items():
            client = restored()
            assert expert in client.get(path).text
            home = find(r'data-seat="([^"]+)"', client.post(path))
            assert path in client.get(home).text
            seats[name, expert] = client, home

    study = studies["every-feature"]
    client, home = seats["every-feature", "Expert B"]
    for page in ("consent", "declaration", "background", "training", "evidence", "scorecard"):
        assert client.get(f"{home}/{page}").status_code == 200, page
    drafted = client.get(home)
    assert 'value="12.5"' in drafted.text
    assert "Half a thought" in drafted.text
    client.post(find(r'data-answer="([^"]+)"', drafted) + "/answer", data=quantiles(12.5, 20, 30))
    still_open = [row for row in study.counted() if row["question"] == "still-open"]
    assert {row["expert"]: row["q5"] for row in still_open} == {
        "Expert A": "1.234",
        "Expert B": "12.5",
        "Expert C": "10",
    }

    assert "still open" in restored().get(SAID["every-feature"]["watch"]).text
    assert Expert(restored(), study.join_path, "Expert H").page().status_code == 200


def save_again(study, path, **more):
    editor = study.get(path)
    entries = max((form.entries for form in forms_of(editor)), key=len)
    return study.client.post(editor.url.path, data=entries | more)


@pytest.mark.full
def test_saving_a_question_as_it_stands_changes_nothing(restored, database_url):
    study, before = signed_in(restored())["every-feature"], every_row(database_url)
    for question in before["questions"]:
        if question["study_id"] == int(study.id):
            saved = save_again(study, f"/questions/{question['id']}")
            assert saved.status_code == 200, (question["key"], text_of(saved))
    after = every_row(database_url)
    assert (after["questions"], after["rounds"]) == (before["questions"], before["rounds"])


@pytest.mark.full
def test_stored_models_run_again(restored):
    study = signed_in(restored())["every-feature"]
    network = Drawn(study, url=f"{study.url}/networks/1")
    means = network.means()
    for *row, then in SAID["every-feature"]["network"]:
        if row[0] == "Age" or "65+" in row[1]:  # Typed in, or from a beta that the question fixes.
            assert means[tuple(row)] == pytest.approx(then, rel=1e-4), row
    assert "could mean 0.8% or 80%" in text_of(save_again(study, "/models/decisions/2"))
    for started in (
        save_again(study, "/models/decisions/1", run="yes"),
        save_again(study, "/models/decisions/2", run="yes", **{"patient0-share": "0.8%"}),
        save_again(study, "/models/decisions/3", run="yes"),
        network.post("/simulate", outcome="Expected value", decision="Treat", draws=1000),
        *([study.post("/series/run", joining="ets_level")] if "forecasts" in FEATURES else []),
    ):
        run = finished(study, started)
        assert re.search(rf"{run}/[\w-]+\.csv", study.client.get(run).text), run


def open_everything(studies):
    """Each page and download once, for today's answers."""
    for study in studies.values():
        waiting, reached = [f"{study.url}/questions"], set()
        while waiting:
            url = urlsplit(waiting.pop())
            query = {name: value for name, value in parse_qsl(url.query) if name != "analysis"}
            about = url.path, *map(query.get, ("key", "item", "pair", "node", "kind"))
            if about in reached or not url.path.startswith(f"{study.url}/"):
                continue
            reached.add(about)
            response = study.client.get(url.path, params=query)
            assert response.status_code == 200, (url, text_of(response))
            if is_page(response):
                waiting += [to for method, to, _ in WaysOn(response).found if method == "GET"]
        ends = {path.rsplit("/", 1)[1] for path, *_ in reached}
        assert {"report.html", "report.docx", "workbook.xlsx", "archive", "samples.csv"} <= ends


# Opening everything is slow, so each engine takes one of the two ways in.
@pytest.mark.engines("sqlite")
@pytest.mark.parametrize("studies", ["archive"], indirect=True)
@pytest.mark.full
def test_every_page_and_download_of_an_archive_opens(studies):
    open_everything(studies)


@pytest.mark.engines("postgresql")
@pytest.mark.parametrize("studies", ["backup"], indirect=True)
def test_every_page_and_download_of_a_backup_opens(studies):
    open_everything(studies)
