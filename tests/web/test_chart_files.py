"""Every chart of a staff page downloads, and a facilitator can switch to aliases first."""

import html
import io
import json
import re
from urllib.parse import urlsplit

import plotly.graph_objects as plotly
import pytest
from PIL import Image

from app.domain.pools import Protocol
from app.web.jobs import line
from tests.answered_study import answered_study
from tests.cast import PERCENT, Expert, Study, invite, quantiles, text_of
from tests.drawings import chart_links, words_in
from tests.features import steps_of_feature
from tests.features.decisions.steps import MODEL, save_model
from tests.features.events.steps import add_event, ask, suppose
from tests.features.method_comparison.steps import finished_crossover
from tests.features.networks.steps import umbrella
from tests.roles import MEMBERS
from tests.sets import imported_study, study_with_sets
from tests.web import test_access
from tests.web.test_access import world  # noqa: F401
from tests.web.test_analyses import finished
from tests.web.test_settings import ANALYST, WaysOn, file_name, is_page

forecasts = steps_of_feature("forecasts")

NAME = "Plantedname"
# What a page draws in its own HTML, and an analyst would want in a paper.
OWN_PICTURES = re.compile(r'class="(?:range-graph|diagram|card pooled-tree)[ "]')
FILE = re.compile(r"[?&]chart=|\.\w+$|/(archive|export)$")


def example(owner, _):
    study = Study(owner, url=owner.post("/studies/example").url)
    if forecasts:
        forecasts.add_series(study, {2018: "1"}, forecasts.HISTORY)
        finished(study, study.post("/series/run"))
    formulas = MODEL | {"shared": 'x = elicited("readmitted")\neffect = x'}
    finished(study, owner.post(save_model(study, **formulas).url.path, data=formulas | {"run": 1}))
    for check in ("seeds", "validation"):
        finished(study, study.post("/analyses", check=check))
    return study


def events_and_surveys(owner, connect):
    study = Study(owner)
    storm = add_event(study, "storm", "Will a storm reach the coast?", role="seed", outcome="yes")
    flood = add_event(study, "flood", "Will the old town flood before the barrier is finished?")
    share = study.add("What share of its homes will be empty?", key="empty", **PERCENT)
    suppose(study, storm, flood), suppose(study, flood, share)
    labels = "Pumps\nSandbags\nWarnings"
    rank = study.add("Which helps most?", key="help", method="ranking", ranking_labels=labels)
    experts = [Expert(connect(), study.join_path, name) for name in (NAME, "王小明")]
    session = study.start()
    ask(session, storm, experts, [70, 40]), ask(session, flood, experts, [20, 35])
    ask(session, share, experts, [quantiles(10, 30, 60), quantiles(5, 20, 45)])
    ask(session, rank, experts, [{"order": "2 3 1"}, {"order": "1 2 3"}])
    network = umbrella(study)
    network.rows("Rain", [{"question": "empty"}])
    run = network.post("/simulate", outcome="Expected value", decision="Umbrella", draws=1000)
    finished(study, run)
    return study


def sets(owner, _):
    return study_with_sets(owner)


def survival_run(owner, connect):
    from tests.features.survival.run_steps import answered_trial, run

    trial = answered_trial(owner, connect)
    trial.add_population(), trial.add_later()
    run(trial)
    return trial.study


def pages_of(study):
    """One page at each of the analyst's paths that a link leads to, and the briefing."""
    waiting = [f"{study.url}/{path}" for path in ("results", "briefing", "analyses", "models")]
    reached = set()
    while waiting:
        if (path := urlsplit(url := waiting.pop(0)).path) in reached:
            continue
        reached.add(path)
        if is_page(page := study.client.get(url)) and page.status_code == 200:
            yield page
            links = (to.partition("#")[0] for how, to, _ in WaysOn(page).found if how == "GET")
            waiting += [
                to
                for to in links
                if ANALYST.search(to) and not (FILE.search(to) or FILE.search(urlsplit(to).path))
            ]


def figure_in(page):
    """What an interactive page hands to plotly."""
    call, parts = page.rpartition("Plotly.newPlot(")[2], []
    for _ in range(3):
        part, end = json.JSONDecoder().raw_decode(call := call.lstrip(", \n"))
        parts.append(part)
        call = call[end:]
    return {"data": parts[1], "layout": parts[2]}


