"""A trial is corrected, and its questions meet the rest of the app."""

import re
from dataclasses import replace

import numpy as np
import pytest

from app.domain.column_values import TimeUnit
from app.domain.errors import Refused
from app.features.survival.rules.follow_up import check_follow_up
from app.features.survival.stats.patients import Patients
from tests.cast import Study, text_of
from tests.crowd import every_row
from tests.features import steps_of_feature
from tests.features.survival.steps import (
    Trial,
    answer_set,
    invented_table,
    stored_sets,
    stored_specs,
    upload,
)
from tests.forms import form_with
from tests.reference import DATA, needs_data
from tests.sets import save_set

crossover = steps_of_feature("method_comparison")

CONTROL = ("falling", "control_5y", "control_10y")


@pytest.fixture
def trial(study):
    return Trial(study)


@pytest.fixture
def expert(trial, study, join):
    """They have answered about the control arm, whose round is still open."""
    expert = join("Someone")
    study.start().do("open")
    answer_set(expert, (20, 30, 40), (5, 10, 20))
    return expert


def editor(trial, key="control_5y"):
    return form_with(trial.study.get(f"/questions/{trial.questions[key]}"), "text")


def tokens(response):
    return re.findall(r'name="agreed"\s+value="(\w+)"', response.text)


def log(study):
    return text_of(study.get("/log"))


def test_questions_follow_new_names_and_units_and_keep_their_answers(trial, expert, study, db):
    own = editor(trial, "control_10y")
    asked = own.post(study.client, text="And after a decade?")
    own.post(study.client, text="And after a decade?", agreed=tokens(asked)[0])
    stale = editor(trial)
    saved = trial.correct(name="Renamed", unit="months", **{f"arm{trial.arms[0]}": "Placebo"})
    assert "Check your own wording of Placebo_10y" in text_of(saved)
    specs = stored_specs(db, study)
    assert specs["Placebo_5y"].title == "Placebo: alive at 60 months"
    assert specs["Placebo_10y"].prompt.text == "And after a decade?"
    assert "treatment_5y" in specs
    assert [*stored_sets(db, study)] == ["Renamed: Placebo", "Renamed: treatment"]
    assert "“Renamed: Placebo”, what percentage will be alive 60 months" in text_of(expert.page())
    assert [(row["round"], row["q50"]) for row in study.counted()] == [("1", "30"), ("1", "10")]
    assert "Changed the unit of time of the trial “Renamed” from years to months" in log(study)
    assert "after you opened this page" in stale.post(study.client, definition="More").text
    assert "which names the event" in text_of(trial.correct(endpoint="other"))


@pytest.mark.storage
def test_arms_that_were_named_the_wrong_way_round_swap_their_names(trial, study, db):
    first, second = (f"arm{arm}" for arm in trial.arms)
    ids = [*trial.questions.values()]
    assert "Another arm has this name" in text_of(trial.correct(**{first: "Treatment"}))
    trial.correct(**{first: "treatment", second: "control"}, endpoint="progression or death")
    assert trial.questions == dict(
        zip(("treatment_5y", "treatment_10y", "control_5y", "control_10y"), ids, strict=True)
    )
    assert stored_sets(db, study)["Invented trial: control"] == CONTROL
    assert "Invented trial: treatment" in stored_sets(db, study)
    assert stored_specs(db, study)["control_5y"].title == "control: progression-free at 5 years"


def test_a_wrong_unit_is_corrected_and_no_curve_reaches_an_asked_time(study):
    trial = Trial(study, invented_table(scale=12), times=None, file_unit="days")
    assert "The curve stops at 24 days" in text_of(trial.page())
    assert "The curve stops at 2 years" in text_of(trial.correct(file_unit="months"))
    trial.ask("5")
    assert "control_5y would ask about a time" in text_of(trial.correct(file_unit="years"))
    chosen = text_of(trial.correct(end="1,5", late_from="0", unit="months"))
    assert "stops at 18 months, as chosen. Its late period starts at 0 months" in chosen
    assert "must start before its curve ends" in text_of(trial.correct(late_from="20"))
    assert "the curves' end of the trial “Invented trial” from automatic to 18 months" in log(study)


