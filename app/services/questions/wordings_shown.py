"""A study's own texts as the present reader is to see them. Staff get them as they were written.

Nothing here makes a query while the study is loaded, and nothing that it gives may be stored.
"""

from collections.abc import Iterator

from app.domain.json_shapes import PromptJson
from app.domain.language_choice import NO_BROWSER, languages_for
from app.domain.prompt import Prompt
from app.domain.steps import Steps
from app.domain.supplied_texts import supplied_prompt, supplied_text, supplied_title
from app.domain.translation import CATALOGUES, ENGLISH, language, reader_languages, speaking
from app.domain.worded_prompts import prompt_texts, worded_prompt
from app.domain.wordings import Seen, Shown, shown_of, worded
from app.store.tables import Question, QuestionSet, Round, Section, Study

Wordable = Study | Section | QuestionSet | Question

_USUAL = {"consent": Steps.consent_text, "declaration": Steps.declaration_text}


def originals_of(thing: Wordable) -> dict[str, str]:
    if isinstance(thing, Question):
        return prompt_texts(Prompt.from_json(thing.prompt), thing.title)
    if isinstance(thing, Section):
        return {"section": thing.title, "introduction": thing.introduction}
    if isinstance(thing, QuestionSet):
        return {"set": thing.name}
    steps = {part: thing.steps.get(f"{part}_text", usual) for part, usual in _USUAL.items()}
    return {"study": thing.title, "welcome": thing.description, **steps}


def shown_text(study: Study, thing: Wordable, part: str) -> str:
    originals = {part: originals_of(thing)[part]}
    shown = shown_of(thing.translations, originals, study.language)
    text = shown.texts[part]
    if shown.seen.parts or not is_usual(part, text):
        return text
    ours = supplied_text(_USUAL[part])
    return worded(ours, ENGLISH if ours == _USUAL[part] else language())


def is_usual(part: str, text: str) -> bool:
    """Whether these are Calibrant's own words, which its catalogues translate."""
    return part in _USUAL and text.splitlines() == _USUAL[part].splitlines()


def usual_in(code: str, part: str) -> tuple[str, str] | None:
    """Calibrant's own words for a part and their translation, if it has both."""
    if part not in _USUAL or code not in CATALOGUES:
        return None
    with speaking(languages_for(NO_BROWSER, code)):
        return _USUAL[part], supplied_text(_USUAL[part])


def study_text(study: Study, part: str) -> str:
    """Its "study" (the title), "welcome", "consent" or "declaration"."""
    return shown_text(study, study, part)


def in_every_language(study: Study, part: str) -> Iterator[str]:
    """Whatever `study_text` gives anyone now, the present reader first."""
    yield study_text(study, part)
    for code in filter(None, (*study.translations, study.language, *CATALOGUES)):
        with speaking(languages_for(NO_BROWSER, code)):
            text = study_text(study, part)
        yield text


def _shown(question: Question, prompt: Prompt) -> Shown:
    originals = prompt_texts(prompt, question.title)
    return shown_of(question.translations, originals, question.study.language)


def _is_plain(question: Question) -> bool:
    return not (reader_languages() and (question.translations or question.study.language))


def in_wording(question: Question, stored: PromptJson) -> Prompt:
    """`stored` is the question as some round or version has it."""
    prompt = Prompt.from_json(stored)
    if not _is_plain(question):
        prompt = worded_prompt(prompt, _shown(question, prompt).texts)
    return supplied_prompt(prompt)


def shown_prompt(round_: Round) -> Prompt:
    return in_wording(round_.question, round_.prompt)


def wording_seen(round_: Round) -> Seen:
    """Which wording `shown_prompt` gives."""
    question = round_.question
    return (
        _shown(question, Prompt.from_json(round_.prompt)).seen if question.translations else Seen()
    )


def shown_title(question: Question) -> str:
    """Empty if the reader's wording has the question's text and no title, so that the text stands
    in for it."""
    if _is_plain(question):
        return supplied_title(question.title)
    shown = _shown(question, Prompt.from_json(question.prompt))
    lacking = "text" in shown.seen.parts and "title" not in shown.seen.parts
    return "" if lacking else supplied_title(shown.texts["title"])


def shown_heading(question: Question, stored: PromptJson | None = None) -> str:
    return shown_title(question) or in_wording(question, stored or question.prompt).text
