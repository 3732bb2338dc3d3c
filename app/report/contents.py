"""The report's sections in order, and the whole that they make."""

from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import replace
from itertools import chain
from string import ascii_uppercase

from app.domain.document import Block, Document, Grid, Heading, Picture
from app.domain.progress_bar import counted, stage
from app.report import (
    answers,
    front,
    guidance,
    models,
    priors,
    process,
    questions,
    result,
    scores,
    stored_analyses,
)
from app.report.blocks import Blocks, Chart, Draft, Places, moment
from app.report.pictures import with_pictures
from app.report.provenance import provenance
from app.report.section import FEATURE_SECTIONS, ReportPart, Section
from app.report.sets import question_sets
from app.report.source import ReportSource
from app.report.survey_questions import other_questions
from app.store.tables import now

_FINDINGS, _METHODS, _APPENDICES = ReportPart

# What was found, and what a reader needs to judge it by.
FOR_A_COMMITTEE = frozenset(
    ("purpose", "result", "consensus", "events", "event_tree", "other_questions", "models")
) | {"survival", "limitations", "protocol", "panel", "interests", "funding"}


def all_sections() -> list[Section]:
    sections = [
        Section("purpose", "Purpose", _FINDINGS, process.purpose),
        Section("result", "The result", _FINDINGS, result.every_target),
        *(section for section in FEATURE_SECTIONS if section.follows_result),
        Section("priors", "Priors for a model", _FINDINGS, priors.priors),
        Section("protocol", "Protocol", _METHODS, process.protocol),
        Section("panel", "The panel", _METHODS, process.panel),
        Section("guidance", "What reporting guidance asks", _APPENDICES, guidance.topics),
        Section("questions", "Each question", _APPENDICES, questions.every_question),
        Section("answers", "Every answer and rationale", _APPENDICES, answers.every_round),
        Section("fits", "The curves fitted to the answers", _APPENDICES, answers.every_fit),
        *(section for section in FEATURE_SECTIONS if not section.follows_result),
        Section("sets", "Sets of questions", _FINDINGS, question_sets),
        Section("other_questions", "Results of the other questions", _FINDINGS, other_questions),
        Section("models", "Models", _FINDINGS, models.model_runs),
        Section("limitations", "Limitations", _FINDINGS, process.limitations),
        Section("scores", "Scores and weights", _METHODS, scores.scores),
        Section("checks", "Robustness and validation", _METHODS, stored_analyses.stored_analyses),
        Section("funding", "Funding", _METHODS, process.funding),
        Section("log", "What was revealed when", _APPENDICES, process.log),
        Section("settings", "Settings, version and random seeds", _APPENDICES, provenance),
    ]
    return [section for part in ReportPart for section in sections if section.part is part]


def sections_of(source: ReportSource) -> dict[Section, Blocks]:
    """Those that the study has, each written only as far as its first block."""
    begun: dict[Section, Blocks] = {}
    for section in all_sections():
        blocks = section.write(source)
        if (first := next(blocks, None)) is not None:
            begun[section] = chain([first], blocks)
    return begun


def build_report(source: ReportSource, *, vector: bool = False) -> Document:
    """Its figures are SVG if `vector`, and otherwise PNG."""
    if source.scored_study:
        source.scored_study.pool()  # A report is of one pool, so there is none without it.
    stage("Pooling each target", until=0.3)
    begun, unwanted = sections_of(source), source.study.report_left_out
    stage("Writing the sections", until=0.6)
    numbers = _numbers([section for section in begun if section.key not in unwanted])
    places = Places(
        {s.key: n if s.part is _APPENDICES else f"section {n}" for s, n in numbers.items()},
        {section.key: section.title for section in begun},
    )
    drafts: list[Draft] = []
    for section in counted(numbers):
        first_appendix = numbers[section] == "Appendix A"
        title = f"{numbers[section]}. {section.title}"
        drafts += [Heading(title, 1, section.part.value, first_appendix), *begun[section]]
    findings = [section.key for section in numbers if section.part is _FINDINGS]
    summary = list(_finished(list(front.summary(source, places, findings)), places, vector))
    stage("Drawing the figures", until=0.8)
    return Document(
        source.study.title,
        f"Report of an expert elicitation · {moment(now())} UTC",
        summary,
        list(front.about(source, places)),
        list(with_pictures(source, _captioned(_finished(counted(drafts), places, vector)))),
    )


def _numbers(sections: list[Section]) -> dict[Section, str]:
    body = (section for section in sections if section.part is not _APPENDICES)
    appendices = (section for section in sections if section.part is _APPENDICES)
    return {section: str(number) for number, section in enumerate(body, 1)} | {
        section: f"Appendix {ascii_uppercase[at]}" for at, section in enumerate(appendices)
    }


def _finished(drafts: Iterable[Draft], places: Places, vector: bool) -> Iterator[Block]:
    from app.charts.drawing import draw_png, draw_svg

    for draft in drafts:
        if isinstance(draft, Chart) and vector:
            yield Picture(draft.caption, draw_svg(draft.figure).encode(), "svg")
        elif isinstance(draft, Chart):
            yield Picture(draft.caption, draw_png(draft.figure))
        elif callable(draft):
            yield from _finished(draft(places), places, vector)
        else:
            yield draft


def _captioned(blocks: Iterable[Block]) -> Iterator[Block]:
    counts: Counter[str] = Counter()
    for block in blocks:
        if isinstance(block, Grid | Picture):
            name = "Table" if isinstance(block, Grid) else "Figure"
            counts[name] += 1
            yield replace(block, caption=f"{name} {counts[name]}. {block.caption}")
        else:
            yield block
