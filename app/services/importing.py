"""Storing what was imported. Each import is one transaction."""

from collections.abc import Sequence

import numpy as np

from app.domain.forms import Fields
from app.domain.listings import QuestionListing
from app.domain.methods import CONTINUOUS
from app.domain.methods.quantiles import quantile_statement
from app.domain.numbers import as_typed
from app.domain.panel import Panel
from app.domain.prompt import Prompt
from app.domain.quantity import Role
from app.domain.questions import Definition
from app.domain.rounds import RoundState, SessionKind
from app.services.changes import log
from app.services.experts import insert_experts
from app.services.questions import insert_questions
from app.services.sessions import insert_session
from app.services.studies import new_study
from app.store import answers
from app.store.engine import Db
from app.store.tables import Account, Study, now


def listed_definitions(listings: Sequence[QuestionListing]) -> list[Definition]:
    definitions = []
    for item in listings:
        method = CONTINUOUS[item.method]
        options = (
            method.options_at(item.levels, item.quantity)
            if item.levels
            else method.read_options(Fields({}), item.quantity)
        )
        prompt = Prompt(item.text, item.quantity, item.method, options)
        definitions.append(Definition(item.key, item.role, prompt, item.realization))
    return definitions


def import_questions(
    db: Db, key: bytes, account: Account, title: str, listings: Sequence[QuestionListing]
) -> Study:
    study = new_study(db, key, account, title).study
    insert_questions(db, study, listed_definitions(listings))
    db.commit()
    return study


def import_panel(db: Db, key: bytes, account: Account, title: str, panel: Panel) -> Study:
    """A finished study: its answers sit in one ended session, and joining is locked."""
    staff = new_study(db, key, account, title)
    study = staff.study
    study.joining_locked = True
    definitions = [
        Definition(
            q.key,
            Role.TARGET if q.realization is None else Role.SEED,
            Prompt(q.text or q.key, q.quantity, "quantiles", {"levels": list(panel.levels)}),
            q.realization,
        )
        for q in panel.questions
    ]
    insert_questions(db, study, definitions)
    experts = [expert.id for expert, _, _ in insert_experts(db, key, study, panel.experts)]
    session, rounds = insert_session(db, study, SessionKind.IMPORTED)
    session.ended_at = now()
    for round_ in rounds:
        round_.state = RoundState.CLOSED
    for q, round_ in enumerate(rounds):
        rows = []
        for e in np.flatnonzero(~np.isnan(panel.quantiles[:, q]).any(axis=1)).tolist():
            values = panel.quantiles[e, q].tolist()
            rows.append(
                {
                    "round_id": round_.id,
                    "expert_id": experts[e],
                    "revision": 0,
                    "entries": {f"q{index}": as_typed(value) for index, value in enumerate(values)},
                    "statement": quantile_statement(panel.levels, values).to_json(),
                    "rationale": panel.rationales.get((e, q), ""),
                }
            )
        answers.insert_answers(db, rows)
    log(db, staff, f"Imported the answers of {len(experts)} experts to {len(rounds)} questions")
    db.commit()
    return study
