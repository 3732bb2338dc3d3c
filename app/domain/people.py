"""Who someone is, and what they are called in front of others."""

from collections import Counter
from collections.abc import Iterable
from enum import StrEnum


class AccountRole(StrEnum):
    OWNER = "owner"
    FACILITATOR = "facilitator"
    ANALYST = "analyst"


class LinkKind(StrEnum):
    SETUP = "setup"
    INVITE = "invite"
    JOIN = "join"
    SEAT = "seat"
    OBSERVER = "observer"


def alias(number: int) -> str:
    """Expert A for 0, Expert Z for 25, Expert AA for 26."""
    letters = ""
    while number >= 0:
        number, last = divmod(number, 26)
        letters = chr(ord("A") + last) + letters
        number -= 1
    return f"Expert {letters}"


def distinct_names(experts: Iterable[tuple[int, str]]) -> dict[int, str]:
    """Names by alias number. Namesakes get their alias too, so that no table runs them together."""
    names = dict(experts)
    while True:
        uses = Counter(name.casefold() for name in names.values())
        shared = [number for number, name in names.items() if uses[name.casefold()] > 1]
        if not shared:
            return names
        names |= {number: f"{names[number]} ({alias(number)})" for number in shared}
