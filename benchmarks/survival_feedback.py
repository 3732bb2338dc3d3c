"""What an expert's feedback costs on a trial's curve, beside the same answer to a plain question.

.venv/bin/python -m benchmarks.survival_feedback [--patients 100000] [--repeats 200]

Times are medians of processor time, for all the requests that one keystroke makes, within this
process. The two take turns, and each answer is new. The ratios should be at most 1.5.
"""

import argparse
from statistics import median
from time import process_time

from fastapi.testclient import TestClient
from sqlalchemy import select

from app.domain.prompt import Prompt
from app.services.sessions.backdrops import backdrop_of
from app.store.tables import Question
from app.web.feedback import feedback_reply
from benchmarks.in_process import app_and_owner
from tests.cast import JSON, PERCENT, Expert, Study, find, quantiles
from tests.features.survival.steps import Trial, invented_table
from tests.together import set_entries

WARMING = 5


def opened(app, study):
    client = TestClient(app)
    client.portal = study.client.portal
    expert = Expert(client, study.join_path, "Expert A")
    study.start().do("open")
    return client, expert.page()


def plain_study(owner, count):
    study = Study(owner)
    ids = [study.add(**PERCENT) for _ in range(count)]
    if count > 1:
        ticks = {f"question-{id_}": "yes" for id_ in ids}
        study.post("/sets/new", name="Plain", relation="falling", **ticks)
    return study


def trial_study(owner, count, patients):
    study, times = Study(owner), "; ".join(map(str, (5, 10, 20)[:count]))
    Trial(study, invented_table({"only": 0.14}, count=patients), times).add_population()
    return study


def keystroke(client, page, answers):
    """In a set it asks about the one question, and about them all."""
    url = find(r'data-answer="([^"]+)"', page)
    requests = [(url, quantiles(*answers[0]))]
    if len(answers) > 1:
        own = find(r'data-member="([^"]+)"', page)
        requests = [(own, quantiles(*answers[0])), (url, set_entries(page, *answers))]
    began = process_time()
    replies = [client.post(f"{to}/feedback", data=data, headers=JSON) for to, data in requests]
    spent = process_time() - began
    assert replies[0].json()["sentences"], replies[0].text
    return spent


def compare(app, owner, count, patients, repeats):
    studies = plain_study(owner, count), trial_study(owner, count, patients)
    forms, times = [opened(app, study) for study in studies], ([], [])
    for turn in range(repeats + WARMING):
        for side, (form, spent) in enumerate(zip(forms, times, strict=True)):
            first = (45, round(55 + (2 * turn + side) / 100, 2), 70)
            spent.append(keystroke(*form, [first, (25, 39, 55), (5, 15, 30)][:count]))
    show("One question" if count == 1 else f"A set of {count}", times)


def show(name, times):
    plain, trial = (1000 * median(spent[WARMING:]) for spent in times)
    print(f"{name:14} plain {plain:5.2f} ms, trial {trial:5.2f} ms, ratio {trial / plain:.2f}")


def compare_alone(app, repeats):
    """Without the request, whose cost is the same for both."""
    with app.state.site.database() as db:
        question = db.scalars(select(Question).where(Question.arm_id.is_not(None))).one()
        prompt, place = Prompt.from_json(question.prompt), (backdrop_of(db, question), question.id)
    times = [], []
    for turn in range(repeats + WARMING):
        for side, spent in enumerate(times):
            entries = quantiles(44, round(55 + (2 * turn + side) / 100, 2), 70)
            began = process_time()
            feedback_reply(entries, prompt, None, place=place if side else None)
            spent.append(process_time() - began)
    show("Its work alone", times)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--patients", type=int, default=100_000)
    parser.add_argument("--repeats", type=int, default=200)
    options = parser.parse_args()
    with app_and_owner() as (app, owner):
        compare(app, owner, 1, options.patients, options.repeats)
        compare_alone(app, options.repeats)
        compare(app, owner, 3, options.patients, options.repeats)


if __name__ == "__main__":
    main()
