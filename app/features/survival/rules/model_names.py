"""What a survival model is called within a sentence."""

from app.features.survival.stats.families import MODELS

_NAMED_AFTER_PEOPLE = ("weibull", "gompertz")


def in_a_sentence(model: str) -> str:
    label = MODELS[model].label
    return label if model in _NAMED_AFTER_PEOPLE else label.lower()
