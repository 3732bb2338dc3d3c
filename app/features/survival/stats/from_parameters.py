"""Survival from a model's parameters, as R's flexsurv names them. A stored run keeps its draws in
this form, which does not depend on how the fits are made."""

from collections.abc import Callable, Mapping

import numpy as np
from scipy import special

from app.features.survival.stats import log_gamma
from app.stats.distributions import Floats

_SURVIVAL: dict[str, Callable[..., Floats]] = {
    "exponential": lambda t, rate: np.exp(-rate * t),
    "weibull": lambda t, shape, scale: np.exp(-((t / scale) ** shape)),
    "gamma": lambda t, shape, rate: special.gammaincc(shape, rate * t),
    "gompertz": lambda t, shape, rate: np.exp(-rate * t * special.exprel(shape * t)),
    "loglogistic": lambda t, shape, scale: 1 / (1 + (t / scale) ** shape),
    "lognormal": lambda t, meanlog, sdlog: special.ndtr((meanlog - np.log(t)) / sdlog),
    "generalised_gamma": lambda t, mu, sigma, q: np.exp(
        log_gamma.log_survival((np.log(t) - mu) / sigma, q)
    ),
}


def survival_from(model: str, parameters: Mapping[str, Floats], times: Floats) -> Floats:
    """[curve, time]. A curve is NaN after time 0 if a parameter is, as one that overflowed is."""
    columns = {name.lower(): values[:, None] for name, values in parameters.items()}
    result, later = np.ones((len(next(iter(columns.values()))), len(times))), times > 0
    with np.errstate(all="ignore"):
        result[:, later] = np.minimum(_SURVIVAL[model](times[later], **columns), 1)
    return result
