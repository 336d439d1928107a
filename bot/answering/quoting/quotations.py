"""Showing a source's own lines: word for word, in their own form, with a marker."""

import re
from collections.abc import Iterator, Sequence
from itertools import groupby, pairwise

from bot.answering.citations import inert
from bot.answering.text.code import fenced
from bot.answering.text.lines import Line
from bot.answering.text.statements import Kind
from bot.documents.table_rows import row_cells


def quotation(lines: Sequence[Line]) -> str:
    """Passages come in order of first appearance, and each one's lines in their own order."""
    quoted = []
    for n in dict.fromkeys(line.n for line in lines):
        own = sorted({line for line in lines if line.n == n}, key=lambda line: line.place)
        blocks = list(_blocks(own))
        if own[-1].kind is Kind.ROW and blocks[-1].endswith("|"):
            blocks[-1] = f"{blocks[-1].rstrip('| ')} [{n}] |"
        elif own[-1].kind is Kind.CODE:
            blocks[-1] += f"\n[{n}]"
        else:
            blocks[-1] += f" [{n}]"
        quoted += blocks
    return "\n\n".join(quoted)


def inline(line: Line) -> str:
    """On one line, whatever its form."""
    text = line.statement.text if line.kind is Kind.SENTENCE else line.reading
    return _inert(" ".join(text.split()))


def _blocks(lines: Sequence[Line]) -> Iterator[str]:
    for (kind, header), group in groupby(lines, lambda line: (line.kind, line.statement.header)):
        members = list(group)
        texts = [line.statement.text for line in members]
        if kind is Kind.CODE:
            yield from map(fenced, texts)
        elif kind is Kind.ROW and len(members) == 1:
            yield inline(members[0])
        elif kind is Kind.ROW and header:
            yield _inert("\n".join([header, "|" + "-|" * len(row_cells(header)), *texts]))
        elif kind in (Kind.ITEM, Kind.ROW):
            yield _inert("\n".join(texts).lstrip())
        else:
            yield _prose(members)


def _prose(lines: Sequence[Line]) -> str:
    text = inline(lines[0])
    for before, line in pairwise(lines):
        if line.place > before.place + 1:
            text += " … "
        else:
            text += " " if re.search(r"[.!?:;,。]\W*$", text) else "\n"
        text += inline(line)
    return text


def _inert(text: str) -> str:
    """A quoted image is only a link."""
    return inert(text.replace("![", "["))
