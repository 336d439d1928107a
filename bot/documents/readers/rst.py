"""reStructuredText as Sphinx projects write it. No directive is run, so none can read a file."""

import re
from collections.abc import Iterator
from itertools import pairwise, zip_longest
from textwrap import dedent

from bot.documents.content import BlockKind, Content
from bot.documents.readers.metadata import iso_date, short_text, tags_of
from bot.documents.readers.outline import LIST_MARKER, Outline, clean
from bot.documents.readers.text import unwrap

_ADORNMENT = re.compile(r"""([=~^"'`#*+_.:-])\1{2,}""")
_DIRECTIVE = re.compile(r"\.\. +([\w:-]+?):: *(.*)")
_FIELD = re.compile(r":([\w -]+):(?: +(.*))?$")
_SIMPLE_RULE = re.compile(r"=+(?: +=+)+")
_LINK = re.compile(r"`([^`<>]+) <([^`<>]+)>`__?")
_ROLE = re.compile(r":[a-z]+(?::[a-z]+)?:`~?([^`<]+)(?:<[^`>]*>)?`|`([^`]+)`__?")
_CODE = ("code", "code-block", "sourcecode", "math", "doctest", "csv-table")
_UNSEEN = ("toctree", "contents", "image", "include", "literalinclude", "index", "raw", "highlight")
_DEEPEST = 20


def read_rst(text: str, fallback_title: str) -> Content:
    lines = [line.rstrip() for line in clean(text).expandtabs().split("\n")]
    fields = {found[1].lower(): found[2] for line in lines[:30] if (found := _FIELD.match(line))}
    reader = _Reader()
    reader.add(lines, depth=0)
    return Content(
        reader.outline.opening_heading or fallback_title,
        "rst",
        reader.outline.blocks,
        author=short_text(fields.get("author") or fields.get("authors")),
        date=iso_date(fields.get("date")),
        tags=tags_of(fields.get("tags") or fields.get("keywords")),
    )


class _Reader:
    def __init__(self) -> None:
        self.outline = Outline()
        self._styles: list[tuple[str, bool]] = []

    def add(self, lines: list[str], depth: int) -> None:
        for head, body in _units(lines):
            head = self._take_heading(head)
            if head and head[0].startswith(".. "):
                self._add_explicit(head[0], _dedented([*head[1:], "", *body]), depth)
                continue
            self._add_paragraph(head)
            if depth > _DEEPEST or (head and head[-1].endswith("::")):
                self.outline.add("\n".join(_dedented(body)), BlockKind.CODE)
            elif body:
                self.add(_dedented(body), depth + 1)

    def _take_heading(self, lines: list[str]) -> list[str]:
        over = len(lines) > 2 and lines[0] == lines[2] and bool(_ADORNMENT.fullmatch(lines[0]))
        if not over and not (len(lines) > 1 and _ADORNMENT.fullmatch(lines[1])):
            return lines
        title, underline, *rest = lines[1:] if over else lines
        style = (underline[0], over)
        if style not in self._styles:
            self._styles.append(style)
        self.outline.heading(_inline(title).replace("`", ""), self._styles.index(style) + 1)
        return rest

    def _add_explicit(self, opening: str, body: list[str], depth: int) -> None:
        """A directive or a footnote. Comments and link targets are not shown to readers."""
        if opening.startswith(".. ["):
            self.outline.add(_inline(unwrap([opening[3:], *body])))
        directive = _DIRECTIVE.match(opening)
        if not directive or directive[1] in _UNSEEN:
            return
        name, argument = directive.groups()
        while body and _FIELD.match(body[0]):
            body = body[1:]
        if name in _CODE or depth > _DEEPEST:
            self.outline.add("\n".join(body), BlockKind.CODE)
        elif name == "list-table":
            self.outline.add(_inline(argument))
            rows = re.split(r"^\* ", "\n".join(body), flags=re.MULTILINE)
            self.outline.table(re.split(r"^ {0,2}-(?: |$)", _inline(r), flags=re.M) for r in rows)
        else:
            self.add([f"{name.capitalize()}: {argument}", *body], depth + 1)

    def _add_paragraph(self, lines: list[str]) -> None:
        if not lines or (len(lines) == 1 and _ADORNMENT.fullmatch(lines[0])):
            return
        if lines[0].startswith("+-") and lines[-1].startswith("+"):
            self.outline.table(_grid_rows(lines))
        elif _SIMPLE_RULE.fullmatch(lines[0]):
            self.outline.table(_simple_rows(lines))
        elif lines[0].startswith(">>>"):
            self.outline.add("\n".join(lines), BlockKind.CODE)
        else:
            text = _inline(unwrap([_FIELD.sub(r"\1: \2", line) for line in lines]))
            kind = BlockKind.LIST if LIST_MARKER.match(text) else BlockKind.PROSE
            self.outline.add(re.sub(r"(^| )::$|(:):$", r"\2", text), kind)


def _units(lines: list[str]) -> Iterator[tuple[list[str], list[str]]]:
    """Each paragraph at the margin, with the indented lines that follow it after a blank one."""
    head: list[str] = []
    body: list[str] = []
    for line in lines:
        at_margin = line[:1] not in ("", " ")
        if at_margin and (body or (head and head[0].startswith(".. "))):
            yield head, body
            head, body = [], []
        (head if at_margin or (line and head and not body) else body).append(line)
    yield head, body


def _dedented(lines: list[str]) -> list[str]:
    return dedent("\n".join(lines)).rstrip().split("\n") if any(lines) else []


def _inline(text: str) -> str:
    text = _LINK.sub(r"\1 (\2)", text)
    return _ROLE.sub(lambda role: (role[1] or role[2]).strip(), text).replace("``", "`")


def _grid_rows(lines: list[str]) -> Iterator[list[str]]:
    cells: list[list[str]] = []
    for line in lines:
        if not line.startswith("+"):
            cells.append(line.removeprefix("|").removesuffix("|").split("|"))
        elif cells:
            yield [_inline(" ".join(column)) for column in zip_longest(*cells, fillvalue="")]
            cells = []


def _simple_rows(lines: list[str]) -> Iterator[list[str]]:
    starts = [rule.start() for rule in re.finditer("=+", lines[0])]
    for line in lines:
        if line.strip("=- "):
            yield [_inline(line[start:end]) for start, end in pairwise([*starts, len(line)])]
