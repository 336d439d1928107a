"""The `in:`, `type:`, `tag:`, `after:` and `before:` words with which an asker narrows a search."""

import re
from dataclasses import dataclass
from datetime import date

from bot.access import Scope, parse_scope
from bot.documents.document import Document
from bot.errors import BotError

# Code comes first so that it is passed over: `type:string` in backticks is part of the question.
_FILTER = re.compile(
    r"""`[^`]*`|(?<!\S)(in|type|tag|after|before):(?:["“]([^"“”\n]+)["”]|([^\s"“”`]+))""",
    re.IGNORECASE,
)
_DAY = re.compile(r"(\d{4})(?:-(\d\d?)(?:-(\d\d?))?)?")
_TYPE_NAMES = {"md": "markdown", "txt": "text", "htm": "html"}
_MOST_FILTERS = 20


@dataclass(frozen=True, slots=True)
class Filters:
    """A document must be in one of the places, be of one of the types, and have every tag."""

    scopes: tuple[Scope, ...] = ()
    titles: tuple[str, ...] = ()
    """Places too: parts of titles. Like the types and tags, they are case-folded."""
    types: tuple[str, ...] = ()
    tags: tuple[str, ...] = ()
    after: str | None = None
    """YYYY, YYYY-MM or YYYY-MM-DD. The period itself is left out, as in Slack's search."""
    before: str | None = None
    any_tag: tuple[str, ...] = ()
    """A channel's restriction, which has no written form."""

    def __str__(self) -> str:
        """The words that `split_filters` reads back as these filters."""
        pairs = [
            *(("in", place) for place in (*self.scopes, *self.titles)),
            *(("type", name) for name in self.types),
            *(("tag", tag) for tag in self.tags),
            ("after", self.after),
            ("before", self.before),
        ]
        return " ".join(f"{name}:{_quoted(value)}" for name, value in pairs if value)

    def admits(self, document: Document) -> bool:
        tags = {tag.casefold() for tag in document.tags}
        placed = document.scope in self.scopes or any(
            title in document.title.casefold() for title in self.titles
        )
        return (
            (placed or not (self.scopes or self.titles))
            and (not self.types or document.type in self.types)
            and tags.issuperset(self.tags)
            and not (self.any_tag and tags.isdisjoint(self.any_tag))
            and (not self.after or document.shown_date[: len(self.after)] > self.after)
            and (not self.before or document.shown_date < self.before)
        )


def split_filters(text: str) -> tuple[str, Filters]:
    """The text without its filters, and the filters."""
    values: dict[str, list[str]] = {"in": [], "type": [], "tag": [], "after": [], "before": []}

    def take(match: re.Match[str]) -> str:
        value = (match[2] or "").strip() or (match[3] or "").rstrip("?!.,;")
        if not value or match[1].lower() not in values:
            return match[0]
        values[match[1].lower()].append(value)
        return ""

    rest = _FILTER.sub(take, text)
    if sum(map(len, values.values())) > _MOST_FILTERS:
        raise BotError(f"That search has too many filters. Use at most {_MOST_FILTERS}.")
    types = [name.casefold().lstrip(".") or name for name in values["type"]]
    filters = Filters(
        scopes=tuple(Scope(place) for place in values["in"] if _is_scope(place)),
        titles=tuple(place.casefold() for place in values["in"] if not _is_scope(place)),
        types=tuple(_TYPE_NAMES.get(name, name) for name in types),
        tags=tuple(tag.casefold() for tag in values["tag"]),
        after=max(map(_period, values["after"]), key=lambda day: f"{day}~", default=None),
        before=min(map(_period, values["before"]), default=None),
    )
    return (text if rest == text else " ".join(rest.split())), filters


def without_filters(text: str) -> str:
    """Unlike `split_filters`, this accepts filters that make no sense."""
    return _FILTER.sub(lambda match: "" if match[1] else match[0], text)


def _is_scope(text: str) -> bool:
    try:
        parse_scope(text)
    except BotError:
        return False
    return True


def _period(text: str) -> str:
    match = _DAY.fullmatch(text)
    parts = [int(part) for part in match.groups() if part] if match else [0]
    try:
        first_day = date(*[*parts, 1, 1][:3])
    except ValueError:
        raise BotError(
            "after: and before: need a date. Write it like after:2025-03-31, after:2025-03 or "
            "after:2025, or put the word in backticks if it isn't a filter."
        ) from None
    return "-".join(first_day.isoformat().split("-")[: len(parts)])


def _quoted(value: str) -> str:
    return value if re.fullmatch(r"[\w:-]+", value) else f'"{value}"'
