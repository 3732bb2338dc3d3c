"""The weighted mean of the experts' CDFs, exactly, and its quantiles.

A mean of piecewise linear CDFs is straight between the quantiles of all the experts, so its
values on that grid describe it in full.
"""

from functools import cached_property

import numpy as np

from app.stats.classical.answers import TIE, Answers, Floats, Ints, Mask

# The numbers in one working array. Small blocks bound memory and stay in the processor's cache.
BLOCK = 200_000
_CACHED = 4_000_000
_ROUNDING = 1e-13
# Running sums cannot carry the slope of a bin that is narrower than this share of the range.
_STEEP = 1e-18
_ALL = slice(None)


class Grid:
    """`points[question, point]`: the ends of each range and, between them, every quantile.

    Equal quantiles keep a point each, which lets a CDF step straight up at a tie.
    """

    def __init__(self, answers: Answers) -> None:
        self.answers = answers
        # A skipped answer has no weight, so any valid place will do for it.
        filled = np.where(answers.answered, answers.quantiles, answers.lower)
        levels, experts, questions = filled.shape
        self._knots = answers.knots(filled)
        inner = filled.reshape(levels * experts, questions).T
        self._order = np.argsort(inner, axis=1, kind="stable")
        self.points = answers.knots(np.take_along_axis(inner, self._order, 1).T).T.copy()
        widths = np.diff(self._knots, axis=0) / answers.span
        self._tied = widths < TIE
        self._steep = bool(((widths < _STEEP) & ~self._tied).any())
        self._slopes = answers.bin_chances[:, None, None] / np.where(self._tied, np.inf, widths)

    def mix(self, weights: Floats) -> Floats:
        """sum(weight × CDF) as `[case, question, point]`, for `weights[case, expert, question]`.

        The density changes only at a quantile, so running sums give it in linear time.
        """
        if self._steep:
            experts = np.arange(weights.shape[1])[:, None]
            return np.asarray(sum(weights[:, e[0], :, None] * self._cdfs(e) for e in experts))
        ends, starts, ties = self._changes
        weight = weights.reshape(len(weights), -1).take(self._owners, axis=1)
        rise, fall = weight * starts, weight * ends
        rise[..., 0] = np.einsum("ceq,eq->cq", weights, self._slopes[0])
        (risen, rise_error), (fallen, fall_error) = _exact_cumsum(rise), _exact_cumsum(fall)
        density = np.maximum((risen - fallen) + (rise_error - fall_error), 0)
        gains = np.zeros((*weight.shape[:2], self.points.shape[1]))
        gains[..., 1:] = density * (np.diff(self.points) / self.answers.span[:, None])
        gains[..., :-1] += weight * ties
        last = self.answers.bin_chances[-1] * self._tied[-1]
        gains[..., -1] += np.einsum("ceq,eq->cq", weights, last)
        return np.cumsum(gains, axis=-1)

    def cdfs(self, experts: Ints) -> Floats:
        """The CDFs of some experts, as `[expert, question, point]`."""
        if self._knots.shape[1] * self.points.size <= _CACHED:
            return self._all_cdfs.take(experts, axis=0)
        distinct, places = np.unique(experts, return_inverse=True)
        return self._cdfs(distinct).take(places, axis=0)

    def invert(self, mass: Floats, wanted: Mask | slice = _ALL) -> Floats:
        """Quantiles `[level, case, question]` of unscaled CDFs; NaN where there is no mass."""
        cases, questions, size = mass.shape
        flat, total = mass.reshape(-1), mass[wanted, :, -1]
        target = self.answers.levels[:, None, None] * total
        slack = _ROUNDING * target
        reach = target - slack
        first = np.arange(0, flat.size, size).reshape(cases, questions)[wanted]
        # Bisection for the last point short of each level, in all rows at once.
        below = first[None].repeat(len(target), axis=0)
        left = size - 1
        while left > 1:
            half = left // 2
            below += half * (flat[half:].take(below) < reach)
            left -= half
        low, high = flat.take(below), flat[1:].take(below)
        below -= first[:, :1]
        start, end = self.points.take(below), self.points.reshape(-1)[1:].take(below)
        excess = high - target
        # Within rounding of a stated quantile, give that quantile itself.
        excess *= excess > slack
        quantiles: Floats = end - (end - start) * (excess / np.where(total > 0, high - low, np.nan))
        # What is left of a zero after cancellation would pass for a value of its own.
        quantiles[np.abs(quantiles) < _ROUNDING * np.minimum(-start, end)] = 0
        return quantiles

    @cached_property
    def _owners(self) -> Ints:
        """For each point but the last, its place in a flat `[expert, question]` array."""
        _, experts, questions = self._knots.shape
        owners = self._order % experts * questions + np.arange(questions)[:, None]
        return np.concatenate([owners[:, :1], owners], axis=1)

    @cached_property
    def _changes(self) -> Floats:
        """At each point but the last: the slope that ends, the one that starts, and any step."""
        steps = self.answers.bin_chances[:, None, None] * self._tied
        stacked = np.stack([self._slopes[:-1], self._slopes[1:], steps[:-1]])
        questions, inner = self._order.shape
        changes = np.zeros((3, questions, inner + 1))
        places = self._order * questions + np.arange(questions)[:, None]
        changes[..., 1:] = stacked.reshape(3, -1).take(places, axis=1)
        return changes

    @cached_property
    def _runs(self) -> Ints:
        """`[expert, question, bin]`: how many points lie in each bin of an answer."""
        knots, experts, questions = self._knots.shape
        places = np.argsort(self._order, axis=1).reshape(questions, knots - 2, experts) + 1
        return np.diff(places.transpose(2, 0, 1), prepend=0, append=self.points.shape[1])

    @cached_property
    def _all_cdfs(self) -> Floats:
        return self._cdfs(np.arange(self._knots.shape[1]))

    def _cdfs(self, experts: Ints) -> Floats:
        runs = self._runs[experts]

        def spread(values: Floats) -> Floats:
            return np.repeat(values.ravel(), runs.ravel()).reshape(-1, *self.points.shape)

        cdfs = self.points - spread(self._knots[:-1, experts].transpose(1, 2, 0))
        cdfs *= spread((self._slopes[:, experts] / self.answers.span).transpose(1, 2, 0))
        cdfs += spread(np.broadcast_to(np.append(0, self.answers.levels), runs.shape))
        cdfs[..., -1] = 1
        return cdfs


def pool_quantiles(answers: Answers, weights: Floats) -> Floats:
    """Quantiles `[level, case, question]` of the linear pools with `weights[case, expert, q]`."""
    cases, experts, questions = weights.shape
    quantiles = np.full((len(answers.levels), cases, questions), np.nan)
    step = max(BLOCK // (4 * cases * experts * len(answers.levels)), 1)
    for start in range(0, questions, step):
        block = slice(start, start + step)
        grid = Grid(answers.select(block))
        quantiles[..., block] = grid.invert(grid.mix(weights[..., block]))
    return quantiles


def _exact_cumsum(values: Floats) -> tuple[Floats, Floats]:
    """Running sums and what rounding took from them (Knuth's two-sum).

    Without the second part, the steep slope of one very narrow answer would leave a residue that
    swamps the gentle slopes after it.
    """
    sums = np.cumsum(values, axis=-1)
    added = sums[..., 1:] - sums[..., :-1]
    lost = np.zeros_like(sums)
    lost[..., 1:] = (sums[..., :-1] - (sums[..., 1:] - added)) + (values[..., 1:] - added)
    return sums, np.cumsum(lost, axis=-1)
