"""Tables with merged cells, as rows in which every value has its header and its label."""

from collections.abc import Sequence
from dataclasses import dataclass

from bot.documents.readers.outline import Outline
from bot.documents.readers.sheet import is_figure

_WIDEST_SPAN = 64
_LONGEST_REPEATED = 120
_MOST_HEADER_ROWS = 3


@dataclass(frozen=True, slots=True)
class Cell:
    text: str
    across: int = 1
    down: int = 1
    is_header: bool = False


Row = list[Cell | None]


def add_grid(outline: Outline, cells: Sequence[Sequence[Cell]]) -> None:
    titles, rows = flattened(cells)
    for title in titles:
        outline.add(title)
    outline.table(rows)


def flattened(cells: Sequence[Sequence[Cell]]) -> tuple[list[str], list[list[str]]]:
    """The titles in a table's first rows, and its rows with one header.

    The rows of `cells` list only the cells that start in them, as in HTML.
    """
    rows = [row for row in _spread(cells) if any(cell and cell.text.strip() for cell in row)]
    rows = _without_repeated_columns(rows)
    width = max(map(len, rows), default=0)
    titles: list[str] = []
    while rows and len(rows[0]) == width and len(_distinct(rows[0])) == 1:
        titles += _distinct(rows.pop(0))[0].text.split("\n")
    if not rows:
        return titles, []
    depth = _header_depth(rows)
    header = [
        " ".join(cell.text for cell in _distinct([_at(row, column) for row in rows[:depth]]))
        for column in range(width)
    ]
    seen: set[int] = set()
    return titles, [header, *(_texts(row, seen) for row in rows[depth:])]


def _spread(cells: Sequence[Sequence[Cell]]) -> list[Row]:
    """Each merged cell in every place that it covers."""
    rows: list[Row] = []
    hanging: dict[int, tuple[Cell, int]] = {}
    for number, starting in enumerate(cells):
        hanging = {column: held for column, held in hanging.items() if held[1] > number}
        placed = {column: cell for column, (cell, _) in hanging.items()}
        column = 0
        for cell in starting:
            while column in placed:
                column += 1
            for _ in range(min(max(cell.across, 1), _WIDEST_SPAN)):
                placed[column] = cell
                if column < _WIDEST_SPAN:
                    hanging[column] = (cell, number + cell.down)
                column += 1
        rows.append([placed.get(column) for column in range(max(placed, default=-1) + 1)])
    return rows


def _without_repeated_columns(rows: list[Row]) -> list[Row]:
    """Word divides a table's grid at every edge of any cell, which makes columns of nothing new."""
    kept = {
        column
        for row in rows
        for column, cell in enumerate(row)
        if cell and cell.text.strip() and (column == 0 or cell is not row[column - 1])
    }
    return [[cell for column, cell in enumerate(row) if column in kept] for row in rows]


def _at(row: Row, column: int) -> Cell | None:
    return row[column] if column < len(row) else None


def _distinct(row: Row) -> list[Cell]:
    return list({id(cell): cell for cell in row if cell}.values())


def _header_depth(rows: list[Row]) -> int:
    """A header goes on below a row that groups columns, if more header cells follow."""
    depth = 1
    while depth < min(_MOST_HEADER_ROWS, len(rows) - 1):
        above, below = _distinct(rows[depth - 1]), _distinct(rows[depth])
        groups = any(cell.across > 1 for cell in above) and len(below) > len(above)
        marked = all(cell.is_header or not cell.text.strip() for cell in below)
        has_corner = any(cell.down > 1 for cell in above) or not above[0].text.strip()
        if not (groups and (marked or has_corner)) or any(is_figure(c.text) for c in below):
            break
        depth += 1
    return depth


def _texts(row: Row, seen: set[int]) -> list[str]:
    """A short merged value is repeated, so that a row cut off from the others still has it."""
    is_banner = len(_distinct(row)) == 1
    texts = []
    for cell in row:
        repeats = cell is not None and len(cell.text) <= _LONGEST_REPEATED and not is_banner
        texts.append(cell.text if cell and (repeats or id(cell) not in seen) else "")
        seen.add(id(cell))
    return texts
