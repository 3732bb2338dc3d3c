"""Pages, redirects and downloads."""

import math
import re
import secrets
from collections.abc import Mapping, MutableMapping, Sequence
from functools import lru_cache
from typing import Any
from urllib.parse import quote, unquote

import segno
from fastapi import Request, Response
from fastapi.responses import HTMLResponse, RedirectResponse
from jinja2 import Environment, FileSystemLoader, StrictUndefined
from jinja2.filters import do_truncate
from markupsafe import Markup
from pydantic import TypeAdapter

from app.charts.figure import SERIES
from app.charts.range_graph_figure import graph_figure
from app.domain import limits
from app.domain.analyses import SCHEME_LABELS
from app.domain.chances import chance_in_words
from app.domain.conventions import all_of, one_of, written_date, written_moment, written_time
from app.domain.entries_in_words import in_words
from app.domain.errors import Invalid, Refused
from app.domain.forms import Entries
from app.domain.images import split_at_pictures
from app.domain.languages import LANGUAGES
from app.domain.methods import CONTINUOUS, METHODS, SURVEY_METHODS
from app.domain.numbers import Limits, as_typed, exact, percent, readable, rounded, rounded_apart
from app.domain.participation import may_take_part
from app.domain.people import shown_alias
from app.domain.pools import protocol_of
from app.domain.protocols import TEMPLATES as PROTOCOLS
from app.domain.protocols import suited_session
from app.domain.saves import BASE, PAGE, Conflict
from app.domain.switching import ways
from app.domain.table import Table
from app.domain.text_changes import changed_passages
from app.domain.titles import cut_apart, shared_opening, titled, told_apart
from app.domain.translation import catalogue, gettext, language
from app.domain.wordings import language_of
from app.formats.document.markdown import formatted
from app.formats.document.prose import at_a_glance
from app.formats.tables.writing import write_csv
from app.formats.template_whitespace import TidyWhitespace
from app.paths import TEMPLATES
from app.services.panel.experts import held_back
from app.services.studies.protocol import steps_of
from app.stats.fitting import FAMILIES
from app.store.tables import Study
from app.web.access import set_cookie
from app.web.assets import static_url
from app.web.carried import Carried
from app.web.chart_files import charts_aliased, charts_of, offer_chart, say_in_charts
from app.web.language import for_a_reader
from app.web.options import as_choices, as_options, expert_options, label_of, with_alias
from app.web.site import base_url, only_this_machine

_NOTICE_COOKIE = "calibrant-notice"

# For the numbers of a figure, three times as fast as the standard library.
to_json = TypeAdapter[Any](Any).dump_json


def _number(value: float | None, digits: int = 4, limits: Limits | None = None) -> str:
    return "–" if value is None or math.isnan(value) else rounded(value, digits, limits)


def _percent(share: float | None) -> str:
    return "–" if share is None or math.isnan(share) else percent(share)


def _apart(values: Sequence[float], limits: Limits | None = None) -> list[str]:
    return ["–" if text == "nan" else text for text in rounded_apart(values, 4, limits)]


def _lang(text: str) -> Markup:
    """The attributes of an element that holds a study's text in another language than the page."""
    code = language_of(text)
    return Markup() if code in ("", language()) else Markup('lang="{}" dir="auto"').format(code)


def plural(count: int, noun: str) -> str:
    return f"{count} {noun}{'' if count == 1 else 's'}"


def shortened(text: str, length: int) -> str:
    """As a template's `truncate` does it."""
    return do_truncate(_templates, text, length)


def _quoted_list(names: Sequence[str]) -> str:
    # Translators: Puts a name in your language's quotation marks.
    return all_of(gettext("“%(name)s”", name=name) for name in names)


def _fate_of_post(request: Request, notice: Sequence[str] | None) -> str:
    """What became of a posted form, for static/js/typed.js."""
    if request.method == "POST":
        return "returned"
    return "refused" if notice and notice[0] == "problem" else ""


@lru_cache(maxsize=64)  # A console draws it again at every change.
def _qr_code(url: str) -> Markup:
    code = segno.make(url, error="m", micro=False)
    return Markup(code.svg_inline(omitsize=True, border=3, dark="#000", light="#fff"))


def _save_fields(study: Study | None = None, entries: Entries | None = None) -> Markup:
    """The hidden fields of a form that is saved once: see app/domain/saves.py. A form that makes
    something needs no `study`. One that is drawn again passes the `entries` that were posted."""
    fresh = {BASE: str(study.revision if study else 0), PAGE: secrets.token_urlsafe(16)}
    field = Markup('<input type="hidden" name="{}" value="{}">')
    return Markup().join(
        field.format(name, (entries or {}).get(name) or value) for name, value in fresh.items()
    )


# The templates that features have for each slot, in the order of the features.
_slots: dict[str, list[str]] = {}


def _slot(name: str) -> list[str]:
    """For `{% for part in slot("name") %}{% include part %}{% endfor %}`."""
    return _slots.get(name, [])


def add_helpers(helpers: Mapping[str, object]) -> None:
    _templates.globals |= helpers


def add_slots(feature: str) -> None:
    for path in (TEMPLATES / "features" / feature / "slots").glob("*.html"):
        _slots.setdefault(path.stem, []).append(path.relative_to(TEMPLATES).as_posix())


class _Templates(Environment):
    def make_globals(self, d: MutableMapping[str, Any] | None) -> MutableMapping[str, Any]:
        """Jinja's own is a ChainMap, which it walks at every import of a macro: a sixth of the
        time that an expert's page takes."""
        return self.globals | dict(d) if d else self.globals


