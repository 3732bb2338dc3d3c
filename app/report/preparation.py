"""The sections on what came before the questions.

Interests and backgrounds are given without aliases: either could tell who an alias is.
"""

from collections import Counter

from app.domain.document import Heading, Paragraph
from app.domain.limits import MAX_REPORT_EVIDENCE
from app.domain.preparation import Outcome
from app.formats.markdown import plain_paragraphs
from app.report.blocks import Blocks, figures, moment, table
from app.report.items import summary
from app.report.source import Source
from app.services.background import background_results
from app.services.dossier import dossier_of
from app.services.preparation import consent_summary, declarations, training_record
from app.services.steps import steps_of


def consent(source: Source) -> Blocks:
    given = consent_summary(source.db, source.study)
    if not (steps_of(source.study).consent or given.agreed or given.declined or given.withdrew):
        return
    yield from table(
        "Consent. The answers of those who withdrew were deleted",
        figures("Agreed", "Declined", "Withdrew", "No reply"),
        [[given.agreed, given.declined, given.withdrew, given.undecided]],
    )
    for wording, count in given.wordings.items():
        yield Paragraph(f"{count} agreed to these words:", "lead")
        yield Paragraph("\n".join(plain_paragraphs(wording)), "quote")


def interests(source: Source) -> Blocks:
    declared = declarations(source.db, source.reader)
    if not declared and steps_of(source.study).declaration:
        yield Paragraph(
            "No expert has made a declaration."
            if source.reader.facilitates
            else "Declarations appear only in a report that a facilitator downloads."
        )
    for wording in dict.fromkeys(each.wording for each in declared):
        texts = Counter(each.text for each in declared if each.wording == wording)
        yield Paragraph("Experts were asked:", "lead")
        yield Paragraph(wording, "quote")
        yield from table(
            "Interests, given without aliases so that they identify nobody's answers",
            ["Declared", *figures("Experts")],
            [[text or "No interests", count] for text, count in sorted(texts.items())],
            "the experts' pages",
        )


def background(source: Source) -> Blocks:
    for result in background_results(source.db, source.staff):
        if own := list(summary(result, "background.csv")):
            yield from own
        elif result.answers:
            yield Heading(result.key)
            yield Paragraph(result.prompt.text, "quote")
            rows = sorted([said.summary] for said in result.answers.values())
            yield from table(f"Answers to {result.key}", ["Answer"], rows, "background.csv")


def training(source: Source) -> Blocks:
    ended = Counter(each.outcome for each in training_record(source.db, source.study))
    if ended or steps_of(source.study).training:
        yield Paragraph(
            "Experts were offered Calibrant's built-in training. It was finished by "
            f"{ended[Outcome.DONE]} and skipped by {ended[Outcome.SKIPPED]}."
        )


def evidence(source: Source) -> Blocks:
    items = dossier_of(source.db, source.study)
    if items and not steps_of(source.study).dossier:
        yield Paragraph("The dossier was switched off when this report was made.", "warning")
    room = MAX_REPORT_EVIDENCE
    for item in items:
        yield Heading(item.title)
        yield Paragraph(
            f"For {item.question or 'the whole study'}."
            + " Proposed by an expert." * item.from_expert
            + f" Last changed {moment(item.changed_at)} UTC."
            + f" Its file, {item.file_name}, is not reproduced here." * bool(item.file_name),
            "lead" if item.text else "note",
        )
        if len(item.text) > room:
            yield Paragraph("There is no room for its text, which is in the dossier.", "note")
        else:
            room -= len(item.text)
            yield from map(Paragraph, plain_paragraphs(item.text))
