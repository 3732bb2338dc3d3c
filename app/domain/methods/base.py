"""What every way of answering provides."""

from dataclasses import dataclass, field
from typing import Any, Protocol

from app.domain.forms import Fields
from app.domain.prompt import Prompt
from app.domain.quantity import Quantity
from app.domain.statement import Statement


@dataclass(frozen=True)
class Reading:
    """What a form says so far: a statement once there is enough to draw, and labels to show."""

    statement: Statement | None = None
    labels: dict[str, str] = field(default_factory=dict)


class Method(Protocol):
    """A way of answering. Its fields are in templates/methods/<key>.html."""

    key: str
    label: str
    summary: str

    def read_options(self, fields: Fields, quantity: Quantity) -> dict[str, Any]:
        """The facilitator's choices for this method."""

    def option_entries(self, options: dict[str, Any]) -> dict[str, str]:
        """The form entries that `read_options` turns into `options`."""

    def field_names(self, prompt: Prompt) -> list[str]:
        """The fields that an expert fills in."""

    def read(self, fields: Fields, prompt: Prompt) -> Reading:
        """An expert's entries. What is wrong or still missing is noted in `fields`."""


def read_extremes(fields: Fields, quantity: Quantity) -> tuple[float, float] | None:
    """The expert's lowest and highest plausible values."""
    lowest = fields.value("lowest", quantity.read, needed="Enter your lowest plausible value.")
    highest = fields.value("highest", quantity.read, needed="Enter your highest plausible value.")
    if lowest is None or highest is None:
        return None
    if highest <= lowest:
        fields.problems["highest"] = "This must be above your lowest value."
    elif highest - lowest < 1e-8 * max(abs(lowest), abs(highest), 1e-90):
        fields.problems["highest"] = "This is too close to your lowest value to split the range."
    else:
        return lowest, highest
    return None
