"""The study's result, and then the scores and weights behind it."""

from fastapi import APIRouter, Request, Response

from app.analysis.scored_study import ScoredStudy
from app.analysis.scoring import Score
from app.analysis.set_results import SetResults
from app.analysis.trial_effect import trial_moves
from app.charts.scores import score_figures
from app.domain.errors import Refused
from app.domain.pools import in_plain_words
from app.domain.survey_tables import has_survey_answers
from app.services.hooks import HOOKS, gather
from app.store.answers import asked_again
from app.store.sessions import sessions
from app.web.access import Member
from app.web.analyst.headline import headline
from app.web.analyst.selection import Selected, page_with_settings, refused_settings
from app.web.rendering import page, redirect
from app.web.site import DbHandle

router = APIRouter()


@router.get("")
def study_home(request: Request, db: DbHandle, staff: Member) -> Response:
    """Opens where the work is."""
    held = sessions(db, staff.study.id)
    running = [session for session in held if session.ended_at is None]
    if not staff.facilitates or (held and not running):
        return redirect(request, f"{request.url.path}/results")
    where = f"sessions/{running[-1].id}" if running else "questions"
    return redirect(request, f"{request.url.path}/{where}")


def _kept_experts(scored_study: ScoredStudy) -> list[tuple[int, Score]]:
    """The position and the score of each expert whom the settings do not leave out."""
    results, labels = scored_study.results, scored_study.data.labels
    out = results.settings.experts_out
    return [(labels.index(score.name), score) for score in results.experts if score.name not in out]


@router.get("/results")
def results_page(request: Request, db: DbHandle, staff: Member, selection: Selected) -> Response:
    if not selection.data.statements:
        for hooks in HOOKS:
            if own := hooks.results_page(selection.data):
                return redirect(request, f"{request.url.path}/{own}{selection.query()}")
        if has_survey_answers(selection.data):
            return redirect(request, f"{request.url.path}/other{selection.query()}")
        return page(request, "analyst/no_answers.html", notes=selection.data.notes)
    try:
        scored_study = selection.scored_study()
    except Refused as refusal:
        return refused_settings(request, "analyst/results.html", selection, refusal)
    shown = headline(request, scored_study)
    return page_with_settings(
        request,
        "analyst/results.html",
        selection,
        scored_study=scored_study,
        headline=shown,
        plain_words=in_plain_words(scored_study.pooling, scored_study.scheme),
        asked_again=not selection.frozen and asked_again(db, staff.study.id),
        moves=None if selection.frozen else trial_moves(selection.view, shown.targets.values()),
        score_figures=score_figures(scored_study),
        kept=_kept_experts(scored_study),
        broken_by={
            each.keys: SetResults(scored_study, each).who_breaks for each in selection.data.sets
        },
        **({} if selection.frozen else gather(lambda hooks: hooks.on_results(db, staff.study))),
    )
