"""A run's answer in words, with how much it depends on the model and why that model leads."""

from collections.abc import Iterator

from app.features.survival.analysis.stored_run import Row, StoredRun
from app.features.survival.report.words import length, minus, models_in_words, span
from app.features.survival.rules.model_names import in_a_sentence
from app.report.blocks import in_a_list


def headline_rows(run: StoredRun) -> Iterator[tuple[str, dict[str, Row]]]:
    """The name of each difference, or of the only arm, and its rows by model. A difference is
    informed if either of its arms is."""
    fits = {arm["arm"]: arm["fit"] for arm in run.arms}
    for arm in run.compared or fits:
        fit = "informed" if "informed" in (fits[arm], fits[run.reference]) else "plain"
        rows = run.rows("differences" if run.compared else "restricted-means", arm=arm, fit=fit)
        yield minus(run, arm) if run.compared else arm, {row["model"]: row for row in rows}


def _estimate(run: StoredRun, name: str, row: Row) -> str:
    horizon = run.about["horizon"]
    subject = f"The difference, {name}," if run.compared else "Restricted mean survival"
    interval = "95% interval " * (row["lower"] is not None) + span(row, horizon)
    text = (
        f"{subject} is {length(row['estimate'], horizon)} {run.unit.value} ({interval}) by the "
        f"{row['fit']} {in_a_sentence(run.leading)} model."
    )
    table = "differences" if run.compared else "restricted-means"
    alone = run.row(table, arm=row["arm"], fit="plain", model=run.leading)
    if alone and row["fit"] == "informed":
        text += f" Without the experts it is {length(alone['estimate'], horizon)}."
    return text


def _by_model(run: StoredRun, rows: dict[str, Row]) -> Iterator[str]:
    if len(rows) < 2:
        yield "No other model converged, so there is none to check it against."
        return
    shown = {model: length(row["estimate"], run.about["horizon"]) for model, row in rows.items()}
    ends = " to ".join(dict.fromkeys(end(shown.values(), key=float) for end in (min, max)))
    spread = f"{len(rows)} {rows[run.leading]['fit']} models give {ends} {run.unit.value}"
    sides = {
        "below": [model for model, value in shown.items() if float(value) < 0],
        "above": [model for model, value in shown.items() if float(value) > 0],
    }
    side, fewer = min(sides.items(), key=lambda each: len(each[1]))
    if fewer:
        yield (
            f"The models disagree on which arm does better: the {spread}, with the "
            f"{models_in_words(fewer)} {side} 0."
        )
    else:
        yield f"The {spread}."
    near = (row["model"] for row in run.rows("total-aic", near_lowest=1))
    others = (model for model in near if model in shown and model != run.leading)
    if rivals := [f"the {in_a_sentence(model)} gives {shown[model]}" for model in others]:
        yield f"Among those that fit about as well or better, {in_a_list(rivals)}."


def _why_it_leads(run: StoredRun) -> str:
    model, by_rule = in_a_sentence(run.leading), run.about["model_by_rule"]
    aic = "total AIC" if run.compared else "AIC"
    if run.leading != by_rule:
        return f"The analyst chose the {model}. By {aic}, the {in_a_sentence(by_rule)} would lead."
    if not (totals := run.rows("total-aic")):
        return ""
    lowest, own = totals[0], next(row for row in totals if row["model"] == by_rule)
    if own is lowest:
        return f"The {model} leads because it has the lowest {aic}."
    return (
        f"The {model} leads because it is simpler than the {in_a_sentence(lowest['model'])}, with "
        f"almost as low an AIC ({own['total_aic']:.2f} against {lowest['total_aic']:.2f}"
        f"{' in total' * bool(run.compared)})."
    )


def answer(run: StoredRun) -> Iterator[str]:
    """Paragraphs."""
    basis: list[str] = []
    for name, rows in headline_rows(run):
        if not (row := rows.get(run.leading)):
            continue
        if len(run.compared) > 1:
            yield " ".join([_estimate(run, name, row), *_by_model(run, rows)])
        else:
            yield _estimate(run, name, row)
            basis += _by_model(run, rows)
    for each in run.arms:
        arm, fit = each["arm"], each["fit"]
        if not run.row("restricted-means", arm=arm, fit=fit, model=run.leading):
            yield (
                f"There is no estimate for {arm}, because its {fit} {in_a_sentence(run.leading)} "
                "model did not converge."
            )
    if text := " ".join([*basis, _why_it_leads(run)]).strip():
        yield text
