"""Choosing `decline_below` from questions that are known to be answerable or not."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

from bot.errors import BotError

_FOLDS = 5
_LEAST_ANSWERABLE = 10
_LEAST_UNANSWERABLE = 5


@dataclass(frozen=True, slots=True)
class Calibration:
    decline_below: float
    rightly_declined: tuple[bool, ...]
    """For each unanswerable question, under a threshold that was chosen without it."""
    wrongly_declined: tuple[bool, ...]
    """The same for each answerable question."""


def calibrate(
    answerable: Sequence[float], unanswerable: Sequence[float], most_wrongly_declined: float = 0.1
) -> Calibration:
    """From each question's `Draft.confidence`. The outcomes are cross-validated."""
    if len(answerable) < _LEAST_ANSWERABLE or len(unanswerable) < _LEAST_UNANSWERABLE:
        raise BotError(
            f"Calibrating needs at least {_LEAST_ANSWERABLE} cases to answer and "
            f"{_LEAST_UNANSWERABLE} to decline, and there are {len(answerable)} and "
            f"{len(unanswerable)}. Review more flags first."
        )

    def without(fold: int, confidences: Sequence[float]) -> list[float]:
        return [each for place, each in enumerate(confidences) if place % _FOLDS != fold]

    thresholds = [
        _threshold(without(fold, answerable), without(fold, unanswerable), most_wrongly_declined)
        for fold in range(_FOLDS)
    ]

    def declined(confidences: Sequence[float]) -> tuple[bool, ...]:
        return tuple(each < thresholds[place % _FOLDS] for place, each in enumerate(confidences))

    best = _threshold(answerable, unanswerable, most_wrongly_declined)
    return Calibration(best, declined(unanswerable), declined(answerable))


def _threshold(answerable: Sequence[float], unanswerable: Sequence[float], allowed: float) -> float:
    """Midway in the gap above the last unanswerable question that the allowance can catch."""
    # A new question falls under the k-th lowest of n with a chance of k in n + 1.
    ordered = sorted(answerable)
    ceiling = ordered[min(max(math.floor(allowed * (len(ordered) + 1)), 1), len(ordered)) - 1]
    floor = max((each for each in unanswerable if each < ceiling), default=0.0)
    return round((floor + min(each for each in ordered if each >= floor)) / 2, 4)
