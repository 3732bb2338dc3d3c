"""The example's ordered set and its event tree. They are invented, like the rest of it."""

from collections.abc import Sequence

from app.domain.questions import read_spec
from app.domain.sets import Relation, SetRule
from app.features.example.service.answers import add_answers, typed_quantiles
from app.services.questions.conditions import put_conditions
from app.services.questions.questions import insert_questions
from app.services.questions.sections import put_in_section
from app.services.questions.sets import put_set
from app.store.engine import Db
from app.store.tables import Expert, Session, Study

# By years since the operation: each expert's low, middle and high value.
_IN_PLACE = {
    5: [(94, 97, 99), (95, 96, 97), (90, 96, 99), (96, 98, 99), (93, 96, 98)],
    15: [(80, 88, 93), (82, 85, 88), (70, 86, 95), (86, 91, 95), (78, 86, 92)],
    25: [(48, 62, 75), (50, 56, 63), (35, 60, 82), (60, 70, 80), (45, 58, 70)],
}
_HALF = "{} weekend physiotherapy, will half of hip patients go home on the same day in five years?"
# Key, title, question and each expert's chance in 100. The last two depend on the first.
_EVENTS = [
    (
        "weekend-physio",
        "Weekend physiotherapy",
        "Will the hospital fund physiotherapy at weekends next year?",
        (60, 45, 50, 75, 40),
    ),
    ("half-with", "Half go home, with it", _HALF.format("With"), (70, 40, 65, 85, 50)),
    ("half-without", "Half go home, without it", _HALF.format("Without"), (35, 15, 20, 60, 25)),
]
_INTRODUCTION = "These questions look beyond next year. Suppose that the new pathway stays in use."


def add_outlook(db: Db, study: Study, session: Session, experts: Sequence[Expert]) -> None:
    forms = [
        {
            "key": f"in-place-{years}",
            "title": f"In place at {years} years",
            "text": f"What share of next year's new hips will still be in place after {years} "
            "years, in patients who are then alive?",
        }
        | {"unit": "%", "lower": "0", "upper": "100"}
        for years in _IN_PLACE
    ]
    forms += [{"key": k, "title": t, "text": text, "method": "event"} for k, t, text, _ in _EVENTS]
    given = typed_quantiles(_IN_PLACE.values())
    given += [[{"chance": str(chance)} for chance in chances] for *_, chances in _EVENTS]
    specs = [read_spec(form) for form in forms]
    *in_place, funded, with_it, without = questions = insert_questions(db, study, specs)
    put_in_section(db, study, questions, "The longer view", _INTRODUCTION)
    put_set(db, study, "How long a new hip lasts", SetRule(Relation.FALLING), in_place)
    put_conditions(db, study, {with_it: (funded, True), without: (funded, False)})
    add_answers(db, session, experts, questions, given)
