"""Tables with rules around their cells, as word processors and spreadsheets print them."""

from collections import defaultdict
from itertools import pairwise

from bot.documents.readers.grid import Cell, flattened
from bot.documents.readers.pdf_grids import Grid, Place
from bot.documents.readers.pdf_parts import HYPHEN, UNMAPPED, Table, Word
from bot.documents.readers.sheet import is_figure
from bot.documents.readers.text import is_unspaced

_LEAST_FILLED = 0.3
"""The grid of a chart has words in fewer of its cells."""
_MOST_CELL_LINES = 25
"""More than this is a page's layout, such as columns in a frame."""


def ruled_table(grid: Grid, words: list[Word]) -> tuple[Table, list[Word]] | None:
    """The table and the words that it takes, if the grid's rules do divide them into cells."""
    by_cell: dict[Place, list[Word]] = defaultdict(list)
    for word in words:
        if (place := grid.cell_at(word.box.centre, word.box.middle)) is not None:
            by_cell[place].append(word)
    taken = [word for inside in by_cell.values() for word in inside]
    lines = {place: _lines(inside) for place, inside in by_cell.items()}
    is_sparse = len(lines) < len(set(grid.owners.values())) * _LEAST_FILLED
    if is_sparse or _is_struck(grid, taken) or not _are_cells(lines):
        return None
    titles, rows = _rows(grid, {place: _text(inside) for place, inside in lines.items()})
    if not rows or any(UNMAPPED in word.text for word in taken):
        return None
    return Table(rows, grid.box, has_header=False, titles=tuple(titles)), taken


def _lines(words: list[Word]) -> list[str]:
    lines = [[words[0].text]]
    for before, word in pairwise(words):
        if word.box.middle > before.box.bottom:
            lines.append([])
        lines[-1].append(word.text)
    return [" ".join(line) for line in lines]


def _text(lines: list[str]) -> str:
    parts = [lines[0]]
    for above, line in pairwise(lines):
        is_joined = above.endswith(HYPHEN) or is_unspaced(above[-1] + line[0])
        parts.append(line if is_joined else f" {line}")
    return "".join(parts)


def _is_struck(grid: Grid, words: list[Word]) -> bool:
    """Whether rules run through the words, as in a diagram."""
    struck = sum(
        grid.cell_at(word.box.left + 2, word.box.middle)
        != grid.cell_at(word.box.right - 2, word.box.middle)
        for word in words
    )
    return struck * 10 > len(words)


def _are_cells(lines: dict[Place, list[str]]) -> bool:
    """Where only columns are ruled, one cell of the grid holds many rows of the table."""
    by_row: dict[int, list[list[str]]] = defaultdict(list)
    for (row, _), inside in lines.items():
        by_row[row].append(inside)
    divided = [cells for cells in by_row.values() if len(cells) > 1]
    for cells in divided:
        heights = [len(cell) for cell in cells]
        has_stacked_figures = any(sum(map(is_figure, cell)) > 1 for cell in cells)
        is_level = len(divided) <= 3 and min(heights) > 2 and len(set(heights)) == 1
        is_whole_body = len(divided) <= 2 and cells is divided[-1]
        is_stacked = min(heights) > 1 and (has_stacked_figures or is_level or is_whole_body)
        if is_stacked or max(heights) > _MOST_CELL_LINES:
            return False
    return len(divided) > 1 or any(len(cells) > 2 for cells in divided)


def _rows(grid: Grid, texts: dict[Place, str]) -> tuple[list[str], list[list[str]]]:
    corners = {owner: place for place, owner in grid.owners.items()}
    starting: list[list[Cell]] = [[] for _ in grid.ys[1:]]
    for (row, column), (last_row, last_column) in corners.items():
        text = texts.get((row, column), "")
        starting[row].append(Cell(text, last_column - column + 1, last_row - row + 1))
    if len(corners) < len(grid.owners):
        return flattened(starting)
    # Empty columns stay, so that the rest of a table is as wide as its header on the page before.
    return [], list(filter(any, ([cell.text for cell in cells] for cells in starting)))
