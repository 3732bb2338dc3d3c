"""The fields that a trial's forms share."""

from app.domain.column_values import Endpoint, TimeUnit
from app.domain.forms import Entries, Fields
from app.domain.limits import MAX_TRIAL_NAME
from app.domain.methods import CONTINUOUS
from app.domain.prompt import Prompt
from app.domain.quantity import Role
from app.domain.questions import QuestionSpec, read_spec, spec_entries
from app.features.survival.rules.usual_texts import SURVIVING

# What a trial's questions are, whatever a form sends.
_FIXED = {
    **dict.fromkeys(("key", "title", "definition", "family", "scale"), ""),
    **{"text": "?", "role": Role.TARGET.value, "lower": "0", "upper": "100"},
    "unit": SURVIVING.unit,
}


def read_name(fields: Fields, field: str = "name", needed: str = "Give the trial a name.") -> str:
    return " ".join(fields.text(field, needed=needed, longest=MAX_TRIAL_NAME).split())


def read_endpoint(fields: Fields) -> Endpoint:
    if not fields.raw("endpoint"):
        fields.missing["endpoint"] = "Choose what the event is."
    return fields.choice("endpoint", {each.value: each for each in Endpoint}, Endpoint.DEATH)


def read_unit(fields: Fields, field: str) -> TimeUnit:
    """It has no default, as a wrong unit would go unseen."""
    if not fields.raw(field):
        fields.missing[field] = "Choose the unit of time."
    return fields.choice(field, {each.value: each for each in TimeUnit}, TimeUnit.YEARS)


def read_way(fields: Fields) -> Prompt:
    """How experts answer, from the question editor's fields. Finishes the form."""
    method = fields.choice("method", CONTINUOUS, "quantiles").key
    fields.finish()
    return read_spec({**fields.entries, **_FIXED, "method": method}).prompt


def way_entries(prompt: Prompt) -> Entries:
    entries = spec_entries(QuestionSpec("", Role.TARGET, prompt))
    return {name: text for name, text in entries.items() if name not in _FIXED}
