"""Setting up a series: its questions, its observations, and what experts see of it."""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager

from app.domain.analyses import AnalysisKind, AnalysisState
from app.domain.errors import Invalid, NotFound, Refused
from app.domain.forms import Entries, Fields
from app.domain.limits import MAX_MAGNITUDE, MAX_SERIES, MAX_YEARS_AHEAD
from app.domain.methods import CONTINUOUS
from app.domain.numbers import exact, parse_amount
from app.domain.prompt import Prompt
from app.domain.quantity import Role
from app.domain.series import (
    MODEL_LABELS,
    WHOLES,
    Observations,
    Scale,
    Showing,
    check_ahead,
    check_observations,
    read_year,
)
from app.services.changes import Staff, changing, log, nudge
from app.services.series_shown import history_of, observations_of, shown_in
from app.store import analyses, studies
from app.store import series as stored
from app.store.engine import Db
from app.store.tables import Json, Question, Series, Study


def series_in(db: Db, study: Study, series_id: int) -> Series:
    series = db.get(Series, series_id)
    if series is None or series.study_id != study.id:
        raise NotFound("There is no such series in this study.")
    return series


def questions_of(db: Db, series: Series) -> dict[int, Question]:
    return stored.dated_questions(db, series.study_id).get(series.id, {})


def free_questions(db: Db, study: Study, series: Series | None) -> list[Question]:
    """The questions that a series may take, targets first."""
    free = (
        question
        for question in studies.questions(db, study.id)
        if question.prompt["method"] in CONTINUOUS
        and question.role is not Role.PRACTICE
        and question.series_id in (None, series and series.id)
    )
    return sorted(free, key=lambda question: question.role is Role.SEED)


def basis(series: Series, questions: Mapping[int, Question]) -> Json:
    """All that forecasts rest on. Later observations are no part of it."""
    return {
        "scale": series.scale.value,
        "history": [list(pair) for pair in history_of(series).items()],
        "questions": [[year, question.key] for year, question in questions.items()],
    }


def _keep_what_was_shown(db: Db, series: Series) -> None:
    for round_ in stored.unsettled_rounds(db, series):
        round_.shown = shown_in(db, round_)


@contextmanager
def _revising(db: Db, staff: Staff, series: Series) -> Iterator[None]:
    """Experts see only what a facilitator approved, so a new basis ends the showing."""
    _keep_what_was_shown(db, series)
    before = basis(series, questions_of(db, series))
    yield
    db.flush()
    questions = questions_of(db, series)
    _check(series, questions)
    if series.showing is not Showing.NOTHING and basis(series, questions) != before:
        series.showing, series.offered = Showing.NOTHING, None
        log(db, staff, f"Stopped showing the series “{series.name}” to experts, as it changed")
    nudge(staff.study)


def _check(series: Series, questions: Mapping[int, Question]) -> None:
    observations, history = observations_of(series), history_of(series)
    check_observations(observations, series.scale)
    for asked, question in questions.items():
        check_ahead(asked, max(history, default=series.until))
        quantity = Prompt.from_json(question.prompt).quantity
        whole = WHOLES[Scale.PERCENT] if quantity.in_percent else quantity.whole
        if whole and WHOLES.get(series.scale, whole) != whole:
            raise Refused(
                f"{question.key} is answered out of {exact(whole)}, but the series runs from 0 to "
                f"{exact(WHOLES[series.scale])}. Choose the question's scale for the series."
            )
        for year, value in observations.items():
            lower, upper = quantity.support
            if not lower <= value <= upper:
                raise Refused(
                    f"The value for {year} lies outside the limits of {question.key} "
                    f"({quantity.facts.lower()}). Is it in the same unit?"
                )


def _read_questions(fields: Fields, free: list[Question], until: int | None) -> dict[int, Question]:
    by_id, dated = {str(question.id): question for question in free}, dict[int, Question]()
    for row in range(MAX_YEARS_AHEAD):
        which, when = f"question{row}", f"year{row}"
        if not fields.raw(which):
            continue
        question = by_id.get(fields.raw(which))
        year = fields.value(when, read_year, needed="Enter the year that it asks about.")
        if question is None or question in dated.values():
            fields.problems[which] = "This question is in a series already."
        elif year is not None and year in dated:
            fields.problems[when] = f"{dated[year].key} already asks about {year}."
        elif year is not None and until is not None and year <= until:
            fields.problems[when] = f"This must come after the history, which ends in {until}."
        elif year is not None:
            dated[year] = question
    if not dated and not fields.problems and not fields.missing:
        fields.missing["question0"] = "Choose at least one question."
    return dated


