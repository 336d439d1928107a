"""Text that stays text in Slack: it pings nobody, links nowhere and fits its block."""

import re
from collections.abc import Iterable
from urllib.parse import quote

from bot.words import clip
from handlers.markdown import Dialect, pieces

# Slack allows 3,000, in a unit that it doesn't name.
SECTION_SIZE = 2_800
_LONGEST_URL = 1_000
_QUOTING_SIZE = len("> \n> …")
_ZERO_WIDTH = "\N{ZERO WIDTH SPACE}"
_BROADCAST = re.compile(r"@(?=here|channel|everyone|group)", re.IGNORECASE)
_UNSENDABLE = re.compile(r"[\x00-\x08\x0b-\x1f\ud800-\udfff]")
_HEADING = re.compile(r"\A(?:# .*\n\n)+")
_TABLE_RULE = re.compile(r"\|(?:-\|)+")
_UNIT = re.compile(r"&(?:amp|lt|gt);|.", re.DOTALL)


def escape(text: str) -> str:
    """For mrkdwn. Its text object must also be `verbatim`."""
    text = _UNSENDABLE.sub("", text).replace("&", "&amp;").replace("<", "&lt;").replace(">", "&gt;")
    return _BROADCAST.sub(f"@{_ZERO_WIDTH}", text).replace("```", f"`{_ZERO_WIDTH}``")


def line(text: str, most_characters: int) -> str:
    """Someone's text on one line, escaped, and at most this size after escaping."""
    shown = clip(text, most_characters)
    while size(escape(shown)) > most_characters:
        shown = clip(shown, max(1, len(shown) * 3 // 4))
    return escape(shown)


def passage_lines(passage: str) -> list[str]:
    """Without a table's rule, or the headings that the passage's source line already names."""
    lines = _HEADING.sub("", passage).splitlines()
    return [each for each in lines if each.strip() and not _TABLE_RULE.fullmatch(each)]


def excerpt(passage: str, most_characters: int) -> str:
    """The start of a passage, as a quotation."""
    room = most_characters - _QUOTING_SIZE
    return quoted((line(each, room) for each in passage_lines(passage)), most_characters)


def quoted(escaped_lines: Iterable[str], most_characters: int) -> str:
    """The first line, and as many more as fit."""
    text = ""
    for each in escaped_lines:
        if text and size(text) + size(each) + _QUOTING_SIZE > most_characters:
            return f"{text}> …"
        text += f"> {each}\n"
    return text.rstrip()


def link(url: str | None, label: str) -> str:
    """`label` is already escaped. Only stored addresses become links, never a model's."""
    if not url or not url.startswith(("https://", "http://")):
        return label
    target = quote(url, safe="%/:?#[]@!$&'*+,;=~").replace("&", "&amp;")
    return f"<{target}|{label.replace('|', '¦')}>" if len(target) <= _LONGEST_URL else label


def size(text: str) -> int:
    """In UTF-16 units, the largest that Slack's "characters" may mean."""
    return len(text.encode("utf-16-le", errors="replace")) // 2


_MRKDWN = Dialect({"strong": "*", "em": "_", "s": "~", "code_inline": "`"}, "> ", escape)


def mrkdwn_sections(markdown: str) -> list[str]:
    """Markdown as mrkdwn, in parts that each fit a section. A fence is closed and opened again."""
    sections: list[str] = []
    for piece in pieces(markdown, _MRKDWN):
        for part in split(piece.text):
            text = f"```\n{part}\n```" if piece.code else part
            if sections and size(sections[-1]) + size(text) < SECTION_SIZE:
                sections[-1] += f"\n\n{text}"
            else:
                sections.append(text)
    return sections


def split(escaped: str, most: int = SECTION_SIZE) -> list[str]:
    """Between lines if it can, else between words, and never inside an entity."""
    parts = []
    while size(escaped) > most:
        end, room = 0, most
        for unit in _UNIT.finditer(escaped):
            if (room := room - size(unit[0])) < 0:
                break
            end = unit.end()
        breaks = (escaped.rfind(space, end // 2, end) for space in "\n ")
        cut = next((at for at in breaks if at > 0), None)
        parts.append(escaped[: cut or end])
        escaped = escaped[cut + 1 if cut else end :]
    return [part for part in (*parts, escaped) if part.strip()]
