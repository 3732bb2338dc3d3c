"""A stored result goes out of date with what it rests on, and with nothing else."""

from hashlib import sha256

import pytest
from sqlalchemy import select

from app.domain.analyses import AnalysisKind, AnalysisState
from app.features.decisions.rules.examples import starting_entries
from app.services.results import runs
from app.store.tables import Analysis, Answer, Expert, Question, Round
from tests.cast import PERCENT, Study, text_of
from tests.features import steps_of_feature
from tests.features.decisions.steps import MODEL, save_model
from tests.features.networks.steps import Drawn

forecasts = steps_of_feature("forecasts")
survival = steps_of_feature("survival")

TRUTHS = {"s1": 20, "s2": 35, "s3": 50, "used": "", "dated": "", "alive": "", "unused": ""}
HISTORY = {2011: 11.25, 2012: 13.5, 2013: 12.75, 2014: 15.5, 2015: 16.25, 2018: 19}
FORMULAS = MODEL | {"shared": 'x = elicited("used")\neffect = 1', "pooling": "classical"}
MODELS = {
    "equal formulas": FORMULAS | {"scheme": "equal"},
    "global formulas": FORMULAS | {"scheme": "global"},
    "own formulas": MODEL,
    "population": starting_entries(AnalysisKind.POPULATION, in_example=False),
    "simulations": {"name": "Table", "threshold": "100"},
}
WITHOUT_C = {"out-2": "yes"}


class Modelled:
    """A study with a model of each kind. Its results leave Expert C out."""

    def __init__(self, owner, db):
        rows = [
            f"E{e},{key},{truth},0,100,%,{low},{30 + e},{high}"
            for key, truth in TRUTHS.items()
            for e, (low, high) in enumerate([(5, 90), (10, 60), (15, 55), (12, 70)])
        ]
        table = "\n".join(["expert,question,realization,lower,upper,unit,q5,q50,q95", *rows])
        self.db, self.client = db, owner
        self.study = study = Study.imported(owner, ("answers.csv", table.encode()))
        self.ids = {q.key: q.id for q in db.scalars(select(Question))}
        self.series = forecasts and forecasts.add_series(study, {2018: self.ids["dated"]}, HISTORY)
        if survival:
            self.trial = survival.Trial(study, times=None)
            self.trial.post("/tie", question=self.ids["alive"], time=5, tie_unit="years")
        self.network = Drawn(study).add("Rain")
        self.network.rows("Rain", [{"question": "used"}])
        url = f"{study.url}/models/decisions"
        files = [
            ("files", ("t.csv", b"cost_a,cost_b,qaly_a,qaly_b\n" + b"1,2,3,4\n2,1,4,4\n" * 60))
        ]
        owner.post(f"{url}/upload", data={"threshold": "100"}, files=files)
        self.models = {"simulations": f"{url}/1"}
        for name in MODELS.keys() - self.models.keys():
            kind = {"kind": "population" if name == "population" else "formulas"}
            self.models[name] = owner.post(f"{url}/new", params=kind, data=MODELS[name]).url.path
        self.typed = dict(MODELS)

    def start(self, name):
        study = self.study.url
        url, form = {
            "scores": (f"{study}/analyses", {}),
            "check": (f"{study}/analyses", {"check": "seeds"}),
            "forecasts": (f"{study}/series/run", {}),
            "survival": (f"{study}/trials/1/run", {}),
            "network": (f"{self.network.url}/simulate", {"outcome": "Rain = Yes"}),
        }.get(name) or (self.models[name], self.typed[name] | {"run": "yes"})
        response = self.client.post(url, params=WITHOUT_C, data=form)
        assert "/analyses/" in response.url.path, text_of(response)
        return response.url.path

    def save(self, name, /, **changes):
        self.typed[name] = self.typed[name] | changes
        assert "is saved" in self.client.post(self.models[name], data=self.typed[name]).text

    def edit(self, key, /, **changes):
        role = "seed" if TRUTHS[key] else "target"
        entries = {"key": key, "text": key, "role": role, "realization": TRUTHS[key]} | PERCENT
        response = self.study.post(f"/questions/{self.ids[key]}", **entries | changes)
        assert response.status_code == 200, text_of(response)

    def revise(self, number, key):
        """The expert's median goes up by 1."""
        where = (Expert.number == number, Round.question_id == self.ids[key])
        answer = self.db.scalars(
            select(Answer).join(Round).join(Expert, Expert.id == Answer.expert_id).where(*where)
        ).one()
        low, median, high = answer.statement["values"]
        answer.statement = answer.statement | {"values": [low, median + 1, high]}
        self.db.commit()
        self.study.post("/panel", names=f"Newcomer {number} {key}")


@pytest.fixture
def no_work(db, monkeypatch):
    """The mark does not depend on a run's results."""

    def cancel(_database, analysis_id, _work):
        db.get_one(Analysis, analysis_id).state = AnalysisState.CANCELLED
        db.commit()

    monkeypatch.setattr(runs, "launch", cancel)


@pytest.fixture
def modelled(owner, db, no_work):
    return Modelled(owner, db)


