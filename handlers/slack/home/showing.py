"""The request to draw App Home. It stands apart, so that whatever Home shows can also make it."""

from dataclasses import dataclass


@dataclass(frozen=True, slots=True)
class ShowHome:
    page: int = 1
    """Of the person's own documents."""
