"""The analyst's settings reach every page, download and run, and each says what is in force."""

import io
import re
from collections import defaultdict
from html.parser import HTMLParser
from urllib.parse import parse_qsl, unquote, urlencode, urljoin, urlsplit

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from python_calamine import CalamineWorkbook

from app.analysis.settings import AnalysisSettings, read_settings
from tests.cast import Study, read_csv, text_of
from tests.features import steps_of_feature
from tests.features.decisions.steps import MODEL, save_model
from tests.features.method_comparison.steps import finished_crossover
from tests.features.networks.steps import Drawn
from tests.web.test_analyses import finished, table

forecasts = steps_of_feature("forecasts")

pytestmark = [pytest.mark.usefixtures("run_in_this_process"), pytest.mark.full]

CHOSEN = {
    "scheme": "item",
    "accuracy": "crps",
    "cutoff": "0.01",
    "overshoot": "0.2",
    "power": "0.5",
    "dependence_cutoff": "0.7",
    "dropouts": "yes",
    "out-1": "yes",
    "seed-wait": "yes",
    "weight-0": "2",
    "weight-2": "1",
}
ANALYST = re.compile(r"/studies/\d+/(results|analyses|files|report|models|series|networks)")
# Files that no setting acts on: what experts said, and what a stored analysis found.
UNDER_NO_SETTINGS = re.compile(r"(every-round|background|who-moved|analyses/\d+/[\w-]+)\.csv$")


@pytest.fixture
def example(owner):
    return Study(owner, url=owner.post("/studies/example").url)


class WaysOn(HTMLParser):
    """Each link and form of a page, as its method, its address and its words."""

    def __init__(self, response):
        super().__init__()
        self.page, self.found, self.forms, self.link = str(response.url), [], {}, None
        self.fields, self.form = defaultdict(dict), None  # A field can come before its form.
        self.feed(response.text)
        for form, action in self.forms.items():
            query = urlencode(self.fields[form])
            self.found.append(["GET", f"{action.partition('?')[0]}?{query}", ""])

    def handle_starttag(self, tag, attributes):
        own = dict(attributes)
        if tag == "a":
            self.link = ["GET", urljoin(self.page, own["href"]), ""]
            self.found.append(self.link)
        elif tag == "form":
            self.form, action = (
                own.get("id", object()),
                urljoin(self.page, own.get("action")),
            )
            if own.get("method") == "post":
                self.found.append(["POST", action, ""])
            else:
                self.forms[self.form] = action
        elif tag in ("input", "select"):
            self.field = self.fields[own.get("form", self.form)], own.get("name")
            if own.get("type") not in ("checkbox", "radio") or "checked" in own:
                self.field[0][self.field[1]] = own.get("value") or ""
        elif tag == "option" and "selected" in own:
            self.field[0][self.field[1]] = own.get("value") or ""
        if "hx-post" in own:
            self.found.append(["POST", urljoin(self.page, own["hx-post"]), ""])

    def handle_data(self, data):
        if self.link:
            self.link[2] += data

    def handle_endtag(self, tag):
        if tag == "a":
            self.link = None


def crawl(study, start, ways_out):
    """One page or file at each of the analyst's paths that can be reached from `start`, and every
    address that was offered on the way, but for the links whose words are among `ways_out`."""
    waiting, reached, offered = [start], {}, []
    while waiting:
        url = waiting.pop(0)
        if (path := urlsplit(url).path) in reached:
            continue
        reached[path] = response = study.client.get(url)
        assert response.status_code == 200, (url, text_of(response))
        for method, address, words in WaysOn(response).found if is_page(response) else ():
            if ANALYST.search(address) and words.strip() not in ways_out:
                offered.append((path, address))
                waiting += [address] * (method == "GET" and "/report." not in address)
    return reached, offered


def is_page(response):
    return "content-disposition" not in response.headers


def query_of(url):
    return dict(parse_qsl(urlsplit(url).query))


def file_name(response):
    return unquote(response.headers["content-disposition"].rpartition("'")[2])


def sheets(response):
    book = CalamineWorkbook.from_filelike(io.BytesIO(response.content))
    return {name: book.get_sheet_by_name(name).to_python() for name in book.sheet_names}


@pytest.fixture
def models(example):
    """Where to start a run of each kind that uses answers, and with which entries."""
    if forecasts:
        forecasts.add_series(example, {2018: "1"}, forecasts.HISTORY)
    network = Drawn(example).add("Readmitted")
    network.rows("Readmitted", [{"question": "readmitted"}])
    formulas = MODEL | {"shared": 'x = elicited("readmitted")\neffect = 1', "scheme": "equal"}
    return {
        "formulas": (save_model(example, **formulas).url.path, formulas | {"run": "yes"}),
        "network": (f"{network.url}/simulate", {"outcome": "Readmitted = Yes", "draws": 10_000}),
        **({"forecasts": (f"{example.url}/series/run", {"scheme": "equal"})} if forecasts else {}),
    }


