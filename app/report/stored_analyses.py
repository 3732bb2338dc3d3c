"""The section on stored analyses: robustness, validation, and scores kept from an earlier day."""

from app.analysis.fingerprints import EARLIER_VERSION, Freshness
from app.analysis.jobs import Outcome
from app.charts.validation import MOST_POINTS, robustness_figure, validation_figure
from app.domain.analyses import SCHEME_LABELS, AnalysisKind
from app.domain.document import Heading, Paragraph
from app.domain.limits import MAX_REPORT_ANALYSES
from app.domain.table import Cell, Table
from app.report.blocks import Blocks, figures, moment, notes, number, percent, picture, table
from app.report.source import ReportSource
from app.services.results.stored_analyses import freshness_of, outcome_of
from app.store.tables import Analysis


def stored_analyses(source: ReportSource) -> Blocks:
    stored = [analysis for analysis in source.analyses if analysis.kind in _KINDS]
    scored = source.scored_study and source.scored_study.results.seeds
    if left_out := source.left_out(_KINDS):
        which = "1 stored analysis" if left_out == 1 else f"{left_out} stored analyses"
        yield Paragraph(f"This report leaves out {which}.")
    elif scored and all(a.kind is AnalysisKind.SCORES for a in stored):
        yield Paragraph("No robustness check or out-of-sample validation is stored with the study.")
    if len(stored) > MAX_REPORT_ANALYSES:
        yield Paragraph(
            f"These are the latest {MAX_REPORT_ANALYSES} of {len(stored)} stored "
            "analyses. All have CSV files on the study's Analyses page.",
            "warning",
        )
    for analysis in reversed(stored[:MAX_REPORT_ANALYSES]):
        outcome = outcome_of(source.db, source.staff, analysis)
        # Stored scores are named by hand, as in "Without So-and-so".
        typed = analysis.kind is AnalysisKind.SCORES
        yield Heading("Stored scores and pools" if typed else analysis.name)
        standing = freshness_of(analysis, source.data)
        if standing is Freshness.EARLIER_VERSION:
            yield Paragraph(EARLIER_VERSION, "warning")
        if out_of_date := standing is Freshness.OUT_OF_DATE:
            yield Paragraph(
                "Out of date: the study's answers or questions have changed since this analysis.",
                "warning",
            )
        settings = "; ".join(f"{name}: {value}" for name, value in outcome.settings)
        made = f"Stored {moment(analysis.created_at)} UTC with Calibrant {analysis.version}."
        yield Paragraph(f"{made} {settings}.", "lead")
        yield from _KINDS[analysis.kind](analysis, outcome)
        told = source.scored_study.notes if source.scored_study and not out_of_date else ()
        yield from notes([note for note in outcome.notes if note not in told])


def _named_rows(stored: Table) -> list[dict[str, Cell]]:
    return [dict(zip(stored.columns, row, strict=True)) for row in stored.rows]


def _robustness(analysis: Analysis, outcome: Outcome) -> Blocks:
    def spread(row: dict[str, Cell], name: str) -> str:
        low, middle, high = (number(row[f"{name}_{part}"], 3) for part in ("min", "median", "max"))
        return f"{middle} ({low} to {high})"

    what, baseline = analysis.options["leave_out"], outcome.baseline
    measures = ("statistical_accuracy", "information_seeds", "combined_score")
    yield Paragraph(
        f"The pool was weighted and scored afresh without each set of {what}. With nothing left "
        f"out, its statistical accuracy is {number(baseline['accuracy'], 3)} and its information "
        f"{number(baseline['information'], 3)}."
    )
    yield from table(
        f"The pool's scores without some {what}: median (lowest to highest)",
        ["Left out", *figures("Subsets", "Statistical accuracy", "Information", "Combined score")],
        [
            [row["size"], row["subsets"], *(spread(row, name) for name in measures)]
            for row in _named_rows(outcome.tables["summary"])
        ],
    )
    yield picture(
        f"Each dot is the pool without some {what}. The closer the dots lie to the diamond, the "
        "less the result hangs on any of them."
        + (" An even selection of the subsets is drawn." if analysis.total > MOST_POINTS else ""),
        robustness_figure(outcome),
    )


def _validation(analysis: Analysis, outcome: Outcome) -> Blocks:
    names = ("size", "subsets", "combined_score", "equal_combined_score", "ratio")
    heads = ("Subsets", "Weighted pool", "Equal weights", "Ratio, geometric mean")
    yield from table(
        "Mean combined scores on the seeds that were held back",
        ["Seeds weighed on", *figures(*heads, "Weighted pool better")],
        [
            [*(number(row[name], 3) for name in names), percent(row["share_better"])]
            for row in _named_rows(outcome.tables["summary"])
        ],
    )
    yield picture(
        "Both pools are scored on seeds that played no part in the weights. Where the solid line "
        "is higher, weighing by performance paid off.",
        validation_figure(outcome),
    )


def _scores(analysis: Analysis, outcome: Outcome) -> Blocks:
    names = ("statistical_accuracy", "information_seeds", "combined_score", "cutoff")
    yield from table(
        "The pools' scores as they were stored",
        ["Pool", *figures("Statistical accuracy", "Information", "Combined score", "Cut-off")],
        [
            [SCHEME_LABELS[str(row["name"])], *(row[name] for name in names)]
            for row in _named_rows(outcome.tables["scores"])
            if row["kind"] == "pool"
        ],
    )


_KINDS = {
    AnalysisKind.ROBUSTNESS: _robustness,
    AnalysisKind.VALIDATION: _validation,
    AnalysisKind.SCORES: _scores,
}
