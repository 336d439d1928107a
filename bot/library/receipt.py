"""What became of each thing that someone added, or that a refresh looked at."""

from dataclasses import dataclass
from enum import StrEnum

from bot.documents.document import Document


class Status(StrEnum):
    ADDED = "added"
    UPDATED = "updated"
    UNCHANGED = "unchanged"
    FAILED = "failed"
    WITHDRAWN = "withdrawn"


@dataclass(frozen=True, slots=True)
class Receipt:
    source: str
    status: Status
    document: Document | None = None
    error: str | None = None
    warnings: tuple[str, ...] = ()
