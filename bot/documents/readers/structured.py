"""JSON and YAML, with the path of keys as the section, so that a value keeps its meaning."""

import json
import re
from collections.abc import Iterator
from itertools import pairwise

from bot.documents.content import BlockKind, Content
from bot.documents.readers.code import indent, read_code
from bot.documents.readers.outline import Outline
from bot.documents.readers.raw import UnreadableError
from bot.documents.readers.slack_export import is_export_part

_YAML_KEY = re.compile(r"""\s*(?:- +)?["']?([^\s#:"'-][^#"']{0,80}?)["']?:(?: +(.*))?$""")
_LONGEST_WHOLE = 600
"""Characters. A longer value is split at the keys inside it."""
_DEEPEST = 6


def read_json(text: str, fallback_title: str) -> Content:
    """JSON Lines too. What doesn't parse, such as JSON with comments, is read as code."""
    if is_export_part(text):
        raise UnreadableError(
            "It is one file of a Slack export, which alone doesn't say who may read it. "
            "Add the export's zip instead."
        )
    try:
        value = _parse(text)
    except (ValueError, RecursionError):
        return Content(fallback_title, "json", read_code(text, fallback_title).blocks)
    outline = Outline()
    _add_value(outline, "", value, level=1)
    return Content(fallback_title, "json", outline.blocks)


def _parse(text: str) -> object:
    # Numbers stay as they were written.
    decoder = json.JSONDecoder(parse_float=str, parse_int=str, parse_constant=str, strict=False)
    try:
        return decoder.decode(text)
    except ValueError:
        return [decoder.decode(line) for line in text.split("\n") if line.strip()]


def _add_value(outline: Outline, key: str, value: object, level: int) -> None:
    whole = "\n".join(_lines(key, value))
    if len(whole) <= _LONGEST_WHOLE or level > _DEEPEST or not isinstance(value, dict | list):
        outline.add(whole, BlockKind.LIST)
        return
    outline.heading(key, level)
    members = value.items() if isinstance(value, dict) else (("", item) for item in value)
    for inner_key, member in members:
        _add_value(outline, inner_key, member, level + 1)
    outline.leave(level)


def _lines(path: str, value: object) -> Iterator[str]:
    if isinstance(value, dict) and value:
        for key, member in value.items():
            yield from _lines(f"{path}.{key}" if path else key, member)
    elif isinstance(value, list) and any(isinstance(item, dict | list) for item in value):
        for index, item in enumerate(value):
            yield from _lines(f"{path}[{index}]" if path else "", item)
    else:
        items = value if isinstance(value, list) else [value]
        shown = ", ".join(item if isinstance(item, str) else json.dumps(item) for item in items)
        yield f"{path}: {shown}" if path else shown


def read_yaml(text: str, fallback_title: str) -> Content:
    """Split by indentation and never loaded, which keeps its comments and expands no alias."""
    outline = Outline()
    _add_yaml(outline, text.split("\n"), level=1)
    return Content(fallback_title, "yaml", outline.blocks)


def _add_yaml(outline: Outline, lines: list[str], level: int) -> None:
    for entry, head in _entries(lines):
        key = _YAML_KEY.match(entry[head])
        outline.leave(level)
        if key and level <= _DEEPEST and sum(map(len, entry)) > _LONGEST_WHOLE:
            is_item = entry[head].lstrip().startswith("-")
            outline.enter(key[2] if is_item and key[2] else key[1], level)
            outline.add("\n".join(entry[: head + 1]), BlockKind.CODE)
            _add_yaml(outline, entry[head + 1 :], level + 1)
        else:
            outline.add("\n".join(entry), BlockKind.CODE)


def _entries(lines: list[str]) -> Iterator[tuple[list[str], int]]:
    """Each outermost key or item with the comments above it, and which line is its own."""
    written = [index for index, line in enumerate(lines) if line.strip()[:1] not in ("", "#")]
    if not written:
        if lines:
            yield lines, 0
        return
    margin = min(indent(lines[index]) for index in written)
    is_list = lines[written[0]].lstrip().startswith("- ")
    start, head = 0, written[0]
    for previous, index in pairwise(written):
        line = lines[index]
        begins = line.lstrip().startswith("- ") == is_list and (is_list or _YAML_KEY.match(line))
        if begins and indent(line) == margin:
            yield lines[start : previous + 1], head - start
            start, head = previous + 1, index
    yield lines[start:], head - start
