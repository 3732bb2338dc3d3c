"""Survival by model cycle, made on request from a run's stored parameters. No database."""

import numpy as np

from app.domain.progress_bar import counted
from app.domain.table import Cell, Table
from app.features.survival.analysis.arm_fits import INTERVAL
from app.features.survival.analysis.model_tables import draw_column
from app.features.survival.analysis.stored_run import Row, StoredRun
from app.features.survival.rules.run_choices import cycle_ends
from app.features.survival.stats.from_parameters import survival_from
from app.stats.distributions import Floats


def _which(fit: Row) -> dict[str, str]:
    return {name: fit[name] for name in ("arm", "fit", "model")}


def _times(run: StoredRun) -> Floats:
    return cycle_ends(run.about["horizon"], run.about["cycle_length"])


def _estimate(run: StoredRun, fit: Row) -> Floats:
    estimates = run.values("parameters", "parameter estimate", **_which(fit))
    parameters = {name: np.array([value], dtype=float) for name, value in estimates}
    return np.asarray(survival_from(fit["model"], parameters, _times(run))[0])


def _draws(run: StoredRun, fit: Row) -> Floats:
    """[draw, time]."""
    names = [row["parameter"] for row in run.rows("parameters", **_which(fit))]
    columns = " ".join(draw_column(fit["fit"], fit["model"], name) for name in names)
    values = np.array(run.values("parameter-draws", columns, arm=fit["arm"]), dtype=float)
    return survival_from(fit["model"], dict(zip(names, values.T, strict=True)), _times(run))


def with_draws(run: StoredRun) -> dict[str, Row]:
    """The rows of `fits` that have draws, under keys such as "2-informed-weibull", for arm 2."""
    return {
        f"{number}-{fit['fit']}-{fit['model']}": fit
        for number, arm in enumerate(run.arms, 1)
        for fit in run.rows("fits", arm=arm["arm"], reason="", caution="")
    }


def usual_draws(run: StoredRun) -> str:
    """The key of the first arm's leading model."""
    return f"1-{run.arms[0]['fit']}-{run.leading}"


def cycles_table(run: StoredRun) -> Table:
    """Cycle 0 is the start. The chance is that of the event within a cycle, for someone who is free
    of it when that cycle begins."""
    times = _times(run).tolist()
    rows: list[list[Cell]] = []
    for fit in counted(run.rows("fits", reason="")):
        survival, ends = _estimate(run, fit), np.full((2, len(times)), np.nan)
        if not fit["caution"]:
            draws = _draws(run, fit)
            ends = np.quantile(draws[~np.isnan(draws).any(axis=1)], INTERVAL, axis=0)
        before, after = survival[:-1], survival[1:]
        left = np.divide(after, before, np.zeros(len(after)), where=before > 0)
        chances = [None, *np.clip(1 - left, 0, 1).tolist()]
        columns = zip(times, survival.tolist(), *ends.tolist(), chances, strict=True)
        rows += [[*_which(fit).values(), cycle, *row] for cycle, row in enumerate(columns)]
    heads = ("cycle", f"time_{run.unit.value}", "survival", "lower", "upper", "event_chance")
    return Table(("arm", "fit", "model", *heads), rows)


def cycle_draws_table(run: StoredRun, fit: Row) -> Table:
    """A row for each cycle, and a column for each draw."""
    draws = _draws(run, fit).T
    rows = zip(_times(run).tolist(), draws.round(10).tolist(), strict=True)
    heads = (f"draw_{number + 1}" for number in range(draws.shape[1]))
    return Table(
        ("cycle", f"time_{run.unit.value}", *heads),
        [[cycle, time, *values] for cycle, (time, values) in enumerate(rows)],
    )
