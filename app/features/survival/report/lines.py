"""A stored run's curves, as the lines of its pictures."""

from app.charts.figure import Trace
from app.features.survival.analysis.stored_run import StoredRun
from app.features.survival.charts.curves import Line, estimate_line, population_line, result_bars

CURVE = "time survival lower upper"


def trial_line(run: StoredRun, arm: str, *, in_legend: bool = True) -> Line:
    rows = run.values("kaplan-meier", CURVE, arm=arm, follow_up="trial")
    return estimate_line("Kaplan-Meier", rows, in_legend=in_legend)


def population(run: StoredRun) -> list[Line]:
    return population_line(run.values("general-population", "time survival"))


def experts(run: StoredRun, arm: str) -> list[Trace]:
    return result_bars(run.values("results", "time q5 q25 q50 q75 q95", arm=arm))


def at_risk(run: StoredRun, arm: str, follow_up: str = "trial") -> list[list[float]]:
    return run.values("at-risk", "time at_risk", arm=arm, follow_up=follow_up)