@pytest.mark.full
@pytest.mark.feature("example", "decisions", "events", "networks", "method_comparison", "briefing")
@pytest.mark.usefixtures("run_in_this_process")
@pytest.mark.parametrize(
    ("make", "expected"),
    [
        (example, {"ranges", "density", "exceedance", "futures", "check", "figure", "question"}),
        (events_and_surveys, {"event", "calibration", "tree", "diagram"}),
        (sets, {"set-pools"}),
        pytest.param(survival_run, {"figure"}, marks=pytest.mark.feature("survival")),
        (finished_crossover, {"pools"}),
    ],
)
def test_every_chart_downloads_with_its_title_and_legend(owner, connect, make, expected):
    kinds = set()
    for page in pages_of(make(owner, connect)):
        links, where = chart_links(page), page.url.path
        drawn = page.text.count("data-figure=") + len(OWN_PICTURES.findall(page.text))
        assert len(links) == page.text.count('class="chart-downloads"') >= drawn, where
        titles = map(html.unescape, re.findall(r'aria-label="Download SVG: ([^"]*)"', page.text))
        for (name, link), title in zip(links.items(), titles, strict=True):
            assert title.strip(), (where, name)
            # A model's cards are all called "figure". Other charts with one name are alike.
            if (kind := re.sub(r"-\d+$", "", name)) in kinds - {"figure", "check"}:
                continue
            kinds.add(kind)
            words = " ".join(words_in(owner.get(f"{link}.svg").content))
            assert words.startswith(title), (where, name)
            figure = figure_in(owner.get(f"{link}.html").text)
            plotly.Figure(figure)  # It refuses whatever it does not know, such as a colour's token.
            assert_can_be_drawn(figure)
            for trace in figure["data"] if figure["layout"]["showlegend"] else ():
                assert html.unescape(trace.get("name", "")) in words, (where, name)
    assert kinds >= expected


def assert_can_be_drawn(figure):
    """SVG and PNG would leave anything else out without a word."""
    assert not {"xaxis2", "yaxis2", "images"} & figure["layout"].keys()
    assert {shape["type"] for shape in figure["layout"].get("shapes", ())} <= {"line", "rect"}
    for trace in figure["data"]:
        assert trace.get("type", "scatter") in ("scatter", "bar")
        assert trace.get("fill", "toself") in ("toself", "tozeroy")
        assert not {"error_x", "error_y", "stackgroup"} & trace.keys()


@pytest.fixture
def panel(owner):
    return imported_study(owner)


def ranges(study, ending, **params):
    return study.get("/results/question", key="y1", chart=f"ranges.{ending}", **params)


def test_a_file_has_its_format_unit_settings_and_log_entry(panel):
    png = ranges(panel, "png")
    image = Image.open(io.BytesIO(png.content))
    assert (png.headers["content-type"], image.width) == ("image/png", 2010)
    assert image.info["dpi"] == pytest.approx((300, 300), abs=0.01)
    assert re.fullmatch(r".*-y1\.png", file_name(png))
    assert re.search("exported the chart “.*y1” as PNG", text_of(panel.get("/log")), re.I)

    trial = ranges(panel, "svg", **{"out-0": "yes"})
    words = words_in(trial.content)
    assert {"%", NAME} <= set(words)
    assert "Expert A" not in words
    assert re.search("A trial, not the study's result.*left out: “?Expert A", words[-1])
    assert "experts-left-out-A" in file_name(trial)


def test_a_chart_is_drawn_outside_the_serving_process(panel, real_children, monkeypatch):
    started, start = [], line.run_in_child
    monkeypatch.setattr(line, "run_in_child", lambda *both: started.append(1) or start(*both))
    assert ranges(panel, "png").content.startswith(b"\x89PNG")
    assert started == [1]


def test_a_wrong_name_format_or_setting_is_refused_with_its_reason(panel):
    for chart, more, reason in (
        ("other.svg", {}, "no such chart"),
        ("ranges.gif", {}, "ends in .svg, .png or .html"),
        ("ranges", {}, "ends in .svg, .png or .html"),
        ("ranges.svg", {"overshoot": "much"}, "number"),
    ):
        refused = panel.get("/results/question", key="y1", chart=chart, **more)
        assert refused.status_code >= 400
        assert reason in text_of(refused)
    assert "the chart" not in text_of(panel.get("/log"))


def test_a_stream_of_changes_takes_no_place_in_the_line_of_downloads(panel, monkeypatch):
    """A child would never finish it."""
    monkeypatch.setattr(line, "run_in_child", lambda *_: pytest.fail("A child was started."))
    assert panel.get("/events", chart="ranges.svg").status_code == 404


