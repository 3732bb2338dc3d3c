"""Time the survival models beside SciPy's generic censored `fit`, and as the trial grows.

Run with `python -m benchmarks.survival`. It fails if a target is missed.

All seven of ours are timed, from a row for each patient, against SciPy's six: it has no generalised
gamma in Prentice's form, and Stacy's is timed apart. SciPy's location is held at 0, and it takes
its usual start and optimiser. Times are the processor's, and the best of several turns.
"""

import sys
import time
import warnings
from collections.abc import Callable
from dataclasses import replace
from functools import partial

import numpy as np
from scipy import stats

from app.features.survival.stats.beliefs import Belief
from app.features.survival.stats.draws import parameter_draws
from app.features.survival.stats.families import MODELS
from app.features.survival.stats.fitting import Fitted, fit_model
from app.features.survival.stats.likelihood import Likelihood
from app.features.survival.stats.patients import Patients
from app.stats.distributions import Floats
from tests.reference import expected_rows

FASTER = 3
# The most that the time for each patient may grow from 10,000 patients to 100,000.
LINEAR = 1.5
SIZES = (1000, 10_000, 100_000)
SCIPY = (stats.expon, stats.weibull_min, stats.gamma, stats.gompertz, stats.fisk, stats.lognorm)

Arm = tuple[Floats, Floats]


def seconds(*jobs: Callable[[], object], turns: int = 5) -> list[float]:
    """The jobs take turns, so that a busy machine slows them alike."""
    taken = np.empty((turns, len(jobs)))
    for turn, at in np.ndindex(taken.shape):
        start = time.process_time()
        jobs[at]()
        taken[turn, at] = time.process_time() - start
    return list(taken.min(axis=0))


def ours(arms: list[Arm], beliefs: tuple[Belief, ...] = ()) -> list[Fitted]:
    counted = [Patients.of(*arm) for arm in arms]
    fits = [fit_model(key, patients, beliefs) for patients in counted for key in MODELS]
    assert all(isinstance(fit, Fitted) for fit in fits)
    return [fit for fit in fits if isinstance(fit, Fitted)]


def scipys(arms: list[Arm], families: tuple[stats.rv_continuous, ...]) -> None:
    with warnings.catch_warnings(action="ignore"):
        for times, events in arms:
            data = stats.CensoredData.right_censored(times, events == 0)
            for family in families:
                family.fit(data, floc=0)


def colon() -> list[Arm]:
    rows = expected_rows("survival/colon_2_years.csv")
    if not rows:
        sys.exit("This needs the reference data in ../shared/data.")
    tables = (
        np.array([(row["time"], row["event"]) for row in rows if row["arm"] == arm], dtype=float)
        for arm in ("treatment", "observation")
    )
    return [(table[:, 0], table[:, 1]) for table in tables]


def invented(count: int) -> Arm:
    """Every time is distinct, and about 3 patients in 10 are censored."""
    rng = np.random.default_rng(count)
    event, left = rng.weibull(1.3, count), rng.uniform(0.5, 2, count)
    return np.minimum(event, left), 1.0 * (event <= left)


def against_scipy() -> bool:
    arms = colon()
    mine, six, stacy = seconds(
        partial(ours, arms), partial(scipys, arms, SCIPY), partial(scipys, arms, (stats.gengamma,))
    )
    print(f"Colon, both arms: our seven {mine * 1e3:.0f} ms, SciPy's six {six * 1e3:.0f} ms")
    print(f"  {six / mine:.1f} times as fast (target {FASTER})")
    print(f"  {(six + stacy) / mine:.1f} times with SciPy's gengamma too")
    informed = seconds(lambda: ours(arms[1:], (Belief(5, stats.beta(52, 48)),)), turns=2)[0]
    print(f"  Seven informed models of one arm: {informed:.2f} s")
    return six / mine >= FASTER


def draw_from(fits: list[Fitted]) -> None:
    for fit in fits:
        parameter_draws(fit, 10_000, np.random.default_rng(1))


def as_it_grows() -> bool:
    arms = [[invented(count)] for count in SIZES]
    fitting = seconds(*(partial(ours, each) for each in arms), turns=3)
    drawing = seconds(*(partial(draw_from, ours(each)) for each in arms), turns=1)
    for count, fits, draws in zip(SIZES, fitting, drawing, strict=True):
        print(
            f"{count:>7,} patients: seven fits {fits:.3f} s ({fits / count * 1e6:.1f} us a "
            f"patient), 10,000 draws of each {draws:.1f} s"
        )
    growth = fitting[-1] / SIZES[-1] / (fitting[-2] / SIZES[-2])
    print(f"  Time for each patient, largest over next largest: {growth:.2f} (at most {LINEAR})")
    return growth <= LINEAR


def grouping_error() -> None:
    """A constant error would cancel, so it is the range over draws that counts."""
    arm = invented(SIZES[-1])
    patients, ranges = Patients.of(*arm), []
    for fit in ours([arm]):
        points = parameter_draws(fit, 50, np.random.default_rng(1)).points
        exact = replace(fit.evidence, likelihood=Likelihood.of(fit.family, patients))
        with np.errstate(all="ignore"):
            ranges.append(np.ptp(exact(points) - fit.evidence(points)))
    print(f"Grouping 100,000 times changes a draw's weight by at most {np.expm1(max(ranges)):.2%}")


def main() -> None:
    met = [against_scipy(), as_it_grows()]
    grouping_error()
    sys.exit(0 if all(met) else 1)


if __name__ == "__main__":
    main()
