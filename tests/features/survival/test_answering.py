"""What experts see of a trial, as they answer and afterwards."""

import html
import re

import pytest

from app.store.tables import Exposure
from tests.cast import JSON, chips, find, quantiles, text_of
from tests.features.survival.steps import Trial, invented_table
from tests.group import console_form, observers_link, post_json, switch_on
from tests.pseudo import PSEUDO
from tests.together import set_entries
from tests.untranslated import untranslated

# A hazard of 0.14 is a yearly risk of 13.06 in 100, and leaves 75.6% at two years.
ONE_ARM = invented_table({"only": 0.14}, count=1000)
USUAL = (45, 59, 70), (20, 39, 55)
SCENARIO = "If the yearly risk stayed"


def post(expert, what, *answers, **more):
    page = expert.page()
    url = find(r'data-answer="([^"]+)"', page)
    data = set_entries(page, *answers) | more
    return expert.client.post(f"{url}/{what}", data=data, headers=JSON).json()


def said(reply):
    """What each answer implies, in order."""
    parts = [text for name, text in reply["html"].items() if name.startswith("implied")]
    return [" ".join(html.unescape(re.sub(r"<[^>]+>", " ", part)).split()) for part in parts]


def show_scenario(session, step=None):
    return session.study.post(f"{session.path}/scenario?step={step or session.step}")


def ranges_of(name, page):
    """The low and high value of each range in the last course of that name."""
    course = re.findall(rf"(?s)<title>{name}</title>(.*?)</g>", page.text)[-1]
    ends = re.findall(r'y1="([\d.]+)%"\s+y2="([\d.]+)%"', course)
    return [tuple(round(100 - float(y)) for y in pair) for pair in ends]


@pytest.fixture
def trial(study):
    return Trial(study, ONE_ARM)


@pytest.fixture
def expert(study, trial, join):
    expert = join("One")
    study.start().do("open")
    return expert


def test_the_sentence_gives_the_mean_hazard_of_each_period(expert):
    """1 - (0.59 / 0.756)^(1/3) is 7.9 in 100, 1 - (0.2 / 0.756)^(1/8) is 15.3, and
    1 - (0.2 / 0.59)^(1/5) is 19.5."""
    assert "It ends at 2 years, where it stands at 76%" in text_of(expert.page())
    five, ten = said(post(expert, "feedback", USUAL[0], (5, 20, 40)))
    assert five.startswith(
        "This means that the yearly risk of dying falls from about 13 in 100 to about 8."
    )
    assert "from 1 to 2 years with that from 2 to 5 years" in five
    assert "rises from about 8 in 100 to about 19. That compares the period from 2 to 5" in ten
    alone = said(post(expert, "feedback", None, (5, 20, 40)))[1]
    assert "rises from about 13 in 100 to about 15." in alone
    assert "with that from 2 to 10 years" in alone
    assert said(post(expert, "feedback", (5, 20, 40), USUAL[0]))[1] == ""
    assert "stays at about 13 in 100" in said(post(expert, "feedback", (40, 49.7, 60), None))[0]


def test_the_risk_is_yearly_whatever_the_unit(study, join):
    table = invented_table({"only": 0.14}, count=1000, scale=365.25)
    trial = Trial(study, table, None, file_unit="days", endpoint="progression or death")
    trial.ask("60", time_unit="months")
    expert = join("One")
    study.start().do("open")
    [words] = said(expert.send("feedback", quantiles(*USUAL[0])).json())
    assert "risk of progression or death falls from about 13 in 100 to about 8." in words
    assert "from 24 to 60 months" in words


@pytest.mark.parametrize(
    ("answer", "doubt"),
    [
        ((50, 60, 76), None),
        ((50, 60, 77), "Your range reaches above the 76% at which"),
        ((50, 80, 90), "Your middle value, 80%, is above the 76% at which"),
        ((0, 0, 0), None),
        ((100, 100, 100), "Your middle value, 100%"),
    ],
)
def test_an_answer_above_the_trials_end_is_questioned_and_still_taken(study, expert, answer, doubt):
    reply = post(expert, "feedback", answer, None)
    assert said(reply)[0].startswith(doubt or "This means")
    assert ("doubted" in reply["html"]["marks"]) == bool(reply["html"]["doubts"]) == bool(doubt)
    assert post(expert, "answer", answer, None, intent="some")["sent"] == "answer"


def test_a_risk_below_the_general_populations_is_questioned(trial, expert):
    """It has 1 - (0.78 / 0.9)^(1/5) = 2.8 in 100 from five years to ten."""
    trial.add_population()
    five, ten = said(post(expert, "feedback", (45, 59, 70), (44, 58, 69)))
    assert "The general population's risk is then about 2 in 100." in five
    assert "general population has" not in five
    for words in ("lower risk than the general", "to about 0.3.", "is then about 3 in 100."):
        assert words in ten


