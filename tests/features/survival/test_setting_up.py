"""A facilitator adds a trial, and chooses what to ask about it."""

import io
import re
import zipfile

import pytest
from hypothesis import given
from hypothesis import strategies as st

from app.domain.column_values import Endpoint, TimeUnit
from app.domain.errors import Refused
from app.domain.translation import speaking
from app.features.survival.rules.times import as_shown, read_times
from app.features.survival.rules.units import time_in_words
from app.features.survival.rules.usual_texts import (
    Subject,
    is_usual_question,
    usual_title_for_reader,
)
from app.features.survival.service import trials
from tests.cast import Study, invite, text_of
from tests.crowd import every_row
from tests.features.survival.steps import (
    Trial,
    answer_set,
    invented_table,
    stored_sets,
    stored_specs,
    upload,
)
from tests.forms import form_with, forms_of
from tests.pseudo import disguised
from tests.untranslated import untranslated

NEW = {"name": "A trial", "endpoint": "death", "file_unit": "years"}
ONE_ARM = invented_table({"": 0.3}).replace(b",arm", b",")


@pytest.mark.parametrize(
    ("typed", "times"),
    [
        *((typed, [5, 10]) for typed in ("5, 10", "10;5", "5 10", "5 and 10 years", "5y, 10y,")),
        ("5,10,20", [5, 10, 20]),
        ("7,5", [7.5]),
        ("7,5; 10", [7.5, 10]),
        ("7,5, 10", [7.5, 10]),
        ("2,5; 10", [2.5, 10]),
        ("2.5 10", [2.5, 10]),
        ("5, 5.0", [5]),
    ],
)
def test_times_are_read_as_people_type_them(typed, times):
    assert read_times(typed, TimeUnit.YEARS) == times


@pytest.mark.parametrize(
    ("typed", "cause"),
    [
        ("5,10", "could be one time or two. Type 5.10 for one, or 5; 10 for two"),
        ("2,5", "could be one time or two"),
        ("5,10, 20", "could be one time or two"),
        ("60 months", "You typed months, but the unit is years"),
        ("2030", "Times go up to 100 years"),
        ("-5", "is not a time since"),
        ("5-10", "5-10"),
        (";", "Enter the times"),
    ],
)
def test_doubtful_times_are_refused_with_the_cause(typed, cause):
    with pytest.raises(Refused, match=cause):
        read_times(typed, TimeUnit.YEARS)


def test_thousands_of_days_are_not_taken_for_two_times():
    assert read_times("1 825; 3 650", TimeUnit.DAYS) == [1825, 3650]
    assert read_times("365 730", TimeUnit.DAYS) == [365, 730]
    assert read_times("1 825", TimeUnit.DAYS) == [1825]
    with pytest.raises(Refused):
        read_times("1,825", TimeUnit.DAYS)


@given(
    st.text("aé “”%(1:,)", min_size=1, max_size=12),
    st.sampled_from(Endpoint),
    st.floats(0.01, 36_525),
    st.sampled_from(TimeUnit),
)
def test_our_wording_is_known_again_whatever_it_names(name, endpoint, time, unit):
    subject = Subject("Trial", name, endpoint, time, unit)
    assert is_usual_question(subject.text)
    assert not is_usual_question(subject.text + " Assume no relapse.")
    assert subject.key.isidentifier()
    with speaking(("de",)):
        assert time_in_words(as_shown(time), unit) in usual_title_for_reader(subject.title)


