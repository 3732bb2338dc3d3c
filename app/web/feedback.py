"""Live feedback as the answer form's script takes it."""

from typing import Any

from app.charts.curves import feedback_figure
from app.domain.answers import give_feedback
from app.domain.forms import Entries
from app.domain.prompt import Prompt


def feedback_json(entries: Entries, prompt: Prompt, family: str | None) -> dict[str, Any]:
    feedback = give_feedback(entries, prompt, family)
    figure = None
    if feedback.statement and feedback.curve:
        figure = feedback_figure(feedback.statement, feedback.curve, prompt.quantity)
    return {
        "problems": feedback.problems,
        "labels": feedback.labels,
        "sentences": feedback.sentences,
        "misfit": feedback.misfit,
        "figure": figure,
    }
