"""What the console, the shared screen and a phone say when a session leaves the straight path."""

import pytest
from playwright.sync_api import expect

from tests.browser.steps import join, press, type_quantiles
from tests.browser.test_sets import send_set, type_set
from tests.features.survival.steps import Trial, invented_table
from tests.group import switch_on

pytestmark = pytest.mark.full

SMALL_PHONE = {"viewport": {"width": 360, "height": 740}, "has_touch": True, "is_mobile": True}
TABLE = invented_table({"Chemotherapy with a long name": 0.14, "Other": 0.1})
HEAR_NOTHING = 'addEventListener("changed", (event) => event.stopPropagation(), true)'


def test_a_time_that_joins_an_open_set_is_owed_by_everyone(owner, study, open_page):
    trial = Trial(study, TABLE)
    phone = join(open_page(SMALL_PHONE), study.join_path, "One")
    session = study.start().do("open")
    console, shown = open_page(like=owner), open_page(like=owner)
    console.goto(study.url + session.path)
    shown.goto(f"{study.url}{session.path}/present")
    type_set(phone, (50, 59, 70), (30, 45, 55))
    send_set(phone)
    expect(console.get_by_text("1 of 1 has answered")).to_be_visible()

    trial.ask("3.5")
    expect(console.get_by_text("0 of 1 have answered")).to_be_visible()
    expect(console.locator(".attendees .tag")).to_have_text("more to do")
    expect(shown.locator(".turnout")).to_contain_text("0 of 1")
    expect(phone.locator(".save-state")).to_contain_text("There is more to answer")
    expect(console.locator(".agenda li")).to_have_count(6)
    expect(console.locator(".in-set button")).to_have_text(
        [f"… alive at {years} years" for years in ("3.5", 5, 10)]
    )
    phone.get_by_label("Low value").last.focus()
    own = phone.locator(".now-asked .one-of > :last-child")
    expect(own).to_have_text("10 years")
    expect(own).to_be_in_viewport(ratio=1)
    assert own.evaluate("e => e.scrollWidth <= e.clientWidth")

    type_set(phone, (60, 66, 72))
    send_set(phone)
    expect(console.locator(".attendees .tag")).to_have_text("done")
    expect(shown.locator(".turnout")).to_contain_text("1 of 1")


@pytest.mark.parametrize("changed_since", [False, True])
def test_a_console_that_lags_warns_of_the_consensus_as_it_is(
    owner, study, open_page, changed_since
):
    switch_on(study, "consensus")
    Trial(study, TABLE)
    phone = join(open_page(SMALL_PHONE), study.join_path, "One")
    session = study.start().do("open")
    type_set(phone, (50, 59, 70), (30, 45, 55))
    send_set(phone)
    session.do("close", "reveal", "consensus")
    console, asked = open_page(like=owner), []
    console.on("dialog", lambda dialog: asked.append(dialog.message))
    console.goto(study.url + session.path)
    if changed_since:
        type_quantiles(console, 58, 62, 66)
        press(console, "Ask the panel to sign off")
        expect(console.get_by_text("Sign-off: 0 of 1 agree")).to_be_visible()
    console.evaluate(HEAR_NOTHING)
    type_quantiles(console, 57, 62, 66)
    if not changed_since:
        press(console, "Ask the panel to sign off")
        press(phone, "I agree")
    press(console, "Next question")
    expect(console.get_by_role("heading", name="alive 10 years")).to_be_visible()
    assert ["has not been put to the panel" in words for words in asked] == [True] * changed_since
