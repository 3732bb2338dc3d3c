"""What `calibrant survival` prints."""

from collections.abc import Iterator, Mapping, Sequence

from app.domain.table import Cell, Table
from app.features.survival.stats.beliefs import Belief
from app.features.survival.stats.families import MODELS
from app.features.survival.stats.fitting import NotFitted, fit_model
from app.features.survival.stats.likelihood import time_for_events_at_zero
from app.features.survival.stats.patients import Patients

_COLUMNS = ("arm", "model", "time", "survival", "log_likelihood", "aic", "fit", "parameters")


def fits_table(
    arms: Mapping[str, Patients], times: Sequence[float], beliefs: Mapping[str, Sequence[Belief]]
) -> tuple[Table, list[str]]:
    """The table and its notes. An arm that has beliefs has only its informed models."""
    rows: list[list[Cell]] = []
    notes: list[str] = []
    for arm, patients in arms.items():
        notes += _cautions(arm, patients, beliefs[arm])
        for key in MODELS:
            fitted = fit_model(key, patients, beliefs[arm])
            if isinstance(fitted, NotFitted):
                notes.append(f"“{arm}” has no {key} model. {fitted.reason}")
                continue
            if missed := " and ".join(f"{time:g}" for time in fitted.missed):
                notes.append(
                    f"The {key} model of “{arm}” is outside the belief's central 99% at {missed}."
                )
            kind = "informed" if beliefs[arm] else "plain"
            parameters = "; ".join(f"{name}={value!r}" for name, value in fitted.parameters.items())
            rows += [
                [arm, key, time, survival, fitted.log_likelihood, fitted.aic, kind, parameters]
                for time, survival in zip(times, fitted.survival(times).tolist(), strict=True)
            ]
    return Table(_COLUMNS, rows), notes


def _cautions(arm: str, patients: Patients, beliefs: Sequence[Belief]) -> Iterator[str]:
    if (moved := time_for_events_at_zero(patients)) is not None:
        yield (
            f"“{arm}” has events at time 0, where most models have no density. They are fitted "
            f"as if they came at {moved:g}, half way to the first later time."
        )
    if beliefs:
        yield (
            f"The models of “{arm}” are informed. Their log-likelihood and AIC are those of the "
            "patients alone."
        )
    for belief in beliefs:
        if belief.time <= patients.times[-1]:
            yield (
                f"The belief at {belief.time:g} is within the follow-up of “{arm}”, which ends at "
                f"{patients.times[-1]:g}. If it rests on these patients, they count twice."
            )
