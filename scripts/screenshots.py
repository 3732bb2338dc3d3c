"""Follows docs/tutorial.md in Chromium, and writes the pictures in docs/images.

    .venv/bin/python -m scripts.screenshots

Every control is found by the label that the tutorial gives it, so this fails where a page and the
tutorial have drifted apart. The server and its data live in a temporary folder.
"""

import tempfile
from pathlib import Path

from playwright.sync_api import expect, sync_playwright

from tests.browser.chromium import launch
from tests.browser.steps import download, join, place_chips, press, send, type_quantiles
from tests.browser.test_sets import type_set
from tests.cast import PASSWORD, Study
from tests.features.survival.steps import Trial, invented_table
from tests.server import Server

IMAGES = Path(__file__).parents[1] / "docs" / "images"
WINDOW = {"width": 1100, "height": 1020}
MARGIN = 12

TARGET = "What share of hip patients will go home on the day of surgery next year?"
SEEDS = {
    "What share of last year's hip patients were over 75?": "38",
    "What share of last year's operations were cancelled?": "6",
}
# Each expert's chips from the first bin on, and their low, middle and high value for each seed.
CHIPS = {"Expert A": [0, 2, 5, 7, 4, 2], "Expert B": [0, 0, 0, 0, 4, 12, 4]}
SEED_ANSWERS = [
    {"Expert A": (25, 35, 50), "Expert B": (50, 55, 60)},
    {"Expert A": (2, 7, 15), "Expert B": (1, 2, 4)},
]


def photograph(page, name, first=None, last=None):
    """Save what the window shows, or the page from the top of `first` to the foot of `last`."""
    page.wait_for_function(
        """[...document.querySelectorAll('.chart')]
            .every((chart) => !chart.checkVisibility() || chart.querySelector('svg'))"""
    )
    page.mouse.move(0, 0)
    page.evaluate("document.activeElement.blur(); scrollTo(0, 0)")
    clip = {"x": 0, "y": 0} | WINDOW
    if first:
        clip["y"] = first.bounding_box()["y"] - MARGIN
    if last:
        box = last.bounding_box()
        clip["height"] = box["y"] + box["height"] + MARGIN - clip["y"]
    page.screenshot(path=IMAGES / f"{name}.png", full_page=True, clip=clip, animations="disabled")


def follow(page, name):
    page.get_by_role("link", name=name, exact=True).click()
    page.wait_for_load_state()


def card(page, heading):
    return page.locator(".card").filter(has=page.get_by_role("heading", name=heading)).last


def create_account(page, link):
    page.goto(link)
    page.get_by_label("Your name").fill("Facilitator")
    page.get_by_label("Email address").fill("facilitator@example.org")
    page.get_by_label("Password").fill(PASSWORD)
    press(page, "Create account")


def describe_percentage(page, text, method):
    page.get_by_label("Question", exact=True).fill(text)
    page.get_by_role("radio", name=method).check()
    page.get_by_label("Unit", exact=True).fill("%")
    page.get_by_label("Lower limit").fill("0")
    page.get_by_label("Upper limit").fill("100")


def write_questions(page):
    follow(page, "New study")
    page.get_by_label("Title").fill("Day surgery (invented)")
    expect(page.get_by_role("radio", name="Plain")).to_be_checked()
    press(page, "Create study")
    follow(page, "Add a question")
    describe_percentage(page, TARGET, "Chips and bins")
    expect(page.get_by_role("radio", name="Target")).to_be_checked()
    photograph(page, "question-editor", last=page.get_by_role("link", name="Cancel"))
    for text, realization in SEEDS.items():
        with page.expect_navigation():
            press(page, "Save and add another")
        describe_percentage(page, text, "Quantiles")
        page.get_by_role("radio", name="Seed").check()
        page.get_by_label("Realization").fill(realization)
    page.get_by_role("button", name="Save", exact=True).click()


def invite_experts(page):
    follow(page, "Panel")
    link = page.get_by_label("Join link", exact=True).input_value()
    experts = {name: page.context.new_page() for name in CHIPS}
    for name, tab in experts.items():
        tab.goto(link)
        tab.get_by_label("Your name").fill(name)
        with tab.expect_navigation():
            press(tab, "Join")
    expect(page.get_by_role("heading", name="2 experts")).to_be_visible()
    photograph(page, "panel", last=card(page, "2 experts"))
    return experts


