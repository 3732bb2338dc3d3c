"""What a feature gives the core. Its templates go in `templates/features/NAME`, and those in that
folder's `slots` are drawn where a page of the core asks for `slot("file name")`."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from enum import Enum, auto
from typing import Any

from fastapi import APIRouter

from app.analysis.supplied_inputs import INPUT_FUNCTIONS, InputFunction
from app.charts.overview import Overview
from app.charts.reveal import REVEALS
from app.domain.entries_in_words import LINES, Line
from app.domain.forms import Fields
from app.domain.methods import METHODS
from app.domain.methods.base import Method
from app.domain.prompt import Prompt
from app.domain.supplied_texts import SUPPLIERS, TITLE_SUPPLIERS
from app.report.questions import WORDS
from app.report.section import FEATURE_SECTIONS, Section
from app.services.hooks import HOOKS, Hooks
from app.services.questions.wordings_shown import study_text
from app.services.results.model_runs import RUN_KINDS, RunKind
from app.services.sessions.reveal import Reveal
from app.services.studies.protocol import STEPS, Step
from app.web.analyst.downloads import DOWNLOADS, Downloads
from app.web.assets import module, preload
from app.web.background import Periodic
from app.web.feedback import FEEDBACK, Explain, feedback_for
from app.web.rendering import add_helpers, add_slots
from app.web.set_feedback import set_feedback
from app.web.speakers import SPEAKERS


class Audience(Enum):
    """Who may use a route. A member is an analyst or a facilitator of the study."""

    ANYONE = auto()
    QUEUED_EXPERT = auto()
    EXPERT = auto()
    SIGNED_IN = auto()
    OWNER = auto()
    MEMBER = auto()
    FACILITATOR = auto()


@dataclass(frozen=True)
class AnswerKind:
    """A `method` that gives an answer of its own kind. `in_words` shows a form's entries away from
    the form, and `wording` is what the report says that an expert read."""

    method: Method
    feedback: Explain
    reveal: Callable[[Reveal], Overview]
    in_words: Callable[[Fields], list[Line]]
    wording: Callable[[Prompt], str]


@dataclass(frozen=True)
class Feature:
    routes: Mapping[Audience, Sequence[APIRouter]]
    hooks: Hooks | None = None
    steps: Sequence[Step] = ()
    answer_kinds: Sequence[AnswerKind] = ()
    run_kinds: Sequence[RunKind] = ()
    input_functions: Sequence[InputFunction] = ()
    downloads: Sequence[Downloads[Any]] = ()
    report_sections: Sequence[Section] = ()
    supplied_prompts: Sequence[Callable[[Prompt], Prompt]] = ()
    supplied_titles: Sequence[Callable[[str], str]] = ()
    periodic: Sequence[Periodic] = ()
    template_helpers: Mapping[str, object] = field(default_factory=dict)


add_helpers(
    {
        "feedback_for": feedback_for,
        "study_text": study_text,
        "set_feedback": set_feedback,
        "speakers": SPEAKERS,
        "module": module,
        "preload": preload,
    }
)


def install(name: str, feature: Feature) -> None:
    """Once in a process. Routes are mounted apart, on each app."""
    if feature.hooks:
        HOOKS.append(feature.hooks)
    STEPS.update({step.key: step for step in feature.steps})
    RUN_KINDS.update({kind.kind: kind for kind in feature.run_kinds})
    INPUT_FUNCTIONS.update({function.name: function for function in feature.input_functions})
    DOWNLOADS.extend(feature.downloads)
    FEATURE_SECTIONS.extend(feature.report_sections)
    SUPPLIERS.extend(feature.supplied_prompts)
    TITLE_SUPPLIERS.extend(feature.supplied_titles)
    add_helpers(feature.template_helpers)
    add_slots(name)
    for each in feature.answer_kinds:
        key, kind = each.method.key, each.method.kind
        METHODS[key], WORDS[key] = each.method, each.wording
        FEEDBACK[kind], REVEALS[kind], LINES[kind] = each.feedback, each.reveal, each.in_words
