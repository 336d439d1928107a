"""Plain text: paragraphs, with the headings and lists that people type."""

import re
from collections.abc import Sequence

from bot.documents.content import BlockKind, Content
from bot.documents.readers.outline import LIST_MARKER, Outline, clean

_UNDERLINE = re.compile(r"([=*~^-])\1{2,}")
_HASH_HEADING = re.compile(r"(#{1,6}) +(\S.*)")
FIELD = re.compile(r"\s*\**[A-Z][\w ]{0,24}\**:\**\s")
_UNSPACED = re.compile("[\u3000-\u30ff\u3400-\u9fff\uff00-\uffef]{2}")
_WRAPPED_FROM = 50
_CAPITALS = re.compile(r"[\d. ]{0,8}[^\W\d_]{3}[\w ,&/'’-]{0,60}:?")
_CAPITALS_LEVEL = 9


def read_text(text: str, fallback_title: str) -> Content:
    outline = Outline()
    add_text(outline, text)
    return Content(fallback_title, "text", outline.blocks)


def add_text(outline: Outline, text: str) -> None:
    stripped = "\n".join(line.rstrip() for line in clean(text).split("\n"))
    underlines: list[str] = []
    for paragraph in stripped.split("\n\n"):
        lines = paragraph.strip("\n").split("\n")
        if _UNDERLINE.fullmatch(lines[0].strip()):
            lines = lines[1:]
        if len(lines) > 1 and (underline := _UNDERLINE.fullmatch(lines[1].strip())):
            if underline[1] not in underlines:
                underlines.append(underline[1])
            outline.heading(lines[0], underlines.index(underline[1]) + 1)
            lines = lines[2:]
        elif len(lines) == 1 and _is_in_capitals(lines[0]):
            outline.heading(lines[0], _CAPITALS_LEVEL)
            continue
        elif len(lines) == 1 and (heading := _HASH_HEADING.fullmatch(lines[0])):
            outline.heading(heading[2], len(heading[1]))
            continue
        is_list = bool(lines and LIST_MARKER.match(lines[0]))
        outline.add(unwrap(lines), BlockKind.LIST if is_list else BlockKind.PROSE)


def _is_in_capitals(line: str) -> bool:
    return line.isupper() and bool(_CAPITALS.fullmatch(line.strip()))


def unwrap(lines: Sequence[str]) -> str:
    """Join the lines that were broken only to fit a width, and keep the other breaks."""
    parts: list[str] = []
    previous = ""
    for line in lines:
        line = line.rstrip()
        if not line:
            continue
        if previous and _carries_on(previous, line):
            line_start = line.lstrip()
            parts.append("" if is_unspaced(previous[-1] + line_start[0]) else " ")
            parts.append(line_start)
        else:
            parts.append(f"\n{line}" if parts else line)
        previous = line
    return "".join(parts)


def is_unspaced(pair: str) -> bool:
    """Whether two characters are of a script that has no spaces between its words."""
    return bool(_UNSPACED.match(pair))


def _carries_on(previous: str, line: str) -> bool:
    if LIST_MARKER.match(line) or FIELD.match(line) or "\t" in line.strip() or "|" in line:
        return False
    if "   " in line.strip():
        return False
    if line.lstrip()[0].islower() and len(previous) >= _WRAPPED_FROM // 2:
        return True
    return len(previous) >= _WRAPPED_FROM and previous[-1] not in ".!?:。"
