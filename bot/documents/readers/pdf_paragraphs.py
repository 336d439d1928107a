"""Joining a PDF's lines into paragraphs, across columns, footnotes and hyphens."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import replace
from functools import reduce
from itertools import groupby, pairwise
from statistics import median_low

from bot.documents.readers.outline import LIST_MARKER
from bot.documents.readers.pdf_parts import HYPHEN, Box, Line, Part, Span, Table, reads_as_prose
from bot.documents.readers.text import FIELD, is_unspaced
from bot.documents.sentences import sentence_ends

Paragraph = list[Line]

_WORD = re.compile(r"\w+(?:-\w+)*")
_FINISHED = re.compile(r"[.!?:。][\"'”’)\]]*(?: ?\d{1,2})?$")
_FEWEST_COLUMN_LINES = 4
_MOST_MOVED_LINES = 6
_LOOK_BACK = 12
_MOST_REORDERED = 400


def paragraphs(parts: list[Part]) -> list[Paragraph | Table]:
    parts = list(_by_column(parts))
    gaps = [
        below.box.top - above.box.bottom
        for above, below in pairwise(parts)
        if isinstance(above, Line) and 0 < below.box.middle - above.box.middle < above.size * 2.6
        if not _FINISHED.search(above.text)
    ]
    usual_gap = median_low(gaps) if gaps else 2.0
    drawn: list[Paragraph | Table] = []
    for part in parts:
        if isinstance(part, Table):
            drawn.append(part)
        elif drawn and isinstance(last := drawn[-1], list) and _follows(last[-1], part, usual_gap):
            last.append(part)
        else:
            drawn.append([part])
    found: list[Paragraph | Table] = []
    for item in _top_down(drawn):
        if isinstance(item, list) and (earlier := _interrupted(found, item[0])):
            earlier += item
        else:
            found.append(item)
    return found


def finish_sentence(
    page: list[Paragraph | Table], next_page: list[Paragraph | Table], body_size: float
) -> None:
    """Move the end of a sentence that runs over the page to where it starts.

    No chunk spans two pages, so the sentence would otherwise be found and quoted in halves.
    """
    if not next_page or isinstance(rest := next_page[0], Table):
        return
    # Footnotes may stand between the two.
    body = [item for item in page if isinstance(item, Table) or item[-1].size > body_size * 0.9]
    if not body or isinstance(begun := body[-1], Table):
        return
    last, first = begun[-1], rest[0]
    was_wrapped = last.text.count(" ") > 3 and last.box.width > first.box.width - last.size * 6
    goes_on = first.text[:1].islower() or last.text.endswith((HYPHEN, ",")) or len(begun) > 1
    is_prose = len(first.spans) == len(last.spans) == 1 and not first.is_monospaced
    if not (was_wrapped and goes_on and is_prose and _same_type(last, first)):
        return
    if _FINISHED.search(last.text) or LIST_MARKER.match(first.text):
        return
    for count, line in enumerate(rest[:_MOST_MOVED_LINES]):
        line_end = len(line.text) if _FINISHED.search(line.text) else None
        if end := next(sentence_ends(line.text), line_end):
            head, tail = line.text[:end], line.text[end:].strip()
            begun += [*rest[:count], replace(line, spans=(Span(head, line.box),))]
            rest[: count + 1] = [replace(line, spans=(Span(tail, line.box),))] if tail else []
            if not rest:
                del next_page[0]
            return


def box_of(item: Paragraph | Table) -> Box:
    return item.box if isinstance(item, Table) else reduce(Box.union, (line.box for line in item))


def _top_down(drawn: list[Paragraph | Table]) -> list[Paragraph | Table]:
    """Drawing order, except that nothing comes after what lies straight below it."""
    if len(drawn) > _MOST_REORDERED:
        return drawn
    ordered: list[tuple[Box, Paragraph | Table]] = []
    for item in drawn:
        box = box_of(item)
        below = (
            place
            for place, (other, _) in enumerate(ordered)
            if other.top >= box.bottom - 2 and other.left < box.right and box.left < other.right
        )
        ordered.insert(next(below, len(ordered)), (box, item))
    return [item for _, item in ordered]


def _by_column(parts: list[Part]) -> Iterator[Part]:
    """Most PDFs draw one column after another. Some draw each line across all of them."""
    for width, group in groupby(
        parts, lambda part: len(part.spans) if isinstance(part, Line) else 0
    ):
        run = list(group)
        lines = [part for part in run if isinstance(part, Line)]
        columns = [[line.spans[column] for line in lines] for column in range(width)]
        is_prose = width > 1 and len(run) >= _FEWEST_COLUMN_LINES
        if is_prose and all(reads_as_prose([span.text for span in spans]) for spans in columns):
            for spans in columns:
                for line, span in zip(lines, spans, strict=True):
                    yield replace(line, spans=(span,), box=span.box)
        else:
            yield from run


def _same_type(first: Line, second: Line) -> bool:
    return (
        abs(first.size - second.size) <= first.size * 0.06
        and first.is_bold == second.is_bold
        and first.is_monospaced == second.is_monospaced
    )


def _follows(above: Line, line: Line, usual_gap: float) -> bool:
    gap = line.box.top - above.box.bottom
    overlaps = line.box.left < above.box.right and above.box.left < line.box.right
    allowed = usual_gap + line.size * (0.55 if line.size > 13 else 0.35)
    is_next = -above.box.height < gap < allowed and overlaps
    # A word in bold or in another font doesn't end a sentence that filled the line above.
    was_wrapped = above.box.right > line.box.right - above.size * 3 and above.text.count(" ") > 3
    is_alike = abs(above.size - line.size) <= line.size * 0.15 and not above.is_bold
    in_sentence = was_wrapped and is_alike and not (line.is_bold or line.is_monospaced)
    runs_on = (line.text[:1].islower() or in_sentence) and not _FINISHED.search(above.text)
    return is_next and (_same_type(above, line) or runs_on)


def _interrupted(found: list[Paragraph | Table], line: Line) -> Paragraph | None:
    """The paragraph that `line` carries on after a change of column, a footnote or a figure."""
    for earlier in reversed(found[-_LOOK_BACK:]):
        if isinstance(earlier, Table) or not _same_type(last := earlier[-1], line):
            continue
        if _FINISHED.search(last.text) or last.text.count(" ") < 2 or len(line.spans) > 1:
            return None
        is_full = len(earlier) > 1 and last.box.right > earlier[-2].box.right - last.size * 3
        in_next_column = line.box.left > last.box.right and line.box.top < last.box.top
        carries_on = line.text[:1].islower() or (is_full and in_next_column)
        return earlier if carries_on and not LIST_MARKER.match(line.text) else None
    return None


class Joiner:
    """Whether a hyphen at a line's end belongs to the word is told from the document's words."""

    def __init__(self, lines: Iterable[Line]) -> None:
        self._words: set[str] = set()
        is_broken = False
        for line in lines:
            words = _WORD.findall(line.text.lower())
            ends_broken = line.text.endswith(HYPHEN)
            self._words.update(words[is_broken : len(words) - ends_broken])
            is_broken = ends_broken

    def text(self, lines: Paragraph) -> str:
        parts = [lines[0].text]
        for index, (above, line) in enumerate(pairwise(lines)):
            if above.text.endswith(HYPHEN):
                keeps = self._keeps_hyphen(above.text[:-1], line.text)
                parts[-1] = parts[-1][:-1] + ("-" if keeps else "")
            elif _ends_early(above, line, lines[max(0, index - 2) : index + 4]):
                parts.append("\n")
            elif not is_unspaced(above.text[-1:] + line.text[:1]):
                parts.append("" if re.search(r"\w[-–/@]$", above.text) else " ")
            parts.append(line.text)
        return "".join(parts).replace(HYPHEN, "-")

    def cell(self, text: str) -> str:
        pieces = text.split(HYPHEN)
        joints = (
            before + ("-" if self._keeps_hyphen(before, after.lstrip()) else "")
            for before, after in pairwise(pieces)
        )
        return "".join(joints) + pieces[-1]

    def _keeps_hyphen(self, before: str, after: str) -> bool:
        heads, tails = _WORD.findall(before.lower()), _WORD.findall(after.lower())
        if not heads or not tails:
            return True
        head, tail = heads[-1], tails[0]
        if head + tail in self._words or f"{head}-{tail}" in self._words:
            return head + tail not in self._words
        if not after[0].islower() and not before[-1].isupper():
            return True
        halves = (head.rpartition("-")[2], tail.partition("-")[0])
        if "-" in head + tail and all(half in self._words for half in halves):
            return True
        return all(len(half) > 3 and half in self._words for half in halves)


def _ends_early(above: Line, line: Line, nearby: list[Line]) -> bool:
    """Whether the writer broke the line there, rather than the margin."""
    if line.is_monospaced and above.is_monospaced and not reads_as_prose([n.text for n in nearby]):
        return True
    if LIST_MARKER.match(line.text) or (len(line.spans) > 1 and len(above.spans) > 1):
        return True
    if "....." in above.text.replace(" ", ""):
        return True
    if line.text[:1].islower():
        return False
    if FIELD.match(line.text) and (FIELD.match(above.text) or _FINISHED.search(above.text)):
        return True
    width = above.box.width
    widest = max(other.box.width for other in nearby)
    first_word = len(line.text.partition(" ")[0]) + 1
    needed = (first_word + 4) * width / max(len(above.text), 1)
    return width + needed < widest or (widest < above.size * 12 and line.text[:1].isupper())
