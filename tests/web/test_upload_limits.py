"""One file must not stop a session."""

import ast
import re
from pathlib import Path

import pytest
from fastapi.routing import iter_route_contexts
from sqlalchemy import select

from app.domain.errors import Refused
from app.formats import isolation
from app.formats.studies import archive
from app.formats.studies.archive import read_archive, write_archive
from app.services.studies import importing
from app.store.tables import Study as StoredStudy
from tests.cast import JSON, PERCENT, Study, text_of
from tests.features import steps_of_feature
from tests.features.networks.steps import umbrella

forecasts = steps_of_feature("forecasts")
survival = steps_of_feature("survival")

APP = Path(isolation.__file__).parents[1]
REPEATED_CELL = (Path(__file__).parents[1] / "cases/limits/repeated_cell.ods").read_bytes()
ANSWERS = b"expert,question,q5,q95\n" + b"".join(b"E%d,rate,1,2\n" % n for n in range(5))
# These store a file as it is.
UNPARSED = re.compile(r"/evidence\b")


def takes_files(dependant):
    return any(d.call.__name__ == "_read_files" or takes_files(d) for d in dependant.dependencies)


def parsed_here(*_, **__):
    raise AssertionError("An upload was opened in the serving process.")


def test_no_route_parses_an_upload_in_the_serving_process(app, study, monkeypatch):
    ids = {
        "study_id": study.id,
        "question_id": study.add_dependence_seed(),
        "network_id": umbrella(study).url.rsplit("/", 1)[1],
    }
    if forecasts:
        series = forecasts.add_series(
            study, {2020: study.add(**PERCENT)}, {2000 + n: 10 + n for n in range(8)}
        )
        ids["series_id"] = series.rsplit("/", 1)[1]
    if survival:
        ids["trial_id"] = survival.Trial(study, times=None).id
    paths = [
        route.path
        for route in iter_route_contexts(app.routes)
        if takes_files(route.dependant) and not UNPARSED.search(route.path)
    ]
    assert len(paths) >= (7 if forecasts else 6)
    # Every reader starts with one of these. A child process has its own.
    monkeypatch.setattr("zipfile.ZipFile", parsed_here)
    monkeypatch.setattr("chardet.detect", parsed_here)
    monkeypatch.setattr("PIL.Image.open", parsed_here)
    for path in paths:
        url = re.sub(r"{(\w+):id}", lambda found: ids[found[1]], path)
        name = "bomb.net" if url.endswith("networks/import") else "bomb.ods"
        files, entries = (
            [("files", (name, REPEATED_CELL))],
            {"target": "Rain = Yes", "alt": "A map"},
        )
        said = text_of(study.client.post(url, files=files, data=entries))
        assert re.search(r"bomb\.(ods (spans more than|is not a PNG)|net is not a text)", said), url


def test_no_route_or_command_calls_a_reader_itself():
    direct = []
    for path in [*APP.glob("web/**/*.py"), *APP.glob("cli/*.py")]:
        nodes = list(ast.walk(ast.parse(path.read_text())))
        readers = {
            name.asname or name.name
            for node in nodes
            if isinstance(node, ast.ImportFrom) and node.module.startswith("app.formats")
            for name in node.names
            if name.name.startswith(("read_", "decode")) and name.name != "read_isolated"
        }
        calls = [node.func for node in nodes if isinstance(node, ast.Call)]
        direct += [(path.name, f.id) for f in calls if getattr(f, "id", "") in readers]
    assert not direct


@pytest.mark.parametrize(("limit", "junk"), [("RECORDS", {}), ("VALUES", 0)])
def test_an_archive_is_counted_before_it_is_parsed(monkeypatch, limit, junk):
    monkeypatch.setattr(archive, f"MAX_ARCHIVE_{limit}", 1000)
    rows = {"studies": [{"title": "Invented"}]}
    assert read_archive("a", write_archive(rows | {"answers": [junk] * 990}))
    with pytest.raises(Refused, match="more than the limit of 1,000"):
        read_archive("a", write_archive(rows | {"answers": [junk] * 1001}))


@pytest.mark.parametrize(
    "rows", [{"studies": [{"title": 5}]}, {"studies": [{"title": ""}], "x": 1}]
)
def test_an_archive_of_another_shape_is_refused(rows):
    with pytest.raises(Refused, match="is damaged"):
        read_archive("a", write_archive(rows))


def titles(app):
    with app.state.site.database() as other:
        return list(other.scalars(select(StoredStudy.title).order_by(StoredStudy.id)))


def test_a_large_import_is_stored_in_parts_and_says_so_meanwhile(app, owner, monkeypatch):
    monkeypatch.setattr(importing, "ROWS_AT_ONCE", 2)
    monkeypatch.setattr("app.store.archive.ROWS_AT_ONCE", 2)
    seen = []
    monkeypatch.setattr("app.store.archive.sleep", lambda _: seen.append(titles(app)[-1]))
    first = Study.imported(owner, ("a.csv", ANSWERS), title="One")
    assert seen == ["Unfinished import: One"] * 2
    second = Study.imported(owner, ("a.calibrant", first.get("/archive").content), title="Two")
    assert seen[-1] == "Unfinished import: Two"
    assert titles(app) == ["One", "Two"]
    assert len(first.counted()) == len(second.counted()) == 5


def test_an_import_that_fails_part_way_leaves_nothing(app, owner):
    content = Study.imported(owner, ("a.csv", ANSWERS), title="One").get("/archive").content
    rows = read_archive("a", content)
    rows["answers"][-1]["expert_id"] = 999
    files = [("files", ("a.calibrant", write_archive(rows)))]
    assert "is incomplete" in owner.post("/import", files=files, data={"confirm": "yes"}).text
    assert titles(app) == ["One"]


def test_what_is_too_large_is_told_the_limit(owner):
    files = [("files", ("a.csv", bytes(55_000_000)))]
    limit = "That upload is larger than the limit of 50 MB."
    page = owner.post("/import", files=files)
    assert page.status_code == 413
    assert "<h1>Too large</h1>" in page.text
    assert limit in page.text
    assert "default-src" in page.headers["content-security-policy"]
    for script in (JSON, {"HX-Request": "true"}):
        assert owner.post("/import", files=files, headers=script).json() == {"message": limit}
    form = {"Content-Type": "application/x-www-form-urlencoded"}
    for body in (b"x" * 600_000, iter([b"x" * 600_000])):
        assert "limit of 500 KB" in owner.post("/studies/new", content=body, headers=form).text