def test_each_arm_gets_a_falling_set_that_later_times_slot_into(study, db):
    study.add(key="first")
    trial = Trial(study, times="10")
    assert stored_sets(db, study) == {}
    study.add(key="last")
    trial.ask("5", method="chips", chips=30, allow_quantiles="yes")
    form = form_with(trial.page(), "times")
    form.post(study.client, times="90", time_unit="months", **{f"ask{trial.arms[1]}": None})
    control, treatment = (
        ("control_5y", "control_7p5y", "control_10y"),
        ("treatment_5y", "treatment_10y"),
    )
    assert stored_sets(db, study) == {
        "Invented trial: control": ("falling", *control),
        "Invented trial: treatment": ("falling", *treatment),
    }
    specs = stored_specs(db, study)
    assert [*specs] == ["first", *control, *treatment, "last"]
    spec = specs["control_5y"]
    assert spec.title == "control: alive at 5 years"
    assert spec.prompt.text == (
        "Of patients like those in “Invented trial: control”, what percentage will be alive "
        "5 years after entering the trial?"
    )
    assert spec.prompt.quantity.say(12) == "12%"
    assert (spec.prompt.options["chips"], spec.prompt.alternatives) == (30, ("quantiles",))

    for typed, cause in (
        ("2, 20", "has a curve up to 2 years, and 2 years is not after that"),
        ("5", "already asked"),
        ("11 12 13 14 15 16 17 18", "at most 10 times"),
    ):
        assert cause in text_of(trial.ask(typed))
    assert "Tick at least one arm" in text_of(trial.ask("20", ticks="yes"))
    assert "Choose one of the options" in text_of(trial.ask("20", method="rating"))
    assert stored_specs(db, study) == specs


def test_a_time_is_added_and_removed_while_a_session_runs(study, join, db):
    trial, expert = Trial(study, ONE_ARM), join("Someone")
    study.start("self_paced")
    trial.ask("7, 20")
    ids = [*trial.questions.values()]
    assert "is deleted" in text_of(trial.post(f"/questions/{ids[3]}/remove"))
    expert.page = lambda: expert.client.get(expert.home, params={"question": ids[0]})
    answer_set(expert, (20, 30, 40), (10, 20, 30), (5, 10, 20))
    assert {row["question"]: row["q50"] for row in study.counted()} == {
        "Invented_trial_5y": "30",
        "Invented_trial_7y": "20",
        "Invented_trial_10y": "10",
    }
    assert "has answers, so it is kept" in text_of(trial.post(f"/questions/{ids[1]}/remove"))
    trial.post(f"/questions/{ids[1]}/remove", keep="yes")
    assert stored_sets(db, study) == {"Invented trial": ("falling", *trial.questions)}
    assert len(trial.questions) == 2
    trial.ask("7")
    assert [*trial.questions.values()] == ids[:3]
    assert stored_sets(db, study) == {"Invented trial": ("falling", *trial.questions)}


def test_a_time_that_is_added_in_a_meeting_opens_with_its_set(study, join):
    trial, expert = Trial(study, ONE_ARM), join("Someone")
    session = study.start().do("open")
    answer_set(expert, (20, 30, 40), (5, 10, 20))
    assert "open if their set is" in text_of(trial.ask("7"))
    answer_set(expert, (20, 30, 40), (10, 20, 30), (5, 10, 20))
    assert len(study.counted()) == 3
    assert "waiting" not in text_of(session.do("close", "reveal").console())


def test_an_upload_asks_and_shows_what_it_read_before_it_stores_anything(study, database_url):
    coded = invented_table(scale=365.25).replace(b",1,", b",2,").replace(b",0,", b",1,")
    before = every_row(database_url)

    def send(table=coded, **entries):
        return upload(study, "/trials", table, **NEW | {"file_unit": "days"} | entries)

    asked = send(confirm="")
    assert "Choose which value means that the patient had the event" in text_of(asked)
    shown = send(confirm="", event_value="2")
    assert "The longest follow-up is 730.5 days, or 2 years." in text_of(shown)
    assert "Choose the unit of time" in text_of(send(event_value="2", file_unit=""))
    assert "Check the unit of time" in text_of(send(event_value="2", file_unit="years"))
    hidden = dict(re.findall(r'type="hidden" name="(\w+)" value="(\w+)"', shown.text))
    assert "Nothing is saved yet" in text_of(send(**hidden, event_value="1"))
    assert "Nothing is saved yet" in text_of(
        send(coded + b"\n5,1,control", **hidden, event_value="2")
    )
    assert every_row(database_url) == before

    saved = text_of(send(**hidden, event_value="2"))
    assert "Under “event”, “2” is the event" in saved
    # 120 (1 - exp(-0.6)) is 54.1.
    assert "120 patients, of whom 54 had the event and 66 were censored" in saved
    assert "The curve stops at 2 years." in saved
    assert "Another trial has this name" in text_of(send(event_value="2", name="a  TRIAL"))


