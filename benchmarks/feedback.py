"""Times an expert's change, from the browser's event to the redrawn picture, on loopback.

.venv/bin/python -m benchmarks.feedback
"""

import tempfile
from functools import partial

import httpx2
import numpy as np
from playwright.sync_api import sync_playwright

from tests.browser.chromium import launch
from tests.cast import PERCENT, Expert, Study, chances, create_account
from tests.server import Server

# From the input event to the first frame after plotly has drawn the last picture.
STOPWATCH = """
window.times = [];
document.addEventListener("input", () => (window.started = performance.now()), true);
const last = [...document.querySelectorAll("[data-curve]")].at(-1);
last.addEventListener("chart:drawn", () =>
  requestAnimationFrame(() => window.started && times.push(performance.now() - started)));
"""


def timed(page, changes):
    page.wait_for_selector("[data-answer]:not([inert])")
    page.wait_for_timeout(2000)  # An expert reads the question first.
    page.evaluate(STOPWATCH)
    for done, change in enumerate(changes):
        change()
        page.wait_for_function(f"times.length > {done}")
        page.wait_for_timeout(150)
    return np.array(page.evaluate("times"))


def report(name, times):
    median, slow = np.percentile(times, [50, 95])
    print(
        f"{name}: first {times[0]:.0f} ms, median {median:.0f} ms, "
        f"95th percentile {slow:.0f} ms ({len(times)} changes)"
    )


def chip_changes(page):
    """Place 20 chips, and move one back and forth for the rest of 100 changes."""
    rng = np.random.default_rng(1)
    for index in rng.binomial(9, 0.35, 19):
        yield page.get_by_role("spinbutton").nth(int(index)).click
    for index in rng.integers(1, 11, 41):
        for button in ("Add a chip to", "Take a chip from"):
            yield page.get_by_role("button", name=f"{button} bin {index}", exact=True).click


def slider_changes(page):
    """Move the first and the last slider in turn, with all three answered."""
    for step in range(100):
        slider = page.get_by_role("slider").nth(2 * (step % 2))
        yield partial(slider.press, "ArrowRight" if step % 40 < 20 else "ArrowLeft")


def main():
    with (
        tempfile.TemporaryDirectory() as folder,
        Server(folder) as server,
        sync_playwright() as playwright,
    ):
        client = httpx2.Client(base_url=server.url, follow_redirects=True)
        study = Study(create_account(client, server.setup_path, "The Owner"))
        study.add(method="chips", **PERCENT)
        expert = Expert(client, study.join_path, "Expert A")
        study.add_pair()
        session = study.start().do("open")
        context = launch(playwright).new_context(base_url=server.url, bypass_csp=True)
        context.add_cookies(
            [{"name": n, "value": v, "url": server.url} for n, v in client.cookies.items()]
        )
        page = context.new_page()
        page.goto(expert.home)
        report("Placed chip to redrawn curve", timed(page, chip_changes(page)))
        session.do("close", "next", "open")
        expert.send("draft", chances(65, 85, 20))
        page.goto(expert.home)
        report("Moved slider to redrawn pictures", timed(page, slider_changes(page)))


if __name__ == "__main__":
    main()
