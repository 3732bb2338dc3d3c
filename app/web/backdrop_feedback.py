"""What follows a form's entries on a backdrop, as HTML for the slots of parts/backdrop.html."""

from collections.abc import Mapping

from markupsafe import Markup

from app.domain.backdrops import Backdrop, Entered, Implied
from app.domain.forms import Fields
from app.domain.prompt import Prompt
from app.domain.statement import DEFAULT_LEVELS, Statement
from app.stats.distributions import Distribution
from app.web.picture import typed_values
from app.web.speakers import Speaker

_PARAGRAPH = Markup('<p class="{}">{}</p>')
_DOUBT = Markup('<div class="notice warning"><p><strong>{}</strong></p><p>{}</p></div>')


def entered_in(
    fields: Fields, prompt: Prompt, statement: Statement | None, curve: Distribution | None
) -> Entered:
    """`fields` have been read. Values that are out of order are still drawn, and imply nothing."""
    values = [dot.value for dot in typed_values(fields.entries, prompt)]
    if statement is None or fields.problems:
        return Entered(prompt.quantity, values)
    values = values or statement.quantiles(DEFAULT_LEVELS, prompt.quantity)
    return Entered(prompt.quantity, values, statement, curve)


def _in_words(implied: Implied) -> str:
    parts = {"notice warning": implied.doubt, "sentence": implied.sentence, "hint": implied.details}
    return "".join(_PARAGRAPH.format(kind, text) for kind, text in parts.items() if text)


def backdrop_html(
    backdrop: Backdrop,
    entered: Mapping[int, Entered],
    speaker: Speaker,
    names: Mapping[int, str] | None = None,
) -> dict[str, str]:
    """A set gives its questions' `names`, and has their doubts again beside its Send."""
    marks, implied = backdrop.follow(entered, speaker.reworded)
    doubts = (
        _DOUBT.format(names[id_], it.doubt) for id_, it in implied.items() if names and it.doubt
    )
    html = {f"implied-{id_}": _in_words(each) for id_, each in implied.items()}
    return html | {"marks": marks, "doubts": "".join(doubts)}
