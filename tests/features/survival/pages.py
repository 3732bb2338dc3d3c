"""This feature's part in the access and accessibility tests."""

from tests.features.survival.steps import Trial, invented_table
from tests.roles import FACILITATORS, MEMBERS, STUDY
from tests.web.test_analyses import finished

TRIAL = STUDY + "/trials/{trial_id}"

ROUTES = [
    (MEMBERS, STUDY + "/trials", "GET . /{trial_id} /{trial_id}/run"),
    (MEMBERS, STUDY + "/analyses/{analysis_id}/survival", "GET /cycles.csv /draws.csv"),
    (MEMBERS, TRIAL, "POST /run /later /later/delete"),
    (FACILITATORS, STUDY + "/trials", "POST ."),
    (FACILITATORS, TRIAL, "POST . /times /tie /patients /population /population/delete"),
    (FACILITATORS, STUDY + "/sessions/{session_id}", "POST /scenario"),
    (FACILITATORS, TRIAL, "POST /arms/{arm_id}/set /questions/{question_id}/remove"),
    (FACILITATORS, TRIAL, "POST /delete"),
]
STAFF_PAGES = {
    "features/survival/trials": "{study}/trials",
    "features/survival/trial": "{study}/trials/1",
    "features/survival/run": "{study}/trials/1/run",
    "features/survival/run_cards": "{survival_run}",
}


def plant(study, db, key, markup):
    """Adds to the access test's study, and gives the values that these routes' addresses need."""
    hazards = {markup: 0.3, "treatment": 0.2}
    trial = Trial(study, invented_table(hazards), name=f"Trial {markup}", file=f"{markup}.csv")
    trial.add_later(invented_table(hazards, until=12)), trial.add_population()
    question, *_ = trial.questions.values()
    run = finished(study, trial.post("/run", cycle_unit="years")).rsplit("/", 1)[1]
    return {"trial_id": trial.id, "arm_id": trial.arms[0], "/trials/": question, "/survival/": run}
