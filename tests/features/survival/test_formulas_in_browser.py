import pytest
from playwright.sync_api import expect

from tests.browser.contexts import PHONE
from tests.browser.steps import download, press
from tests.browser.test_accessibility import faults_on
from tests.features.survival.run_steps import answered_trial

pytestmark = [pytest.mark.full, pytest.mark.feature("decisions")]


def test_from_the_editors_line_to_the_value_of_an_arms_survival(open_page, owner, connect):
    study = answered_trial(owner, connect).study
    open_page.allow("422")
    page = open_page(PHONE, like=owner)
    page.goto(f"{study.url}/models/decisions/new")
    page.get_by_text("Restricted mean survival in a trial").click()
    control, treatment = (
        page.get_by_role("button", name=f"Copy the line for years_{arm}").get_attribute("data-copy")
        for arm in ("control", "treatment")
    )
    faults = faults_on(page)
    page.get_by_label("Shared formulas").fill(f"{control}\n{treatment.replace('informed ', '')}")
    page.get_by_label("Formulas of option 1").fill("cost = 0\neffect = years_control")
    page.get_by_label("Formulas of option 2").fill("cost = 25000\neffect = years_treatment")
    press(page, "Save and run")
    expect(page.get_by_text('write "informed weibull" for the model').last).to_be_visible()
    page.get_by_label("Shared formulas").fill(f"{control}\n{treatment}")
    press(page, "Save and run")
    expect(page.get_by_role("heading", name="Inputs from other models")).to_be_visible(
        timeout=90_000
    )
    expect(page.get_by_role("cell", name="Vague prior", exact=True)).to_be_visible()
    rows = download(page, "Download What is worth asking about again as CSV")
    assert {row["parameter"] for row in rows} == {"years_control", "years_treatment"}
    assert faults + faults_on(page) == []
