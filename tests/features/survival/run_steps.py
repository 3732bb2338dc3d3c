"""Answers about a trial, and runs of its models, over HTTP."""

from tests.cast import JSON, Expert, Study, find, quantiles
from tests.features.survival.steps import Trial
from tests.together import set_entries
from tests.web.test_analyses import finished


def answer(trial, expert, key, *ranges):
    """To the set that holds this question, with three quantiles for each of its times."""
    page = expert.page(question=trial.questions[key])
    url = find(r'data-answer="([^"]+)"', page)
    entries = set_entries(page, *ranges) if len(ranges) > 1 else quantiles(*ranges[0])
    response = expert.client.post(f"{url}/answer", data=entries, headers=JSON)
    assert response.status_code == 200, response.text
    assert not response.json().get("unsent"), response.text


def run(trial, query="", **entries):
    """The address of the finished run."""
    return finished(trial.study, trial.post(f"/run{query}", **entries))


def answered_trial(owner, connect, names=("Plantedname", "Someone")):
    """Invented. The experts answer about both arms at 5 and 10 years."""
    study = Study(owner)
    trial = Trial(study)
    trial.experts = [Expert(connect(), study.join_path, name) for name in names]
    study.start("self_paced")
    for step, expert in enumerate(trial.experts):
        for key, middles in (("control_5y", (25, 11)), ("treatment_5y", (38, 18))):
            ranges = [(m + 3 * step - 8, m + 3 * step, m + 3 * step + 10) for m in middles]
            answer(trial, expert, key, *ranges)
    return trial
