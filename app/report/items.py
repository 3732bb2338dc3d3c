"""The section on questions that are not about one quantity, such as ratings and choices."""

from app.charts.reveal import item_figures
from app.domain.document import Column, Heading, Paragraph
from app.domain.items import item_results
from app.report.blocks import Blocks, picture, table
from app.report.source import Source


def other_questions(source: Source) -> Blocks:
    for result in item_results(source.record):
        summary = result.table
        numeric = [
            any(isinstance(row[i], int | float) for row in summary.rows)
            for i in range(len(summary.columns))
        ]
        # Written answers have no summary, and are given with their question.
        if not result.answers or not any(numeric):
            continue
        yield Heading(result.key)
        yield Paragraph(result.prompt.text, "quote")
        yield Paragraph(f"Experts who answered: {len(result.answers)}. {result.headline}")
        heads = (name.replace("_", " ").capitalize() for name in summary.columns)
        columns = list(map(Column, heads, numeric))
        yield from table(f"Summary of {result.key}", columns, summary.rows, "other-summaries.csv")
        if result.key in source.drawn:
            yield from (picture(each.caption, each.figure) for each in item_figures(result))
