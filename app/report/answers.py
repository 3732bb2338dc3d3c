"""The appendices of what each expert said in each round, and of the curves fitted to it."""

from app.analysis.pools import QuestionPools
from app.domain.analyses import weights_name
from app.domain.column_values import Showing
from app.domain.document import Paragraph, Prose
from app.domain.methods import CONTINUOUS, METHODS
from app.domain.numbers import readable_in
from app.domain.people import alias
from app.domain.prompt import Prompt
from app.domain.quantity import Role
from app.domain.rounds import Typist
from app.report.blocks import (
    Blocks,
    figures,
    level_cells,
    level_columns,
    percent,
    see,
    table,
)
from app.report.questions import wording
from app.report.source import ReportSource
from app.store.answers import StoredAnswer
from app.store.tables import Question, Round


def every_round(source: ReportSource) -> Blocks:
    asked = [question for question in source.questions if question.id in source.rounds]
    if asked:
        yield Paragraph(
            "These are the experts' last words in each round. Every answer in a table counts, "
            "unless the table says otherwise.",
            "lead",
        )
        yield see("questions", "The questions' wording is in {}.", "lead")
    for question in asked:
        for round_ in source.rounds[question.id]:
            yield from _round(source, question, round_)


def _round(source: ReportSource, question: Question, round_: Round) -> Blocks:
    name = f"session {round_.session.number}, round {round_.number}"
    prompt, answers = Prompt.from_json(round_.prompt), source.answers.get(round_.id, [])
    if round_.prompt != question.prompt:
        how = "in this form" if round_.version == question.version else "as another version"
        yield Paragraph(f"{question.key}: {name} was asked {how}:")
        yield from wording(prompt)
        if prompt.definition != question.prompt.get("definition", ""):
            none = Paragraph("It had no definition.", "note")
            yield Prose(prompt.definition) if prompt.definition else none
    if not answers:
        yield Paragraph(f"{question.key}, {name}: no answers.", "note")
    elif question.key not in source.listed:
        where = f"the answers ({len(answers)}) are in every-round.csv"
        yield Paragraph(f"{question.key}, {name}: {where}.", "note")
    else:
        rows = [_answer_row(source, question, prompt, answer) for answer in answers]
        if all(row[-1] == "Yes" for row in rows):
            rows = [[*row[:-1], ""] for row in rows]
        caption = f"Answers to {question.key}: {name}" + (
            ", still open" if round_.state == "open" else ""
        )
        if unit := prompt.method in CONTINUOUS and prompt.quantity.unit:
            caption += f" ({unit})"
        columns = ["Expert", "Answer", "Rationale", "Counts"]
        yield from table(caption, columns, rows, "every-round.csv")


def _answer_row(
    source: ReportSource, question: Question, prompt: Prompt, answer: StoredAnswer
) -> list[str]:
    study_answers = source.study_answers
    said = METHODS[prompt.method].load(answer.statement).summary if answer.statement else "Skipped"
    if prompt.method in CONTINUOUS:
        said = readable_in(said)
    if switched_to := (answer.statement or {}).get("switched_to"):
        said += f" (switched to “{METHODS[switched_to].label}”)"
    if answer.typed_by is not Typist.EXPERT:
        said += (
            f" (typed {('partly ' if answer.typed_by is Typist.BOTH else '')}by the facilitator)"
        )
    if answer.shown is not Showing.NOTHING:
        whose = "trial's" if answer.shown in (Showing.CURVE, Showing.SCENARIO) else "series'"
        said += f" (with the {whose} {answer.shown} shown)"
    if answer.from_draft:
        said += " (a draft that the facilitator accepted)"
    counted = study_answers.counted.get((answer.expert_id, question.id)) is answer
    counts = "Yes" if counted else f"No: {study_answers.excluded.get(answer.id, 'replaced later')}"
    return [alias(study_answers.experts[answer.expert_id].number), said, answer.rationale, counts]


def every_fit(source: ReportSource) -> Blocks:
    """Seeds are scored on what was stated, so their curves would only lengthen the report."""
    targets = (question for question in source.questions if question.role is Role.TARGET)
    listed = (source.result_of(question) for question in targets if question.key in source.listed)
    answered = [result.pools for result in listed if result and result.pools.statements]
    if answered:
        yield Paragraph(
            "A curve is fitted to each answer that counts. These are the targets', with quantiles "
            "read off them. fits.csv has the seeds' too, and the closest beta to each.",
            "lead",
        )
    for pools in answered:
        yield from _fits(pools)


def _fits(pools: QuestionPools) -> Blocks:
    data, rows = pools.scored_study.data, []
    for (e, answer), weight in zip(pools.answers.items(), pools.weights, strict=True):
        quantiles = level_cells(answer.curve.ppf(data.levels).tolist(), answer.quantity.support)
        rows.append([data.labels[e], " ".join(answer.curve_remarks), *quantiles, percent(weight)])
    yield from table(
        f"Fits for {pools.question.key}, with {weights_name(pools.scored_study.scheme)}",
        ["Expert", "Fitted curve", *level_columns(data.levels), *figures("Weight")],
        rows,
        "fits.csv",
    )
