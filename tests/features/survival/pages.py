"""This feature's part in the access and accessibility tests."""

from tests.roles import FACILITATORS, MEMBERS, STUDY

TRIAL = STUDY + "/trials/{trial_id}"

ROUTES = [
    (MEMBERS, STUDY + "/trials", "GET . /{trial_id}"),
    (MEMBERS, TRIAL, "POST /later /later/delete"),
    (FACILITATORS, STUDY + "/trials", "POST ."),
    (FACILITATORS, TRIAL, "POST . /times /tie /patients /population /population/delete"),
    (FACILITATORS, TRIAL, "POST /arms/{arm_id}/set /questions/{question_id}/untie"),
    (FACILITATORS, TRIAL, "POST /questions/{question_id}/delete /delete"),
    (FACILITATORS, STUDY + "/sessions/{session_id}", "POST /scenario"),
]
STAFF_PAGES = {
    "features/survival/trials": "{study}/trials",
    "features/survival/trial": "{study}/trials/1",
}
