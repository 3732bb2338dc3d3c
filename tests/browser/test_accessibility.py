"""Every page, on a laptop in the light theme and on a phone in the dark one."""

from pathlib import Path

import pytest
from playwright.sync_api import expect

from app.paths import TEMPLATES
from tests.browser.contexts import LAPTOP, PHONE
from tests.cast import Expert, Study, below, bisected, chances, chips, find, quantiles
from tests.features import from_every_feature, steps_of_feature
from tests.features.method_comparison.steps import finished_crossover
from tests.features.networks.steps import Drawn
from tests.features.preparation.steps import prepare, propose
from tests.group import observers_link, use_every_step
from tests.server import wait_for
from tests.sets import study_with_sets
from tests.web.test_analyses import finished

forecasts = steps_of_feature("forecasts")
survival = steps_of_feature("survival")

AXE = Path(__file__).parents[2] / "node_modules" / "axe-core" / "axe.min.js"
# Lesser rules would be passed over anyway, and some are slow.
RUN_AXE = """axe.run({
  resultTypes: ["violations"],
  rules: Object.fromEntries(axe._audit.rules
    .filter((rule) => ["minor", "moderate"].includes(rule.impact))
    .map((rule) => [rule.id, {enabled: false}])),
}).then(({violations}) => violations)"""
LOOKS = pytest.mark.parametrize(
    ("device", "theme"), [(LAPTOP, "light"), (PHONE, "dark")], ids=["laptop", "phone"]
)

# The page that shows each template. A new page must be added here or to SCREENS, or to
# those in its feature's `pages.py`.
STAFF_PAGES = {
    "account/home": "/",
    "account/new_study": "/studies/new",
    "account/password": "/password",
    "account/tokens": "/tokens",
    "account/team": "/team",
    "facilitator/questions": "{study}/questions",
    "facilitator/question": "{study}/questions/4",
    "facilitator/grid": "{study}/questions/grid",
    "facilitator/section": "{study}/sections/new?question=1",
    "facilitator/change_questions": "{study}/questions/change?question=1&question=4",
    "facilitator/move_questions": "{study}/questions/move?question=1",
    "facilitator/delete_questions": "{study}/questions/delete?question=1",
    "facilitator/versions": "{study}/questions/4/versions",
    "facilitator/texts": "{study}/report/texts",
    "facilitator/text": "{study}/report/texts/experts-2",
    "facilitator/preview": "{study}/questions/1/preview",
    "facilitator/protocol": "{study}/protocol",
    "analyst/survey_questions": "{study}/results/other",
    "facilitator/panel": "{study}/panel",
    "facilitator/expert": "{study}/panel/1",
    "facilitator/sheet": "{study}/panel/1/answers",  # With its forms in test_sheet.py.
    "facilitator/sessions": "{study}/sessions",
    "facilitator/console": "{study}/sessions/1",
    "facilitator/presenter": "{study}/sessions/1/present",
    "facilitator/outstanding": "{study}/sessions/1/outstanding",
    "facilitator/settings": "{study}/settings",
    "facilitator/log": "{study}/log",
    "analyst/results": "{study}/results",
    "analyst/choose": "{study}/results/choose?scheme=equal&out-1=yes",
    "analyst/question": "{study}/results/question?key=infections&pooling=family",
    "facilitator/set": "{sets.url}{sets.outcomes}",
    "analyst/priors": "{sets.url}/results/priors",
    "analyst/sample": "{sets.url}/results/sample",
    "analyst/set": "{sets.url}/results/set?key=home",
    "analyst/analyses": "{study}/analyses",
    "analyst/analysis": "{study}/analyses/1",
    "analyst/models": "{study}/models",
    "analyst/files": "{study}/files",
    "facilitator/question_export": "{study}/question-list",
    "analyst/import": "{study}/import",
    "analyst/report": "{study}/report",
    "analyst/no_answers": "{empty}/results",
    **{name: url for pages in from_every_feature("STAFF_PAGES") for name, url in pages.items()},
}
SCREENS = {
    "account/signin",
    "account/welcome",
    "analyst/waiting",  # In test_jobs.py.
    "error",
    "expert/join",
    "expert/return",
    "expert/seat",
}
STEP_PAGES = ("consent", "withdraw", "declaration", "background", "training")
SCREENS = SCREENS.union(*from_every_feature("SCREENS"))
LAYOUTS = {"study", "expert/base", "analyst/with_settings"}


