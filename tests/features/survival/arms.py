"""Arms to fit, and the seven models as SciPy defines them."""

from functools import cache

import numpy as np
from scipy import stats

from app.features.survival.stats.patients import Patients
from tests.reference import expected_rows


@cache
def colon(arm):
    rows = [row for row in expected_rows("survival/colon_2_years.csv") if row["arm"] == arm]
    return Patients.of([float(row["time"]) for row in rows], [int(row["event"]) for row in rows])


def cut(times, at):
    return Patients.of(np.minimum(times, at), times <= at)


def evenly(distribution, count):
    return distribution.ppf((np.arange(count) + 0.5) / count)


# An invented arm: 120 patients in whole months, of whom 27 die within two years.
ARM = cut(np.ceil(evenly(stats.weibull_min(1.3, scale=5.7), 120) * 12) / 12, 2)


class NegativeGompertz:
    """SciPy's has only positive shapes."""

    def __init__(self, shape, rate):
        self.shape, self.rate = shape, rate

    def logsf(self, t):
        return -self.rate / self.shape * np.expm1(self.shape * t)

    def logpdf(self, t):
        return np.log(self.rate) + self.shape * t + self.logsf(t)


def _stacy(mu, sigma, Q):
    return stats.gengamma(Q**-2.0, Q / sigma, scale=np.exp(mu + sigma / Q * np.log(Q**2)))


SCIPY = {
    "exponential": lambda rate: stats.expon(scale=1 / rate),
    "weibull": lambda shape, scale: stats.weibull_min(shape, scale=scale),
    "gamma": lambda shape, rate: stats.gamma(shape, scale=1 / rate),
    "gompertz": NegativeGompertz,
    "loglogistic": lambda shape, scale: stats.fisk(shape, scale=scale),
    "lognormal": lambda meanlog, sdlog: stats.lognorm(sdlog, scale=np.exp(meanlog)),
    "generalised_gamma": _stacy,
}


def log_likelihood(model, patients):
    """A model whose parameters end in an axis of length 1 gives a value for each set of them."""
    had, left = patients.events > 0, patients.censored > 0
    with np.errstate(all="ignore"):
        events = model.logpdf(patients.times[had]) * patients.events[had]
        censored = model.logsf(patients.times[left]) * patients.censored[left]
    return np.nan_to_num(events.sum(axis=-1) + censored.sum(axis=-1), nan=-np.inf)


def weibull_grid(patients, beliefs, shapes, shares):
    """Brute force over shapes and survival at 5 years: the models, and the log of likelihood times
    each belief's own density."""
    shape, share = (each.reshape(-1, 1) for each in np.meshgrid(shapes, shares))
    models = stats.weibull_min(shape, scale=5 / (-np.log(share)) ** (1 / shape))
    return models, log_evidence(models, patients, beliefs)


def log_evidence(model, patients, beliefs):
    with np.errstate(all="ignore"):
        return log_likelihood(model, patients) + sum(
            np.log(b.distribution.pdf(np.exp(model.logsf(np.array([b.time])))[..., 0] * b.whole))
            for b in beliefs
        )
