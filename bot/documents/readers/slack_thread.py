"""A Slack thread as a document."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import UTC, datetime
from textwrap import shorten

from bot.documents.content import Content
from bot.documents.readers.outline import Outline, one_line

_TITLE_CHARACTERS = 70


@dataclass(frozen=True, slots=True)
class ThreadMessage:
    author: str
    text: str
    """Plain text, not Slack's markup."""
    ts: str


def read_thread(messages: Sequence[ThreadMessage], channel_name: str) -> Content:
    """Titled, credited and dated by its first message. Every message starts with its author."""
    spoken = [message for message in messages if message.text.strip()]
    channel = f"#{one_line(channel_name).lstrip('#')}" if channel_name.strip() else "Slack"
    if not spoken:
        return Content(channel, "thread", ())
    outline = Outline()
    outline.heading(channel, 1)
    for message in spoken:
        outline.add(f"{one_line(message.author)}: {message.text.strip()}")
    first = spoken[0]
    opening = one_line(first.text[:1000])
    topic = shorten(opening, _TITLE_CHARACTERS, placeholder="…")
    return Content(
        f"{channel}: {opening[:_TITLE_CHARACTERS] + topic if topic == '…' else topic}",
        "thread",
        outline.blocks,
        author=one_line(first.author) or None,
        date=_day(first.ts),
    )


def _day(ts: str) -> str | None:
    try:
        return datetime.fromtimestamp(float(ts), UTC).date().isoformat()
    except (ValueError, OverflowError, OSError):
        return None
