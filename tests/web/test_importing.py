import io
import json
import zipfile
from datetime import timedelta

import pytest
from sqlalchemy import func, select

from app.domain.errors import Refused
from app.formats.studies import archive
from app.formats.studies.archive import write_zip
from app.store.archive import dump_study
from app.store.tables import Condition, Deadline, Extension, Image, QuestionSet, Section, now
from app.store.tables import Study as StoredStudy
from app.store.tables.questions import EarlierWording
from tests.cast import Study, invite, quantiles, text_of
from tests.features import steps_of_feature
from tests.features.decisions.steps import save_model
from tests.features.networks.steps import Drawn
from tests.features.preparation.steps import prepare
from tests.group import use_every_step

forecasts = steps_of_feature("forecasts")
survival = steps_of_feature("survival")

pytestmark = pytest.mark.storage

ANSWERS = (
    b"expert;question;realization;q5;q50;q95\nExpert A;rate;2,5;1,5;2;3\nExpert B;rate;2,5;1;4;9\n"
)


def send(client, url, *files, **data):
    return client.post(url, data=data, files=[("files", file) for file in files])


def studies(db):
    return db.scalar(select(func.count()).select_from(StoredStudy))


def test_the_preview_stores_nothing(owner, db):
    preview = text_of(send(owner, "/import", ("answers.csv", ANSWERS)))
    assert "2 experts, 1 question (1 seed) and 2 answers" in preview
    assert "Expert A rate 1.5 2 3 2.5" in preview
    assert studies(db) == 0


@pytest.mark.parametrize(
    ("row", "cause"),
    [
        (b"Expert A;rate;2,5;1;2;3", "row 4"),
        (b"Expert C;rate;2,5;3;2;1", "row 4"),
        (b"Expert C;rate;2,5;1;x;3", "not a number"),
    ],
)
def test_a_bad_row_is_named_and_nothing_is_imported(owner, db, row, cause):
    assert cause in text_of(send(owner, "/import", ("answers.csv", ANSWERS + row), confirm="yes"))
    assert studies(db) == 0


def test_the_templates_import_into_a_study(owner, study):
    for name in ("questions", "experts"):
        file = (f"{name}.csv", owner.get(f"/import/templates/{name}.csv").content)
        assert "are imported" in send(owner, f"{study.url}/import", file, confirm="yes").text
    assert study.expert_ids()
    assert "Open the question" in study.start().console().text


def test_an_analyst_can_import_a_finished_study(owner, connect):
    analyst = invite(owner, connect(), "An Analyst", "analyst")
    assert len(Study.imported(analyst, ("answers.csv", ANSWERS)).counted()) == 2


def test_uploads_may_be_larger_than_forms_but_not_without_limit(owner):
    assert "Read as" in send(owner, "/import", ("answers.csv", ANSWERS + b"\n" * 600_000)).text
    assert send(owner, "/import", ("answers.csv", b"\n" * 51_000_000)).status_code == 413
    assert owner.post("/studies/new", data={"title": "x" * 600_000}).status_code == 413


def without_ids(rows):
    """Ids replaced by their ranks, which two copies of a study share."""
    plain = json.loads(json.dumps(rows))
    for table in plain.values():
        for name in [n for n in (table[0] if table else ()) if n == "id" or n.endswith("_id")]:
            ranks = sorted({row[name] or 0 for row in table})
            for row in table:
                row[name] = ranks.index(row[name] or 0)
    return plain


def test_an_archive_imports_back_whole(owner, study, join, db):
    study.add(role="seed", realization="2.5"), study.add()
    first, second = join("Åsa"), join("Someone")
    prepare(study, [first, second])
    session = study.start().do("open")
    first.answer(quantiles(1, 2, 3, rationale="A reason"))
    second.send("draft", {"q0": "4"})
    session.do("close", "reveal")
    use_every_step(study, first, second)
    study.post("/scorecards", expert="all")
    study.start("interview", study.expert_ids()[1])
    Drawn(study).add("Rain").ask()
    if forecasts:
        forecasts.add_series(study, {2018: next(iter(study.definitions))}, {2015: 9})
    if survival:
        trial = survival.Trial(study)
        trial.add_later(), trial.add_population()
    save_model(study)
    study.post("/report/texts/comments-1", text="A corrected comment")
    study.edit(list(study.definitions)[1], text="Corrected?", same_meaning="yes")
    reworded = study.add()
    session.go_to(reworded).do("open")
    study.edit(reworded, text="Reworded?")
    study.post("/analyses", name="Stored")
    extended = int(study.expert_ids()[0])
    own, (parent, child, *_) = {"study_id": int(study.id)}, map(int, study.definitions)
    db.add(Section(title="A section", **own))
    db.add(QuestionSet(name="A set", relation="none", **own))
    db.add(Image(digest="0", media_type="image/png", width=1, height=1, content=b"\0", **own))
    db.add(Condition(question_id=child, parent_id=parent))
    db.add(EarlierWording(question_id=child, language="de", mark="0", texts={"text": "Wie?"}))
    later = now() + timedelta(days=1)
    deadline = Deadline(session_id=int(session.id), phase="first", closes_at=later, zone="UTC")
    db.add(deadline), db.flush()
    db.add(Extension(deadline_id=deadline.id, expert_id=extended, closes_at=later))
    db.commit()
    copy = Study.imported(
        owner, ("s.calibrant", study.get("/archive").content), title="Invented study"
    )

    original, restored = (dump_study(db, int(each.id)) for each in (study, copy))
    empty = {name for name, rows in original.items() if not rows}
    unused = set() if survival else {"trials", "trial_arms"}
    assert empty == unused | (set() if forecasts else {"series"}), (
        "Every archived table should hold a row."
    )
    assert restored["events"].pop()["kind"] == "archive_imported"
    # An archive leaves out whatever could tell who wrote a comment.
    untold = {"comments": ("expert_id", "created_at"), "exposures": ("discussed",)}
    for table, names in (untold | {"experts": ("view_revision",)}).items():
        for row in (*original[table], *restored[table]):
            row.update(dict.fromkeys(names))
    assert without_ids(restored) == without_ids(original)
    assert copy.table("every-round") == study.table("every-round")
    assert "up to date" in copy.get("/analyses").text
    assert copy.join_path != study.join_path


def test_a_damaged_altered_newer_or_oversized_archive_is_refused(owner, study, db, monkeypatch):
    content = study.get("/archive").content
    with zipfile.ZipFile(io.BytesIO(content)) as bundle:
        files = {name: bundle.read(name) for name in bundle.namelist()}
    newer = files["manifest.json"].replace(b'"format_version": 2', b'"format_version": 3')
    altered = files["study.json"].replace(b"Invented", b"Changed")
    for data, cause in (
        (content[:-30], "is damaged"),
        (write_zip(files | {"study.json": altered}), "was changed after"),
        (write_zip(files | {"manifest.json": newer}), "newer Calibrant"),
    ):
        assert cause in text_of(send(owner, "/import", ("s.calibrant", data), confirm="yes"))
    monkeypatch.setattr(archive, "MAX_UNPACKED_BYTES", 100)
    with pytest.raises(Refused, match="unpacks to over"):
        archive.read_archive("s.calibrant", content)
    assert studies(db) == 1


def test_deleting_a_study_asks_first(study, join, db):
    expert = join("Someone")
    assert study.post("/delete", confirm_title="Something else").status_code == 422
    study.post("/delete", confirm_title="invented study")
    assert studies(db) == 0
    assert expert.page().status_code == 403
