"""What speaks against a run's leading model. Nothing here changes a number."""

from collections.abc import Iterator
from itertools import pairwise

from app.domain.numbers import percent
from app.features.survival.analysis.stored_run import Row, StoredRun
from app.features.survival.report.answer import headline_rows
from app.features.survival.report.words import (
    POPULATION_FAULTS,
    about,
    from_times,
    length,
    percent_span,
    times_in_words,
)
from app.report.blocks import in_a_list

# Survivals that are closer than this count as level.
_LEVEL = 0.005
# Of the 95% interval's width. The mean of 1,000 draws has an error of under a hundredth of it.
_MATERIAL = 0.1


def _leading(run: StoredRun, table: str, arm: Row) -> list[Row]:
    return run.rows(table, arm=arm["arm"], fit=arm["fit"], model=run.leading)


def crossings(gaps: dict[float, float]) -> Iterator[float]:
    """The times at which a gap between two curves goes from clearly one sign to the other."""
    clear = [time for time, gap in gaps.items() if abs(gap) >= _LEVEL]
    for start, end in pairwise(clear):
        if gaps[start] * gaps[end] < 0:
            a, b = next((a, b) for a, b in pairwise(gaps) if a >= start and gaps[b] * gaps[end] > 0)
            yield a + (b - a) * gaps[a] / (gaps[a] - gaps[b])


def _order(run: StoredRun, arm: Row, reference: Row) -> Iterator[str]:
    own, other = (_leading(run, "curves", each) for each in (arm, reference))
    if not (own and other):
        return
    gaps = {a["time"]: a["survival"] - b["survival"] for a, b in zip(own, other, strict=True)}
    names, end = (arm["arm"], reference["arm"]), min(arm["end"], reference["end"])
    if crossed := [time for time in crossings(gaps) if end < time < run.about["horizon"]]:
        yield f"The curves of {in_a_list(names)} cross at {about(crossed[0], run.unit)}."
    medians, others = (dict(run.values("results", "time q50", arm=name)) for name in names)
    expected = {time: medians[time] - others[time] for time in medians if time in others}
    for sign, (upper, lower) in ((1, names), (-1, names[::-1])):
        if times := [
            t for t, gap in expected.items() if sign * gap >= _LEVEL and gap * gaps[t] < 0
        ]:
            yield (
                f"At {times_in_words(times, run.unit)} the experts' medians put {upper} above "
                f"{lower}, and the curves do the opposite."
            )


def _beyond_experts(run: StoredRun, arm: Row) -> Iterator[str]:
    """At the first time, informing or not, at which the curve is outside their 90% range."""
    curve = {row["time"]: row["survival"] for row in _leading(run, "curves", arm)}
    for result in run.rows("results", arm=arm["arm"]) if curve else ():
        survival = curve[result["time"]]
        if not result["q5"] - _LEVEL <= survival <= result["q95"] + _LEVEL:
            own = percent(survival) if survival >= 0.001 else "under 0.1%"
            yield (
                f"For {arm['arm']} it gives {own} at {times_in_words([result['time']], run.unit)}, "
                f"outside the experts' 90% range of {percent_span(result['q5'], result['q95'])}."
            )
            return


def _implausible(run: StoredRun) -> Iterator[str]:
    arms = {arm["arm"]: arm for arm in run.arms}
    for name in run.compared:
        yield from _order(run, arms[name], arms[run.reference])
    fits = {name: _leading(run, "fits", arm)[0] for name, arm in arms.items()}
    for column, fault in POPULATION_FAULTS.items():
        times = {name: fit[column] for name, fit in fits.items() if fit[column] is not None}
        if within := {name: time for name, time in times.items() if time < run.about["horizon"]}:
            yield f"{fault} for {from_times(within, run.unit)}."
    for arm in run.arms:
        yield from _beyond_experts(run, arm)


def _draws_apart(run: StoredRun) -> Iterator[str]:
    named = [(name, rows.get(run.leading)) for name, rows in headline_rows(run)]
    if run.compared:
        named += [(a["arm"], row) for a in run.arms for row in _leading(run, "restricted-means", a)]
    horizon = run.about["horizon"]
    apart = [
        f"{length(row['mean_of_draws'], horizon)} for {name} (estimate "
        f"{length(row['estimate'], horizon)})"
        for name, row in named
        if row
        and row["lower"] is not None
        and abs(row["mean_of_draws"] - row["estimate"]) > _MATERIAL * (row["upper"] - row["lower"])
    ]
    if apart:
        yield (
            f"The draws, which a formula model uses, average {in_a_list(apart)}. An estimate comes "
            "from the one curve that fits best. The draws cover every curve that the evidence "
            "allows, and here those reach further to one side of it."
        )


def _evidence(run: StoredRun) -> Iterator[str]:
    alone = [arm["arm"] for arm in run.arms if arm["fit"] == "plain"]
    if len(alone) == len(run.arms):
        yield (
            "The plain models stand alone, because no result from the experts informs them. Beyond "
            "the trial, these numbers rest on the model's shape and nothing else."
        )
    elif alone:
        yield f"No result from the experts informs {in_a_list(alone)}, so plain models stand there."
    if any(len(run.rows("results", arm=arm["arm"], informs="yes")) > 1 for arm in run.arms):
        yield "Several times from one panel count as independent, so intervals may be too narrow."


def cautions(run: StoredRun) -> Iterator[str]:
    """Paragraphs."""
    if faults := [*_implausible(run)]:
        yield " ".join(["Take care with this model.", *faults])
    yield from _draws_apart(run)
    if said := [*_evidence(run)]:
        yield " ".join(said)
