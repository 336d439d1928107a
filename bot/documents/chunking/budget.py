"""How much text fits in a chunk, once its title and section path are in front of it."""

from collections.abc import Iterator
from dataclasses import dataclass

from bot.documents.content import TokenLimit
from bot.errors import BotError

Section = tuple[str, ...]

# In bytes, since no tokenizer makes more than about one token of a byte.
_TITLE_BYTES = 90
_SECTION_BYTES = 100
_SMALLEST_ROOM = 16
# WordPiece counts a word of any length above 100 as one unknown token.
_MOST_CHARACTERS_PER_TOKEN = 12


@dataclass(frozen=True, slots=True)
class Draft:
    text: str
    section: Section
    page: int | None


def heading_line(title: str, section: Section) -> str:
    """The line in front of a chunk. Of a long path, the innermost headings are kept."""
    path: list[str] = []
    left = _SECTION_BYTES
    for heading in reversed(section):
        if heading == title:
            continue
        if path and _bytes(heading) > left:
            break
        path.insert(0, _shorten(heading, left))
        left -= _bytes(heading) + 3
    line = " > ".join(filter(None, [_shorten(title, _TITLE_BYTES), *path]))
    return f"{line}\n" if line else ""


def _bytes(text: str) -> int:
    return len(text.encode(errors="replace"))


def _shorten(text: str, size: int) -> str:
    return text.encode(errors="replace")[:size].decode(errors="ignore").strip()


class Budget:
    def __init__(self, title: str, limit: TokenLimit, preferred_tokens: int) -> None:
        self._title = title
        self._limit = limit
        self._tokens = min(limit.tokens, preferred_tokens)
        self._rooms: dict[Section, int] = {}

    def size(self, text: str) -> int:
        """Tokens in `text`. What plainly can't fit is estimated, to keep counting linear."""
        floor = len(text) // _MOST_CHARACTERS_PER_TOKEN
        return floor if floor > self._tokens else max(floor, self._limit.count(text))

    def room(self, section: Section) -> int:
        if section not in self._rooms:
            used = self._limit.count(heading_line(self._title, section))
            self._rooms[section] = max(self._tokens - used, _SMALLEST_ROOM)
        return self._rooms[section]

    def enforce(self, text: str, section: Section) -> Iterator[str]:
        """`text`, halved until it fits: a tokenizer may count a whole as more than its parts."""
        text = text.strip("\n").rstrip()
        if not text:
            return
        if self._limit.count(heading_line(self._title, section) + text) <= self._limit.tokens:
            yield text
            return
        if len(text) == 1:
            raise BotError(
                f"The title and headings alone fill the {self._limit.tokens} tokens that the "
                "embedding model reads. Shorten them, or use a model that reads more."
            )
        middle = len(text) // 2
        breaks = (text.rfind(space, middle // 2 + 1, middle + 1) for space in "\n ")
        cut = next((found for found in breaks if found > 0), middle)
        yield from self.enforce(text[:cut], section)
        yield from self.enforce(text[cut:], section)