def test_values_are_drawn_as_they_come_and_imply_nothing_until_whole(expert):
    for answer, heights in (({"q0": "45"}, {55}), ((45, 5, 70), {55, 95, 30})):
        reply = post(expert, "feedback", answer, None)
        assert {float(y) for y in re.findall(r'cy="([\d.]+)%', reply["html"]["marks"])} == heights
        assert said(reply) == ["", ""]


def test_a_lone_question_in_chips_has_both_pictures_and_so_has_its_preview(study, join):
    trial = Trial(study, ONE_ARM, None)
    trial.ask("5", method="chips", bins="5", chips="10")
    expert, entries = join("One"), chips(0, 2, 6, 2, lowest="34", highest="84")
    study.start().do("open")
    [question] = trial.questions.values()
    previewed = post_json(study, f"/questions/{question}/preview/feedback", **entries)
    for reply in (expert.send("feedback", entries).json(), previewed.json()):
        assert reply["picture"]["curve"]
        assert 'class="density"' in reply["html"]["marks"]
        assert "risk of dying" in said(reply)[0]


def test_a_set_across_arms_gives_each_question_its_own_curve(study, join):
    questions = Trial(study, times="5").questions.values()
    ticks = {f"question-{id_}": "yes" for id_ in questions}
    assert study.post("/sets/new", name="Arms", relation="rising", **ticks).status_code == 200
    expert = join("One")
    study.start().do("open")
    page = expert.page()
    assert page.text.count('data-html="marks"') == 2
    assert "data-set-rows" in page.text
    own = expert.send("feedback", quantiles(10, 20, 30), find(r'data-member="([^"]+)"', page))
    assert "risk of dying" in said(own.json())[0]


def test_the_scenario_comes_only_after_a_first_answer(study, trial, expert, join):
    late, session = join("Late"), study.running()
    assert "somebody has answered before" in text_of(show_scenario(session))
    post(expert, "answer", *USUAL)
    assert "scenario" not in text_of(session.console())
    session.do("close")
    step = session.step
    for _ in range(2):
        show_scenario(session, step)
    # The hazard is constant, so the scenario is exp(-0.14 t): 49.7% and 24.7%.
    assert re.findall(r"stand at (\d+)% at (\d+) years", text_of(expert.page())) == [
        ("50", "5"),
        ("25", "10"),
    ]
    watching = study.client.get(observers_link(session))
    for page in (late.page(), session.presenter(), watching):
        assert "scenario" not in page.text
    assert "1 expert had not" in text_of(session.console())

    for each in (expert, late):
        post(each, "answer", (40, 55, 70), USUAL[1])
    assert SCENARIO not in late.page().text
    shown = {(r["expert"], r["round"], r["series_shown"]) for r in study.table("every-round")}
    assert shown == {
        ("One", "1", "curve"),
        ("One", "2", "curve and scenario"),
        ("Late", "2", "curve"),
    }
    session.do("close", "reveal")
    assert 'class="scenario"' in session.presenter().text


def test_a_meeting_opens_with_the_scenario_after_homework(study, trial, join):
    expert, homework = join("One"), study.start("self_paced")
    page = expert.page(question=next(iter(trial.questions.values())))
    url = find(r'data-answer="([^"]+)"', page)
    expert.client.post(f"{url}/answer", data=set_entries(page, *USUAL), headers=JSON)
    homework.end()
    meeting = study.start()
    assert "Open it with the scenario" in meeting.console().text
    show_scenario(meeting)
    assert expert.page().text.count(SCENARIO) == 2
    assert 'class="scenario"' in meeting.presenter().text
    assert "Showed the constant-hazard scenario" in study.get("/log.csv").text


def test_the_reveal_and_the_consensus_draw_every_time(study, trial, join):
    switch_on(study, "consensus")
    one, two, session = join("One"), join("Two"), study.start().do("open")
    post(one, "answer", *USUAL)
    post(two, "answer", (30, 40, 50), (10, 15, 30))
    session.do("close")
    assert ranges_of("Expert B", session.console()) == [(30, 50), (10, 30)]
    for page in (one.page(), session.presenter()):
        assert "Expert B" not in page.text
    session.do("reveal")
    for page in (one.page(), session.presenter(), session.console()):
        assert ranges_of("Expert A", page) == [(45, 70), (20, 55)]
        assert len(ranges_of("Everyone", page)) == 2

    session.do("consensus")
    post_json(study, f"{console_form(session)}/answer", **quantiles(35, 59, 68))
    session.do("next", "consensus")
    post_json(study, f"{console_form(session)}/draft", **quantiles(12, 30, 50))
    for page in (one.page(), session.presenter(), session.console()):
        assert ranges_of("Draft", page) == [(35, 68), (12, 50)]
        assert "rises from about 8 in 100 to about 13." in page.text