def save_series(db: Db, staff: Staff, series_id: int | None, entries: Entries) -> Series:
    with changing(db, staff.study):
        series = None if series_id is None else series_in(db, staff.study, series_id)
        others = [each for each in stored.all_series(db, staff.study.id) if each is not series]
        if len(others) >= MAX_SERIES:
            raise Refused(f"A study holds at most {MAX_SERIES} series.")
        fields = Fields(entries)
        name = fields.text("name", needed="Give the series a name.")
        if any(other.name == name for other in others):
            fields.problems["name"] = "Another series has this name."
        scale = fields.choice("scale", {each.value: each for each in Scale}, Scale.PERCENT)
        until = fields.value("until", read_year, needed="Enter the last year of the history.")
        dated = _read_questions(fields, free_questions(db, staff.study, series), until)
        fields.finish()
        assert until is not None
        if series is None:
            db.add(series := Series(study_id=staff.study.id, name=name, scale=scale, until=until))
            db.flush()
        with _revising(db, staff, series):
            series.name, series.scale, series.until = name, scale, until
            for question in questions_of(db, series).values():
                question.series, question.year = None, None
            for year, question in dated.items():
                question.series, question.year = series, year
        log(db, staff, f"Saved the series “{name}”, with a history up to {until}")
        return series


def _store(series: Series, observations: Observations) -> None:
    series.observations = {str(year): value for year, value in sorted(observations.items())}


def attach(
    db: Db, staff: Staff, series_id: int, read: Observations, source: str, *, later_only: bool
) -> None:
    """Take a file's observations. Surveillance data get revised, so `later_only` keeps the history
    as it was when the experts were asked."""
    with changing(db, staff.study):
        series = series_in(db, staff.study, series_id)
        later = {year: value for year, value in read.items() if year > series.until}
        if later_only and not later:
            raise Refused(f"There is nothing after {series.until} in {source}.")
        if not later_only and len(later) == len(read):
            raise Refused(f"There is nothing up to {series.until} in {source}.")
        with _revising(db, staff, series):
            kept = {
                y: v for y, v in observations_of(series).items() if later_only or y > series.until
            }
            _store(series, kept | dict(later if later_only else read))
            series.source = series.source if later_only else source
        what = "later observations" if later_only else "the history"
        log(db, staff, f"Read {what} of the series “{series.name}” from {source}")


def set_observation(db: Db, staff: Staff, series_id: int, entries: Entries) -> None:
    """Add or correct one year's value. A blank removes it."""
    with changing(db, staff.study):
        series, fields = series_in(db, staff.study, series_id), Fields(entries)
        most = WHOLES.get(series.scale, MAX_MAGNITUDE)
        year = fields.value("observed_year", read_year, needed="Enter the year.")
        value = fields.value("observed", lambda text: parse_amount(text, upper=most))
        fields.finish()
        assert year is not None
        if value is not None and "%" in fields.raw("observed") and series.scale is Scale.PROPORTION:
            value /= 100
        others = {y: v for y, v in observations_of(series).items() if y != year}
        with _revising(db, staff, series):
            _store(series, others if value is None else others | {year: value})
        verb = "Removed" if value is None else "Set"
        log(db, staff, f"{verb} the observation for {year} in the series “{series.name}”")


def _offer(db: Db, series: Series, model: str) -> Json:
    """Copied from a run, so that no model is fitted at an expert's request."""
    current = basis(series, questions_of(db, series))
    for run in analyses.analyses(db, series.study_id):
        done = run.kind is AnalysisKind.FORECAST and run.state is AnalysisState.DONE
        if done and run.model and run.result and run.model.get(series.name) == current:
            table = dict(run.result["tables"])["forecasts"]
            rows = [row[2:8] for row in table["rows"] if row[:2] == [series.name, model]]
            if not rows or rows[0][1] == rows[0][-1]:
                raise Invalid({"model": "This model gives no forecast with a range here."})
            return {"model": model, "rows": rows}
    raise Invalid({"showing": "Run the forecasts first, on the Models page, and look them over."})


def choose_showing(db: Db, staff: Staff, series_id: int, entries: Entries) -> None:
    with changing(db, staff.study):
        series, fields = series_in(db, staff.study, series_id), Fields(entries)
        showing = fields.choice("showing", {each.value: each for each in Showing}, Showing.NOTHING)
        model = fields.choice("model", {key: key for key in MODEL_LABELS}, "combined")
        if showing is not Showing.NOTHING and not history_of(series):
            fields.problems["showing"] = "Attach a history first."
        fields.finish()
        _keep_what_was_shown(db, series)
        series.offered = _offer(db, series, model) if showing is Showing.FORECAST else None
        series.showing = showing
        which = f" ({MODEL_LABELS[model]})" if series.offered else ""
        log(db, staff, f"Set experts to see {showing}{which} of the series “{series.name}”")
        nudge(staff.study)


def delete_series(db: Db, staff: Staff, series_id: int) -> None:
    with changing(db, staff.study):
        series = series_in(db, staff.study, series_id)
        _keep_what_was_shown(db, series)
        for question in questions_of(db, series).values():
            question.series, question.year = None, None
        db.delete(series)
        log(db, staff, f"Deleted the series “{series.name}”")
        nudge(staff.study)
