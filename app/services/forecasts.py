"""Every model's forecast of one series, in the series' own unit. No database."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING

import numpy as np
from scipy.special import expit, logit, ndtr, ndtri

from app.domain.limits import MAX_MAGNITUDE
from app.domain.panel import level_column
from app.domain.quantity import Quantity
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
_ANY = Quantity()

QUANTILE_COLUMNS = tuple(map(level_column, LEVELS))


@dataclass(frozen=True, eq=False)
class Forecast:
    """`mean` and `sd` are for each year after `last`. They and the measures of fit are on the
    modelled scale. The normal that they describe is truncated at the limits of `quantity`."""

    fitted: str
    scale: Scale
    quantity: Quantity
    last: int
    mean: Floats
    sd: Floats
    aicc: float
    mase: float
    sse: float

    def quantiles(self, year: int, levels: Sequence[float] = LEVELS) -> Floats:
        from scipy.stats import truncnorm

        mean, sd = self._normal(year)
        lower, upper = self._limits()
        scores: Floats = ndtri(levels)
        # Within rounding of no spread, there is nothing to share out between the limits.
        if lower < upper and (sd * 1e6 > max(lower - mean, mean - upper, 0)):
            scores = np.asarray(truncnorm.ppf(levels, (lower - mean) / sd, (upper - mean) / sd))
        return np.clip(_in_unit(mean + sd * scores, self.scale), *self.quantity.support)

    def chance_outside(self, year: int) -> float:
        """What the model itself puts beyond the limits."""
        (mean, sd), (lower, upper) = self._normal(year), self._limits()
        if not sd:
            return float(not lower <= mean <= upper)
        return float(ndtr((lower - mean) / sd) + ndtr((mean - upper) / sd))

    def _normal(self, year: int) -> tuple[float, float]:
        step = year - self.last - 1
        return float(self.mean[step]), float(self.sd[step])

    def _limits(self) -> tuple[float, float]:
        """On the modelled scale, and infinite where that scale keeps to them by itself."""
        lower, upper = self.quantity.support
        if self.scale in WHOLES:
            # Such a forecast can reach 0, which a question on a log scale cannot.
            binds = lower > 0 or self.quantity.log, upper < WHOLES[self.scale]
        else:
            binds = self.scale is Scale.PLAIN or lower > 0, True
        with np.errstate(invalid="ignore", divide="ignore"):
            low, high = _modelled(np.array([lower, upper]), self.scale).tolist()
        return low if binds[0] else -math.inf, high if binds[1] else math.inf


def _modelled(values: Floats, scale: Scale) -> Floats:
    if scale in WHOLES:
        return np.asarray(logit(_MARGIN + (1 - 2 * _MARGIN) * values / WHOLES[scale]))
    return np.log(values) if scale is Scale.LOG else values


def _in_unit(values: Floats, scale: Scale) -> Floats:
    if scale in WHOLES:
        shares = (expit(values) - _MARGIN) / (1 - 2 * _MARGIN)
        return np.asarray(WHOLES[scale] * np.clip(shares.round(15), 0, 1))
    if scale is Scale.LOG:
        return np.exp(np.clip(values, -math.log(MAX_MAGNITUDE), math.log(MAX_MAGNITUDE)))
    return values


def forecast_series(
    history: Observations, scale: Scale, year: int, quantity: Quantity = _ANY
) -> tuple[dict[str, Forecast], list[str]]:
    """Each model's forecasts up to `year`, within the limits of `quantity`, and notes on gaps and
    on the models that are left out or that run past a limit."""
    from app.stats.forecasts.models import mase

    check_observations(history, scale)
    last = max(history)
    yearly = np.array([history.get(y, np.nan) for y in range(min(history), last + 1)])
    series = _modelled(yearly, scale)
    fits, notes = {}, []
    for model, fit in _fits(series, year - last):
        if isinstance(fit, str):
            notes.append(f"“{MODEL_LABELS[model]}” is left out: {fit}.")
        else:
            measures = fit.aicc, mase(series, fit.errors), fit.sse
            fits[model] = Forecast(fit.name, scale, quantity, last, fit.mean, fit.sd, *measures)
    if beyond := [MODEL_LABELS[m] for m, fit in fits.items() if fit.chance_outside(year) > 0.5]:
        notes.append(
            f"Most of the chance for {year} lies beyond a limit under “{'”, “'.join(beyond)}”. "
            "Only the part within the limits is kept, so the range may be far too narrow."
        )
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
