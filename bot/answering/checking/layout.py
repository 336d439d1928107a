"""A model's Markdown as parts that are checked one by one, and put together again."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import pairwise

from bot.answering.citations import take_markers, tidy_markers, with_markers
from bot.answering.text.code import FENCED, fenced
from bot.answering.text.statements import HEADING, LIST_MARKER, TABLE_RULE, Kind, read_row
from bot.documents.sentences import split_sentences

# "Source [1] says" opens a sentence, not a list.
_SOURCE_LIST = re.compile(
    r"(?:^|\n)\W*(?:sources?|references?|citations?)(?! \[\d+\] (?-i:[a-z]))"
    r"\W*:?\W*?(?=\[|\n)(?s:(?!.*```).*)",
    re.I,
)
_QUOTE = re.compile(r"[ \t]*(?:>[ \t]*)*")


@dataclass(frozen=True, slots=True)
class Part:
    kind: Kind
    text: str
    """Without its markers."""
    claimed: tuple[int, ...]
    line: int
    """Parts of one line share it, and a gap in the numbers is a blank line."""
    prefix: str = ""
    """What opens the line, such as a list's bullet."""
    header: str = ""
    """For a row, its table's header line."""

    @property
    def claim(self) -> str:
        return read_row(self.text, self.header) if self.kind is Kind.ROW else self.text

    def marked(self, numbers: Sequence[int], note: str = "") -> "Part":
        if not (numbers or note):
            return self
        if self.kind is Kind.CODE:
            return replace(self, text=f"{self.text}\n{with_markers('', numbers, note)}")
        if self.kind is Kind.ROW:
            row = with_markers(self.text.rstrip("| "), numbers, note)
            return replace(self, text=f"{row} |")
        return replace(self, text=with_markers(self.text, numbers, note))


def split_parts(answer: str, sources: str) -> list[Part]:
    """A table's header is a `LABEL`. The model's own list of sources is left out."""
    parts: list[Part] = []
    for part in _parts(tidy_markers(_SOURCE_LIST.sub("", answer)), sources):
        if re.search(r"\w", part.text):
            parts.append(part)
        elif parts and part.claimed:
            claimed = tuple(dict.fromkeys(parts[-1].claimed + part.claimed))
            parts[-1] = replace(parts[-1], claimed=claimed)
    return parts


def join_parts(parts: Sequence[Part]) -> str:
    text, last = "", None
    for part in parts:
        if last and part.line == last.line:
            text += " "
        elif last:
            is_same_block = part.kind is last.kind or last.kind is Kind.LABEL
            is_adjacent = part.line == last.line + 1 and Kind.CODE not in (part.kind, last.kind)
            in_table = part.kind is Kind.ROW and is_same_block
            ends_table = last.kind is Kind.ROW and not in_table
            text += "\n" if in_table or (is_adjacent and not ends_table) else "\n\n"
        text += part.text if last and part.line == last.line else part.prefix + part.text
        last = part
    return text


def _parts(answer: str, sources: str) -> Iterator[Part]:
    lines = list(_lines(answer))
    header = ""
    for place, (line, following) in enumerate(pairwise([*lines, ""])):
        if FENCED.match(line):
            yield Part(Kind.CODE, fenced(line), (), place)
        elif "|" in line and TABLE_RULE.fullmatch(following):
            header = take_markers(line, sources)[0]
            yield Part(Kind.LABEL, f"{header}\n{following.strip()}", (), place)
        elif header and "|" in line:
            yield Part(Kind.ROW, *take_markers(line, sources), place, header=header)
        else:
            header = ""
            yield from _parts_of_line(line, place, sources)


def _parts_of_line(line: str, place: int, sources: str) -> Iterator[Part]:
    opening = LIST_MARKER.match(line) or HEADING.match(line) or _QUOTE.match(line)
    prefix = opening[0] if opening else ""
    kind = Kind.ITEM if LIST_MARKER.match(line) else Kind.SENTENCE
    if HEADING.match(line) or re.fullmatch(r"\*\*[^*.]+\*\*:?", line.strip()):
        kind = Kind.HEADING
    # A marker before a full stop ends a sentence, even if the next begins in lower case.
    for stretch in re.split(r"(?<=\d\][.!?]) +", line[len(prefix) :]):
        for sentence in split_sentences(stretch):
            yield Part(kind, *take_markers(sentence, sources), place, prefix)


def _lines(answer: str) -> Iterator[str]:
    """A fenced block counts as one line."""
    start = 0
    for code in FENCED.finditer(answer):
        yield from answer[start : code.start()].splitlines()
        yield code[0].rstrip()
        start = code.end() + 1
    yield from answer[start:].splitlines()
