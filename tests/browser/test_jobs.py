"""What people see while a child process makes a file, or seed-distance weights."""

import zipfile

import pytest
from playwright.sync_api import expect

from app.web.jobs import line, middleware
from tests.browser.contexts import Browsers
from tests.browser.steps import press
from tests.browser.test_accessibility import LOOKS, faults_on
from tests.cast import Study, create_account, read_csv
from tests.jobs import held_jobs, panel_file, slow_weights
from tests.proxies import buffering_nginx, caddy
from tests.server import WarmServer, free_port, wait_for

pytestmark = pytest.mark.full


@pytest.fixture
def study(owner):
    return Study.imported(owner, panel_file(experts=3, questions=2))


@pytest.fixture
def held(monkeypatch):
    with held_jobs(monkeypatch) as jobs:
        yield jobs


@LOOKS
def test_a_download_waits_shows_progress_and_can_be_cancelled(
    open_page, owner, study, held, monkeypatch, device, theme
):
    monkeypatch.setattr(line, "MAX_WAITING_JOBS", 1)
    page = open_page(device, like=owner, color_scheme=theme)
    open_page.allow("status of 503")
    page.goto(f"{study.url}/files")
    page.get_by_role("link", name="Download workbook as Excel").dblclick()
    expect(page.get_by_text("Making the workbook")).to_be_visible()
    expect(page.get_by_role("progressbar")).to_have_attribute("value", "0.5")
    page.get_by_role("link", name="Download workbook as Excel").click()
    page.get_by_role("link", name="Download study archive").click()
    expect(page.get_by_text("Waiting in line to make the study archive")).to_be_visible()

    other = page.context.new_page()
    other.goto(f"{study.url}/report")
    other.get_by_role("link", name="Download for Word").click()
    expect(other.get_by_role("alert")).to_contain_text("The server is busy")
    assert faults_on(page) + faults_on(other) == []

    page.get_by_role("button", name="Cancel").first.click()
    expect(page.get_by_text("Making the study archive")).to_be_visible()
    assert (len(held.started), held.stopped) == (2, 1)
    with page.expect_download() as saved:
        held.release()
    assert saved.value.suggested_filename == "Imported.calibrant"
    assert zipfile.ZipFile(saved.value.path()).testzip() is None
    with other.expect_download():
        press(other, "Try again")
    log = [row["what"] for row in read_csv(study.get("/log.csv").content)]
    assert log[-3:] == ["Exported the study archive", "Exported the report", "Exported the log"]


@LOOKS
def test_results_show_the_progress_of_seed_distance_weights(
    open_page, owner, study, held, monkeypatch, device, theme
):
    slow_weights(monkeypatch)
    monkeypatch.setattr(middleware, "_PATIENCE_SECONDS", 0)
    page = open_page(device, like=owner, color_scheme=theme)
    page.goto(f"{study.url}/results/question?key=q0&seed_distance=yes&scheme=seed_distance&power=1")
    expect(page.get_by_text("Half way")).to_be_visible()
    assert faults_on(page) == []
    page.get_by_role("link", name="Cancel").click()
    expect(page.get_by_role("heading", name="Range graph")).to_be_visible()
    assert page.url.endswith("?key=q0&power=1")
    page.wait_for_load_state()

    page.evaluate("document.querySelector('.settings').open = true")
    page.get_by_label("Add seed-distance").check()
    expect(page.get_by_text("Making the seed-distance weights")).to_be_visible()
    press(page, "Cancel")
    expect(page.get_by_label("Add seed-distance")).not_to_be_checked()
    wait_for(lambda: held.stopped == len(held.started), "every job to stop")

    page.goto(f"{study.url}/results?seed_distance=yes")
    expect(page.get_by_text("Half way")).to_be_visible()
    held.release()
    expect(page.get_by_role("radio", name="Seed distance")).to_be_visible()


@pytest.mark.parametrize("proxy", [caddy, buffering_nginx])
def test_a_report_comes_through_a_proxy_from_either_of_two_workers(browser, tmp_path, proxy):
    url = f"{'https' if proxy is caddy else 'http'}://localhost:{(port := free_port())}"
    with WarmServer(tmp_path, workers=2, base_url=url) as server, proxy(port, server):
        owner = create_account(server.client(url, verify=False), server.setup_path, "The Owner")
        study, pages = Study.imported(owner, panel_file(3, 2)), Browsers(browser, url)
        page = pages(like=owner, ignore_https_errors=True)
        page.goto(f"{study.url}/report")
        # The report can be ready sooner than a poll would notice its progress.
        page.evaluate(
            "window.said = ''; new MutationObserver(() => (said += document.body.textContent))"
            ".observe(document.body, {subtree: true, childList: true, characterData: true})"
        )
        # This nginx holds progress back. The page then speaks for itself, if the file is slow.
        held = []
        if proxy is buffering_nginx:
            page.route("**/report.html*", lambda route: held.append(route))
        with page.expect_download() as saved:
            page.get_by_role("link", name="Download as a web page").click()
            if proxy is buffering_nginx:
                expect(page.get_by_text("Making the file")).to_be_visible()
                held[0].continue_()
        assert f"Making the {'report' if proxy is caddy else 'file'}" in page.evaluate("said")
        assert saved.value.path().read_text().endswith("</html>")
        pages.close()
    assert "Traceback" not in server.log.read_text()
