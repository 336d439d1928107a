"""Text that someone typed for the bot to keep."""

import hashlib
import re
from collections.abc import AsyncIterator, Mapping
from dataclasses import dataclass, replace

from bot.documents.readers.markdown import read_markdown
from bot.documents.sources.source import Found, Item
from bot.words import clip

_ADDRESS_OR_PATH = re.compile(r"https?://|^\S*(?:[/\\]|\.[a-z]{2,4}$)\S*$", re.IGNORECASE)
_NOT_OPENED = (
    "I saved these words as a note, and opened no page or file. To add a page, give its whole "
    "address and nothing else. To add a file, use /footnote add with no more words."
)


@dataclass(frozen=True, slots=True)
class Note:
    text: str
    author: str

    @property
    def origin(self) -> None:
        return None

    async def items(self, known: Mapping[str, str | None]) -> AsyncIterator[Item]:
        content = read_markdown(self.text, clip(self.text.strip().partition("\n")[0], 60))
        # Named for its whole text, so that two notes which begin alike don't replace each other.
        name = f"note-{hashlib.sha256(self.text.encode()).hexdigest()[:10]}"
        warnings = (_NOT_OPENED,) if _ADDRESS_OR_PATH.search(self.text) else ()
        yield Found(name, replace(content, type="note", author=self.author, warnings=warnings))
