"""A run of a trial's models, as the cards of its page and its part of the report."""

from collections.abc import Iterator
from dataclasses import replace

from app.analysis.jobs import Outcome
from app.domain.analyses import AnalysisKind
from app.features.survival.analysis.by_cycle import usual_draws, with_draws
from app.features.survival.analysis.run import run_survival
from app.features.survival.analysis.stored_run import StoredRun
from app.features.survival.report.arms import arm_cards
from app.features.survival.report.later import later_card, scores_card
from app.features.survival.report.means import answer_card, arm_means_card, difference_cards
from app.features.survival.rules.model_names import in_a_sentence
from app.features.survival.service.runs import current_trial, form_address, survival_inputs
from app.services.results.model_runs import ResultCard, RunKind, input_pools_card


def _cards(outcome: Outcome) -> Iterator[ResultCard]:
    run = StoredRun(outcome)
    yield answer_card(run)
    yield from difference_cards(run)
    for arm in run.arms:
        yield from arm_cards(run, arm)
        yield arm_means_card(run, arm["arm"])
    yield from scores_card(run)
    for arm in run.arms:
        yield from later_card(run, arm["arm"])
    yield from (replace(card, folded="Each question") for card in input_pools_card(outcome))


def draws_offered(outcome: Outcome) -> tuple[dict[str, str], str]:
    """The words for each file of draws, and the one that is offered first."""
    run = StoredRun(outcome)
    words = {
        key: f"{fit['arm']}: {fit['fit']} {in_a_sentence(fit['model'])}"
        for key, fit in with_draws(run).items()
    }
    return words, usual_draws(run)


SURVIVAL = RunKind(
    AnalysisKind.SURVIVAL,
    "Survival",
    run_survival,
    current_trial,
    _cards,
    survival_inputs,
    address=form_address,
    template="features/survival/run_cards.html",
)