def faults_on(page):
    page.wait_for_function(
        "() => [...document.querySelectorAll('[data-figure]')]"
        ".every(chart => !chart.offsetParent || chart.firstChild)"
    )
    page.evaluate("document.querySelectorAll('details').forEach(fold => fold.open = true)")
    page.evaluate(AXE.read_text())
    violations = page.evaluate(RUN_AXE)
    faults = [
        f"{page.url}: {violation['id']} at {violation['nodes'][0]['html'][:200]}"
        for violation in violations
        if violation["impact"] in ("serious", "critical")
    ]
    if page.evaluate("document.documentElement.scrollWidth") > page.viewport_size["width"]:
        faults.append(f"{page.url} scrolls sideways")
    return faults


def test_every_page_is_listed():
    files = [path for path in TEMPLATES.rglob("*.html") if "{% extends" in path.read_text()]
    pages = {path.relative_to(TEMPLATES).with_suffix("").as_posix() for path in files}
    assert pages - LAYOUTS == STAFF_PAGES.keys() | SCREENS


@pytest.fixture
def example(owner):
    return Study(owner, url=owner.post("/studies/example").url)


@pytest.mark.full
@LOOKS
def test_staff_pages(open_page, owner, connect, example, device, theme):
    session = example.running().do("open")
    expert = Expert(connect(), example.join_path, "Someone")
    prepare(example, [expert]), propose(expert, title="An audit", text="Its findings")
    expert.send("draft", chips(20))
    session.do("close", "reveal")
    check = example.post("/analyses", check="seeds").url.path
    wait_for(lambda: owner.get(f"{check}/progress").status_code == 204, "the check")
    owner.post("/team/invitations", data={"role": "analyst"})
    empty, crossed = Study(owner), finished_crossover(owner, connect)
    Drawn(example, example="yes").ask()
    Drawn(example).add("Rain").rows("Rain", [(0.3, 0.7)])
    if forecasts:
        forecasts.add_series(example, {2018: 4}, {2014: 8, 2015: 9})
    survival_run = ""
    if survival:
        trial = survival.Trial(example, name="Another trial")
        trial.add_population(), trial.add_later()
        survival_run = finished(example, trial.post("/run"))
    page, faults = open_page(device, like=owner, color_scheme=theme), []
    studies = {"study": example.url, "empty": empty.url, "crossed": crossed.url}
    sets = study_with_sets(owner)
    for address in STAFF_PAGES.values():
        assert page.goto(address.format(**studies, sets=sets, survival_run=survival_run)).ok
        faults += faults_on(page)
    page.goto("/import")
    template = owner.get("/import/templates/answers.csv").content
    page.get_by_label("File or files").set_input_files(
        {"name": "a.csv", "mimeType": "text/csv", "buffer": template}
    )
    expect(page.get_by_text("Read as")).to_be_visible()
    assert faults + faults_on(page) == []


@pytest.mark.full
@LOOKS
def test_the_other_ways_of_answering(open_page, owner, connect, device, theme):
    study, labels = Study(owner), "The first\nA second with a rather longer name\nThe third"
    four_steps = {"lowest": 1, "highest": 9, "best": 3, "confidence": 70}
    shares = {f"s{step}-q{q}": 20 + 10 * q for step in range(2) for q in range(3)}
    asked = {
        "four_step": four_steps,
        "shares": shares,
        "ranking": {"order": "2 3 1"},
        "bisection": bisected(5, 22, 30, 38, 70),
        "fixed_values": below(5, 30, 60, highest="90"),
        "rating": {"rating": 2},
        "text": {"words": "Some words"},
    }
    for method in asked:
        options = {f"{method}_labels": labels, "fixed_values": "10; 20; 40"}
        study.add(method=method, allow_chips="yes", **options)
    expert, session = Expert(connect(), study.join_path, "Someone"), study.start()
    page, faults = open_page(device, like=expert.client, color_scheme=theme), []
    for question, entries in zip(study.definitions, asked.values(), strict=True):
        session.go_to(question).do("open")
        expert.answer(entries)
        page.goto(expert.home)
        expect(page.locator("[inert]")).to_have_count(0)
        faults += faults_on(page)
    page = open_page(device, like=owner, color_scheme=theme)
    page.goto(f"{study.url}/results/other")
    assert faults + faults_on(page) == []


