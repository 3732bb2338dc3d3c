"""What this feature gives the core."""

from app.features.survival.analysis.restricted_mean_input import RestrictedMeanInput
from app.features.survival.hooks import SurvivalHooks
from app.features.survival.report.run import SURVIVAL, draws_offered
from app.features.survival.report.trials import TRIALS
from app.features.survival.routes import runs, scenario, trials, uploads
from app.features.survival.rules.usual_texts import (
    usual_question_for_reader,
    usual_title_for_reader,
)
from app.web.feature import Audience, Feature

FEATURE = Feature(
    routes={
        Audience.MEMBER: [trials.router, uploads.router, runs.router],
        Audience.FACILITATOR: [trials.for_facilitators, uploads.for_facilitators, scenario.router],
    },
    hooks=SurvivalHooks(),
    run_kinds=[SURVIVAL],
    report_sections=[TRIALS],
    template_helpers={"survival_draws": draws_offered},
    input_functions=[RestrictedMeanInput()],
    supplied_prompts=[usual_question_for_reader],
    supplied_titles=[usual_title_for_reader],
)
