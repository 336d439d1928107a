"""A document as the records know it."""

from dataclasses import dataclass
from datetime import datetime

from bot.access import DocumentVersion, Provenance, Scope

TERMINAL = "terminal"
"""The owner of all that is added with the footnote command."""
REVIEWERS = "reviewers"
"""The owner of what someone shared before they were deactivated."""


@dataclass(frozen=True, slots=True)
class Document:
    id: str
    version: int
    owner: str
    scope: Scope
    source: str
    title: str
    type: str
    updated_at: datetime
    chunks: int = 0
    url: str | None = None
    author: str | None = None
    date: str | None = None
    """The date that the document gives for itself, as YYYY-MM-DD."""
    tags: tuple[str, ...] = ()
    official: bool = False
    expires: str | None = None
    """The last day on which it is used, as YYYY-MM-DD."""

    @property
    def shown_date(self) -> str:
        return self.date or self.updated_at.date().isoformat()

    @property
    def provenance(self) -> Provenance:
        version = DocumentVersion(self.id, self.version)
        return Provenance(frozenset({self.scope}), frozenset({version}))