@pytest.mark.parametrize("experts", [12, 31])
def test_the_accuracy_chart_labels_everyone_or_in_a_large_panel_those_with_weight(
    owner, db, experts
):
    study = answered_study(owner, db, Protocol.CLASSICAL, 1, experts)
    study.post("/aliases", aliases="yes")
    scores = [row for row in study.table("scores") if row["name"].startswith("Expert")]
    letters = {row["name"].removeprefix("Expert "): float(row["weight"]) for row in scores}
    drawn = {line.strip() for line in words_in(study.get("/results", chart="accuracy.svg").content)}
    expected = {letter for letter, weight in letters.items() if weight or experts <= 30}
    assert expected
    assert drawn & letters.keys() == expected


def test_a_file_is_under_its_pages_guard(owner, connect, panel):
    analyst = invite(owner, connect(), "An Analyst", "analyst", panel)
    outsider = invite(owner, connect(), "An Outsider", "facilitator")
    link = chart_links(panel.get("/results/question", key="y1"))["ranges"]
    assert outsider.get(f"{link}.svg").status_code == 404
    assert connect().get(f"{link}.svg").url.path == "/signin"
    assert "Expert B" in words_in(analyst.get(f"{link}.svg").content)
    assert NAME not in analyst.get(f"{link}.html").text
    token = re.search(r"calibrant_[\w-]{20,}", owner.post("/tokens", data={"name": "R"}).text)[0]
    fetched = connect().get(f"{link}.svg", headers={"Authorization": f"Bearer {token}"})
    assert NAME in words_in(fetched.content)


def test_the_switch_holds_from_page_to_page_and_the_menu_says_what_a_file_shows(owner, panel):
    page = panel.get("/results/question", key="y1", overshoot="0.2")
    assert "Shows names. Use aliases" in text_of(page)
    assert "Shows names" not in text_of(panel.get("/results/set", key="y1"))

    def switch(to):
        back = {"Referer": str(page.url)}
        return owner.post(f"{panel.url}/aliases", data={"aliases": to}, headers=back)

    aliased = switch("yes")
    assert aliased.url == page.url
    assert "Files use aliases." in text_of(aliased)
    for reply in (aliased, panel.get("/files/answers.csv"), ranges(panel, "html")):
        assert NAME not in reply.text
        assert "Expert B" in reply.text
    assert NAME in panel.get("/panel").text

    # Another tab switches back, and the first one's link still keeps its word.
    assert NAME in switch("no").text
    assert NAME not in owner.get(chart_links(aliased)["ranges"] + ".svg").text


def test_the_switch_leads_back_only_into_the_study(owner, panel):
    sent = {"data": {"aliases": "yes"}, "headers": {"Referer": "/team"}}
    assert owner.post(f"{panel.url}/aliases", **sent).url.path == f"{panel.url}/results"


@pytest.mark.feature("briefing")
def test_the_briefing_keeps_its_names_and_its_files_follow_the_switch(owner, panel):
    link = next(iter(chart_links(panel.get("/briefing")).values()))
    assert NAME in words_in(owner.get(f"{link}.svg").content)
    panel.post("/aliases", aliases="yes")
    assert NAME in panel.get("/briefing").text
    assert NAME not in owner.get(f"{link}.html").text


@pytest.mark.full
def test_no_page_or_file_of_the_analysts_has_a_name_after_the_switch(world):  # noqa: F811
    client = world.clients["facilitator"]
    world.study.post("/aliases", aliases="yes")
    paths = [path for how, path, who in test_access.KNOWN if how == "GET" and who == MEMBERS]
    for address in (each for path in paths for each in test_access.addresses(world, path)):
        assert NAME not in test_access.everything_in(test_access.ask(client, "GET", address)), (
            address
        )


@pytest.mark.feature("networks")
def test_a_chart_that_answers_a_form_is_downloaded_by_sending_the_form_again(owner):
    network = umbrella(Study(owner))
    cases = ("files", ("cases.csv", b"Rain,Forecast\nYes,Wet\nYes,Dry\nNo,Dry\nNo,Dry\n"))
    form = {"data": {"target": "Rain = Yes"}, "files": [cases]}
    action = re.search(r'formaction="([^"]+svg)"', owner.post(f"{network.url}/cases", **form).text)
    words = words_in(owner.post(html.unescape(action[1]), **form).content)
    assert words[0] == "ROC curve, with an area of 0.75"