def test_other_patients_keep_the_questions_and_say_what_that_means(trial, expert, study):
    def replace_with(table, **entries):
        return text_of(upload(study, f"{trial.path}/patients", table, file_unit="years", **entries))

    questions, three = trial.questions, {"CONTROL": 0.3, "treatment": 0.2, "third": 0.1}
    assert "first take the questions about “control”" in replace_with(
        invented_table({"a": 1, "b": 1})
    )
    assert "would ask about a time" in replace_with(invented_table(until=7), confirm="")
    foreseen = replace_with(invented_table(three, count=200), confirm="")
    assert "Those answers still count" in foreseen
    assert "“third” becomes a new arm" in foreseen
    assert "not asked about this arm" in replace_with(invented_table(three, count=200))
    assert "200 patients" in text_of(expert.page())
    assert "so that arm goes" in replace_with(invented_table(), confirm="")
    replace_with(invented_table())
    assert (len(trial.arms), trial.questions, len(study.counted())) == (2, questions, 2)


def test_later_follow_up_must_be_the_same_trial_followed_longer(trial):
    for table, cause in (
        (invented_table(), "follows no patient for longer"),
        (invented_table(until=8, scale=12), "The curves agree if its times are in months"),
        (invented_table({"control": 0.9, "treatment": 0.2}, 12), "do not seem to be the same"),
        (invented_table({"A": 0.3, "B": 0.2}, 12), "but this file has “A” and “B”"),
    ):
        assert cause in text_of(trial.add_later(table))
    doubts = text_of(trial.add_later(invented_table({"control": 0.3}, 7, 130), confirm=""))
    assert "It has 130 patients, but 120 in the trial" in doubts
    assert "answers about 10 years cannot be scored" in doubts
    assert "“treatment” is not in this file" in doubts
    saved = trial.add_later(invented_table(until=12, scale=12), file_unit="months")
    assert "The longest follow-up is 12 years" in text_of(saved)


@needs_data
def test_the_colon_trials_full_follow_up_is_taken_without_a_doubt_about_its_patients(study):
    cut, full = ((DATA / "survival" / f"colon_{n}.csv").read_bytes() for n in ("2_years", "full"))
    trial = Trial(study, cut, times="5")
    assert "notice warning" not in trial.add_later(full, confirm="").text
    assert "follow-up is saved" in trial.add_later(full).text
    assert "The curve stops at 24 months" in text_of(trial.correct(unit="months"))


def test_a_lone_arm_is_named_before_others_join_it(study):
    trial = Trial(study, invented_table({"control": 0.3}))
    assert "Invented_trial_5y" in text_of(trial.correct(**{f"arm{trial.arms[0]}": ""}))
    refused = upload(study, f"{trial.path}/patients", invented_table(), file_unit="years")
    assert "First give the trial's one arm a name" in text_of(refused)


def test_a_true_later_cut_is_taken_however_small_the_trial():
    """Patients enter over two years, so that the first cut censors them at different times."""
    rng = np.random.default_rng(1)
    for count in rng.choice([15, 40, 200, 2000], 300):
        lives, entries = 3 * rng.weibull(rng.uniform(0.7, 2), count), rng.uniform(0, 2, count)
        cuts = [Patients.of(np.minimum(lives, t - entries), lives <= t - entries) for t in (3, 9)]
        assert check_follow_up(*cuts, TimeUnit.YEARS, TimeUnit.YEARS) == []
        if count > 40:
            in_months = replace(cuts[1], times=12 * cuts[1].times)
            with pytest.raises(Refused, match="same patients"):
                check_follow_up(cuts[0], in_months, TimeUnit.YEARS, TimeUnit.YEARS)


def test_a_general_population_is_checked_shown_and_removed(trial, expert):
    doubts = text_of(trial.add_population(b"months,survival\n0,1\n12,0.6\n72,0.1", confirm=""))
    assert "It ends before 10 years" in doubts
    assert "has a higher survival at 2 years than this population" in doubts
    assert "as a ceiling, up to 30 years" in text_of(trial.add_population())
    assert "General population" in text_of(expert.page())
    trial.post("/population/delete")
    assert "General population" not in text_of(expert.page())


def test_a_deleted_trial_leaves_its_questions_and_takes_them_back(trial, expert, study, db):
    questions = trial.questions
    trial.post("/delete")
    assert trial.page().status_code == 404
    assert "At risk" not in expert.page().text
    assert len(study.counted()) == 2
    assert Trial(study).questions == questions
    assert stored_sets(db, study)["Invented trial: control"] == CONTROL


@pytest.mark.storage
@pytest.mark.usefixtures("run_in_this_process")
def test_a_deleted_trial_takes_its_own_runs_with_it(trial, study):
    runs = [each.post("/run").url.path for each in (trial, Trial(study, name="Another"))]
    assert "the stored runs that hold them (1 now)" in text_of(trial.page())
    trial.post("/delete")
    assert [study.client.get(run).status_code for run in runs] == [404, 200]


