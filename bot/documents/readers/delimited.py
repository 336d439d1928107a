"""CSV and TSV, with whichever delimiter the file uses."""

import csv
import io
import re
from collections import Counter
from collections.abc import Iterator
from itertools import islice

from bot.documents.content import Content
from bot.documents.readers.outline import Outline, one_line
from bot.documents.readers.sheet import add_sheet

_DELIMITERS = "\t;,|"
_STATED = re.compile(r'"?sep=(.)"?[,;\t]*\n', re.IGNORECASE)
_SAMPLE_ROWS = 200
_SAMPLE_CHARACTERS = 200_000


def read_delimited(text: str, fallback_title: str) -> Content:
    csv.field_size_limit(max(csv.field_size_limit(), len(text)))
    if text.startswith("```") and text.rstrip().endswith("\n```"):
        text = text.rstrip().removesuffix("```").partition("\n")[2]
    if stated := _STATED.match(text):
        delimiter, text = stated[1], text[stated.end() :]
    else:
        delimiter = max(_DELIMITERS, key=lambda mark: _regularity(text[:_SAMPLE_CHARACTERS], mark))
    outline = Outline()
    warnings: tuple[str, ...] = ()
    if _has_open_quote(text, delimiter):
        warnings = ("A quotation mark is never closed, so I read each line as one row.",)
        rows = (row for line in text.split("\n") for row in _rows(line, delimiter))
        add_sheet(outline, rows)
    else:
        add_sheet(outline, _rows(text, delimiter))
    return Content(fallback_title, "csv", outline.blocks, warnings=warnings)


def _rows(text: str, delimiter: str) -> Iterator[list[str]]:
    for row in csv.reader(
        io.StringIO(text), delimiter=delimiter, skipinitialspace=delimiter != " "
    ):
        yield [_value(one_line(cell)) for cell in row]


def _value(cell: str) -> str:
    """Exports write `="007"` to keep a spreadsheet from dropping the zeros."""
    return cell[2:-1] if cell.startswith('="') and cell.endswith('"') else cell


def _regularity(sample: str, delimiter: str) -> int:
    """How many rows share the commonest width. Commas lose a tie, being common in values."""
    rows = islice(filter(any, _rows(sample, delimiter)), _SAMPLE_ROWS)
    widths = Counter(len(row) for row in rows if len(row) > 1)
    return max(widths.values(), default=0)


def _has_open_quote(text: str, delimiter: str) -> bool:
    """An unclosed quote would swallow the rest of the file into one cell."""
    if '"' not in text:
        return False
    try:
        for _ in csv.reader(io.StringIO(text), delimiter=delimiter, strict=True):
            pass
    except csv.Error as error:
        return "end of data" in str(error)
    return False
