import pytest
from playwright.sync_api import expect

from tests.browser.contexts import PHONE
from tests.browser.steps import press
from tests.browser.test_accessibility import faults_on
from tests.features.survival.steps import invented_table

pytestmark = pytest.mark.full


def table(content):
    return {"name": "patients.csv", "mimeType": "text/csv", "buffer": content}


def test_a_trial_is_set_up_and_corrected_on_a_phone(open_page, owner, study):
    coded = invented_table(scale=365.25).replace(b",1,", b",2,").replace(b",0,", b",1,")
    page = open_page(PHONE, like=owner)
    page.goto(f"{study.url}/questions")
    page.get_by_role("link", name="Survival beyond a trial").click()
    page.get_by_label("File of patients").set_input_files(table(coded))
    page.get_by_label("Name of the trial").fill("Invented trial")
    page.get_by_label("The event", exact=True).select_option("death")
    page.get_by_label("Unit of the file's times").select_option("weeks")
    open_page.allow("422")
    press(page, "Read the file")
    page.get_by_label("that means the event").select_option(index=2)
    press(page, "Read the file")
    expect(page.get_by_text("730.5 weeks, or 14 years")).to_be_visible()
    faults = faults_on(page)
    page.get_by_label("Unit of the file's times").select_option("days")
    press(page, "Add the trial")
    expect(page.get_by_text("730.5 days, or 2 years")).to_be_visible()
    press(page, "Add the trial")

    page.get_by_label("Times", exact=True).fill("5,10")
    press(page, "Add the questions")
    expect(page.get_by_text("could be one time or two")).to_be_in_viewport()
    page.get_by_label("Times", exact=True).fill("5, 10")
    page.get_by_label("How experts answer").select_option("chips")
    press(page, "Add the questions")
    expect(page.get_by_text("Added 4 questions")).to_be_visible()

    page.get_by_text("Add later follow-up").click()
    later = page.locator("form", has=page.get_by_label("File of later follow-up"))
    later.get_by_label("File of later follow-up").set_input_files(table(invented_table(until=8)))
    later.get_by_label("Unit of the file's times").select_option("years")
    later.get_by_role("button", name="Read the file").click()
    expect(later.get_by_text("cannot be scored").first).to_be_visible()
    page.evaluate("document.querySelectorAll('main details').forEach(each => each.open = true)")
    faults += faults_on(page)
    press(page, "Save the later follow-up")
    expect(page.get_by_text("The later follow-up is saved")).to_be_visible()

    page.get_by_text("Change the names").click()
    page.get_by_label("Name of the arm “control”").fill("Usual care")
    press(page, "Save the trial")
    expect(page.get_by_role("link", name="Usual_care_5y", exact=True)).to_be_visible()
    assert faults == []