@pytest.mark.full
@LOOKS
def test_visitors_and_experts_pages(open_page, owner, connect, example, device, theme):
    open_page.allow("404")
    expert, session = Expert(connect(), example.join_path, "Someone"), example.running()
    invitation = find(r"/welcome/\w+", owner.post("/team/invitations", data={"role": "analyst"}))
    page, faults = open_page(device, like=expert.client, color_scheme=theme), []

    def check(address=expert.home):
        page.goto(address)
        expect(page.locator("[inert]")).to_have_count(0)
        faults.extend(faults_on(page))

    for address in (
        "/",
        invitation,
        "/nowhere",
        example.join_path,
        expert.personal_path,
        expert.home,
    ):
        check(address)
    hybrid = {"lowest": 1, "highest": 9, "likeliest": 3, "p0": 50, "p1": 0, "p2": 0, "p3": 50}
    for entries in (chips(0, 5, 10, 5), hybrid, quantiles(10, 90, 30)):
        session.do("open")
        expert.send("answer", entries)
        check()
        session.do("close", "next")
    scenario = {"trigger0": "A sign", "cause0": "A cause", "effect0": "raises", "tail0": "yes"}
    for question, entries in ((12, {"chance": 70}), (14, chances(70, 80, 30, **scenario))):
        session.go_to(question).do("open")
        expert.send("answer", entries)
        check()
        session.do("close", "reveal")
        check()
    session.go_to(1)
    check()
    session.do("reveal")
    check()
    session.end()
    check()
    example.start("self_paced")
    check()
    assert faults == []


@pytest.mark.full
@LOOKS
def test_the_steps_before_the_questions(open_page, connect, example, device, theme):
    expert = Expert(connect(), example.join_path, "Someone")
    page, faults = open_page(device, like=expert.client, color_scheme=theme), []
    prepare(example, [expert])
    for path in (*STEP_PAGES, "training?at=99"):
        assert page.goto(f"{expert.home}/{path}").ok
        faults += faults_on(page)
    page.goto(expert.home)
    page.get_by_role("button", name="Evidence").click()
    expect(page.get_by_text("Download trial.pdf")).to_be_visible()
    assert faults + faults_on(page) == []


@pytest.mark.full
@LOOKS
def test_the_group_steps(open_page, owner, connect, device, theme):
    study = Study(owner)
    study.add(role="seed", realization="2.5")
    first, second = (Expert(connect(), study.join_path, name) for name in ("One", "Two"))
    study.start().do("open")
    first.answer(quantiles(1, 2, 3))
    session = use_every_step(study, first, second)
    study.post("/scorecards", expert="all")
    staff, seat = (open_page(device, like=c, color_scheme=theme) for c in (owner, first.client))
    faults = []

    def check(page, *addresses):
        for address in addresses:
            assert page.goto(address).ok
            expect(page.locator("[inert]")).to_have_count(0)
            faults.extend(faults_on(page))

    check(staff, *(study.url + path for path in (session.path, "/scorecards", "/results")))
    check(seat, first.home, f"{first.home}/scorecard", observers_link(session))
    interview = study.start("interview", study.expert_ids()[0])
    interview.go_to(list(study.definitions)[1]).do("open")
    study.post(f"{interview.path}/keyboard", take="yes")
    check(staff, study.url + interview.path)
    check(seat, first.home)
    assert faults == []
