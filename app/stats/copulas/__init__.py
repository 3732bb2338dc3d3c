"""Dependence between uncertain quantities, from conditional probabilities (Werner et al. 2021).

U and V are X and Y on the probability scale: u = 0.95 is the 95th percentile of X, and X is the
quantity that questions condition on. Only `fit_pairs` imports more than NumPy and scipy.special.
Input that cannot be used raises `Unusable`, whose message is written for the user.
"""

from app.stats.copulas.answers import (
    FURTHER_LEVELS,
    Answers,
    StatedChance,
    further_range,
    step_range,
    tail_range,
)
from app.stats.copulas.calibration import (
    DependenceScores,
    copula_from_probability,
    copula_from_spearman,
    dependence_score,
    dependence_weights,
    expert_copula,
    score_experts,
)
from app.stats.copulas.copula import FAMILIES, INDEPENDENCE, AnyCopula, Copula, Family, Unusable
from app.stats.copulas.fitting import (
    CURVE_LEVELS,
    Candidate,
    CopulaFit,
    fit_answers,
)
from app.stats.copulas.grid import MEETS_WITHIN, GridCopula, implied, largest_miss, meeting
from app.stats.copulas.joint import Contradiction, JointSample, Link, joint_sample
from app.stats.copulas.observed import PairedFit, complete_pairs, fit_pairs

__all__ = [
    "CURVE_LEVELS",
    "FAMILIES",
    "FURTHER_LEVELS",
    "INDEPENDENCE",
    "MEETS_WITHIN",
    "Answers",
    "AnyCopula",
    "Candidate",
    "Contradiction",
    "Copula",
    "CopulaFit",
    "DependenceScores",
    "Family",
    "GridCopula",
    "JointSample",
    "Link",
    "PairedFit",
    "StatedChance",
    "Unusable",
    "complete_pairs",
    "copula_from_probability",
    "copula_from_spearman",
    "dependence_score",
    "dependence_weights",
    "expert_copula",
    "fit_answers",
    "fit_pairs",
    "further_range",
    "implied",
    "joint_sample",
    "largest_miss",
    "meeting",
    "score_experts",
    "step_range",
    "tail_range",
]
