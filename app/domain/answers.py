"""From an expert's form to a statement, whatever the method."""

from app.domain.forms import Entries, Fields
from app.domain.limits import MAX_TEXT
from app.domain.methods.base import Said
from app.domain.prompt import Prompt
from app.domain.switching import field_names, read_chosen


def own_entries(entries: Entries, prompt: Prompt) -> dict[str, str]:
    """The filled fields that belong to this question's form, and no others."""
    names = [*field_names(prompt), "rationale"]
    return {name: entries[name] for name in names if entries.get(name, "").strip()}


def read_rationale(fields: Fields) -> str:
    return fields.text("rationale", longest=MAX_TEXT)


def read_statement(fields: Fields, prompt: Prompt) -> Said:
    """A complete answer. Raises Invalid with a message for each field that is wrong or blank."""
    statement = read_chosen(fields, prompt).statement
    fields.finish()
    assert statement is not None
    return statement
