"""The example study. Its hospital, its panel and every number in it are invented."""

import numpy as np
from scipy.special import expit, logit, ndtri

from app.domain.answers import read_statement
from app.domain.forms import Fields
from app.domain.listings import ExpertListing
from app.domain.methods.chips import even_edges
from app.domain.methods.hybrid import interval_edges
from app.domain.numbers import exact
from app.domain.people import alias
from app.domain.pools import Protocol
from app.domain.prompt import Prompt
from app.domain.questions import read_spec
from app.domain.rounds import SessionKind
from app.domain.steps import Steps
from app.features.example.service.definition import same_day_definition
from app.features.example.service.dependence import add_dependence
from app.features.example.service.outlook import add_outlook
from app.features.example.service.trial import add_invented_trial
from app.services.panel.experts import insert_experts
from app.services.questions.questions import insert_questions
from app.services.sessions.sessions import insert_session
from app.services.studies.studies import new_study
from app.stats.distributions import Distribution
from app.stats.fitting import fit_points
from app.store.engine import Db
from app.store.tables import Account, Answer, Session

_PERCENT = {"unit": "%", "lower": "0", "upper": "100"}
_DAYS = {"unit": "days", "lower": "0"}
_CASES = {"unit": "patients", "lower": "0", "scale": "log"}

# Short name, question, the value around which the panel answers, and the rest of the form.
_TARGETS: list[tuple[str, str, float, dict[str, str]]] = [
    (
        "home-same-day",
        "Of patients who have a hip replaced under the new pathway next year, "
        "what share will go home on the same day?",
        34,
        _PERCENT | {"method": "chips"},
    ),
    (
        "readmitted",
        "Of those who go home on the same day, what share will be readmitted within 30 days?",
        7,
        _PERCENT | {"method": "hybrid"},
    ),
    (
        "back-to-work",
        "What will be the median time until working patients are back at work?",
        48,
        _DAYS,
    ),
]
_SEEDS = [
    ("stay", "What was the mean hospital stay after a hip replacement last year?", 3.4, _DAYS),
    ("over-75", "What share of last year's hip patients were over 75?", 38, _PERCENT),
    (
        "cancelled",
        "What share of last year's planned operations were cancelled on the day?",
        6.1,
        _PERCENT,
    ),
    ("wait", "What was last year's median wait from referral to operation?", 142, _DAYS),
    ("infections", "How many patients had a wound infection in the last five years?", 57, _CASES),
    ("physio", "What share of patients attended all their physiotherapy visits?", 64, _PERCENT),
    ("alone", "What share of patients lived alone?", 29, _PERCENT),
    ("walking", "What was the median time until patients walked without a stick?", 37, _DAYS),
]
_TITLES = {
    "home-same-day": "Home on the same day",
    "readmitted": "Readmitted within 30 days",
    "back-to-work": "Time until back at work",
    "stay": "Mean hospital stay",
    "over-75": "Patients over 75",
    "cancelled": "Cancelled on the day",
    "wait": "Wait for the operation",
    "infections": "Wound infections",
    "physio": "Attended all physiotherapy",
    "alone": "Lived alone",
    "walking": "Time until walking unaided",
}
# Each expert's bias, real error and stated uncertainty, on a log or logit scale, and a rationale.
_PANEL = [
    (
        0.0,
        0.3,
        0.32,
        "Day surgery spread faster than we expected for knees, and hips should follow.",
    ),
    (0.1, 0.4, 0.18, "Our patients are older and frailer than those in the trials."),
    (-0.1, 0.35, 0.6, "Much depends on whether physiotherapy is there at weekends."),
    (0.35, 0.25, 0.28, ""),
    (-0.1, 0.3, 0.3, "Many patients live alone, and will not want to leave so soon."),
]


def create_example(db: Db, key: bytes, account: Account) -> Session:
    """A live session whose invented panel has answered every question in advance."""
    welcome = "An invented study of an invented hospital, for trying Calibrant. Any answer will do."
    staff = new_study(db, key, account, "Same-day hip replacement", welcome)
    study = staff.study
    study.is_example = True
    study.steps = Steps(Protocol.CLASSICAL.value).to_json()
    asked = [
        (key_, text, centre, rest | {"role": "target"}) for key_, text, centre, rest in _TARGETS
    ]
    asked += [(k, t, c, rest | {"role": "seed", "realization": str(c)}) for k, t, c, rest in _SEEDS]
    forms = [{"key": k, "title": _TITLES[k], "text": text} | rest for k, text, _, rest in asked]
    forms[0]["definition"] = same_day_definition(db, study)
    specs = [read_spec(form) for form in forms]
    insert_questions(db, study, specs)
    listed = [ExpertListing(alias(number)) for number in range(len(_PANEL))]
    seats = insert_experts(db, key, study, listed)
    session, rounds = insert_session(db, study, SessionKind.PANEL)
    rng = np.random.default_rng(10)
    for round_, spec, (_, _, centre, _) in zip(rounds, specs, asked, strict=True):
        for (expert, _, _), (bias, error, spread, reason) in zip(seats, _PANEL, strict=True):
            prompt = spec.prompt
            entries = _entries(prompt, _belief(prompt, centre, rng.normal(bias, error), spread))
            db.add(
                Answer(
                    round_id=round_.id,
                    expert_id=expert.id,
                    revision=0,
                    entries=entries,
                    statement=read_statement(Fields(entries), prompt).to_json(),
                    rationale=reason if round_ is rounds[0] else "",
                )
            )
    experts = [expert for expert, _, _ in seats]
    add_dependence(db, staff, session, experts)
    add_outlook(db, study, session, experts)
    db.commit()
    add_invented_trial(db, staff, session, experts)
    return session


def _belief(prompt: Prompt, centre: float, shift: float, spread: float) -> Distribution:
    levels = [0.05, 0.5, 0.95]
    steps = shift + spread * ndtri(levels)
    lower, upper = prompt.quantity.support
    values = 100 * expit(logit(centre / 100) + steps) if upper == 100 else centre * np.exp(steps)
    return fit_points(values, levels, lower=lower, upper=upper)


def _entries(prompt: Prompt, belief: Distribution) -> dict[str, str]:
    """What an expert with this belief would enter."""

    def values(levels: list[float]) -> list[float]:
        return [float(f"{value:.2g}") for value in belief.ppf(levels)]

    def shares(prefix: str, edges: list[float], total: int, unit: int = 1) -> dict[str, str]:
        below = np.r_[0, np.round(belief.cdf(edges[1:-1]) * total), total]
        return {f"{prefix}{i}": exact(count * unit) for i, count in enumerate(np.diff(below))}

    if prompt.method == "chips":
        return shares("c", even_edges(0, 100, 10, log=False), 20)
    if prompt.method == "hybrid":
        lowest, likeliest, highest = values([0.002, 0.45, 0.998])
        typed = {"lowest": exact(lowest), "likeliest": exact(likeliest), "highest": exact(highest)}
        return typed | shares("p", interval_edges(lowest, likeliest, highest), 20, unit=5)
    return {f"q{i}": exact(value) for i, value in enumerate(values(prompt.options["levels"]))}
