"""Kinds of analysis, and of pool."""

from enum import StrEnum


class AnalysisKind(StrEnum):
    SCORES = "scores"
    ROBUSTNESS = "robustness"
    VALIDATION = "validation"
    FORMULAS = "formulas"
    POPULATION = "population"
    SIMULATIONS = "simulations"
    NETWORK = "network"
    FORECAST = "forecast"
    SURVIVAL = "survival"


class AnalysisState(StrEnum):
    RUNNING = "running"
    DONE = "done"
    CANCELLED = "cancelled"
    FAILED = "failed"
    CLEARED = "cleared"  # Of its inputs and results, by a withdrawal.


SEED_DISTANCE = "seed_distance"

SCHEME_LABELS = {
    "equal": "Equal",
    "user": "User",
    "global_no_cutoff": "Global, no cut-off",
    "global": "Global",
    "item": "Item",
    SEED_DISTANCE: "Seed distance",
}


def pool_label(scheme: str) -> str:
    """For a legend or a row, among pools that differ only in their weights."""
    return f"{SCHEME_LABELS[scheme]} pool"


def weights_name(scheme: str) -> str:
    """For the middle of a sentence."""
    own = {
        "global_no_cutoff": "global weights with no cut-off",
        SEED_DISTANCE: "seed-distance weights",
    }
    return own.get(scheme, f"{scheme} weights")
