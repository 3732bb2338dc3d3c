"""Sessions and the states of their rounds."""

from enum import StrEnum


class SessionKind(StrEnum):
    PANEL = "panel"
    INTERVIEW = "interview"
    SELF_PACED = "self_paced"
    IMPORTED = "imported"


class RoundState(StrEnum):
    WAITING = "waiting"
    OPEN = "open"
    CLOSED = "closed"
    REVEALED = "revealed"


class Move(StrEnum):
    """What a facilitator can do with the current question."""

    OPEN = "open"
    CLOSE = "close"
    REOPEN = "reopen"
    REVEAL = "reveal"
    SHOW_REALIZATION = "show_realization"
    ASK_AGAIN = "ask_again"
    NEXT = "next"


def moves(state: RoundState, *, seed: bool, realization_to_show: bool, last: bool) -> list[Move]:
    """The moves on offer, the obvious one first.

    A seed's obvious sequel is the next question: a reveal makes its answers final, and teaches the
    panel something before the other seeds.
    """
    onward = [] if last else [Move.NEXT]
    match state:
        case RoundState.WAITING:
            return [Move.OPEN, *onward]
        case RoundState.OPEN:
            return [Move.CLOSE]
        case RoundState.CLOSED:
            first = [*onward, Move.REVEAL] if seed else [Move.REVEAL, *onward]
            return [*first, Move.REOPEN, Move.ASK_AGAIN]
        case RoundState.REVEALED:
            truth = [Move.SHOW_REALIZATION] if realization_to_show else []
            return [*onward, *truth, *([] if seed else [Move.ASK_AGAIN])]
