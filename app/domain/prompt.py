"""What a round asks. Each round keeps its own copy, so later edits never change the record."""

from dataclasses import asdict, dataclass, field
from typing import Any

from app.domain.quantity import Quantity


@dataclass(frozen=True)
class Prompt:
    text: str
    quantity: Quantity
    method: str
    options: dict[str, Any] = field(default_factory=dict, hash=False)

    def to_json(self) -> dict[str, Any]:
        return asdict(self)

    @classmethod
    def from_json(cls, stored: dict[str, Any]) -> "Prompt":
        quantity = Quantity(**stored["quantity"])
        return cls(stored["text"], quantity, stored["method"], stored["options"])