def test_a_question_that_asks_something_else_leaves_after_a_warning(trial, study, db):
    page = study.get(f"/questions/{trial.questions['control_5y']}")
    assert "stands for “control: alive at 5 years” in the trial" in text_of(page)
    form, question = editor(trial), trial.questions["control_5y"]
    other_time = form.post(study.client, text=form.entries["text"].replace("5 years", "6 years"))
    assert "it now names another time" in text_of(other_time)
    assert len(tokens(other_time)) == 1
    asked = form.post(study.client, text="How many will be alive at 6 years?")
    assert "It still stands for “control: alive at 5 years”" in text_of(asked)
    assert "It leaves the trial “Invented trial” and its set" in text_of(asked)
    assert (len(trial.questions), len(stored_sets(db, study))) == (4, 2)
    form.post(study.client, text="How many will be alive at 6 years?", agreed=tokens(asked)[1])
    assert (len(trial.questions), len(stored_sets(db, study))) == (3, 1)

    tie = form_with(trial.page(), "time")
    assert "asks about this time" in text_of(tie.post(study.client, question=question, time="10"))
    assert "at 6 years by control_5y" in text_of(tie.post(study.client, question=question, time=6))
    assert stored_sets(db, study)["Invented trial: control"] == CONTROL


def test_a_bulk_edit_to_another_unit_warns_and_a_copy_is_not_tied(trial, study):
    ids, change = [*trial.questions.values()], {"change_unit": "yes", "unit": "per 1000"}
    url = f"/questions/change?question={ids[0]}&question={ids[1]}"
    asked = study.post(url, **change)
    assert "no longer a percentage from 0 to 100" in text_of(asked)
    assert len(trial.questions) == 4
    study.post(url, **change, agreed=tokens(asked)[0])
    study.post(f"/questions/{ids[2]}/duplicate")
    study.post(f"/questions/{ids[3]}/delete")
    assert [*trial.questions] == ["treatment_5y"]


def test_a_set_stays_as_the_facilitator_left_it_with_a_warning_if_it_must(trial, study, db):
    five, ten, *_ = trial.questions.values()
    save_set(study, "Mine", "falling", [ten, five], at="/sets/1")
    assert "The order of the set “Mine” does not let" in text_of(study.get("/sessions"))
    trial.post(f"/arms/{trial.arms[0]}/set")
    trial.correct(name="Renamed")
    assert stored_sets(db, study)["Mine"] == CONTROL
    save_set(study, "Mine", "rising", [ten, five], at="/sets/1")
    study.post("/sets/2/dissolve")
    warned = text_of(trial.ask("7"))
    assert stored_sets(db, study) == {"Mine": ("rising", "control_10y", "control_7y", "control_5y")}
    assert "“Renamed: treatment” are not in one falling set" in warned
    assert "The order of" not in warned
    assert "not in one falling set" not in text_of(trial.post(f"/arms/{trial.arms[1]}/set"))


@pytest.mark.feature("method_comparison")
def test_a_cross_over_asks_each_time_twice_and_both_copies_follow(owner, db):
    study = crossover.crossed_study(owner)
    trial = Trial(study, times=None)
    form_with(trial.page(), "times").post(owner, times="5, 10")
    first, second = (f"arm{arm}" for arm in trial.arms)
    assert "is saved" in text_of(trial.correct(**{first: "treatment", second: "control"}))
    trial.post(f"/questions/{trial.questions['control_10y']}/remove")
    titles = [spec.title for spec in stored_specs(db, study).values() if "alive" in spec.title]
    left = [
        "treatment: alive at 5 years",
        "treatment: alive at 10 years",
        "control: alive at 5 years",
    ]
    assert titles == 2 * left


def test_a_clone_has_a_trial_of_its_own(trial, study, db):
    clone = Study(study.client, url=study.post("/clone", clone_title="Clone").url)
    trial.post("/delete")
    trial.study, trial.path = clone, "/trials/2"
    trial.correct(name="Cloned")
    assert stored_sets(db, clone)["Cloned: control"] == CONTROL
    assert stored_sets(db, study)["Invented trial: control"] == CONTROL


def test_an_erased_name_leaves_a_trial_whose_questions_still_follow(study, join, db, database_url):
    join("Ottilie Plantedname")
    trial = Trial(study, name="Ottilie Plantedname's trial", file="from plantedname.csv")
    study.post(f"/panel/{study.expert_ids()[0]}/erase")
    assert "plantedname" not in str(every_row(database_url)).lower()
    trial.correct(name="Renamed")
    assert "“Renamed: control”" in stored_specs(db, study)["control_5y"].prompt.text