@pytest.mark.usefixtures("models")
def test_every_link_form_and_download_keeps_the_settings_and_states_them(example):
    start = f"{example.url}/results?{urlencode(CHOSEN)}"
    reached, offered = crawl(example, start, ("Back to the study's result", "Include everyone"))
    for page, address in offered:
        if not UNDER_NO_SETTINGS.search(address):
            assert query_of(address).items() >= CHOSEN.items(), (page, address)
    ends = ("/dependence/samples.csv", "/decisions/1", "/explore.csv", "/cases")
    for end in (*ends, "/series/1") if forecasts else ends:
        assert any(path.endswith(end) for path in reached), end
    for path, response in reached.items():
        if re.search(
            r"/series/|/trials(/\d+)?$|/report/texts|answers.csv|files/fits.csv|excalibur", path
        ):
            continue
        if is_page(response):
            assert re.search("Experts left out: “?Expert B", text_of(response)), path
            assert re.search("A trial, not the study's|holds your trial", text_of(response)), path
        elif not UNDER_NO_SETTINGS.search(path):
            assert "experts-left-out-B" in file_name(response), path
            assert "-trial-" in file_name(response), path
            assert not re.search(rb"\nExpert B,|,Expert B,", response.content), path
    report = text_of(example.get("/report.html", **CHOSEN))
    assert "Dependence cut-off 0.7" in report


def test_a_cross_over_and_other_questions_keep_the_settings_too(owner, connect):
    study, chosen = finished_crossover(owner, connect), {"scheme": "equal", "overshoot": "0.2"}
    reached, offered = crawl(
        study, f"{study.url}/results?{urlencode(chosen)}", ("Back to the study's result",)
    )
    for page, address in offered:
        if not UNDER_NO_SETTINGS.search(address):
            assert query_of(address).items() >= chosen.items(), (page, address)
    for path in ("/results/crossover", "/results/other"):
        assert "Overshoot: 0.2" in text_of(reached[study.url + path])


def test_a_run_pools_only_the_experts_whom_the_settings_keep(example, models):
    """With one expert left, every pool is that expert's curve."""
    only_a = {f"out-{number}": "yes" for number in range(1, 5)}
    found = {}
    for name, (url, form) in models.items():
        page = example.client.post(url, params=only_a, data=form)
        assert query_of(str(page.url)) == only_a
        found[name] = finished(example, page)
        assert re.search("Experts left out: “?Expert B", text_of(example.client.get(found[name])))
    [own] = read_csv(example.get("/results/question/fits.csv", key="readmitted", **only_a).content)
    [drawn] = table(example, found["network"], "summary")
    assert 100 * float(drawn["median"]) == pytest.approx(float(own["q50"]), rel=0.02)
    drawn = table(example, found["formulas"], "summary")[-1]
    assert float(drawn["Median"]) == pytest.approx(float(own["q50"]), rel=0.02)
    if forecasts:
        compared = table(example, found["forecasts"], "comparison")
        medians = {row["name"]: float(row["q50"]) for row in compared if row["kind"] != "model"}
        assert medians["Equal pool"] == pytest.approx(medians["Expert A"])


def test_a_stored_analysis_leads_to_its_own_answers_and_settings_alone(example):
    stored = example.client.post(f"{example.url}/analyses", params=CHOSEN).url.path
    number = stored.rsplit("/")[-1]
    assert "Dependence cut-off: 0.7" in text_of(example.client.get(stored))
    [start] = [u for _, u, words in WaysOn(example.client.get(stored)).found if "Graphs" in words]
    ways_out = (
        "Back to the defaults",
        "See today's answers",
        "Open Models",
        "Classical Model, item weights",
    )
    before, offered = crawl(example, start, ways_out)
    for page, address in offered:
        assert query_of(address).items() >= (CHOSEN | {"analysis": number}).items(), (page, address)

    example.post(f"/panel/{example.expert_ids()[0]}/remove")
    after, _ = crawl(example, start, ways_out)
    assert len(after) > 25
    for path, response in after.items():
        if is_page(response):
            assert "as they were stored in" in response.text, path
            continue
        assert f"of-analysis-{number}" in file_name(response)
        if path.endswith(".csv"):
            assert response.content == before[path].content, path
        elif path.endswith(".xlsx"):
            assert sheets(response) == sheets(before[path])
    for today_only in ("/files/every-round.csv", "/files/who-moved.csv", "/report.html"):
        assert "cannot be made from it" in text_of(example.get(today_only, analysis=number))


