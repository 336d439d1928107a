"""A passage cut into the smallest parts that can be quoted or can support a claim."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from enum import Enum, auto

from bot.answering.text.words import FUNCTION_WORDS, is_english
from bot.documents.sentences import split_sentences
from bot.documents.table_rows import row_cells

LIST_MARKER = re.compile(r"[ \t]*(?:[-*+•]|\d{1,3}[.)])[ \t]+")
TABLE_RULE = re.compile(r"[ \t]*\|?(?:[ \t]*:?-+:?[ \t]*\|)+(?:[ \t]*:?-+:?)?[ \t]*")
HEADING = re.compile(r"#{1,6}[ \t]+")
_FENCED = re.compile(r"^(`{3,}|~{3,})[^`\n]*\n.*?(?:^\1[ \t]*$|\Z)", re.M | re.S)
_LINK = re.compile(r"!?\[([^\[\]]*)\]\([^()\s]*\)")
# Chunks hold code without its fence, so it is known by its lines.
_CODE_LINE = re.compile(
    r"^(?:\$ |(?:def|class|func|fn|import|from|const|let|var|SELECT) .*[(=:.*]\S*"
    r"|[\w.\[\]]+ ?= ?\S)"
    r"|\s--?[a-z][\w-]*(?:[= ]\S+)?$|[{}]\s*$|\w\(.*\)[;:]?$(?<![a-z]\(s\))|^ {2,}[\w-]+: "
)
# Text that lost its punctuation on the way can run on for a page.
_MOST_CHARACTERS = 500


class Kind(Enum):
    LABEL = auto()
    """What the passage comes with, such as its title, rather than a part of its text."""
    SENTENCE = auto()
    HEADING = auto()
    ITEM = auto()
    ROW = auto()
    CODE = auto()


@dataclass(frozen=True, slots=True)
class Statement:
    text: str
    """An exact substring of the passage."""
    kind: Kind = Kind.SENTENCE
    paragraph: int = 0
    header: str = ""
    """For a row, its table's header line."""

    @property
    def reading(self) -> str:
        """As plain words, which is how the models read best."""
        text = read_row(self.text, self.header) if self.kind is Kind.ROW else self.text
        opening = LIST_MARKER.match(text) or HEADING.match(text)
        return _LINK.sub(r"\1", text[opening.end() :] if opening else text)


def read_row(row: str, header: str) -> str:
    values = row_cells(row)
    names = [*row_cells(header), *[""] * len(values)]
    pairs = zip(names, values, strict=False)
    return ", ".join(f"{name}: {value}" if name else value for name, value in pairs if value) + "."


def split_statements(text: str) -> list[Statement]:
    statements: list[Statement] = []
    for place, block in enumerate(_blocks(text)):
        is_announced = any(each.text.endswith(":") for each in statements[-1:])
        if _is_code(block) or (is_announced and _is_command(block)):
            statements.append(Statement(block.strip("\n"), Kind.CODE, place))
        else:
            statements += _of_paragraph(block, place)
    return statements


def _is_code(block: str) -> bool:
    lines = block.strip("\n").split("\n")
    code = [line for line in lines if len(line) < 200 and _CODE_LINE.search(line)]
    is_prose = LIST_MARKER.match(lines[0]) or re.search(r"[a-z]{2}[.?] [A-Z]|[a-z]\.$", block)
    return bool(_FENCED.match(block)) or (2 * len(code) >= len(lines) and not is_prose)


def _is_command(block: str) -> bool:
    is_one_line = bool(re.fullmatch(r"[a-z./][^\n,]*[^\s.:;?]", block.strip()))
    return is_one_line and is_english(block) and FUNCTION_WORDS.isdisjoint(block.split())


def _blocks(text: str) -> Iterator[str]:
    start = 0
    for code in _FENCED.finditer(text):
        yield from re.split(r"\n\s*\n", text[start : code.start()])
        yield code[0]
        start = code.end()
    yield from re.split(r"\n\s*\n", text[start:])


def _of_paragraph(block: str, place: int) -> Iterator[Statement]:
    lines = _with_items_whole(block.split("\n"))
    header, prose = "", list[str]()
    for line, following in zip(lines, [*lines[1:], ""], strict=True):
        is_row = line.lstrip().startswith("|")
        if not (is_row or HEADING.match(line) or LIST_MARKER.match(line)):
            prose.append(line)
            continue
        yield from _sentences("\n".join(prose), place)
        prose = []
        if is_row and TABLE_RULE.fullmatch(following):
            header = line.strip()
        elif is_row and not TABLE_RULE.fullmatch(line):
            yield Statement(line.strip(), Kind.ROW, place, header)
        elif HEADING.match(line):
            yield Statement(line.strip(), Kind.HEADING, place)
        elif not is_row and len(line) <= _MOST_CHARACTERS:
            yield Statement(line.rstrip(), Kind.ITEM, place)
        elif not is_row:
            yield from _sentences(line, place)
    yield from _sentences("\n".join(prose), place)


def _with_items_whole(lines: list[str]) -> list[str]:
    """A list item that wraps goes on in an indented or lower-case line."""
    whole = lines[:1]
    for line in lines[1:]:
        goes_on = (line[:1].isspace() or line[:1].islower()) and not LIST_MARKER.match(line)
        if goes_on and LIST_MARKER.match(whole[-1]):
            whole[-1] += f"\n{line}"
        else:
            whole.append(line)
    return whole


def _sentences(prose: str, place: int) -> Iterator[Statement]:
    for sentence in split_sentences(prose):
        while len(sentence) > _MOST_CHARACTERS:
            end = _break_in(sentence)
            yield Statement(sentence[:end].strip(), paragraph=place)
            sentence = sentence[end:].strip()
        if any(character.isalnum() for character in sentence):
            yield Statement(sentence, paragraph=place)


def _break_in(sentence: str) -> int:
    last = min(_MOST_CHARACTERS, len(sentence) * 2 // 3)
    for mark in (". ", "\n", "; ", ", ", " "):
        if (found := sentence.rfind(mark, last // 3, last)) > 0:
            return found + 1
    return last
