"""What follows all of a set's forms at once: one picture, and any breach of the rule in words."""

from collections.abc import Sequence
from dataclasses import replace

from fastapi import Response

from app.charts.answer_picture import Dot, Picture, axis_picture, span_for
from app.charts.ticks import tick_choices
from app.domain.backdrops import Backdrop, Entered
from app.domain.forms import Entries, Fields
from app.domain.numbers import readable, rounded
from app.domain.sets import Member, SetRule, breaches, sum_of_medians
from app.domain.statement import DEFAULT_LEVELS, Statement
from app.domain.switching import is_blank, read_chosen
from app.domain.translation import gettext
from app.services.sessions.backdrops import set_backdrop
from app.services.sessions.batch import Batch
from app.services.sessions.set_answers import part_of, prefix_of
from app.services.sessions.set_rule import OwnSet, own_set
from app.store.tables import Expert, Round
from app.web.backdrop_feedback import backdrop_html, entered_in
from app.web.feedback import Parts
from app.web.picture import typed_values
from app.web.rendering import to_json
from app.web.speakers import Speaker


def set_feedback(
    own: OwnSet, entries: Entries, speaker: Speaker, backdrop: Backdrop | None
) -> Parts:
    members, drawn, read = list(own.members), list(own.members), dict[int, Fields]()
    blank = []
    for at, (round_id, prompt) in own.asked.items():
        fields = read[at] = Fields(part_of(entries, round_id))
        said = read_chosen(fields, prompt).statement
        if isinstance(said, Statement) and not fields.problems:
            drawn[at] = replace(members[at], statement=said)
            # Chips that are only partly placed have a curve, and are not yet held to the rule.
            members[at] = members[at] if fields.missing else drawn[at]
        if is_blank(fields.entries):
            blank.append(at)
    broken = breaches(own.rule, members, speaker.whose)
    concerned = {at for breach in broken for at in breach.places}
    mistaken = {at for at, fields in read.items() if fields.problems}
    if backdrop:
        named = {id_: member.name for id_, member in zip(own.questions, members, strict=True)}
        html = backdrop_html(backdrop, _entered(own, drawn, read), speaker, named)
        axis, pictures = None, [Picture() for _ in drawn]
    else:
        typed = {
            at: typed_values(read[at].entries, own.asked[at][1]) for at in read.keys() - mistaken
        }
        shown = [typed.get(at) or _read_off(member) for at, member in enumerate(drawn)]
        html, (axis, pictures) = {}, _on_one_axis(drawn, shown, own.families)
    rows = [
        row
        | {"prefix": prefix_of(own.asked[at][0]) if at in own.asked else ""}
        | {"off": at in concerned, "mistaken": at in mistaken, "blank": at in blank}
        for at, row in enumerate(pictures)
    ]
    names = [members[at].name for at in blank]
    answered = sum(members[at].statement is not None for at in own.asked)
    return {
        "axis": axis,
        "rows": rows,
        "html": html,
        "breach": broken[0].words if broken else "",
        "progress": _progress(own.rule, members),
        "blank": names if answered and answered + len(blank) == len(own.asked) else [],
    }


def set_feedback_reply(
    batch: Batch, expert: Expert, rounds: Sequence[Round], entries: Entries, speaker: Speaker
) -> Response:
    """There is no set if it was dissolved after the form was drawn, which is then drawn anew."""
    own = own_set(batch, expert, rounds)
    reply = set_feedback(own, entries, speaker, set_backdrop(batch.db, rounds)) if own else {}
    return Response(to_json(reply), media_type="application/json")


def _entered(own: OwnSet, drawn: list[Member], read: dict[int, Fields]) -> dict[int, Entered]:
    entered = {}
    for at, (id_, member, family) in enumerate(
        zip(own.questions, drawn, own.families, strict=True)
    ):
        said, quantity = member.statement, member.quantity
        curve = said.curve(quantity, family) if said else None
        if at in read:
            entered[id_] = entered_in(read[at], own.asked[at][1], said, curve)
        else:
            entered[id_] = Entered(quantity, [d.value for d in _read_off(member)], said, curve)
    return entered


def _read_off(member: Member) -> list[Dot]:
    """The values that the rule goes by, for an answer that has none to be dragged."""
    if member.statement is None:
        return []
    values = member.statement.quantiles(DEFAULT_LEVELS, member.quantity)
    return [Dot(value, rounded(value, 3)) for value in values]


def _on_one_axis(
    members: list[Member], dots: list[list[Dot]], families: tuple[str | None, ...]
) -> tuple[Picture | None, list[Picture]]:
    rows: list[Picture] = [{"dots": [], "curve": []} for _ in members]
    # One value has no scale, and any that was made up for it would be an anchor for the next.
    if len({dot.value for row in dots for dot in row}) < 2:
        return None, rows
    log = all(member.quantity.log for member in members)
    filled = {
        at: (
            replace(m.quantity, log=log),
            m.statement.curve(m.quantity, family) if m.statement else None,
        )
        for at, (m, family) in enumerate(zip(members, families, strict=True))
        if dots[at]
    }
    values = [dot.value for row in dots for dot in row]
    ends = [
        end
        for at, (quantity, curve) in filled.items()
        for end in span_for(quantity, values, members[at].statement, curve)
    ]
    span = min(ends), max(ends)
    for at, (quantity, curve) in filled.items():
        curve_drawn = axis_picture(quantity, dots[at], (), span, curve)["curve"]
        rows[at] = {"dots": [vars(dot) for dot in dots[at]], "curve": curve_drawn}
    ticks = [(choice.values, choice.labels) for choice in tick_choices(span, log)]
    return {"span": span, "log": log, "ticks": ticks}, rows


def _progress(rule: SetRule, members: list[Member]) -> str:
    given = sum(member.statement is not None for member in members)
    if rule.total is None or not given:
        return ""
    reached, quantity = sum_of_medians(members), members[0].quantity
    values = {"sum": rounded(reached, 4), "total": quantity.label(readable(rule.total))}
    if given < len(members):
        rest = rounded(max(rule.total - reached, 0), 4)
        return gettext(
            "Middle values: %(sum)s of %(total)s, which leaves %(rest)s.", rest=rest, **values
        )
    if rounded(reached, 4) == rounded(rule.total, 4):
        return gettext("Middle values: %(sum)s of %(total)s. They add up.", **values)
    return gettext("Middle values: %(sum)s of %(total)s. That is close enough.", **values)
