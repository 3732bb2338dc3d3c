"""What the columns of features' tables can hold. They stay with the schema, so that any
stored study opens."""

from enum import StrEnum


class Scale(StrEnum):
    PERCENT = "percent"
    PROPORTION = "proportion"
    NON_NEGATIVE = "non-negative"
    PLAIN = "plain"
    LOG = "log"


class Showing(StrEnum):
    """What experts see beside a question about a series or a trial, from least to most."""

    NOTHING = "nothing"
    HISTORY = "history"
    FORECAST = "history and forecast"
    CURVE = "curve"
    # In a round, it is shown only to those who have answered before. Others see the curve.
    SCENARIO = "curve and scenario"


class TimeUnit(StrEnum):
    DAYS = "days"
    WEEKS = "weeks"
    MONTHS = "months"
    YEARS = "years"


class Endpoint(StrEnum):
    """What a trial's event is."""

    DEATH = "death"
    PROGRESSION = "progression or death"
    OTHER = "other"


class EvidenceState(StrEnum):
    PROPOSED = "proposed"
    ACCEPTED = "accepted"
    DECLINED = "declined"


class MailState(StrEnum):
    WAITING = "waiting"
    SENT = "sent"  # The mail server took it.
    FAILED = "failed"
    SKIPPED = "skipped"  # It was no longer wanted when its turn came.
    CANCELLED = "cancelled"
