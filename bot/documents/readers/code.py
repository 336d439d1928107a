"""Source code, with a section for each definition."""

import re
from collections.abc import Iterator

from bot.documents.content import BlockKind, Content
from bot.documents.readers.outline import Outline

_KEYWORD = re.compile(
    r"(?:[a-z]+(?:\(\w+\))? ){0,4}?"
    r"(?:def|defp|defmodule|class|func|fn|fun|function\*?|interface|struct|enum|trait|impl|type|"
    r"module|object|namespace|record|message|service|sub|resource|"
    r"(?i:create(?: or replace)? (?:table|view|function|procedure)(?: if not exists)?))"
    r' +(?:\([^()]*\) *)?"?(\w[\w.]*)'
)
_ASSIGNED = re.compile(
    r"(?:export )?(?:const|let|var) (\w+)[^=]{0,80}= *(?:async )?(?:\(|function)"
)
_SIGNATURE = re.compile(r"(?:[\w<>\[\],*&:?]+ +\**){0,6}([\w:~]+) ?\([^;=]*\)[\w :,<>\[\]]*\{$")
_TABLE = re.compile(r"\[+([\w.\" -]+)\]+$")
_CONTROL = {"if", "for", "while", "switch", "catch", "foreach", "using", "function", "with"}
_PREAMBLE = ("#", "//", "/*", "*", "@", "--", "template")
_LONGEST_WHOLE = 700
"""Characters. A longer definition is split at the definitions inside it."""
_DEEPEST = 3


def read_code(text: str, fallback_title: str) -> Content:
    outline = Outline()
    _add_definitions(outline, text.split("\n"), level=1, skip=0)
    return Content(fallback_title, "code", outline.blocks)


def _add_definitions(outline: Outline, lines: list[str], level: int, skip: int) -> None:
    """Definitions are looked for after the first `skip` lines, which name the enclosing one."""
    start, name, named_at = 0, None, 0
    for end, next_name, next_named_at in (*_starts(lines, skip), (len(lines), None, 0)):
        part = lines[start:end]
        outline.leave(level)
        if name:
            outline.enter(name, level)
        if name and level < _DEEPEST and sum(map(len, part)) > _LONGEST_WHOLE:
            _add_definitions(outline, part, level + 1, skip=named_at - start + 1)
        else:
            outline.add("\n".join(part), BlockKind.CODE)
        start, name, named_at = end, next_name, next_named_at


def _starts(lines: list[str], skip: int) -> Iterator[tuple[int, str | None, int]]:
    """Where each outermost definition begins with its comments, its name and its own line.

    Statements that follow a definition begin a part with no name.
    """
    names = {index: name for index in range(skip, len(lines)) if (name := _name(lines[index]))}
    margin = min((indent(lines[index]) for index in names), default=0)
    floor, inside, had_body = skip, False, False
    for index in range(skip, len(lines)):
        line = lines[index].strip()
        if not line or line.startswith(_PREAMBLE):
            continue
        if indent(lines[index]) == margin:
            start = index
            while start > floor and lines[start - 1].lstrip().startswith(_PREAMBLE):
                start -= 1
            has_ended = inside and had_body and not lines[start - 1].strip()
            if index in names or (has_ended and line[0] not in ")]}" and line != "end"):
                inside, had_body = index in names, False
                yield start, names.get(index), index
        else:
            had_body = True
        floor = index + 1


def indent(line: str) -> int:
    return len(line) - len(line.lstrip())


def _name(line: str) -> str | None:
    text = line.strip()[:200]
    found = _KEYWORD.match(text) or _ASSIGNED.match(text) or _SIGNATURE.match(text)
    found = found or (_TABLE.match(line) if line.startswith("[") else None)
    if not found or found[1] in _CONTROL or re.fullmatch(r"[a-z]+( [\w,']+){3,}\.?", text):
        return None
    return found[1]