@pytest.mark.parametrize(
    ("asked", "reason"),
    [
        ({"cutoff": "0.99"}, "Nobody reaches the cut-off of 0.99"),
        ({"scheme": "user"}, "give no weights of your own"),
        ({"scheme": "seed_distance"}, "not added in the settings"),
    ],
)
def test_no_other_weights_stand_in_for_those_that_cannot_be_formed(example, asked, reason):
    question = {"key": "readmitted"} | asked
    page = example.get("/results/question", **question)
    assert (page.status_code, reason in text_of(page)) == (200, True)
    assert "Download samples" not in page.text
    for _, address, _ in WaysOn(example.get("/results", **asked)).found:
        assert query_of(address).get("scheme") != "equal"
    for path in ("/results/question/samples.csv", "/files/pooled-quantiles.csv", "/report.html"):
        refused = example.get(path, **question)
        assert (refused.status_code, reason in text_of(refused)) == (409, True)
    for form in ({"name": "Stored"}, {"check": "seeds"}):
        refused = example.client.post(f"{example.url}/analyses", params=asked, data=form)
        assert (refused.status_code, reason in text_of(refused)) == (422, True)
    book = sheets(example.get("/files/workbook.xlsx", **asked))
    assert "pooled-quantiles" not in book
    assert "not formed" in book["settings"][1][1]


def test_the_file_beside_the_pools_is_their_table(example):
    card = example.get("/results").text.partition("Pools side by side")[2].partition("</table>")[0]
    rows = read_csv(example.client.get(re.search(r'href="([^"]+)"', card)[1]).content)
    shown = re.findall(r'<td class="figure-cell">([^<]*)', card)
    filed = [cell for row in rows for cell in list(row.values())[1:]]
    assert [row["pool"] for row in rows] == ["equal", "global_no_cutoff", "global", "item"]
    assert [float(cell) for cell in shown if cell != "–"] == pytest.approx(
        [float(cell) for cell in filed if cell], rel=5e-3
    )


def test_the_fits_beside_a_question_are_of_the_experts_shown(example):
    fits = example.get("/results/question/fits.csv", key="readmitted", **{"out-1": "yes"})
    assert [row["expert"][-1] for row in read_csv(fits.content)] == list("ACDE")


def test_a_subgroup_is_stated_on_dependence_and_a_stored_cut_off_acts(example):
    for expert, name in zip(example.expert_ids()[:2], "AB", strict=True):
        example.post(f"/panel/{expert}", name=f"Expert {name}", subgroup="Nurses")
    assert "Subgroup: Nurses" in text_of(example.get("/results/dependence", subgroup="Nurses"))
    assert len(example.table("dependence-weights", subgroup="Nurses")) == 2

    scores = sorted(float(row["mean_score"]) for row in example.table("dependence-weights"))
    between = {"dependence_cutoff": (scores[2] + scores[3]) / 2}
    stored = example.client.post(f"{example.url}/analyses", params=between).url.path
    weights = table(example, stored, "dependence-weights")
    assert sum(float(row["dependence"]) > 0 for row in weights) == 2
    unreached = example.client.post(f"{example.url}/analyses", params={"dependence_cutoff": 1})
    assert "There is no dependence-weighted pool" in unreached.text


def test_a_seed_that_cannot_be_left_out_is_named(example):
    assert "no seed has that name" in text_of(example.get("/results", **{"seed-former": "yes"}))


def test_a_wrong_setting_is_named_on_every_page_that_it_reaches(example):
    for path in ("/results", "/results/dependence", "/analyses", "/files", "/report", "/models"):
        page = example.get(path, dependence_cutoff="7")
        assert (page.status_code, "must be from 0 to 1" in page.text) == (200, True), path


@settings(derandomize=True, deadline=None)
@given(
    st.builds(
        AnalysisSettings,
        scheme=st.sampled_from(["", "item", "user"]),
        accuracy=st.sampled_from(["chi_square", "crps"]),
        cutoff=st.none() | st.just(0.0) | st.floats(1e-30, 1),
        overshoot=st.floats(0.001, 5),
        power=st.floats(0.001, 10),
        dependence_cutoff=st.floats(1e-30, 1),
        dropouts=st.booleans(),
        experts_out=st.frozensets(st.integers(0, 2000)),
        seeds_out=st.frozensets(st.text(min_size=1)),
        user_weights=st.dictionaries(st.integers(0, 2000), st.just(1.234) | st.floats(1e-9, 1e20)),
    )
)
def test_settings_come_back_from_an_address_exactly(chosen):
    assert read_settings(dict(parse_qsl(urlencode(chosen.to_entries())))) == chosen
