import numpy as np
import pytest
from scipy import stats

from app.features.survival.stats.kaplan_meier import kaplan_meier
from app.features.survival.stats.patients import Patients
from tests.features.survival.arms import colon
from tests.reference import expected_rows, needs_data


@needs_data
def test_the_colon_trial_agrees_with_r_survival():
    rows = expected_rows("survival/expected_kaplan_meier.csv")
    assert len(rows) == 8
    for row in rows:
        patients, time = colon(row["arm"]), float(row["time"])
        assert patients.at_risk_at(time) == int(row["at_risk"])
        for name in ("survival", "standard_error", "lower", "upper"):
            found = getattr(kaplan_meier(patients, time), name)
            assert found == pytest.approx(float(row[name]), abs=1e-12)


@pytest.mark.parametrize("seed", range(5))
def test_ties_and_times_of_zero_agree_with_scipys_ecdf(seed):
    rng = np.random.default_rng(seed)
    times = np.r_[rng.integers(0, 12, 80), 12.0]
    events = np.r_[rng.random(80) < 0.6, False]
    theirs = stats.ecdf(stats.CensoredData.right_censored(times, ~events)).sf
    at = np.arange(0, 14, 0.5)
    ours = kaplan_meier(Patients.of(times, events), at)
    assert ours.survival == pytest.approx(theirs.evaluate(at))
    # SciPy's linear interval is Greenwood's, cut to the range from 0 to 1.
    lower = np.maximum(ours.survival - stats.norm.ppf(0.975) * ours.standard_error, 0)
    assert lower == pytest.approx(theirs.confidence_interval().low.evaluate(at))


def test_a_curve_that_reaches_zero_has_no_interval_there():
    estimate = kaplan_meier(Patients.of([1, 2], [1, 1]), [0.5, 1, 2, 3])
    assert estimate.survival.tolist() == [1, 0.5, 0, 0]
    assert estimate.upper.tolist() == [1, 1, 0, 0]
    assert estimate.standard_error == pytest.approx([0, (0.5 * 0.5 / 2) ** 0.5, 0, 0])


def test_patients_are_counted_at_each_time():
    patients = Patients.of([3, 1, 1, 0, 3, 4], [1, 1, 0, 0, 1, 0])
    assert (patients.count, patients.event_count) == (6, 3)
    assert patients.at_risk_at([0, 0.5, 1, 3, 4, 5]).tolist() == [6, 5, 5, 3, 1, 0]
    assert patients.after(1, 3.5) == (2, 2 + 2 + 2.5)
