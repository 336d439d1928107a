"""The straight lines drawn on a PDF page, and the grids that they make."""

import ctypes
from bisect import bisect
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from itertools import groupby, islice, pairwise
from typing import Any, NamedTuple

import pypdfium2.raw as pdfium

from bot.documents.readers.pdf_parts import Box

Place = tuple[int, int]
"""A row and a column."""

_SLACK = 3.0
"""Points. Rules that come this close touch, and a filled shape this thin is a rule."""
# A page with more than these is a drawing or a map.
_MOST_PATHS = 5000
_MOST_POINTS = 1000
_MOST_RULES = 300


class Rule(NamedTuple):
    at: float
    start: float
    end: float

    def reaches(self, position: float) -> bool:
        return self.start - _SLACK <= position <= self.end + _SLACK


@dataclass(frozen=True, slots=True)
class Grid:
    xs: list[float]
    ys: list[float]
    owners: dict[Place, Place]
    """The top left place of the cell that covers each place."""

    @property
    def box(self) -> Box:
        return Box(self.xs[0], self.ys[0], self.xs[-1], self.ys[-1])

    def cell_at(self, x: float, y: float) -> Place | None:
        return self.owners.get((bisect(self.ys, y) - 1, bisect(self.xs, x) - 1))


def page_grids(page: Any, upright: Callable[[float, float, float, float], Box]) -> list[Grid]:
    """`upright` takes the left, bottom, right and top of something on the page."""
    paths = list(islice(page.get_objects([pdfium.FPDF_PAGEOBJ_PATH], max_depth=1), _MOST_PATHS))
    if len(paths) == _MOST_PATHS:
        return []
    strokes = [upright(*bounds) for path in paths for bounds in _strokes(path)]
    across = _joined(Rule(b.middle, b.left, b.right) for b in strokes if b.height <= _SLACK)
    down = _joined(Rule(b.centre, b.top, b.bottom) for b in strokes if b.width <= _SLACK)
    if max(len(across), len(down)) > _MOST_RULES:
        return []
    grids = (_grid(*group) for group in _touching(across, down))
    return [grid for grid in grids if len(grid.xs) > 2]


def _strokes(path: Any) -> Iterator[tuple[float, float, float, float]]:
    """Word draws a border as a thin filled shape, and other programs as the edge of a path."""
    left, bottom, right, top = bounds = path.get_bounds()
    if min(right - left, top - bottom) <= _SLACK:
        yield bounds
        return
    fill, is_stroked = ctypes.c_int(), ctypes.c_int()
    pdfium.FPDFPath_GetDrawMode(path.raw, fill, is_stroked)
    count = pdfium.FPDFPath_CountSegments(path.raw)
    if not is_stroked.value or count > _MOST_POINTS:
        return
    matrix, x, y = path.get_matrix(), ctypes.c_float(), ctypes.c_float()
    points = []
    for index in range(count):
        segment = pdfium.FPDFPath_GetPathSegment(path.raw, index)
        pdfium.FPDFPathSegment_GetPoint(segment, x, y)
        is_straight = pdfium.FPDFPathSegment_GetType(segment) == pdfium.FPDF_SEGMENT_LINETO
        points.append((*matrix.on_point(x.value, y.value), is_straight))
    for (x0, y0, _), (x1, y1, is_straight) in pairwise(points):
        if is_straight:
            yield min(x0, x1), min(y0, y1), max(x0, x1), max(y0, y1)


def _snapped(positions: Iterable[float]) -> dict[float, float]:
    """For each position, the first of those that lie close together."""
    snapped: dict[float, float] = {}
    first = float("-inf")
    for position in sorted(positions):
        first = position if position - first > _SLACK else first
        snapped[position] = first
    return snapped


def _joined(pieces: Iterable[Rule]) -> list[Rule]:
    """A border is often drawn cell by cell."""
    long = [piece for piece in pieces if piece.end - piece.start > _SLACK]
    snapped = _snapped(piece.at for piece in long)
    rules: list[Rule] = []
    for at, start, end in sorted(piece._replace(at=snapped[piece.at]) for piece in long):
        if rules and rules[-1].at == at and rules[-1].reaches(start):
            rules[-1] = rules[-1]._replace(end=max(end, rules[-1].end))
        else:
            rules.append(Rule(at, start, end))
    return rules


def _touching(across: list[Rule], down: list[Rule]) -> list[tuple[set[Rule], set[Rule]]]:
    groups: list[tuple[set[Rule], set[Rule]]] = []
    for rule in across:
        rows = {rule}
        columns = {other for other in down if rule.reaches(other.at) and other.reaches(rule.at)}
        for group in [group for group in groups if not columns.isdisjoint(group[1])]:
            groups.remove(group)
            rows, columns = rows | group[0], columns | group[1]
        if columns:
            groups.append((rows, columns))
    return groups


def _grid(across: set[Rule], down: set[Rule]) -> Grid:
    xs, ys = _edges(down, across), _edges(across, down)
    owners: dict[Place, Place] = {}
    left_of, above = _by_edge(down, xs), _by_edge(across, ys)
    for row, (top, bottom) in enumerate(pairwise(ys)):
        for column, (left, right) in enumerate(pairwise(xs)):
            if column and not _divides(left_of[column], (top + bottom) / 2):
                owners[row, column] = owners[row, column - 1]
            elif row and not _divides(above[row], (left + right) / 2):
                owners[row, column] = owners[row - 1, column]
            else:
                owners[row, column] = row, column
    return Grid(xs, ys, owners)


def _edges(rules: set[Rule], crossing: set[Rule]) -> list[float]:
    """A table with no frame ends where the rules that cross it do."""
    edges = sorted({rule.at for rule in rules})
    start, end = min(rule.start for rule in crossing), max(rule.end for rule in crossing)
    if start < edges[0] - 2 * _SLACK:
        edges.insert(0, start)
    if end > edges[-1] + 2 * _SLACK:
        edges.append(end)
    return edges


def _by_edge(rules: set[Rule], edges: list[float]) -> list[list[Rule]]:
    found = {at: list(group) for at, group in groupby(sorted(rules), lambda rule: rule.at)}
    return [found.get(edge, []) for edge in edges]


def _divides(rules: list[Rule], position: float) -> bool:
    return any(rule.start < position < rule.end for rule in rules)
