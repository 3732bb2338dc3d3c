"""Two tabs, or two facilitators, on one form."""

import re

import pytest

from tests.cast import PERCENT, find, text_of
from tests.features import steps_of_feature
from tests.features.decisions.steps import save_model
from tests.features.networks.steps import Drawn
from tests.forms import form_with, forms_of

forecasts = steps_of_feature("forecasts")
survival = steps_of_feature("survival")

CHANGED = "after you opened this page"


@pytest.fixture
def drawn(study):
    return Drawn(study).add("Rain").add("Wind").add("Wet", parents=[0, 1])


@pytest.fixture
def pages(study, drawn):
    """The address of a page with each kind of form."""
    question = study.add(key="rate", **PERCENT)
    drawn.rows("Rain", [{"question": "rate"}])
    study.post("/panel", names="Someone")
    for step in ("consent", "declaration", "dossier", "background"):
        study.post(f"/protocol/{step}", switch="on")
    study.post("/evidence/new", title="A trial", text="Its findings")
    population = form_with(study.get("/models/decisions/new", kind="population"), "people")
    history = {year: 30 + year % 3 for year in range(2000, 2016)}
    series = forecasts and forecasts.add_series(study, {2020: question}, history)
    return {
        **({"trial": study.url + survival.Trial(study).path} if survival else {}),
        **({"series": study.url + series} if series else {}),
        "settings": f"{study.url}/settings",
        "expert": f"{study.url}/panel/{study.expert_ids()[0]}",
        "protocol": f"{study.url}/protocol",
        "evidence": find(r"/studies/\d+/evidence/\d+", study.get("/evidence")),
        "formulas": save_model(study).url.path,
        "population": population.post(study.client).url.path,
        "network": drawn.url,
        "node": f"{drawn.url}/node?node=Wet",
    }


EDITS = [
    ("settings", "description", "Theirs", "Mine"),
    ("expert", "subgroup", "Theirs", "Mine"),
    ("protocol", "consent_text", "Theirs", "Mine"),
    ("protocol", "declaration_text", "Theirs", "Mine"),
    ("formulas", "lines1", "cost = 111", "cost = 222"),
    ("population", "people", "1111", "2222"),
    ("network", "network_name", "Theirs", "Mine"),
    ("node", "r0-0", "0.111", "0.222"),
    ("node", "states", "Yes\nNo\nTheirs", "Yes\nNo\nMine"),
]
if forecasts:
    EDITS += [("series", "name", "Theirs", "Mine"), ("series", "showing", "history", "nothing")]
if survival:
    EDITS += [("trial", "name", "Theirs", "Mine"), ("trial", "end", "1.5", "1.8")]


def test_a_stale_form_is_kept_beside_the_saved_version_and_can_then_replace_it(study, pages):
    client = study.client
    for page, name, theirs, mine in EDITS:
        first, second = (form_with(client.get(pages[page]), name) for _ in range(2))
        more = {"agreed": "1 of “Wet”"} if name == "states" else {}
        assert first.post(client, **{name: theirs}, **more).status_code == 200, name
        refused = second.post(client, **{name: mine})
        assert refused.status_code == 422, name
        assert re.search(f"(?i)Saved version: [^:]*{theirs.split()[-1]}", text_of(refused)), name
        assert form_with(client.get(pages[page]), name).entries[name] == theirs
        assert form_with(refused, name).post(client).status_code == 200, name
        assert form_with(client.get(pages[page]), name).entries[name] == mine


def test_every_form_that_shows_something_stored_carries_its_revision(study, pages):
    """Follows the study's links. These fields belong to forms that only add, choose or confirm."""
    adding = {
        *("account", "clone_title", "confirm_title", "into", "names", "files", "observed"),
        *("network_name", "parent:Wet", "joining", "kind", "expert", "outcome", "draws"),
        *("values1", "first_opens", "times", "tie_arm"),
    }
    queue, seen, guarded = [*pages.values()], set(), 0
    while queue:
        if (url := queue.pop()) in seen or re.search(r"\.\w+($|\?)|/archive|/export|/new", url):
            continue
        seen.add(url)
        page = study.client.get(url)
        queue += re.findall(rf'href="({study.url}/[^"#?]*)', page.text)
        for form in forms_of(page):
            guarded += "save_base" in form.entries
            assert "save_base" in form.entries or not form.visible or form.visible & adding, url
    assert guarded > len(EDITS)


