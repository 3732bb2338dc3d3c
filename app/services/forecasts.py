"""Every model's forecast of one series, in the series' own unit. No database."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING

import numpy as np
from scipy.special import expit, logit, ndtri

from app.domain.limits import MAX_MAGNITUDE
from app.domain.panel import level_column
from app.domain.series import MODEL_LABELS, WHOLES, Observations, Scale, check_observations
from app.domain.table import Cell, Table
from app.stats.classical.answers import Floats
from app.stats.forecasts.verification import LEVELS

if TYPE_CHECKING:
    from app.stats.forecasts.models import Fit

# Keeps the logits of 0% and 100% finite.
_MARGIN = 0.001
# The fewest observations with which each model has an AICc.
_NEEDED = {"ets_level": 5, "ets_trend": 7, "ets_damped": 8, "arima": 5}

QUANTILE_COLUMNS = tuple(map(level_column, LEVELS))


@dataclass(frozen=True, eq=False)
class Forecast:
    """`mean` and `sd` are for each year after `last`. All is on the modelled scale."""

    fitted: str
    scale: Scale
    last: int
    mean: Floats
    sd: Floats
    aicc: float
    mase: float
    sse: float

    def quantiles(self, year: int, levels: Sequence[float] = LEVELS) -> Floats:
        step = year - self.last - 1
        values: Floats = self.mean[step] + self.sd[step] * ndtri(levels)
        if self.scale in WHOLES:
            shares = (expit(values) - _MARGIN) / (1 - 2 * _MARGIN)
            return WHOLES[self.scale] * np.clip(shares.round(15), 0, 1)
        if self.scale is Scale.LOG:
            return np.exp(np.clip(values, -math.log(MAX_MAGNITUDE), math.log(MAX_MAGNITUDE)))
        return values


def _modelled(history: Observations, scale: Scale) -> Floats:
    values = np.array([history.get(y, np.nan) for y in range(min(history), max(history) + 1)])
    if scale in WHOLES:
        return np.asarray(logit(_MARGIN + (1 - 2 * _MARGIN) * values / WHOLES[scale]))
    return np.log(values) if scale is Scale.LOG else values


def forecast_series(
    history: Observations, scale: Scale, year: int
) -> tuple[dict[str, Forecast], list[str]]:
    """Each model's forecasts up to `year`, and notes on gaps and on the models left out."""
    from app.stats.forecasts.models import mase

    check_observations(history, scale)
    series, last = _modelled(history, scale), max(history)
    fits, notes = {}, []
    for model, fit in _fits(series, year - last):
        if isinstance(fit, str):
            notes.append(f"“{MODEL_LABELS[model]}” is left out: {fit}.")
        else:
            measures = fit.aicc, mase(series, fit.errors), fit.sse
            fits[model] = Forecast(fit.name, scale, last, fit.mean, fit.sd, *measures)
    if fits and len(set(history.values())) == 1:
        notes.append("The history never changes, so its forecast has no range. Do not rely on it.")
    if gaps := [str(y) for y in range(min(history), last) if y not in history]:
        notes.append(
            f"No value for {', '.join(gaps[:12])}{' and others' * (len(gaps) > 12)}. The level and "
            "trend models bridge a gap with a straight line, and ARIMA passes over it."
        )
    return fits, notes


def _fits(series: Floats, ahead: int) -> Iterator[tuple[str, "Fit | str"]]:
    """Each model's fit, or why there is none."""
    from app.stats.forecasts.models import arima, combined, smoothing

    count, smoothed, differenced = int(np.isfinite(series).sum()), [], None
    for model, needed in _NEEDED.items():
        if count < needed:
            yield model, f"it needs {needed} observations, and the history has {count}"
        elif model != "ets_level" and np.nanmin(series) == np.nanmax(series):
            yield model, "the history never changes"
        elif model == "arima":
            differenced = arima(series, ahead)
            yield model, differenced or "no order could be fitted"
        else:
            trend, damped = model != "ets_level", model == "ets_damped"
            smoothed.append(smoothing(series, ahead, trend=trend, damped=damped))
            yield model, smoothed[-1]
    if smoothed and differenced:
        yield "combined", combined(min(smoothed, key=lambda fit: fit.aicc), differenced)
    else:
        yield "combined", "it needs the level model and ARIMA"


def forecast_table(forecasts: dict[str, Forecast], years: Sequence[int]) -> Table:
    rows: list[list[Cell]] = [
        [model, year, *f.quantiles(year).tolist(), f.aicc, f.mase, f.sse, f.fitted]
        for model, f in forecasts.items()
        for year in years
    ]
    return Table(["model", "year", *QUANTILE_COLUMNS, "aicc", "mase", "sse", "fitted"], rows)
