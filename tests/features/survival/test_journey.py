"""From the upload, through three experts and a consensus, to an informed curve and the report."""

import re

import pytest
from playwright.sync_api import expect

from tests.browser.contexts import PHONE
from tests.browser.steps import download, join, press, send, type_quantiles
from tests.browser.test_accessibility import LOOKS, faults_on
from tests.browser.test_sets import send_set, type_set
from tests.cast import text_of
from tests.features.survival.steps import Trial, invented_table
from tests.group import console_form, post_json, switch_on

pytestmark = pytest.mark.full

# A hazard of 0.14 leaves 76% at two years and, if it stays, 50% at five and 25% at ten.
TABLE = invented_table({"only": 0.14}, count=300)
ANSWERS = (
    ((50, 59, 70), (30, 45, 55)),
    ((55, 64, 72), (40, 50, 62)),
    ((52, 62, 70), (35, 48, 60)),
)


def set_up(page, study):
    page.goto(f"{study.url}/questions")
    page.get_by_role("link", name="Survival beyond a trial").click()
    file = {"name": "patients.csv", "mimeType": "text/csv", "buffer": TABLE}
    page.get_by_label("File of patients").set_input_files(file)
    page.get_by_label("Name of the trial").fill("Invented trial")
    page.get_by_label("The event").select_option("Death")
    page.get_by_label("Unit of the file's times").select_option("Years")
    press(page, "Read the file")
    press(page, "Add the trial")
    page.get_by_label("Times", exact=True).fill("5, 10")
    with page.expect_navigation():
        press(page, "Add the questions")
    return page.url


def agree_on(console, phones, *values):
    press(console, "Enter the consensus")
    type_quantiles(console, *values)
    press(console, "Ask the panel to sign off")
    for phone in phones:
        expect(phone.locator("#consensus .course.group title")).to_have_text("Consensus")
        press(phone, "I agree")
    expect(console.get_by_text("Sign-off: 3 of 3 agree")).to_be_visible()


def test_a_panel_bends_the_curve_of_a_trial(owner, study, open_page):
    switch_on(study, "consensus")
    console = open_page(like=owner)
    trial_page = set_up(console, study)
    phones = [join(open_page(PHONE), study.join_path, name) for name in ("One", "Two", "Three")]
    console.goto(study.url + study.start().path)
    press(console, "Open the set")
    for phone, answers in zip(phones, ANSWERS, strict=True):
        type_set(phone, *answers)
        expect(phone.locator(".pinned .own .middle")).to_have_text([str(a[1]) for a in answers])
        send_set(phone)
    first = phones[0]
    for at, years in enumerate(("5 years", "10 years")):
        first.get_by_label("Low value").nth(at).focus()
        expect(first.locator(".now-asked")).to_contain_text(years)
    expect(first.get_by_text("falls from about 13 in 100 to about 8.")).to_be_visible()

    press(console, "Close the set")
    press(console, "Ask again with the scenario")
    expect(first.get_by_text("the curve would stand at 50% at 5 years")).to_be_visible()
    type_set(first, (48, 58, 68))
    send_set(first)
    press(console, "Close the set")
    press(console, "Reveal the answers")
    expect(first.locator(".course title")).to_have_text(
        ["Expert A", "Expert B", "Expert C", "Everyone"]
    )
    agree_on(console, phones, 58, 62, 66)
    press(console, "Next question")
    expect(console.get_by_role("heading", name="alive 10 years")).to_be_visible()
    agree_on(console, phones, 44, 48, 52)

    console.goto(trial_page)
    console.get_by_role("link", name="Fit the models").click()
    press(console, "Fit the models")
    informed = console.locator(".card").filter(has_text=re.compile("informed models", re.I))
    expect(informed.locator(".chart svg").first).to_be_visible(timeout=90_000)
    rows = download(console, re.compile("survival by cycle", re.I))
    at_ten = {(r["fit"], r["model"]): float(r["survival"]) for r in rows if r["time_years"] == "10"}
    assert at_ten["plain", "exponential"] == pytest.approx(0.247, abs=0.005)
    assert 0.44 < at_ten["informed", "generalised_gamma"] < 0.52
    report = text_of(study.get("/report.html"))
    for words in ("Survival beyond the trial", "Restricted mean survival", "Consensus", "scenario"):
        assert words in report


def test_the_picture_and_a_doubt_share_the_screen_with_the_keyboard(study, open_page):
    Trial(study, TABLE, "5")
    page = join(open_page(PHONE), study.join_path, "One")
    study.start().do("open")
    page.set_viewport_size({"width": 360, "height": 340})
    type_quantiles(page, 50, 60, 85)
    for part in (page.locator(".pinned .own.doubted"), page.locator("input:focus")):
        expect(part).to_be_in_viewport(ratio=0.99)
    picture, field = (page.locator(s).bounding_box() for s in (".pinned", "input:focus"))
    assert picture["y"] + picture["height"] <= field["y"]
    expect(page.get_by_text("Your range reaches above the 76%")).to_be_visible()
    expect(page.get_by_text("Above the trial's last 76%")).to_be_in_viewport()
    page.get_by_label("High value").fill("70")
    expect(page.locator(".doubted")).to_have_count(0)
    send(page)
    page.reload()
    expect(page.locator(".pinned .own text")).to_have_text(["70", "50", "60"])


@LOOKS
def test_the_screens_with_a_curve_are_accessible(study, owner, open_page, device, theme):
    switch_on(study, "consensus")
    Trial(study).add_population()
    page = join(open_page(device, color_scheme=theme), study.join_path, "One")
    session = study.start().do("open")
    type_set(page, (20, 30, 80), (5, 10, 20))
    send_set(page)
    session.do("close")
    study.post(f"{session.path}/scenario?step={session.step}")
    expect(page.locator(".scenario-says").first).to_be_visible()
    console, shown = (open_page(device, like=owner, color_scheme=theme) for _ in range(2))
    shown.goto(f"{study.url}{session.path}/present")
    faults = faults_on(page) + faults_on(shown)
    session.do("close", "reveal", "consensus")
    post_json(study, f"{console_form(session)}/answer", q0=20, q1=30, q2=40)
    console.goto(study.url + session.path)
    for each in (page, console, shown):
        expect(each.locator(".course.group")).to_have_count(1)
        faults += faults_on(each)
    assert faults == []
