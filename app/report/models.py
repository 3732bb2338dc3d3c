"""The report's section on the runs of models."""

from app.analysis.fingerprints import EARLIER_VERSION, Freshness
from app.domain.document import Column, Heading, Paragraph
from app.domain.limits import MAX_REPORT_ANALYSES
from app.report.blocks import Blocks, counted_as, moment, notes, picture, table
from app.report.source import ReportSource
from app.services.results.model_runs import RUN_KINDS, ResultCard, RunKind, freshness_of
from app.services.results.stored_analyses import outcome_of
from app.store.tables import Analysis


def model_runs(source: ReportSource) -> Blocks:
    for kind in RUN_KINDS.values():
        runs = [analysis for analysis in source.analyses if analysis.kind is kind.kind]
        if len(runs) > MAX_REPORT_ANALYSES:
            yield Paragraph(
                f"{kind.section}: these are the latest {MAX_REPORT_ANALYSES} of {len(runs)} runs. "
                "All have CSV files on the study's Models page.",
                "warning",
            )
        for analysis in reversed(runs[:MAX_REPORT_ANALYSES]):
            yield from _run(source, kind, analysis)
    if left_out := source.left_out(RUN_KINDS):
        yield Paragraph(f"This report leaves out {counted_as(left_out, 'stored run')}.")


def _run(source: ReportSource, kind: RunKind, analysis: Analysis) -> Blocks:
    outcome = outcome_of(source.db, source.staff, analysis)
    yield Heading(f"{kind.section}: {analysis.name}")
    standing = freshness_of(source.db, source.study, source.data, analysis, kind)
    if standing is Freshness.OUT_OF_DATE:
        yield Paragraph("Out of date: the model or its inputs have changed since.", "warning")
    elif standing is Freshness.EARLIER_VERSION:
        yield Paragraph(EARLIER_VERSION, "warning")
    settings = "".join(f" {name}: {value}." for name, value in outcome.settings)
    made = f"Run {moment(analysis.created_at)} UTC with Calibrant {analysis.version}."
    yield Paragraph(made + settings, "lead")
    for shown in kind.show(outcome):
        yield from _shown(shown)
    yield from notes(outcome.notes)


def _shown(shown: ResultCard) -> Blocks:
    yield from map(Paragraph, shown.findings)
    caption = f"{shown.title}. {shown.caption}".strip()
    if shown.figure:
        yield picture(caption, shown.figure)
    if shown.table and (rows := shown.table.rows):
        heads = [
            Column(head, numeric=not isinstance(cell, str))
            for head, cell in zip(shown.table.columns, rows[0], strict=True)
        ]
        title = shown.title if shown.figure else caption
        yield from table(f"{title}. {shown.table_note}" if shown.table_note else title, heads, rows)
