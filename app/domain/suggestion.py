"""Help with a name that was mistyped."""

import difflib
from collections.abc import Iterable


def suggestion(word: str, known: Iterable[str]) -> str:
    """A sentence to add to a refusal, or nothing if no name is close."""
    return "".join(f" Did you mean “{w}”?" for w in difflib.get_close_matches(word, [*known], 1))
