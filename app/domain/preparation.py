"""Where an expert stands in the steps before the questions."""

import json
from collections.abc import Mapping
from enum import StrEnum
from hashlib import sha256
from typing import Any

from app.domain.prompt import Prompt
from app.domain.steps import Steps

Progress = Mapping[str, Any]


class Outcome(StrEnum):
    AGREED = "agreed"
    DECLINED = "declined"
    WITHDREW = "withdrew"
    DONE = "done"
    SKIPPED = "skipped"


def has_declined(progress: Progress) -> bool:
    """A refusal stands even if the consent step is switched off later."""
    return progress.get("consent") in (Outcome.DECLINED, Outcome.WITHDREW)


def may_take_part(steps: Steps, progress: Progress) -> bool:
    return not has_declined(progress) and ("consent" in progress or not steps.consent)


def background_key(prompt: Prompt) -> str:
    """Made from the wording, so that no answer can be filed under other words than it answered."""
    asked = json.dumps([prompt.text, prompt.method, prompt.options], sort_keys=True)
    return sha256(asked.encode()).hexdigest()[:12]


def background_questions(steps: Steps) -> dict[str, Prompt]:
    prompts = map(Prompt.from_json, steps.background_prompts)
    return {background_key(prompt): prompt for prompt in prompts}


def background_to_do(steps: Steps, progress: Progress) -> list[str]:
    return [key for key in background_questions(steps) if key not in progress.get("background", ())]


def checklist(steps: Steps, progress: Progress) -> dict[str, bool]:
    """The steps that apply to an expert, in order, and whether each is behind them."""
    listed = {}
    if steps.consent or "consent" in progress:
        listed["consent"] = may_take_part(steps, progress)
    if steps.declaration:
        listed["declaration"] = "declaration" in progress
    if steps.background and steps.background_prompts:
        listed["background"] = not background_to_do(steps, progress)
    if steps.training:
        listed["training"] = "training" in progress
    return listed


def next_step(steps: Steps, progress: Progress) -> str:
    return next((step for step, done in checklist(steps, progress).items() if not done), "")


def standing(steps: Steps, progress: Progress) -> str:
    """What keeps an expert from the questions, in a word or two. Empty if nothing does."""
    if has_declined(progress):
        return str(progress["consent"])
    step = next_step(steps, progress)
    return step and f"at {step}"
