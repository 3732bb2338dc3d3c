"""What the picture of a distribution shows of a form's entries, complete or not."""

from functools import partial
from itertools import pairwise

from app.charts.answer_picture import Bar, Dot, Picture, axis_picture, bins_picture, span_for
from app.domain.chances import in_100, read_chance
from app.domain.forms import Entries, Fields
from app.domain.methods import CONTINUOUS
from app.domain.methods.chips import even_edges
from app.domain.methods.intervals import PLACED_ON
from app.domain.numbers import readable, rounded
from app.domain.prompt import Prompt
from app.domain.quantity import Quantity
from app.domain.statement import Statement
from app.domain.switching import CHOSEN, Way, ways
from app.domain.translation import cached_by_language, gettext
from app.stats.distributions import Distribution


def picture_of(
    entries: Entries,
    prompt: Prompt,
    labels: dict[str, str],
    statement: Statement | None,
    curve: Distribution | None,
) -> Picture | None:
    """None while there is too little to draw, or the values are out of order."""
    fields, quantity = Fields(entries), prompt.quantity
    way = fields.choice(CHOSEN, ways(prompt), "")
    edges = [float(edge) for edge in labels.get(way.prefix + PLACED_ON, "").split()]
    if way.prompt.method == "chips":
        if fixed := way.prompt.options["range"]:
            edges = even_edges(fixed[0], fixed[1], way.prompt.options["bins"], quantity.log)
        chip = statement.chip if statement else 0
        return bins_picture(edges, quantity.log, chip, curve) if edges else None

    dots = (_typed_chances if way.prompt.method == "fixed_values" else _typed_values)(fields, way)
    # One value has no scale, and any that was made up for it would be an anchor for the next.
    if len(dots) < 2 or fields.problems or any(a.value > b.value for a, b in pairwise(dots)):
        return None
    chances = (fields.value(f"{way.prefix}p{n}", read_chance) for n in range(len(edges)))
    bars = [
        Bar(start, end, None if chance is None else chance / 100)
        for (start, end), chance in zip(pairwise(edges), chances, strict=False)
    ]
    span = span_for(quantity, [dot.value for dot in dots], statement, curve)
    return axis_picture(quantity, dots, bars, span, curve)


def is_in_chips(entries: Entries, prompt: Prompt) -> bool:
    return Fields(entries).choice(CHOSEN, ways(prompt), "").prompt.method == "chips"


def typed_values(entries: Entries, prompt: Prompt) -> list[Dot]:
    """The values that were typed, in a way of answering that has a field for each."""
    fields = Fields(entries)
    way = fields.choice(CHOSEN, ways(prompt), "")
    return [] if way.prompt.method in ("chips", "fixed_values") else _typed_values(fields, way)


def _typed_values(fields: Fields, way: Way) -> list[Dot]:
    marks = CONTINUOUS[way.prompt.method].marks(way.prompt)
    named = ((way.prefix + name, word) for name, word in marks.items())
    dots = (fields.value(n, partial(_dot, way.prompt.quantity, n, word)) for n, word in named)
    return [dot for dot in dots if dot]


@cached_by_language(4096)  # A keystroke changes one field, and the others are sent again.
def _dot(quantity: Quantity, field: str, word: str, text: str) -> Dot:
    value = quantity.read(text)
    return Dot(value, readable(value), word, field)


def _typed_chances(fields: Fields, way: Way) -> list[Dot]:
    return [
        # Translators: Above a dot, before the probability of being below that value. Keep it short.
        Dot(value, in_100(rounded(chance, 6)), gettext("Below %(value)s:", value=readable(value)))
        for index, value in enumerate(way.prompt.options["values"])
        if (chance := fields.value(f"{way.prefix}below{index}", read_chance)) is not None
    ]
