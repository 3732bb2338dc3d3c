"""A form that arrives twice changes things once."""

import re
from pathlib import Path

import pytest
from fastapi.routing import iter_route_contexts

from app.paths import TEMPLATES
from app.services.questions import sections
from app.web.repeats import only_once
from tests.cast import text_of
from tests.crowd import every_row
from tests.features import from_every_feature

MARK = {"submission": "a" * 32}
ANSWERS = ("files", ("answers.csv", b"expert,question,q5,q95\nExpert A,rate,1,2\n"))
EXPERTS = ("files", ("experts.csv", b"name\nExpert A\nExpert B\n"))
PATIENTS = ("files", ("patients.csv", b"time,event\n1,1\n2,1\n3,0\n4,0\n"))
TRIAL = {"name": "A trial", "endpoint": "death", "file_unit": "years", "confirm": "yes"}
NETWORK = ("files", ("rain.bif", b"network n {}\nvariable Rain { type discrete [2] {Yes, No}; }\n"
    b"probability (Rain) { table 0.2, 0.8; }\n"))  # fmt: skip

# Posts that are not staff's, by their address's last word, and why a repeat of each is harmless.
HARMLESS = {
    "signin signout": "They end where the first did.",
    "{token}": "An invitation or reset works once, a link opens its seat, and joining is below.",
    "feedback": "It stores nothing.",
    "draft answer": "They carry the save fields.",
    "comment evidence": "The same again adds nothing.",
    "consent declaration training withdraw reveal truth discussed": "They set a state.",
    "sign keyboard": "The latest counts.",
}
for harmless in from_every_feature("HARMLESS"):
    HARMLESS |= harmless


def counts(database_url):
    return {name: len(rows) for name, rows in every_row(database_url).items()}


def test_every_post_is_taken_once_or_is_harmless_to_repeat(app):
    unguarded = {
        context.path.rsplit("/", 1)[1]
        for context in iter_route_contexts(app.routes)
        if "POST" in context.route.methods
        and only_once not in [each.dependency for each in context.dependencies]
    }
    assert unguarded == {word for words in HARMLESS for word in words.split()}


def test_every_form_that_posts_is_one_that_the_script_marks():
    """It marks a form by its method, so a post by any other means would go unmarked."""
    for template in Path(TEMPLATES).rglob("*.html"):
        text = template.read_text()
        for posting in re.finditer("hx-post=", text):
            form = text[: posting.end()].rpartition("<form")[2]
            assert 'method="post"' in form, template
        assert set(re.findall(r"<form[^>]* method=(\S+?)[ >]", text)) <= {'"post"', '"dialog"'}
        assert "formmethod" not in text, template


@pytest.mark.parametrize(
    ("path", "entries", "file"),
    [
        ("/studies/new", {"title": "New"}, None),
        ("/import", {"confirm": "yes"}, ANSWERS),
        ("/team/invitations", {"role": "analyst"}, None),
        ("{}/clone", {"clone_title": "Clone"}, None),
        ("{}/import", {"confirm": "yes"}, EXPERTS),
        ("{}/panel", {"names": "Expert A"}, None),
        ("{}/questions/new", {"text": "How many?"}, None),
        ("{}/questions/1/duplicate", {}, None),
        ("{}/questions/1/delete", {}, None),
        ("{}/sessions", {"kind": "panel"}, None),
        ("{}/networks", {"network_name": "Weather"}, None),
        ("{}/networks/import", {}, NETWORK),
        pytest.param("{}/trials", TRIAL, PATIENTS, marks=pytest.mark.feature("survival")),
        ("{}/evidence/new", {"title": "A trial"}, ANSWERS),
        ("{}/delete", {"confirm_title": "Invented study"}, None),
    ],
)
def test_a_repeat_gets_the_first_reply_and_changes_nothing(
    study, database_url, path, entries, file
):
    def send():
        sent = {"data": entries | MARK, "files": file and [file], "follow_redirects": False}
        reply = study.client.post(path.format(study.url), **sent)
        return reply.status_code, reply.headers.get("location"), reply.headers.get("set-cookie")

    assert study.add() == "1"
    before, first, after = counts(database_url), send(), every_row(database_url)
    assert first[0] == 303
    assert counts(database_url) != before
    assert send() == first
    assert every_row(database_url) == after


@pytest.mark.storage
def test_other_content_another_page_or_a_corrected_file_is_no_repeat(study):
    for names, mark in (("A", "a"), ("B", "a"), ("A", "b"), ("A", ""), ("A", "")):
        study.post("/panel", names=names, submission=mark * 32)
    assert len(study.expert_ids()) == 5
    for name in (b"C", b"D"):
        files = [("files", ("experts.csv", b"name\n" + name))]
        study.client.post(f"{study.url}/import", data={"confirm": "yes"} | MARK, files=files)
    assert len(study.expert_ids()) == 7


@pytest.mark.storage
def test_a_form_that_was_refused_or_failed_can_be_sent_again(study, connect, monkeypatch):
    client = connect(cookies=study.client.cookies, raise_server_exceptions=False)
    url, entries = f"{study.url}/questions/new", {"text": "How many?"} | MARK
    assert connect().post(url, data=entries).status_code == 401
    with monkeypatch.context() as broken:
        broken.setattr(sections, "log", None)
        assert client.post(url, data=entries).status_code == 500
    assert "How many?" in text_of(client.post(url, data=entries))


@pytest.mark.storage
def test_a_second_tap_on_join_finds_the_first_seat_and_nobody_else_does(study, connect):
    def seat(name, mark):
        reply = connect().post(path, data={"name": name, "submission": mark})
        assert "Your personal link" in reply.text
        return reply.url.path

    path = study.join_path
    first = seat("Ann", "a" * 32)
    others = [seat("Bea", "a" * 32), seat("Ann", "b" * 32), seat("Ann", "c"), seat("Ann", "c")]
    assert len({first, *others}) == 5
    study.post("/panel/lock", locked="yes")
    assert seat("Ann", "a" * 32) == first
