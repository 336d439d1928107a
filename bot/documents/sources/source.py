"""The interface that every place documents come from implements."""

from collections.abc import AsyncIterator, Mapping
from dataclasses import dataclass
from typing import Protocol, runtime_checkable

from bot.documents.content import Content


@dataclass(frozen=True, slots=True)
class Origin:
    """Enough to open a source again, which is how it is kept current."""

    kind: str
    location: str
    page_limit: int | None = None


@dataclass(frozen=True, slots=True)
class Found:
    source: str
    """The document's lasting name: a path, a URL, or `archive.zip/member`."""
    content: Content
    url: str | None = None
    """Where a citation links to."""
    validator: str | None = None
    """Opaque: given back on the next reading, so that an unchanged item needn't be parsed."""
    conversation: str | None = None
    """The private conversation that a thread in a Slack export belongs to."""


@dataclass(frozen=True, slots=True)
class Unchanged:
    source: str


@dataclass(frozen=True, slots=True)
class Failed:
    source: str
    error: str
    gone: bool = False
    """Whether the item no longer exists, rather than being unreadable for now."""


Item = Found | Unchanged | Failed


class Source(Protocol):
    @property
    def origin(self) -> Origin | None:
        """None for what can't be read a second time, such as an upload or a note."""

    def items(self, known: Mapping[str, str | None]) -> AsyncIterator[Item]:
        """Every document here. Bad input is yielded as `Failed`, never raised.

        `known` maps the sources that an earlier reading gave to their validators. Each of
        them that has certainly disappeared is yielded as `Failed` with `gone` set.
        """


@runtime_checkable
class Countable(Protocol):
    """A source that can cheaply tell how long it is, for a progress bar."""

    async def size(self) -> int | None:
        """How many files there are. An archive is one file, and gives an item for each member."""


async def size_of(source: Source) -> int | None:
    return await source.size() if isinstance(source, Countable) else None
