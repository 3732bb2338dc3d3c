"""What people do on the pages."""

from playwright.sync_api import expect

from tests.cast import read_csv


def press(page, name):
    page.get_by_role("button", name=name).click()


def join(page, link, name):
    if link:
        page.goto(link)
    page.get_by_label("Your name").fill(name)
    press(page, "Join")
    expect(page.get_by_text("Your personal link").first).to_be_visible()
    return page


def place_chips(page, counts):
    for index, count in enumerate(counts):
        for _ in range(count):
            page.get_by_role("spinbutton").nth(index).click()


def type_quantiles(page, low, middle, high):
    expect(page.locator("[data-answer]:not([inert]) #q0")).to_be_visible()
    for label, value in (("Low value", low), ("High value", high), ("Middle value", middle)):
        page.get_by_label(label).fill(str(value))


def send(page):
    press(page, "Yes, send my answer")
    expect(page.get_by_text("Saved. Your answer is in")).to_be_visible()


def download(page, name, role="link"):
    with page.expect_download() as started:
        page.get_by_role(role, name=name).click()
    return read_csv(started.value.path().read_bytes())