EVERY_KIND = (*MODELS, "scores", "check", "network", *(["forecasts"] if forecasts else []))
EVERY_KIND += ("survival",) if survival else ()
SCORED = {"global formulas", "network", "scores", "check", "forecasts", "survival"}
OF_USED = {"equal formulas", "global formulas", "network", "scores"}
CHANGES = [
    ("a wording", lambda b: b.edit("used", text="Reworded?", same_meaning="yes"), set()),
    ("a model's name", lambda b: b.save("population", name="Renamed"), set()),
    ("an answer that is left out", lambda b: b.revise(2, "used"), set()),
    ("an answer that is pooled", lambda b: b.revise(1, "used"), OF_USED),
    ("an answer to another target", lambda b: b.revise(1, "unused"), {"scores"}),
    ("an answer about a year", lambda b: b.revise(1, "dated"), {"scores", "forecasts"}),
    ("an answer to a seed", lambda b: b.revise(1, "s1"), SCORED),
    ("a realization", lambda b: b.edit("s2", realization=80), SCORED),
    ("a threshold", lambda b: b.save("own formulas", threshold="200"), {"own formulas"}),
    ("a table's threshold", lambda b: b.save("simulations", threshold="200"), {"simulations"}),
    ("the pooling", lambda b: b.save("equal formulas", pooling="average"), {"equal formulas"}),
    ("a pooling of nothing", lambda b: b.save("own formulas", pooling="average"), set()),
    ("the weights", lambda b: b.save("global formulas", scheme="item"), {"global formulas"}),
    ("the random seed", lambda b: b.save("population", random_seed="2"), {"population"}),
    (
        "the study's pooling",
        lambda b: b.study.post("/results/choose", pooling="average"),
        {"network", "forecasts", "survival"},
    ),
    (
        "the study's cut-off",
        lambda b: b.study.post("/results/choose", pooling="average", cutoff="0.01"),
        {"global formulas", "network", "forecasts", "survival"},
    ),
]
if forecasts:
    CHANGES.append(
        (
            "a later observation",
            lambda b: b.study.post(f"{b.series}/observation", observed_year=2018, observed=25),
            {"forecasts"},
        )
    )
if survival:
    CHANGES += [
        ("an answer about a trial", lambda b: b.revise(1, "alive"), {"scores", "survival"}),
        ("a trial's name", lambda b: b.trial.correct(name="Renamed"), set()),
        ("an arm's name", lambda b: b.trial.correct(**{f"arm{b.trial.arms[0]}": "Usual"}), set()),
        ("a trial's late period", lambda b: b.trial.correct(late_from="0.5"), set()),
        ("a trial's end", lambda b: b.trial.correct(end="1.5"), {"survival"}),
        ("a general population", lambda b: b.trial.add_population(), {"survival"}),
        ("later follow-up", lambda b: b.trial.add_later(), {"survival"}),
        ("another run's horizon", lambda b: b.trial.post("/run", horizon=30), set()),
        ("a tied question's key", lambda b: b.edit("alive", key="living"), {"scores"}),
    ]


def test_each_change_marks_the_results_that_rest_on_it_and_no_others(modelled):
    stored = {name: modelled.start(name) for name in EVERY_KIND}
    for what, change, expected in CHANGES:
        change(modelled)
        marked = {n for n, url in stored.items() if "Out of date" in modelled.client.get(url).text}
        assert marked == expected & stored.keys(), what
        stored |= {name: modelled.start(name) for name in marked}


@pytest.mark.usefixtures("no_work")
def test_dependence_counts_for_the_models_that_it_links(owner, db):
    study = Study(owner, url=owner.post("/studies/example").url)
    alone = 'x = elicited("readmitted")\neffect = 1'
    stored = {
        "alone": save_model(study, shared=alone, run="yes"),
        "linked": save_model(study, shared=alone + ' + elicited("home-same-day")', run="yes"),
        "scores": study.post("/analyses"),
        "check": study.post("/analyses", check="seeds"),
    }
    seed = db.scalars(select(Question).where(Question.key == "age-stay")).one()
    study.post(f"/dependence-seeds/{seed.id}/reference", family="gumbel", value="0.2")
    marked = {name for name, page in stored.items() if "Out of date" in owner.get(page.url).text}
    assert marked == {"linked", "scores"}


def test_a_run_is_up_to_date_again_once_a_change_is_undone_and_in_an_archive(modelled):
    run = modelled.start("global formulas")
    modelled.save("global formulas", threshold="200")
    assert "Out of date" in modelled.client.get(run).text
    modelled.save("global formulas", threshold="100.0")
    assert "Out of date" not in modelled.client.get(run).text
    for name in EVERY_KIND:
        modelled.start(name)
    copy = Study.imported(modelled.client, ("s.calibrant", modelled.study.get("/archive").content))
    copied = modelled.db.scalars(select(Analysis.id).where(Analysis.study_id == int(copy.id))).all()
    # The first is the upload's own run.
    assert len(copied) == len(EVERY_KIND) + 2
    for number in copied:
        assert "Out of date" not in copy.get(f"/analyses/{number}").text


def test_results_of_an_earlier_version_open_and_are_never_called_up_to_date(modelled):
    """They hold a bare hash of the answers, and the settings as they were typed."""
    stored = {name: modelled.start(name) for name in EVERY_KIND}
    for analysis in modelled.db.scalars(select(Analysis)):
        analysis.fingerprint = sha256(b"the answers").hexdigest()
        analysis.settings = analysis.settings | {"cutoff": "5 %", "dependence_cutoff": "none"}
    modelled.db.commit()
    for url in stored.values():
        assert "An earlier version of Calibrant made this" in modelled.client.get(url).text
    listed = modelled.study.get("/analyses").text
    assert ("from an earlier version" in listed, "up to date" in listed) == (True, False)
    modelled.revise(1, "unused")
    assert "Out of date" in modelled.client.get(stored["scores"]).text
