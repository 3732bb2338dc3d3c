"""The steps of a study's protocol. A template sets them, and the facilitator can change each."""

from dataclasses import asdict, dataclass
from typing import Any


@dataclass(frozen=True)
class Steps:
    """`protocol` names the template that the study started from, if any."""

    protocol: str = ""

    # Before the questions.

    # After a round.

    def to_json(self) -> dict[str, Any]:
        return asdict(self)
