"""Stated quantiles as piecewise linear CDFs on each question's range."""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float64]
Ints = NDArray[np.int64]
Mask = NDArray[np.bool_]

# A bin narrower than this share of the range is a tie: a step in the CDF.
TIE = 1e-280


@dataclass(frozen=True, eq=False)
class Answers:
    """`quantiles[level, expert, question]`, NaN where unanswered, and each question's range.

    Questions on a log scale come as logarithms. A target's realization is NaN.
    """

    levels: Floats
    quantiles: Floats
    realizations: Floats
    lower: Floats
    upper: Floats

    @cached_property
    def answered(self) -> Mask:
        answered: Mask = ~np.isnan(self.quantiles[0])
        return answered

    @cached_property
    def asked(self) -> Mask:
        """The questions with at least one answer."""
        return np.asarray(self.answered.any(axis=0))

    @cached_property
    def seeds(self) -> Mask:
        """The questions with a realization and at least one answer."""
        seeds: Mask = ~np.isnan(self.realizations) & self.asked
        return seeds

    @cached_property
    def bin_chances(self) -> Floats:
        # Rounding makes 1 - 0.95 equal 0.05, so that mirrored bin counts score alike.
        return np.diff(self.levels, prepend=0, append=1).round(15)

    @cached_property
    def span(self) -> Floats:
        return self.upper - self.lower

    def select(self, questions: Mask | slice) -> "Answers":
        return Answers(
            self.levels,
            np.ascontiguousarray(self.quantiles[:, :, questions]),
            self.realizations[questions],
            self.lower[questions],
            self.upper[questions],
        )

    def among(self, experts: Mask) -> "Answers":
        """Some of the experts, on the ranges of all."""
        return replace(self, quantiles=self.quantiles[:, experts])

    def knots(self, quantiles: Floats) -> Floats:
        """`quantiles[level, ..., question]` with the two ends of the range added."""
        knots = np.empty((len(quantiles) + 2, *quantiles.shape[1:]))
        knots[0], knots[1:-1], knots[-1] = self.lower, quantiles, self.upper
        return knots


def on_ranges(levels: Floats, quantiles: Floats, realizations: Floats, overshoot: float) -> Answers:
    """Give each question the range of its answers and realization, widened at both ends.

    With least value L and greatest U, the range is L - k(U - L) to U + k(U - L) for overshoot k.
    """
    least = np.fmin(np.fmin.reduce(quantiles[0], axis=0, initial=np.nan), realizations)
    most = np.fmax(np.fmax.reduce(quantiles[-1], axis=0, initial=np.nan), realizations)
    least, most = np.nan_to_num(least), np.nan_to_num(most)
    # Where every value is the same, any width gives the same scores and pooled quantiles.
    width = np.where(most - least > 1e-200, most - least, np.maximum(np.abs(most), 1))
    margin = overshoot * width
    return Answers(levels, quantiles, realizations, least - margin, most + margin)