def test_the_panel_is_told_of_a_consensus_that_rises(study, expert):
    switch_on(study, "consensus")
    post(expert, "answer", *USUAL)
    session = study.running().do("close", "reveal", "consensus")
    post_json(study, f"{console_form(session)}/answer", **quantiles(20, 30, 40))
    session.do("next", "consensus")
    post_json(study, f"{console_form(session)}/answer", **quantiles(20, 35, 40))
    for page in (expert.page(), session.presenter()):
        assert "The curve rises, which it cannot" in page.text
        assert "This means" not in page.text


def test_a_curve_that_ends_low_leaves_its_answers_more_room(study, join):
    """exp(-2.4) is 9%, so the axis stops at 25%."""
    Trial(study, invented_table({"only": 1.2}, count=1000), "5")
    expert = join("One")
    study.start().do("open")
    marks = expert.send("feedback", quantiles(1, 5, 40)).json()["html"]["marks"]
    assert {float(y) for y in re.findall(r'cy="([\d.]+)%', marks)} == {96, 80, 0}
    assert re.search(r"<details\s+open", expert.page().text)


def test_an_earlier_reveal_shows_the_answers_of_its_own_round(study, expert):
    post(expert, "answer", *USUAL)
    session = study.running().do("close", "reveal", "ask_again")
    post(expert, "answer", (1, 2, 3), (1, 2, 3))
    assert ranges_of("Expert A", session.presenter()) == [(45, 70), (20, 55)]
    session.do("close", "reveal")
    assert ranges_of("Expert A", session.presenter()) == [(1, 3), (1, 3)]


def test_a_late_look_at_one_time_is_recorded_for_all_that_it_shows(study, expert, join, db):
    post(expert, "answer", *USUAL)
    study.running().do("close", "reveal")
    before, late = db.query(Exposure).count(), join("Late")
    assert "Expert A" not in late.page().text
    late.client.post(find(r'action="([^"]+/reveal)"', late.page()))
    assert len(ranges_of("Expert A", late.page())) == 2
    assert db.query(Exposure).count() == before + 2


def test_a_correction_reaches_an_open_form(trial, expert):
    assert "It ends at 2 years" in text_of(expert.page())
    trial.correct(end="1.5")
    assert "It ends at 1.5 years, where it stands at 81%" in text_of(expert.page())
    assert "from 1.5 to 5 years" in said(post(expert, "feedback", *USUAL))[0]


def test_every_word_is_translated_and_names_stay_text(study, join, pseudo):
    switch_on(study, "consensus")
    names = ("<i>7</i>", "<i>8</i>")
    Trial(study, invented_table(dict.fromkeys(names, 0.14)), name="1").add_population()
    expert, other = join("9"), join("10")
    expert.client.headers["Accept-Language"] = PSEUDO
    session = study.start().do("open")
    reply = post(expert, "feedback", (45, 59, 90), (44, 58, 69))
    pages = [expert.page().text, "".join(reply["html"].values())]
    for each in (expert, other):
        post(each, "answer", *USUAL)
    show_scenario(session.do("close"))
    pages.append(expert.page().text)
    session.do("close", "reveal", "consensus")
    post_json(study, f"{console_form(session)}/answer", **quantiles(35, 59, 68))
    for page in (*pages, expert.page().text):
        assert "<i>7" not in page
        assert untranslated(page, *names, "Invented study", "Calibrant") == []


def test_an_interview_has_the_curve_on_the_console(study, trial, join):
    join("One")
    session = study.start("interview", study.expert_ids()[0]).do("open")
    study.post(f"{session.path}/keyboard", take="yes")
    entries = set_entries(session.console(), (50, 60, 90), None)
    reply = post_json(study, f"{console_form(session)}/feedback", **entries).json()
    assert said(reply)[0].startswith("Their range reaches above")
    assert 'data-set-html="marks"' in session.console().text


def test_a_cross_over_has_the_curve_by_both_methods(study, join):
    switch_on(study, "crossover")
    Trial(study, ONE_ARM)
    expert, seen = join("One"), []
    study.start("self_paced")
    question = find(r"\?question=(\d+)", expert.page())
    for _ in range(2):
        page = expert.page(question=question)
        seen.append(re.findall(r'data-html="implied-(\d+)"', page.text))
        assert seen[-1] == [question]
        expert = join("Two")
        question = find(r"\?question=(\d+)", expert.page())
    assert seen[0] != seen[1]


@pytest.mark.full
def test_a_large_panel_is_drawn_as_its_pool_and_the_reader(study, trial, join):
    experts = [join(f"Expert {number}") for number in range(31)]
    session = study.start().do("open")
    for expert in experts:
        post(expert, "answer", *USUAL)
    session.do("close", "reveal")
    courses = r'(?s)class="course .*?<title>(.*?)</title>'
    assert re.findall(courses, experts[1].page().text) == ["Expert B", "Everyone"]
    assert re.findall(courses, session.presenter().text) == ["Everyone"]
