"""Live feedback as the answer form's script takes it, for each kind of answer."""

from collections.abc import Callable
from typing import Any

from fastapi import Response

from app.charts.curves import feedback_figure
from app.charts.dependence import Exceedance, exceedance_figure, futures_figure, ranks_figure
from app.charts.figure import ACCENT
from app.charts.items import shares_figure
from app.domain.answers import read_rationale
from app.domain.feedback import describe, describe_miss
from app.domain.forms import Entries, Fields
from app.domain.methods import METHODS
from app.domain.methods.dependence import DependenceStatement, marginals, read_map
from app.domain.methods.dependence_seed import Chance, events
from app.domain.methods.plain import Picked
from app.domain.methods.shares import SharesStatement, implied_shares
from app.domain.numbers import out_of_100, rounded_apart
from app.domain.prompt import Prompt
from app.domain.statement import Statement
from app.domain.switching import read_chosen
from app.services.answers import family_for
from app.stats.copulas import copula_from_probability, fit_answers, implied, meeting
from app.store.tables import Round
from app.web.rendering import snippet, to_json

Parts = dict[str, Any]

_FIXED_CURVE = "This question uses one kind of curve, which cannot follow your answer closely."
_UNUSUAL = (
    "Together, your answers make an unusual pattern. The pictures follow it, so please check "
    "them. If they show what you believe, send your answers as they are."
)


def _distribution(
    statement: Statement | None, _: Fields, prompt: Prompt, family: str | None
) -> Parts:
    if statement is None:
        return {}
    quantity = prompt.quantity
    curve, misfit = statement.curve(quantity, family), ""
    if not statement.honoured_by(curve, quantity):
        missed = describe_miss(statement.points(quantity), curve, quantity)
        misfit = f"{_FIXED_CURVE} It {missed}. Your answer is also kept just as you gave it."
    return {
        "sentences": describe(statement, curve, quantity),
        "misfit": misfit,
        "figures": {"curve": feedback_figure(statement, curve, quantity)},
    }


def _dependence(
    said: DependenceStatement | None, fields: Fields, prompt: Prompt, _: str | None
) -> Parts:
    x, y = marginals(prompt)
    html = {}
    if scenarios := read_map(fields, prompt):
        html["map"] = snippet("kinds/dependence_map.html", scenarios=scenarios, x=x, y=y)
    if said is None:
        return {"html": html}
    # Until the tail is answered, the earlier answers alone give a picture.
    fit, stated = None if said.tail is None else fit_answers(said.answers), said.stated
    family = fit.shown.copula if fit else copula_from_probability("gaussian", said.median)
    copula = meeting(family, stated)
    sentences = [
        f"Of 100 futures where {x.name} is above {x.thresholds[u]}, {y.name} is above "
        f"{y.thresholds[v]} in about {out_of_100(round(drawn, 5))}. You said {100 * chance:.6g}."
        for (u, v, chance), drawn in zip(stated, implied(copula, stated), strict=True)
    ]
    points = [(u, chance) for u, v, chance in stated if u == v]
    curve = Exceedance("Your answers", ACCENT, copula, points, bold=True)
    unadjusted = [] if copula is family else implied(family, stated)
    html["details"] = snippet(
        "kinds/dependence_details.html", copula=copula, fit=fit, unadjusted=unadjusted
    )
    return {
        "sentences": sentences,
        "misfit": _UNUSUAL if fit and not fit.fits else "",
        "figures": {
            "scatter": futures_figure(copula.scatter(), x, y),
            "exceedance": exceedance_figure([curve], 190, brief=True),
        },
        "html": html,
    }


def _dependence_seed(said: Chance | None, _: Fields, prompt: Prompt, __: str | None) -> Parts:
    if said is None:
        return {}
    x, y, side = (prompt.options[name] for name in ("x", "y", "side"))
    given, outcome = events(prompt)
    # Always a Gaussian: the reference's own family would give the answer away.
    scatter = copula_from_probability("gaussian", said.chance).scatter()
    sentence = (
        f"Of 100 cases where {x} is {given}, {y} is {outcome} in about {out_of_100(said.chance)}."
    )
    return {
        "sentences": [sentence],
        "figures": {"scatter": ranks_figure(scatter, x, y, side == "below")},
    }


def _shares(said: SharesStatement | None, _: Fields, prompt: Prompt, __: str | None) -> Parts:
    if said is None:
        return {}
    labels, shares = prompt.options["labels"], implied_shares([said])
    shown = labels if len(shares) == len(labels) else [*labels[: len(said.chain)], "All the rest"]
    sentences = [
        "{0}: about {2}% of the whole, with a 9 in 10 chance of {1}% to {3}%.".format(
            label, *rounded_apart(row[1:], 2, (0, 100))
        )
        for label, row in zip(shown, shares, strict=True)
    ]
    missed = ", ".join(f"“{labels[step]}”" for step in said.misfits)
    return {
        "sentences": sentences,
        "misfit": missed
        and f"This question uses one kind of curve, which cannot follow your three values for "
        f"{missed} closely. The shares above come from that curve, so please check them.",
        "figures": {"shares": shares_figure(shown, shares, room=len(labels))},
    }


def _ranking(said: Picked | None, _: Fields, prompt: Prompt, __: str | None) -> Parts:
    labels = prompt.options["labels"]
    if said is None or len(said.positions) < len(labels):
        return {}
    first, last = (labels[said.positions[end] - 1] for end in (0, -1))
    return {"sentences": [f"You put “{first}” first and “{last}” last."]}


_BY_KIND: dict[str, Callable[[Any, Fields, Prompt, str | None], Parts]] = {
    "distribution": _distribution,
    "shares": _shares,
    "ranking": _ranking,
    "dependence": _dependence,
    "dependence_seed": _dependence_seed,
}


def feedback_json(entries: Entries, prompt: Prompt, family: str | None) -> Parts:
    method, fields = METHODS[prompt.method], Fields(entries)
    reading = read_chosen(fields, prompt)
    read_rationale(fields)
    blank: Parts = {"sentences": (), "misfit": "", "figures": {}, "html": {}}
    explain = _BY_KIND.get(method.kind)
    parts = explain(reading.statement, fields, prompt, family) if explain else {}
    return blank | parts | {"problems": fields.problems, "labels": reading.labels}


def feedback_reply(entries: Entries, prompt: Prompt, family: str | None) -> Response:
    return Response(to_json(feedback_json(entries, prompt, family)), media_type="application/json")


def round_feedback(entries: Entries, round_: Round) -> Response:
    prompt = Prompt.from_json(round_.prompt)
    return feedback_reply(entries, prompt, family_for(round_.question, prompt))
