"""Cutting a table between its rows, with the header over every part."""

import re
from collections.abc import Iterator
from itertools import zip_longest

from bot.documents.chunking.budget import Budget
from bot.documents.chunking.pieces import PROSE, Piece, break_up, fill
from bot.documents.table_rows import row_cells

_RULE = re.compile(r"[|:\s]*-[-|:\s]*")


def table_pieces(table: str, room: int, budget: Budget) -> Iterator[Piece]:
    lines = table.split("\n")
    if len(lines) < 3 or not _RULE.fullmatch(lines[1]):
        yield from break_up(f"\n\n{table}", PROSE, room, budget)
        return
    header = f"\n\n{lines[0]}\n{lines[1]}"
    header_size = budget.size(header)
    names = row_cells(lines[0])
    waiting: list[Piece] = []

    def under_header() -> Iterator[Piece]:
        for rows in fill(waiting, room - header_size):
            yield Piece(header + rows.text, header_size + rows.size)
        waiting.clear()

    # Names that would crowd out their values are given once instead of beside each value.
    wordy = any(budget.size(name) > room // 3 for name in names)
    if wordy and header_size > room // 2:
        yield from break_up(f"\n\n{table}", PROSE, room, budget)
        return
    named: set[int] = set()
    for line in lines[2:]:
        size = budget.size(line)
        if header_size + size <= room:
            waiting.append(Piece(f"\n{line}", size))
            named.update(range(len(names)))
        else:
            yield from under_header()
            cells = row_cells(line)
            named.update(index for index, cell in enumerate(cells) if cell)
            yield from _long_row(names, cells, room, budget)
    yield from under_header()
    if unused := [name for index, name in enumerate(names) if name and index not in named]:
        yield from break_up("\n\n" + ", ".join(unused), PROSE, room, budget)


def _long_row(names: list[str], cells: list[str], room: int, budget: Budget) -> Iterator[Piece]:
    """A row too long for one chunk, as `name: value` lines, each part led by the row's label."""
    fields = [
        (f"\n{name}: " if name else "\n", cell)
        for name, cell in zip_longest(names, cells, fillvalue="")
        if cell
    ]
    label = "\n"
    if len(fields) > 1 and budget.size("".join(fields[0])) <= room // 4:
        label += "".join(fields.pop(0))
    label_size = budget.size(label)
    lines = []
    for name, cell in fields:
        name_size = budget.size(name)
        left = max(1, room - label_size - name_size)
        for part in fill(break_up(cell, PROSE, left, budget), left):
            lines.append(Piece(name + part.text.strip(), name_size + part.size))
    for part in fill(lines, room - label_size):
        yield Piece(label + part.text, label_size + part.size)
