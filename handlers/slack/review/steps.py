"""What a click or a form asks of the review window."""

from collections.abc import Mapping
from dataclasses import dataclass
from enum import StrEnum

from handlers.slack.api import Payload
from handlers.slack.views.blocks import button

ACTION_PREFIX = "review_"
REVIEW_FORM = "review_form"


class Verb(StrEnum):
    """Old messages carry these in their buttons, so they must never change."""

    OPEN = "open"
    SEARCH = "search"
    PICK = "pick"
    WRITE = "write"
    DECLINE = "decline"
    OUTDATED = "outdated"
    DISMISS = "dismiss"
    MUST_PASS = "must_pass"
    MAY_FAIL = "may_fail"
    SHARE = "share"
    ANSWER_GAP = "answer_gap"
    DROP_GAP = "drop_gap"
    CONFIRM = "confirm"
    REMOVE = "remove"
    REPLAY = "replay"
    LIST = "list"
    NEXT = "next"


@dataclass(frozen=True, slots=True)
class Step:
    verb: Verb
    target: str
    """Ids, with spaces between."""
    window: Mapping[str, str]
    """The argument by which `views.update` finds the modal."""
    entered: Mapping[str, str] | None = None
    """None for a click. A verb that has a form shows it first, and acts when it comes back."""


def step_button(label: str, verb: Verb, *target: object) -> Payload:
    return button(label, ACTION_PREFIX + verb, " ".join(map(str, target)))
