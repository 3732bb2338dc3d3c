"""An arm as the backdrop of its questions."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import ClassVar

from app.domain.backdrops import Entered, Implied
from app.domain.statement import Statement
from app.features.survival.charts import marks, sentences
from app.features.survival.charts.picture import Frame, frame_of, scenario_at
from app.features.survival.service.shown import ShownArm
from app.services.sessions.reveal import Reveal


@dataclass(frozen=True)
class ArmBackdrop:
    """Its `template` calls all but the first two members."""

    template: ClassVar[str] = "features/survival/picture.html"

    arm: ShownArm

    @property
    def questions(self) -> Sequence[int]:
        return [*self.arm.times]

    def follow(
        self, entered: Mapping[int, Entered], reworded: Callable[[str], str]
    ) -> tuple[str, Mapping[int, Implied]]:
        middles = {question: sentences.middle_of(own) for question, own in entered.items()}
        implied = sentences.implications(self.arm, entered, middles, reworded)
        doubted = {question: own.brief for question, own in implied.items() if own.brief}
        return marks.own_marks(self.arm, entered, middles, doubted), implied

    def frame(self, *, trial_alone: bool = False, from_100: bool = False) -> Frame:
        return frame_of(self.arm, trial_alone=trial_alone, from_100=from_100)

    def summary(self) -> str:
        return sentences.curve_sentence(self.arm)

    def scenario(self, question: int) -> str:
        if not self.arm.scenario or question not in self.arm.times:
            return ""
        time = self.arm.times[question]
        values = scenario_at(self.arm, (time,))[:, 0].tolist()
        return sentences.scenario_sentence(self.arm, time, values)

    def panel(self, reveal: Reveal) -> marks.PanelMarks:
        return marks.panel_marks(self.arm, reveal)

    def group(self, reveal: Reveal, said: Statement | None) -> marks.Course | None:
        return marks.group_marks(self.arm, reveal, said)

    def implied_by_group(self, reveal: Reveal, said: Statement) -> Implied:
        """Its doubt is brief, and may be about another time."""
        quantity, given = reveal.prompt.quantity, {**reveal.agreed, reveal.question_id: said}
        entered = {question: Entered(quantity, (), each) for question, each in given.items()}
        middles = {question: sentences.middle_of(own) for question, own in entered.items()}
        implied = sentences.implications(self.arm, entered, middles, str)
        doubt = next((own.brief for own in implied.values() if own.brief), "")
        return replace(implied.get(reveal.question_id, Implied()), doubt=doubt)
