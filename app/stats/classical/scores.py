"""Statistical accuracy and information, for experts and pools alike."""

from dataclasses import dataclass

import numpy as np
from scipy.special import chdtrc, xlogy

from app.stats.classical.answers import TIE, Answers, Floats, Ints, Mask
from app.stats.crps import crps_accuracy

# Values closer than this share of their own size differ by rounding alone. A share of the range
# would not do: one expert's 1e12 would then move everyone's realizations to other bins.
ROUNDING = 1e-13
# The share of the range that a bin with no width counts as. Stated ties are parted before this.
_NO_WIDTH = 1e-9
# Smaller accuracies count as 0: products of them would lose their digits to underflow.
SMALLEST = 1e-280


@dataclass(frozen=True)
class Rules:
    crps: bool = False
    overshoot: float = 0.1
    power: float = 1.0
    include_dropouts: bool = False


@dataclass(frozen=True, eq=False)
class Marks:
    """How each answer `[..., question]` fared. `miss` is (2v - 1)², and only CRPS needs it."""

    answered: Mask
    information: Floats
    bin: Ints
    miss: Floats | None


@dataclass(frozen=True, eq=False)
class Scores:
    """Scores over a set of seeds, NaN where there are none. `counts` is `[bin, ...]`."""

    accuracy: Floats
    information: Floats
    counts: Ints

    @property
    def combined(self) -> Floats:
        return self.accuracy * self.information


def mark(answers: Answers, quantiles: Floats, rules: Rules) -> Marks:
    """Mark `quantiles[level, ..., question]` on the ranges and realizations of `answers`.

    Information is sum(p ln(p / w)), with p a bin's probability and w its share of the range
    (Colson et al. 2019). A realization equal to a quantile falls in the lower bin.
    """
    chances = answers.bin_chances
    knots = answers.knots(quantiles)
    widths = knots[1:] - knots[:-1]
    widths /= answers.span
    widths[widths < TIE] = _NO_WIDTH
    miss = None
    if rules.crps:
        passed = np.clip((answers.realizations - knots[:-1]) / answers.span / widths, 0, 1)
        miss = (2 * np.einsum("b,b...->...", chances, passed) - 1) ** 2
    spread = np.einsum("b,b...->...", chances, np.log(widths, out=widths))
    information = np.maximum(chances @ np.log(chances) - spread, 0)
    bins = (quantiles < answers.realizations - ROUNDING * np.abs(answers.realizations)).sum(axis=0)
    return Marks(~np.isnan(quantiles[0]), information, bins, miss)


def mean_where(values: Floats, use: Mask) -> Floats:
    """The mean of the used values along the last axis; NaN where none is used."""
    count = use.sum(axis=-1)
    mean: Floats = np.where(use, values, 0).sum(axis=-1) / np.where(count > 0, count, np.nan)
    return mean


def score(marks: Marks, seeds: Mask, size: Floats | float, chances: Floats, rules: Rules) -> Scores:
    """Score over the answered ones among `seeds[..., question]`.

    Accuracy is the chi-square survival function, with one degree of freedom for each level, of
    2 N power sum(s ln(s / p)), where s is the share of realizations in a bin (Colson et al. 2019).
    N is `size`, or the number of seeds answered if that is smaller.
    """
    use = marks.answered & seeds
    counts = _count_bins(marks.bin, use, len(chances))
    answered = counts.sum(axis=0)
    if marks.miss is not None:
        accuracy = crps_accuracy(np.where(use, marks.miss, 0).sum(axis=-1), answered)
    else:
        shares = np.moveaxis(counts, 0, -1) / np.where(answered > 0, answered, np.nan)[..., None]
        divergence = np.maximum(xlogy(shares, shares / chances).sum(axis=-1), 0)
        statistic = 2 * np.minimum(size, answered) * rules.power * divergence
        accuracy = chdtrc(len(chances) - 1, statistic)
    accuracy[accuracy < SMALLEST] = 0
    return Scores(accuracy, mean_where(marks.information, use), counts)


def score_experts(
    marks: Marks, seeds: Mask, experts: Mask, chances: Floats, rules: Rules
) -> tuple[Scores, Floats]:
    """Scores `[case, expert]` on `seeds[case, question]`, and each case's N.

    N is the fewest seeds that a scored expert answered. One who answered under half of the seeds
    would flatten everyone's score that way, so is not scored (NaN) unless the rules say so.
    """
    use = marks.answered & seeds[:, None, :] & experts[:, :, None]
    answered = use.sum(axis=2)
    scored = answered > 0
    if not rules.include_dropouts:
        scored &= 2 * answered >= use.any(axis=1).sum(axis=1, keepdims=True)
    size = np.where(scored, answered, np.inf).min(axis=1, initial=np.inf)
    scores = score(marks, use, size[:, None], chances, rules)
    scores.accuracy[~scored] = np.nan
    return scores, size


def _count_bins(bins: Ints, use: Mask, count: int) -> Ints:
    shape = use.shape[:-1]
    rows = int(np.prod(shape))
    cells = np.where(use, bins, count) * rows + np.arange(rows).reshape(*shape, 1)
    return np.bincount(cells.ravel(), minlength=(count + 1) * rows).reshape(count + 1, *shape)[:-1]
