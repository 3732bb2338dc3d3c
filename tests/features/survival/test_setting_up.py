"""A facilitator adds a trial, and chooses what to ask about it."""

from tests.cast import text_of
from tests.features.survival.steps import Trial


def test_a_trial_gets_a_falling_set_for_each_arm(study):
    trial = Trial(study)
    assert [*trial.questions] == ["control_5y", "control_10y", "treatment_5y", "treatment_10y"]
    assert "later follow-up is saved" in text_of(trial.add_later())
    assert "population is saved" in text_of(trial.add_population())
    assert "is saved" in text_of(trial.correct(name="Other", unit="months"))
    assert "Other: control" in text_of(study.get("/questions"))
    assert "stands for" in text_of(study.get(f"/questions/{trial.questions['control_5y']}"))
    assert "Other" in text_of(study.get("/models"))
