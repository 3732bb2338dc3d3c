"""The settings that a result states."""

from enum import StrEnum


class Setting(StrEnum):
    """The value is the label that is shown. A stored result holds the name, in lower case."""

    RESULT = "Result"
    WEIGHTS_IN_VIEW = "Weights in view"
    WEIGHTS = "Weights"
    ACCURACY = "Accuracy"
    CUTOFF = "Cut-off"
    OVERSHOOT = "Overshoot"
    CALIBRATION_POWER = "Calibration power"
    DROPOUTS = "Drop-outs"
    DEPENDENCE_CUTOFF = "Dependence cut-off"
    SUBGROUP = "Subgroup"
    EXPERTS_LEFT_OUT = "Experts left out"
    SEEDS_LEFT_OUT = "Seeds left out"
    USER_WEIGHTS = "User weights"
    RANDOM_SEED = "Random seed"
    RANDOM_SEED_FOR_SEED_DISTANCE = "Random seed for seed distance"
    DRAWS = "Draws"
    RUNS = "Runs"
    POOL = "Pool"
    POOLING = "Pooling"
    ANSWERS = "Answers"
    COPULA = "Copula"
    THRESHOLD = "Threshold"
    PEOPLE = "People"
    POPULATION = "Population"
    OUTCOME = "Outcome"
    VALUE = "Value"
    YEARS_SCORED = "Years scored"
    HORIZON = "Horizon"
    CYCLE = "Cycle"


StatedSetting = tuple[Setting, str]
