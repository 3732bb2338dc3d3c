"""Fingerprints of what a stored result rests on, which tell whether it is up to date."""

import json
from collections.abc import Collection
from dataclasses import asdict
from enum import StrEnum
from hashlib import sha256
from weakref import WeakKeyDictionary

from app.domain.record import OtherQuestion, Record, without_words
from app.domain.statement import Statement
from app.services.analysis_settings import AnalysisSettings
from app.store.tables import Json

# A fingerprint without it covers the answers alone, and so cannot vouch for a run.
_MARK = "inputs:"

EARLIER_VERSION = (
    "An earlier version of Calibrant made this, so it cannot be checked against today's study. "
    "Its numbers may differ from those of a new one."
)

# A page lists many results on one record, and a large panel takes seconds to go through.
_digests: WeakKeyDictionary[Record, dict[tuple[int, frozenset[int]], str]] = WeakKeyDictionary()


class Standing(StrEnum):
    UP_TO_DATE = "up to date"
    OUT_OF_DATE = "out of date"
    EARLIER_VERSION = "from an earlier version"


def fingerprint(inputs: object) -> str:
    return _MARK + sha256(json.dumps(inputs, sort_keys=True).encode()).hexdigest()


def covers_inputs(stored: str) -> bool:
    return stored.startswith(_MARK)


def answers_used(
    record: Record,
    settings: AnalysisSettings,
    keys: Collection[str],
    *,
    scored: bool,
    consensus: bool = False,
) -> Json:
    """All that decides the pools of these questions, which may be of any kind. Wording, reasons,
    names and the order of questions are no part of it.

    Where weights are `scored`, the seeds count too. So does any `consensus`, if that is used.
    """
    out = frozenset(settings.left_out(record))
    questions = {}
    for q, question in enumerate(record.questions):
        truth = "left out" if question.key in settings.seeds_out else question.realization
        pooled, seed = question.key in keys, scored and truth not in (None, "left out")
        if pooled or seed:
            agreed = record.consensus.get(question.key) if pooled and consensus else None
            questions[question.key] = {
                "quantity": asdict(question.quantity),
                "levels": record.levels,
                "truth": truth,
                "evidence": question.evidence if seed and settings.seed_distance else None,
                "asked": [question.method, question.family] if pooled else None,
                "answers": _answers(record, q, out),
                "consensus": agreed and _numbers(agreed.statement),
            }
    return questions | {q.key: _other(q, out) for q in record.others if q.key in keys}


def _answers(record: Record, question: int, out: frozenset[int]) -> str:
    """Open tails end beyond everything stated, even by experts who are left out."""
    known = _digests.setdefault(record, {})
    if (question, out) not in known:
        given = {record.numbers[e]: said for e, said in record.answers_to(question).items()}
        kept = {number: _numbers(said) for number, said in given.items() if number not in out}
        known[question, out] = fingerprint([kept, record.span(question)])
    return known[question, out]


def _numbers(statement: Statement) -> Json:
    return statement.to_json() | {"summary": ""}


def _other(question: OtherQuestion, out: frozenset[int]) -> Json:
    return {
        "options": question.prompt.options,
        "reference": question.reference,
        "answers": {n: without_words(said) for n, said in question.answers.items() if n not in out},
    }
