"""The peer's half of `classical.py`. It runs in Anduryl's own environment, never in ours.

Reads one JSON request a line, and replies with the seconds that the computation took and its
results. Reading the files is not timed.
"""

import json
import sys
import time
import warnings
from contextlib import contextmanager, nullcontext
from functools import cache
from unittest.mock import patch

import anduryl
from anduryl.core import experts

POOLS = {
    "equal": ("equal", 0.0),
    "global_no_cutoff": ("global", 0.0),
    "global": ("global", None),
    "item": ("item", None),
}


def four_pools(project):
    start = time.perf_counter()
    for name, (weights, cutoff) in POOLS.items():
        project.calculate_decision_maker(weights, 0.1, name, alpha=cutoff)
    seconds = time.perf_counter() - start
    rated = project.experts
    scores = zip(rated.calibration.tolist(), rated.info_real.tolist(), strict=True)
    return seconds, dict(zip(rated.ids, scores, strict=True))


def seeds_out(project, up_to):
    start = time.perf_counter()
    project.calculate_item_robustness("global", 0.1, max_exclude=up_to, min_exclude=1)
    seconds = time.perf_counter() - start
    found = project.main_results.item_robustness
    return seconds, {"|".join(out): (row[2], row[1]) for out, row in found.items() if out}


@contextmanager
def aligned(project):
    """Set aside the three known ways in which Anduryl departs from us. Never used for timing."""
    plain_chi_square, plain_weights = experts.chi2cdf, project.experts.calculate_weights

    @cache
    def chi_square(x, df):
        # Equal statistics give equal accuracies, and the continued fraction converges.
        return plain_chi_square(float(f"{x:.10g}"), df, 5000)

    def weights(overshoot, alpha, **others):
        # Anduryl passes over a pool whose own accuracy is below its cut-off. Excalibur does not.
        return plain_weights(overshoot=overshoot, alpha=None, **others)

    # A realization that equals a pooled quantile stays in the lower bin, whatever the rounding.
    truths = project.items.realizations
    truths -= 1e-11 * (abs(truths) + (truths == 0))
    with (
        patch.object(experts, "chi2cdf", chi_square),
        patch.object(project.experts, "calculate_weights", weights),
    ):
        yield


def main():
    warnings.simplefilter("ignore")
    replies, sys.stdout = sys.stdout, sys.stderr
    for line in sys.stdin:
        dtt, rls, up_to, align = json.loads(line)
        project = anduryl.Project()
        project.io.load_excalibur(dtt, rls)
        with aligned(project) if align else nullcontext():
            reply = seeds_out(project, up_to) if up_to else four_pools(project)
        print(json.dumps(reply), file=replies, flush=True)


if __name__ == "__main__":
    main()
