"""Words of ours that a study stores in English, such as the usual consent.

They reach a reader in their language for as long as they stand as we wrote them. Once a facilitator
has changed them they are the study's own, and no catalogue is asked.
"""

from collections.abc import Callable

from app.domain.prompt import Prompt
from app.domain.steps import Steps
from app.domain.translation import ENGLISH, gettext, language

_TEXTS = (Steps.consent_text, Steps.declaration_text)

# Each translates the questions that one feature writes, and returns any other as it is.
SUPPLIERS: list[Callable[[Prompt], Prompt]] = []
TITLE_SUPPLIERS: list[Callable[[str], str]] = []


def supplied_text(text: str) -> str:
    return gettext(text) if text in _TEXTS else text


def supplied_prompt(prompt: Prompt) -> Prompt:
    """For showing. Answers are read and stored by the prompt as the study has it."""
    if language() != ENGLISH:
        for translated in SUPPLIERS:
            prompt = translated(prompt)
    return prompt


def supplied_title(title: str) -> str:
    if title and language() != ENGLISH:
        for translated in TITLE_SUPPLIERS:
            title = translated(title)
    return title
