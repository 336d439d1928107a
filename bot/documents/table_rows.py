"""The rows of a Markdown table, the form in which every table is kept."""

import re

_CELL_EDGE = re.compile(r"(?<!\\)\|")


def row_cells(row: str) -> list[str]:
    """A bar inside a cell stays escaped."""
    inner = row.strip().removeprefix("|").removesuffix("|")
    return [cell.strip() for cell in _CELL_EDGE.split(inner)]
