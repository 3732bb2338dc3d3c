"""The analyst's pages."""

import subprocess

import pytest
from playwright.sync_api import expect

from tests.browser.steps import download, press
from tests.cast import Study, read_csv
from tests.reference import DATA, needs_data
from tests.server import CALIBRANT

UK = DATA / "classical" / "uk.dtt"


def command(*arguments):
    return read_csv(subprocess.run([CALIBRANT, *arguments], capture_output=True, check=True).stdout)


@needs_data
def test_the_uk_study_gives_the_published_figures_in_the_browser_and_by_command(open_page, owner):
    """Werner et al. (2021) print 16.21 and 38.59."""
    page = open_page(like=owner)
    page.goto("/")
    page.get_by_role("link", name="Import a study").click()
    page.get_by_label("File or files").set_input_files(UK)
    expect(page.get_by_text("needs its .rls file")).to_be_visible()
    page.get_by_label("A second file").set_input_files(UK.with_suffix(".rls"))
    expect(page.get_by_text("6 experts, 40 questions (10 seeds)")).to_be_visible()
    page.get_by_role("button", name="Import", exact=True).click()

    expect(page.get_by_role("radio", name="Global", exact=True)).to_be_checked()
    cells = page.get_by_role("row", name="21-kleb-ceph").get_by_role("cell")
    expect(cells.nth(2)).to_have_text("16.21")
    expect(cells.nth(4)).to_have_text("38.59")
    assert download(page, "Download the pooled quantiles") == command(
        "pool", UK, "--weights", "global"
    )
    assert download(page, "Download the scores") == command("score", UK)


@pytest.fixture
def results(open_page, owner):
    study = Study(owner, url=owner.post("/studies/example").url)
    page = open_page(like=owner)
    page.goto(f"{study.url}/results")
    return page


def test_results_follow_the_settings_and_the_address_keeps_them(results):
    page = results
    page.get_by_text("Leave out experts").click()
    page.get_by_role("checkbox", name="Expert B").check()
    expect(page.get_by_role("heading", name="4 experts, 8 seeds")).to_be_visible()
    page.get_by_role("radio", name="Equal").check()
    page.get_by_label("Cut-off", exact=True).fill("7")
    expect(page.locator("#cutoff-problem")).to_contain_text("from 0 to 1")
    page.get_by_label("Cut-off", exact=True).fill("5%")
    expect(page.locator("#cutoff-problem")).to_be_empty()
    expect(page.get_by_role("radio", name="Equal")).to_be_checked()
    page.reload()
    expect(page.get_by_role("heading", name="4 experts, 8 seeds")).to_be_visible()
    assert [row["cutoff"] for row in download(page, "Download the scores")][-2:] == ["0.05", "0.05"]


def test_a_modeller_takes_a_pool_away(results):
    page = results
    page.get_by_role("link", name="readmitted").click()
    page.get_by_role("radio", name="Equal").check()
    page.get_by_role("radio", name="One family fitted").check()
    page.get_by_label("Family", exact=True).select_option("gamma")
    expect(page.get_by_text("It differs from the linear pool")).to_contain_text("Gamma")
    expect(page.locator("#density").get_by_text("Fitted family")).to_be_visible()
    page.get_by_text("Formula for Excel").click()
    expect(page.locator("#formula-Excel pre")).to_contain_text("GAMMA.INV")
    page.get_by_label("Draws").select_option("1000")
    assert len(download(page, "Download samples", role="button")) == 1000


def test_a_check_runs_to_its_plot_and_table(results):
    page = results
    page.get_by_role("link", name="Check or store").click()
    page.get_by_label("Leave out up to").fill("2")
    press(page, "Run the check")
    expect(page.locator("#check").get_by_text("2 left out")).to_be_visible()
    assert len(download(page, "Download each subset")) == 8 + 28
