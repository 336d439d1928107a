"""What the records say of an index, and what is wrong when a process disagrees."""

from dataclasses import dataclass

from bot.errors import BotError

LAYOUT_KEY = "index"
SPARE_PREFIX = "spare index:"
"""Of the keys of tables that are being built, or are retired and not yet dropped."""


@dataclass(frozen=True, slots=True)
class Layout:
    table: str
    embedder: str
    dimensions: int
    chunking: str
    uri: str | None = None
    """None for the data folder, which may be moved."""
    damaged: bool = False


class OtherEmbedderError(BotError):
    def __init__(self, stored: str, wanted: str) -> None:
        super().__init__(
            f"The index was built with {stored}, but the settings name {wanted}. Set "
            f"FOOTNOTE_EMBEDDER={stored}, or run `footnote reindex` to rebuild it with the new one."
        )


class OtherPlaceError(BotError):
    def __init__(self, stored: str, wanted: str) -> None:
        super().__init__(
            f"The index is at {stored}, but the settings put it at {wanted}. Set "
            f"FOOTNOTE_INDEX_URI={stored}, or run `footnote reindex` to build it in the new place."
        )


class IndexDamagedError(BotError):
    def __init__(self) -> None:
        super().__init__(
            "The search index has to be rebuilt; no document is lost. A running server does that "
            "by itself, and so does `footnote reindex`. Ask again in a while."
        )