def test_the_same_change_twice_is_no_conflict(study):
    first, second = (form_with(study.get("/settings"), "description") for _ in range(2))
    for form in (first, second):
        assert "The study is saved" in form.post(study.client, title="Agreed").text


def test_an_unticked_box_stays_unticked_through_a_conflict(study):
    study.post("/protocol/dossier", switch="on")
    stale = form_with(study.get("/protocol"), "proposals")
    study.post("/protocol/dossier"), study.post("/protocol/dossier", proposals="yes")
    refused = stale.post(study.client, proposals=None)
    assert "Saved version: ticked" in text_of(refused)
    assert "proposals" not in form_with(refused, "proposals").entries


def test_stale_evidence_shows_what_was_saved(study, pages):
    first, second = (form_with(study.client.get(pages["evidence"]), "text") for _ in range(2))
    first.post(study.client, text="Theirs")
    refused = second.post(study.client, text="Mine")
    assert "Saved text: Theirs" in text_of(refused)
    base = re.search(r'name="save_base" value="(\d+)"', refused.text)[1]
    assert "Mine" in second.post(study.client, text="Mine", save_base=base).text


def test_a_background_question_that_was_reworded_keeps_what_was_typed(study):
    study.post("/protocol/background", switch="on")
    page = study.post("/background/new", text="Which field?", method="text")
    url = find(r'href="(/studies/\d+/background/(?!new)\w+)"', page)
    first, second = (form_with(study.client.get(url), "text") for _ in range(2))
    first.post(study.client, text="Theirs?")
    refused = second.post(study.client, text="Mine?")
    assert "The questions now: Theirs?" in text_of(refused)
    assert "Mine?" in form_with(refused, "text").post(study.client).text


def test_work_on_one_node_blocks_no_other(drawn):
    tables = [form_with(drawn.get("/node", node=n), "r0-0") for n in ("Rain", "Wind", "Wet")]
    cases = form_with(drawn.get("/node", node="Wet"), "best0")
    adding = form_with(drawn.get(), "states")
    chosen = {"best0": "No", "best1": "No", "worst0": "Yes", "worst1": "Yes"}
    replies = [cases.post(drawn.client, **chosen)]
    replies += [table.post(drawn.client, **{"r0-0": 0.3}) for table in tables]
    replies += [adding.post(drawn.client, name="Sun")]
    assert [reply.status_code for reply in replies] == [200] * 5


def test_a_tick_means_the_same_node_after_another_is_removed(drawn):
    adding = form_with(drawn.get(), "states")
    drawn.post("/node", "Rain", action="delete")
    refused = adding.post(drawn.client, name="Cold", **{"parent:Rain": "yes"})
    assert "“Rain” has just been renamed or removed" in text_of(refused)
    added = adding.post(drawn.client, name="Cold", **{"parent:Wind": "yes"})
    assert "Cold Depends on Wind" in text_of(added)


def test_a_node_that_someone_has_just_filled_is_not_deleted(drawn):
    deleting = forms_of(drawn.get("/node", node="Wet"))[-1]
    drawn.rows("Wet", [(0.9, 0.1)])
    assert "so it is kept" in text_of(deleting.post(drawn.client, action="delete"))


@pytest.mark.feature("forecasts")
def test_a_history_that_changed_unseen_is_not_shown_to_experts(study, pages):
    stale = form_with(study.client.get(pages["series"]), "showing")
    series = pages["series"].removeprefix(study.url)
    forecasts.attach(study, series, dict.fromkeys(range(2000, 2016), 50), take="all")
    assert CHANGED in stale.post(study.client, showing="history").text
