"""The rule that picks the leading model. No database.

One model leads in all arms, so that a difference does not come from a change of shape.
"""

import math
from collections.abc import Mapping, Sequence

from app.domain.table import Table
from app.features.survival.analysis.arm_fits import ArmFits
from app.features.survival.stats.families import MODELS

# Models whose AICs are no further apart than this are about equally well supported.
NEAR = 2


def total_aics(arms: Sequence[ArmFits]) -> dict[str, float]:
    """Of the models that converged in the most arms, since only their totals can be compared."""
    found = {key: [each.aic for arm in arms if (each := arm.get(arm.fit, key))] for key in MODELS}
    most = max(map(len, found.values()))
    return {key: math.fsum(aics) for key, aics in found.items() if len(aics) == most}


def _near_lowest(totals: Mapping[str, float]) -> list[str]:
    return [key for key, total in totals.items() if total <= min(totals.values()) + NEAR]


def leading_model(totals: Mapping[str, float]) -> str:
    return min(_near_lowest(totals), key=lambda key: (MODELS[key].size, totals[key]))


def totals_table(totals: Mapping[str, float]) -> Table:
    """Lowest first. A total of 0 is that of no arm, where no model that stands converged."""
    near = _near_lowest(totals)
    return Table(
        ("model", "parameters", "total_aic", "near_lowest"),
        [
            [key, MODELS[key].size, totals[key], int(key in near)]
            for key in sorted(totals, key=totals.__getitem__)
            if totals[key]
        ],
    )
