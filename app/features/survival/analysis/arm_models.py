"""An arm's models, plain and informed by the study's result, and their draws. No database.

Runs and formulas both come here, so they give the same numbers for the same random seed.
"""

from collections.abc import Collection
from contextlib import suppress
from dataclasses import dataclass, field
from functools import cached_property
from hashlib import sha256

import numpy as np

from app.analysis.result import QuestionResult
from app.analysis.supplied_inputs import ResultOf
from app.domain.column_values import TimeUnit
from app.domain.errors import NotFound
from app.features.survival.rules.run_choices import informing
from app.features.survival.rules.trial_data import ArmData
from app.features.survival.stats.beliefs import Belief
from app.features.survival.stats.draws import Draws, parameter_draws
from app.features.survival.stats.fitting import Fitted, NotFitted, fit_model
from app.stats.streams import stream


def results_for(arm: ArmData, result_of: ResultOf | None) -> dict[float, QuestionResult]:
    """By time, for each of the arm's questions that is in the results. Some may be `missing`."""
    found = {}
    if result_of:
        for time, key in arm.asked.items():
            with suppress(NotFound):
                found[time] = result_of(key)
    return found


@dataclass(frozen=True, eq=False)
class ArmModels:
    """`result_of` takes a question's key, and is None while nobody has answered. `left_out` has the
    `time_key` of each time that must not inform. A fit is made when it is first wanted."""

    arm: ArmData
    unit: TimeUnit
    result_of: ResultOf | None = None
    left_out: Collection[str] = ()
    _made: dict[tuple[str, bool], Fitted | NotFitted] = field(default_factory=dict)

    @cached_property
    def asked(self) -> dict[float, QuestionResult]:
        return results_for(self.arm, self.result_of)

    @cached_property
    def results(self) -> dict[float, QuestionResult]:
        """At the times that have one."""
        return {time: result for time, result in self.asked.items() if not result.missing}

    @cached_property
    def beliefs(self) -> tuple[Belief, ...]:
        times = informing(self.results, self.unit, self.left_out)
        return tuple(Belief.in_percent(time, self.results[time].distribution) for time in times)

    @property
    def why_plain(self) -> str:
        """Why it has no informed models, if it has none."""
        if self.beliefs:
            return ""
        if not self.arm.asked:
            return "Experts were not asked about this arm."
        if self.results:
            return "None of the times with a result was chosen to inform the models."
        reasons = (result.missing for result in self.asked.values())
        return next(reasons, "Nobody has answered this arm's questions yet.")

    def fit(self, model: str, *, informed: bool) -> Fitted | NotFitted:
        if informed and not self.beliefs:
            plain = self.fit(model, informed=False)
            return NotFitted(plain.family, self.why_plain)
        if (model, informed) not in self._made:
            beliefs = self.beliefs if informed else ()
            self._made[model, informed] = fit_model(model, self.arm.patients, beliefs)
        return self._made[model, informed]

    def draws(self, fitted: Fitted, count: int, random_seed: int) -> Draws:
        """An arm is known by its label and its patients' counts, which outlast any rename and tell
        it from another trial's arm of that label."""
        patients = self.arm.patients
        counts = sha256(np.r_[patients.events, patients.censored].astype("<i8").tobytes())
        fit = "informed" if fitted.evidence.beliefs else "plain"
        names = "survival", self.arm.label, counts.hexdigest(), fit, fitted.family.key
        return parameter_draws(fitted, count, stream(random_seed, *names))
