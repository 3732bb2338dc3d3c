"""How the question about an arm's survival at one time is worded and named.

Studies hold these in English, and the functions for a reader know them by their wording. A change
here leaves older studies' copies untranslated.
"""

import re
import unicodedata
from collections.abc import Mapping
from dataclasses import dataclass, replace
from functools import cache

from app.domain.column_values import Endpoint, TimeUnit
from app.domain.numbers import exact
from app.domain.prompt import Prompt
from app.domain.quantity import Quantity
from app.domain.translation import N_, gettext, in_english
from app.features.survival.rules.times import as_shown
from app.features.survival.rules.units import time_in_words

_QUESTIONS = {
    Endpoint.DEATH: N_(
        # Translators: "group" names a trial or its arm. "time" is such as "5 years", undeclined.
        "Of patients like those in “%(group)s”, what percentage will be alive %(time)s after "
        "entering the trial?"
    ),
    Endpoint.PROGRESSION: N_(
        # Translators: "progression" is the worsening of a disease. "time" is undeclined.
        "Of patients like those in “%(group)s”, what percentage will be alive and free of "
        "progression %(time)s after entering the trial?"
    ),
    Endpoint.OTHER: N_(
        # Translators: "the event" is what the trial counts, such as a stroke. "time" is undeclined.
        "Of patients like those in “%(group)s”, what percentage will be free of the event "
        "%(time)s after entering the trial?"
    ),
}
_TITLES = {
    # Translators: A short title. "time" is such as "5 years", undeclined, so brackets may suit it.
    Endpoint.DEATH: N_("%(group)s: alive at %(time)s"),
    # Translators: A short title. "time" is such as "5 years", undeclined, so brackets may suit it.
    Endpoint.PROGRESSION: N_("%(group)s: progression-free at %(time)s"),
    # Translators: A short title. "time" is such as "5 years", undeclined, so brackets may suit it.
    Endpoint.OTHER: N_("%(group)s: event-free at %(time)s"),
}
_TIME = r"(?P<number>\d[\d.\s]{0,20}?) (?P<unit>day|week|month|year)s?"

# With no noun, since the picture is in percent and a low survival would be "140 of 10 000".
SURVIVING = Quantity("%", 0.0, 100.0)


@dataclass(frozen=True)
class Subject:
    """What a question asks about. A trial's only arm may have no name."""

    trial: str
    arm: str
    endpoint: Endpoint
    time: float
    unit: TimeUnit

    @property
    def when(self) -> str:
        with in_english():
            return time_in_words(as_shown(self.time), self.unit)

    @property
    def text(self) -> str:
        group = group_name(self.trial, self.arm)
        return _QUESTIONS[self.endpoint] % {"group": group, "time": self.when}

    @property
    def title(self) -> str:
        return _TITLES[self.endpoint] % {"group": self.arm or self.trial, "time": self.when}

    @property
    def stem(self) -> str:
        plain = unicodedata.normalize("NFKD", self.arm or self.trial)
        words = re.findall(r"[A-Za-z0-9]+", re.sub(r"[\u0300-\u036f]", "", plain))
        name = "_".join(words if words and words[0][0].isalpha() else ["arm", *words])
        return name[:24].rstrip("_")

    @property
    def key(self) -> str:
        """A name that a formula can use, such as Placebo_5y."""
        return f"{self.stem}_{exact(as_shown(self.time)).replace('.', 'p')}{self.unit[0]}"


def group_name(trial: str, arm: str) -> str:
    return f"{trial}: {arm}" if arm else trial


@cache
def _pattern(message: str) -> re.Pattern[str]:
    pattern = re.escape(message).replace(re.escape("%(group)s"), "(?P<group>.{1,250})")
    return re.compile(pattern.replace(re.escape("%(time)s"), _TIME))


def _for_reader(messages: Mapping[Endpoint, str], text: str) -> str | None:
    for message in messages.values():
        if found := _pattern(message).fullmatch(text):
            number = re.sub(r"\s", "", found["number"])
            # "1.500" is not how we write a time, and its author may mean 1500.
            if re.fullmatch(r"\d+(\.\d*[1-9])?", number):
                time = time_in_words(float(number), TimeUnit(f"{found['unit']}s"))
                return gettext(message, group=found["group"], time=time)
    return None


def is_usual_question(text: str) -> bool:
    return _for_reader(_QUESTIONS, text) is not None


def usual_question_for_reader(prompt: Prompt) -> Prompt:
    text = _for_reader(_QUESTIONS, prompt.text)
    return prompt if text is None else replace(prompt, text=text)


def usual_title_for_reader(title: str) -> str:
    return _for_reader(_TITLES, title) or title
