"""What a network's run shows, on its page and in the report."""

from collections.abc import Iterator

from app.charts.networks import density_figure, scatter_figure
from app.domain.analyses import AnalysisKind
from app.domain.table import Table
from app.services.model_runs import RunKind, Shown
from app.services.network_runs import current_model, work
from app.services.runs import Outcome

_SCATTERED = 4
_HEADS = {
    "at_mean_inputs": "At mean inputs",
    "sd": "SD",
    "q2.5": "2.5%",
    "q97.5": "97.5%",
    "beta_q2.5": "Beta 2.5%",
    "beta_q97.5": "Beta 97.5%",
}


def _headed(table: Table) -> Table:
    return Table([_HEADS.get(name, name.capitalize()) for name in table.columns], table.rows)


def _show(outcome: Outcome) -> Iterator[Shown]:
    tables, asked = outcome.tables, dict(outcome.settings)["Outcome"]
    yield Shown(
        asked,
        "The 95% interval is given twice: from the draws, and for a probability also from the "
        "beta with their mean and SD.",
        density_figure(tables["densities"], asked) if tables["densities"].rows else None,
        _headed(tables["summary"]),
        "summary",
    )
    if tables["contrasts"].rows:
        caption = "Each option against the first, draw by draw. A ratio below 1 means less likely."
        yield Shown("Between options", caption, table=_headed(tables["contrasts"]), csv="contrasts")
    if "betas" in tables:
        caption = (
            "Each elicited probability as a beta fitted to its 5%, 50% and 95% values, or as one "
            "with the 50% value as its mode that matches the 95% value."
        )
        yield Shown(
            "Three-point and two-point betas", caption, table=_headed(tables["betas"]), csv="betas"
        )
    ranking, draws = tables["r-squared"], tables["first-draws"]
    options = ranking.columns[1:]
    shares = [[round(c, 4) if isinstance(c, float) else c for c in row] for row in ranking.rows]
    yield Shown(
        "Which uncertainty matters",
        "R² is the share of the outcome's variance that a straight line in one input explains.",
        table=Table(("Input", *(f"R², {option}" for option in options)), shares),
        csv="r-squared",
    )
    for column in range(len(options), len(draws.columns))[:_SCATTERED]:
        caption = f"The outcome against this input, in the first {len(draws.rows)} draws."
        yield Shown(draws.columns[column], caption, scatter_figure(draws, options, column))
    caption = "Elicited rows are shown at their means."
    yield Shown("The network's tables", caption, table=_headed(tables["rows"]), csv="rows")


NETWORK_RUN = RunKind(AnalysisKind.NETWORK, "Network", work, current_model, _show)
