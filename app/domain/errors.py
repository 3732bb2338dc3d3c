"""Refusals that are meant for the user to read."""

from typing import Any


class Refused(Exception):
    """A request or file that cannot be taken. The message names the cause in the user's words."""

    def __reduce__(self) -> tuple[Any, ...]:
        # It can cross from another process, whatever a subclass's constructor takes.
        return type(self).__new__, (type(self), *self.args), vars(self)


class Invalid(Refused):
    """A form with a message for each field that is wrong."""

    def __init__(self, problems: dict[str, str]) -> None:
        super().__init__(" ".join(problems.values()))
        self.problems = problems


class TryAgain(Refused):
    """Nothing was stored, and the same request may get another reply next time."""


class NotFound(Refused):
    """Something that does not exist, or that the asker may not know of."""
