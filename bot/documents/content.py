"""What a reader extracts from a file, and the chunks that it is cut into."""

from collections.abc import Callable
from dataclasses import dataclass
from enum import StrEnum


class BlockKind(StrEnum):
    PROSE = "prose"
    LIST = "list"
    TABLE = "table"
    CODE = "code"
    HEADING = "heading"


@dataclass(frozen=True, slots=True)
class Block:
    """A heading, a paragraph, a list, a Markdown table with its header first, or unfenced code."""

    text: str
    kind: BlockKind = BlockKind.PROSE
    section: tuple[str, ...] = ()
    page: int | None = None


@dataclass(frozen=True, slots=True)
class Content:
    """A document's text and what it says of itself. The records keep this, not the file."""

    title: str
    type: str
    """A lower-case word such as `pdf`, `markdown`, `note` or `thread`."""
    blocks: tuple[Block, ...]
    author: str | None = None
    date: str | None = None
    """YYYY-MM-DD."""
    tags: tuple[str, ...] = ()
    warnings: tuple[str, ...] = ()
    """Lines for the receipt, such as which pages could not be read."""


@dataclass(frozen=True, slots=True)
class Chunk:
    position: int
    """Its place in the document, from 0."""
    text: str
    section: tuple[str, ...] = ()
    page: int | None = None
    parent: int = 0
    """Shared by the consecutive chunks of one section."""


@dataclass(frozen=True, slots=True)
class TokenLimit:
    """How much text a model reads, its own special tokens aside, and how it counts."""

    tokens: int
    count: Callable[[str], int]