def ask_the_target(console, experts):
    follow(console, "Run")
    press(console, "Start a live session")
    press(console, "Open the question")
    for name, tab in experts.items():
        place_chips(tab, CHIPS[name])
        expect(tab.get_by_text("as likely to be above")).to_be_visible()
        if name == "Expert A":
            expect(tab.get_by_text("as likely to be above 34.1% as below")).to_be_visible()
            expect(tab.get_by_text("Draft saved, not sent yet")).to_be_visible()
            photograph(tab, "expert")
        send(tab)
    expect(console.get_by_text("2 of 2 have answered")).to_be_visible()
    press(console, "Close the question")
    press(console, "Reveal the answers")
    expect(console.get_by_role("button", name="Next question")).to_be_visible()
    photograph(console, "reveal", last=card(console, "Revealed to this session"))


def ask_the_seeds(console, experts):
    for text, answers in zip(SEEDS, SEED_ANSWERS, strict=True):
        press(console, "Next question")
        press(console, "Open the question")
        for name, tab in experts.items():
            expect(tab.get_by_role("heading", name=text)).to_be_visible()
            type_quantiles(tab, *answers[name])
            send(tab)
        expect(console.get_by_text("2 of 2 have answered")).to_be_visible()
        press(console, "Close the question")
    press(console, "End session")
    for tab in experts.values():
        expect(tab.get_by_text("This session has ended")).to_be_visible()
        tab.close()


def read_results(page):
    follow(page, "Results")
    for name, accuracy in (("Expert A", "0.936"), ("Expert B", "0.0266")):
        expect(page.get_by_role("row", name=name).first).to_contain_text(accuracy)
    photograph(page, "result", last=card(page, "Targets"))
    page.get_by_role("link", name="Q1: ").click()
    expect(page.get_by_text("weight 50%").first).to_be_visible()
    photograph(page, "pool", card(page, "Pooled curve"), card(page, "Pooled curve"))
    follow(page, "Results")
    follow(page, "Priors")
    assert download(page, "R script")
    follow(page, "Results")
    follow(page, "Report")


def try_the_example(page):
    """The tutorial's last step, which gives the README a fuller panel to show."""
    follow(page, "Studies")
    press(page, "Try the example study")
    for move in ("Open the question", "Close the question", "Reveal the answers"):
        press(page, move)
    expect(page.get_by_role("button", name="Next question")).to_be_visible()
    photograph(page, "facilitator")
    follow(page, "Results")
    page.get_by_role("link", name="Home on the same day").first.click()
    photograph(page, "analyst")


def answer_about_a_trial(page, server):
    """For docs/guides/facilitator/survival.md."""
    cookies = {each["name"]: each["value"] for each in page.context.cookies()}
    study = Study(server.client(cookies=cookies), "Survival (invented)")
    Trial(
        study, invented_table({"New treatment": 0.14, "Usual care": 0.24}, count=80)
    ).add_population()
    join(page, server.url + study.join_path, "Expert A")
    study.start().do("open")
    type_set(page, (48, 59, 68), (25, 40, 54))
    expect(page.locator(".own .middle")).to_have_count(2)
    page.evaluate("document.querySelector('.save-state').remove()")
    photograph(page, "survival", page.locator("h1"), page.locator(".set-question").first)


def main():
    IMAGES.mkdir(exist_ok=True)
    expect.set_options(timeout=30_000)
    with tempfile.TemporaryDirectory() as folder, Server(folder) as server, sync_playwright() as p:
        # The pages' content policy would refuse the script that waits for their charts.
        context = launch(p).new_context(viewport=WINDOW, color_scheme="light", bypass_csp=True)
        context.on("dialog", lambda dialog: dialog.accept())
        page = context.new_page()
        create_account(page, server.url + server.setup_path)
        write_questions(page)
        experts = invite_experts(page)
        ask_the_target(page, experts)
        ask_the_seeds(page, experts)
        read_results(page)
        try_the_example(page)
        answer_about_a_trial(page, server)


if __name__ == "__main__":
    main()