def test_a_curve_that_stops_early_says_why_and_trials_are_limited(study, monkeypatch):
    trial = Trial(study, invented_table(until=20), times=None)
    assert "since fewer than 10 patients are left after that" in text_of(trial.page())
    assert "No question asks about the trial" in text_of(study.get("/sessions"))
    monkeypatch.setattr(trials, "MAX_TRIALS", 1)
    assert "at most 1 trials" in text_of(upload(study, "/trials", ONE_ARM, **NEW))


def test_experts_get_no_patient_or_later_time_and_ids_are_stored_nowhere(
    app, study, join, database_url
):
    def with_ids(table):
        head, *rows = table.decode().splitlines()
        return "\n".join([f"id,{head}", *(f"PLANTED{n},{r}" for n, r in enumerate(rows))]).encode()

    table, later = invented_table(), invented_table(until=12)
    trial, expert = Trial(study, with_ids(table)), join("Someone")
    assert "follow-up is saved" in trial.add_later(with_ids(later)).text
    with zipfile.ZipFile(io.BytesIO(study.get("/archive").content)) as archive:
        stored = str(every_row(database_url)) + str([*map(archive.read, archive.namelist())])
    assert "PLANTED" not in stored
    times = {row.split(",")[0] for row in later.decode().splitlines()[1:]}
    times = {time for time in times if not time.endswith("0")}
    assert all(time in stored for time in times)

    app.state.site.hub.close()  # Streams then end at once.
    session, seen = study.start().do("open"), []
    for move in ("close", "reveal", None):
        seen += [expert.client.get(expert.home + p) for p in ("", "/stage", "/group", "/events")]
        seen.append(session.presenter())
        if move == "close":
            answer_set(expert, (20, 30, 40), (5, 10, 20))
        if move:
            session.do(move)
    assert "At risk" in seen[0].text
    assert not times & {number for r in seen for number in re.findall(r"\d+\.\d+", r.text)}


@pytest.mark.parametrize("endpoint", Endpoint)
def test_our_wording_reaches_experts_in_their_language(study, join, pseudo, endpoint):
    table = ONE_ARM if endpoint is Endpoint.OTHER else None
    Trial(study, table, times="7.5, 10", endpoint=endpoint.value)
    expert = join("Someone")
    expert.client.headers["Accept-Language"] = pseudo
    study.start().do("open")
    page = expert.page()
    assert disguised("7,5 years after entering the trial") in text_of(page)
    own = ("Invented study", "Invented trial", "control", "treatment", "Someone")
    assert untranslated(page, *own) == []
    answer_set(expert, (20, 30, 40), (5, 10, 20))
    assert [row["q50"] for row in study.counted()] == ["30", "10"]


def test_an_analyst_sees_a_trial_and_changes_only_its_later_follow_up(study, owner, connect):
    trial = Trial(study)
    trial.study = Study(invite(owner, connect(), "An Analyst", "analyst", study), url=study.url)
    assert "Only facilitators can change a trial" in text_of(trial.page())
    assert [form.url.path.split("/")[-1] for form in forms_of(trial.page())][-1:] == ["later"]
    assert trial.ask("20").status_code == trial.post("/delete").status_code == 403
    assert "follow-up is saved" in trial.add_later().text
    assert "There is none yet" in text_of(trial.post("/later/delete"))


def test_a_coding_against_its_heading_is_cautioned_before_anything_is_saved(study):
    entries = {"name": "T", "endpoint": "death", "file_unit": "years", "event_value": "1"}
    table = invented_table().replace(b"event", b"CNSR")
    assert "are swapped" in text_of(upload(study, "/trials", table, confirm="", **entries))


def test_the_page_and_the_report_say_what_the_general_population_is(study):
    trial = Trial(study)
    trial.add_population(b"age,lx male,lx female\n60,100,100\n80,50,70", age="62", women="40")
    for page in (trial.page(), study.get("/report.html")):
        assert "From population.csv." in text_of(page)
        assert "aged 62 at the trial's start, 40% of them women" in text_of(page)