_templates = _Templates(
    loader=FileSystemLoader(TEMPLATES),
    autoescape=True,
    undefined=StrictUndefined,
    extensions=[TidyWhitespace, "jinja2.ext.i18n"],
    auto_reload=False,
)
_templates.policies["ext.i18n.trimmed"] = True
_templates.install_gettext_callables(  # type: ignore[attr-defined]
    lambda message: catalogue().gettext(message),
    lambda singular, plural, count: catalogue().ngettext(singular, plural, count),
    newstyle=True,
    pgettext=lambda context, message: catalogue().pgettext(context, message),
)
_templates.globals |= {
    "static": static_url,
    "save_fields": _save_fields,
    "methods": METHODS,
    "continuous": CONTINUOUS,
    "survey_methods": SURVEY_METHODS,
    "ways": ways,
    "in_words": in_words,
    "at_a_glance": at_a_glance,
    "changed_passages": changed_passages,
    "split_at_pictures": split_at_pictures,
    "language": language,
    "languages": LANGUAGES,
    "titled": titled,
    "families": FAMILIES,
    "limits": limits,
    "alias": shown_alias,
    "zip": zip,
    "label_of": label_of,
    "steps_of": steps_of,
    "protocol_of": protocol_of,
    "protocols": PROTOCOLS,
    "suited_session": suited_session,
    "held_back": held_back,
    "slot": _slot,
    "for_a_reader": for_a_reader,
    "may_take_part": may_take_part,
    "scheme_labels": SCHEME_LABELS,
    "qr_code": _qr_code,
    "offer_chart": offer_chart,
    "say_in_charts": say_in_charts,
    "charts_aliased": charts_aliased,
    "graph_figure": graph_figure,
    "base_url": base_url,
    "only_this_machine": only_this_machine,
}
_templates.filters |= {
    "number": _number,
    "exact": exact,
    "readable": readable,
    "told_apart": told_apart,
    "cut_apart": cut_apart,
    "shared_opening": shared_opening,
    "chance": chance_in_words,
    "as_typed": as_typed,
    "formatted": formatted,
    "apart": _apart,
    "percent": _percent,
    "all_of": all_of,
    "one_of": one_of,
    "date": written_date,
    "time": written_time,
    "moment": written_moment,
    "lang": _lang,
    "plural": plural,
    "quoted_list": _quoted_list,
    "with_alias": with_alias,
    "as_options": as_options,
    "as_choices": as_choices,
    "expert_options": expert_options,
    "series": lambda number: f"series-{number % SERIES}",
    "json": lambda value: to_json(value).decode(),
}


def snippet(template: str, **context: Any) -> str:
    return _templates.get_template(template).render(context)


def fragment(request: Request, template: str, status: int = 200, /, **context: Any) -> Response:
    known: dict[str, Any] = {
        "request": request,
        "account": getattr(request.state, "account", None),
        "staff": getattr(request.state, "staff", None),
        "entries": {},
        "problems": {},
        "notice": None,
        "fate_of_post": _fate_of_post(request, context.get("notice")),
        "carried": Carried(request),
    }
    with charts_of(request) as charts:
        text = _templates.get_template(template).render(known | context)
    if charts and charts.asked and status == 200:
        reasons = [*context.get("problems", {}).values(), context.get("message", "")]
        return download(*charts.file(" ".join(reasons).strip()))
    return HTMLResponse(text, status)


def page(request: Request, template: str, status: int = 200, /, **context: Any) -> Response:
    """A whole page, which shows the notice left by a redirect and clears it."""
    left = request.cookies.get(_NOTICE_COOKIE)
    notice = unquote(left).partition(":")[::2] if left else None
    response = fragment(request, template, status, notice=notice, **context)
    if left:
        set_cookie(request, response, _NOTICE_COOKIE, "", 0)
    return response


def problems_of(refusal: Refused) -> dict[str, str]:
    """Messages by field. One that belongs to no field is filed under ""."""
    return refusal.problems if isinstance(refusal, Invalid) else {"": str(refusal)}


def form_again(
    request: Request, template: str, entries: Entries, refusal: Refused, /, **context: Any
) -> Response:
    """A refused form, with what was typed and a message beside each wrong field.

    Whoever has been told of a conflict can save again, and so replace the other version.
    """
    if isinstance(refusal, Conflict):
        entries = {**entries, BASE: str(refusal.revision)}
    return page(request, template, 422, entries=entries, problems=problems_of(refusal), **context)


def redirect(
    request: Request, url: str, notice: str = "", *, kind: str = "ok", keep_settings: bool = True
) -> Response:
    response = RedirectResponse(Carried(request).to(url) if keep_settings else url, 303)
    if notice:
        set_cookie(request, response, _NOTICE_COOKIE, quote(f"{kind}:{notice[:400]}"), 60)
    return response


def csv_download(table: Table, name: str) -> Response:
    # Without the byte-order mark Excel garbles accents.
    return download(write_csv(table, bom=True), f"{name}.csv", "text/csv")


def download(content: bytes, name: str, media_type: str) -> Response:
    safe = re.sub(r"[^\w.]+", "-", name).strip("-.")[-120:]
    disposition = f"attachment; filename*=UTF-8''{quote(safe)}"
    return Response(content, media_type=media_type, headers={"Content-Disposition": disposition})
