"""Live feedback as the answer form's script takes it, for each kind of answer."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from typing import Any

from fastapi import Response

from app.domain.answers import read_rationale
from app.domain.backdrops import Backdrop
from app.domain.conventions import convention
from app.domain.feedback import describe, miss_sentence
from app.domain.forms import Entries, Fields
from app.domain.methods import METHODS
from app.domain.methods.event import Chance, doubt_about
from app.domain.methods.rating_choice_text import Picked
from app.domain.methods.shares import SharesStatement, implied_shares
from app.domain.numbers import rounded_apart
from app.domain.prompt import Prompt
from app.domain.quantity import Role
from app.domain.statement import Statement
from app.domain.switching import read_chosen
from app.domain.translation import gettext
from app.services.questions.wordings_shown import shown_prompt
from app.services.sessions.answer_form import AnswerForm
from app.services.sessions.backdrops import backdrop_of, own_backdrop
from app.services.sessions.rounds import family_for
from app.stats.distributions import Distribution
from app.store.engine import Db
from app.store.tables import Question, Round
from app.web.backdrop_feedback import backdrop_html, entered_in
from app.web.picture import is_in_chips, picture_of
from app.web.rendering import snippet, to_json
from app.web.speakers import EXPERT, Speaker

Parts = dict[str, Any]
# A backdrop, and the id by which it knows the question.
Place = tuple[Backdrop, int]


@dataclass(frozen=True)
class Context:
    """What a statement was read from. `family` is the curve that its question fixes, if any."""

    fields: Fields
    labels: dict[str, str]
    prompt: Prompt
    family: str | None
    speaker: Speaker
    place: Place | None = None


def _pictures(statement: Statement | None, curve: Distribution | None, context: Context) -> Parts:
    fields, prompt, parts = context.fields, context.prompt, Parts()
    # Chips have their curve drawn over them, on a backdrop too.
    if context.place is None or is_in_chips(fields.entries, prompt):
        parts["picture"] = picture_of(fields.entries, prompt, context.labels, statement, curve)
    if context.place:
        backdrop, question_id = context.place
        entered = entered_in(fields, prompt, statement, curve)
        parts["html"] = backdrop_html(backdrop, {question_id: entered}, context.speaker)
    return parts


def _distribution(statement: Statement | None, context: Context) -> Parts:
    if statement is None:
        return _pictures(None, None, context)
    quantity, speaker = context.prompt.quantity, context.speaker
    curve, misfit = statement.curve(quantity, context.family), ""
    if not statement.honoured_by(curve, quantity):
        # Translators: "miss" is a sentence that says where the curve differs most.
        misfit = gettext(
            "This question uses one kind of curve, which cannot follow your answer closely. "
            "%(miss)s The answer is also kept just as it was given.",
            miss=miss_sentence(statement.points(quantity), curve, quantity),
        )
    return {
        "sentences": tuple(map(speaker.reworded, describe(statement, curve, quantity))),
        "misfit": speaker.reworded(misfit),
        **_pictures(statement, curve, context),
    }


def _shares(said: SharesStatement | None, context: Context) -> Parts:
    labels = context.prompt.options["labels"]
    if said is None:
        return {"html": _shares_picture(labels, [])}
    shares = implied_shares([said])
    shown = (
        labels
        if len(shares) == len(labels)
        else [*labels[: len(said.chain)], gettext("All the rest")]
    )
    sentences = [_share_in_words(*each) for each in zip(shown, shares, strict=True)]
    missed = ", ".join(gettext("“%(name)s”", name=labels[step]) for step in said.misfits)
    return {
        "sentences": sentences,
        "misfit": missed
        and gettext(
            "This question uses one kind of curve, which cannot follow the three values for "
            "%(categories)s closely. The shares above come from that curve, so please check them.",
            categories=missed,
        ),
        "html": _shares_picture(labels, shares if shown is labels else shares[:-1]),
    }


def _share_in_words(label: str, share: Sequence[float]) -> str:
    low, middle, high = rounded_apart(share[1:], 2, (0, 100))
    # Translators: There is a probability of 9 in 10 that the share lies between "low" and "high".
    return gettext(
        "%(category)s: about %(middle)s%% of the whole, with a 9 in 10 chance of %(low)s%% to "
        "%(high)s%%.",
        category=label,
        low=low,
        middle=middle,
        high=high,
    )


def _shares_picture(labels: Sequence[str], shares: Sequence[Sequence[float]]) -> dict[str, str]:
    """Each of `shares` is a mean and three quantiles."""
    quantiles = [row[1:] for row in shares]
    middles = [rounded_apart(row, 2, (0, 100))[1] + convention().percent for row in quantiles]
    return {
        "shares": snippet("parts/shares.html", labels=labels, shares=quantiles, middles=middles)
    }


def _ranking(said: Picked | None, context: Context) -> Parts:
    labels = context.prompt.options["labels"]
    if said is None or len(said.positions) < len(labels):
        return {}
    first, last = (labels[said.positions[end] - 1] for end in (0, -1))
    said_back = gettext("You put “%(first)s” first and “%(last)s” last.", first=first, last=last)
    return {"sentences": [context.speaker.reworded(said_back)]}


def _event(said: Chance | None, context: Context) -> Parts:
    extremes = context.prompt.options["extremes"]
    picture = {"html": {"hundred": snippet("parts/hundred.html", said=said, extremes=extremes)}}
    if said is None:
        return picture
    return picture | {
        "sentences": [*map(context.speaker.reworded, said.sentences())],
        "misfit": doubt_about(said, context.fields.raw("chance")),
    }


Explain = Callable[[Any, Context], Parts]
# By the kind of answer. Features add theirs.
FEEDBACK: dict[str, Explain] = {
    "distribution": _distribution,
    "event": _event,
    "shares": _shares,
    "ranking": _ranking,
}


def feedback_json(
    entries: Entries,
    prompt: Prompt,
    family: str | None,
    speaker: Speaker = EXPERT,
    place: Place | None = None,
) -> Parts:
    method, fields = METHODS[prompt.method], Fields(entries)
    reading = read_chosen(fields, prompt)
    read_rationale(fields)
    blank: Parts = {"sentences": (), "misfit": "", "picture": None, "figures": {}, "html": {}}
    explain = FEEDBACK.get(method.kind)
    context = Context(fields, reading.labels, prompt, family, speaker, place)
    parts = explain(reading.statement, context) if explain else {}
    return blank | parts | {"problems": fields.problems, "labels": reading.labels}


def feedback_reply(
    entries: Entries,
    prompt: Prompt,
    family: str | None,
    speaker: Speaker = EXPERT,
    place: Place | None = None,
) -> Response:
    reply = feedback_json(entries, prompt, family, speaker, place)
    return Response(to_json(reply), media_type="application/json")


def round_feedback(db: Db, entries: Entries, round_: Round, speaker: Speaker = EXPERT) -> Response:
    prompt, backdrop = shown_prompt(round_), own_backdrop(db, round_)
    place = (backdrop, round_.question_id) if backdrop else None
    return feedback_reply(entries, prompt, family_for(round_.question, prompt), speaker, place)


def preview_form(db: Db, question: Question, prompt: Prompt) -> AnswerForm:
    """A blank form, as an expert first meets it."""
    practice, backdrop = question.role is Role.PRACTICE, backdrop_of(db, question)
    return AnswerForm(
        0, 1, prompt, question.family, practice, question_id=question.id, backdrop=backdrop
    )


def feedback_for(asked: AnswerForm, speaker: Speaker) -> Parts:
    place = (asked.backdrop, asked.question_id) if asked.backdrop else None
    return feedback_json(asked.entries, asked.prompt, asked.family, speaker, place)


def preview_reply(db: Db, entries: Entries, question: Question, prompt: Prompt) -> Response:
    asked = replace(preview_form(db, question, prompt), entries=dict(entries))
    return Response(to_json(feedback_for(asked, EXPERT)), media_type="application/json")
