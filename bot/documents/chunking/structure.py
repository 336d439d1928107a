"""Chunks that follow the document: pages, then sections, then paragraphs, then sentences."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from itertools import groupby

from bot.documents.chunking.budget import Budget, Draft, Section
from bot.documents.chunking.pieces import CODE, LIST, PROSE, Piece, break_up, fill
from bot.documents.chunking.tables import table_pieces
from bot.documents.content import Block, BlockKind

_LEVELS = {BlockKind.CODE: CODE, BlockKind.LIST: LIST}
_SMALL = 0.5
"""A part of a section under this share of a chunk is packed with its neighbours."""
_MOST_NAMED_SECTIONS = 3


@dataclass(slots=True)
class _Pack:
    """Parts of neighbouring sections on their way to being one chunk."""

    texts: list[str] = field(default_factory=list)
    sections: list[Section] = field(default_factory=list)
    size: int = 0

    def add(self, part: Piece, section: Section) -> None:
        self.texts.append(part.text)
        self.sections.append(section)
        self.size += part.size

    def takes(self, part: Piece, section: Section, budget: Budget) -> bool:
        room = budget.room(_covering([*self.sections, section]))
        return self.size + part.size <= room and min(self.size, part.size) < room * _SMALL

    def draft(self, page: int | None) -> Draft:
        return Draft("".join(self.texts).lstrip(" "), _covering(self.sections), page)


def structure_drafts(blocks: Sequence[Block], budget: Budget) -> Iterator[Draft]:
    """No chunk spans two pages or topics, so that a citation's page and section are right."""
    for page, on_page in groupby(blocks, key=lambda block: block.page):
        for topic in _topics(on_page):
            pack = _Pack()
            for section, members in _sections(topic):
                for part in _parts(members, budget.room(section), budget):
                    if pack.texts and not pack.takes(part, section, budget):
                        yield pack.draft(page)
                        pack = _Pack()
                    pack.add(part, section)
            yield pack.draft(page)


def _topics(blocks: Iterable[Block]) -> Iterator[list[Block]]:
    """Each run of headings, with the text under it.

    Sections that have no heading, such as definitions in code and keys in YAML, stay together.
    """
    topic: list[Block] = []
    for block in blocks:
        if block.kind is BlockKind.HEADING and topic and topic[-1].kind is not BlockKind.HEADING:
            yield topic
            topic = []
        topic.append(block)
    yield topic


def _sections(blocks: list[Block]) -> Iterator[tuple[Section, list[Block]]]:
    """Runs of blocks by section. A heading with no text of its own joins its first subsection."""
    section: Section = ()
    members: list[Block] = []
    has_text = False
    for block in blocks:
        leads_in = not has_text and block.section[: len(section)] == section
        if block.section != section and not leads_in:
            yield section, members
            members, has_text = [], False
        section = block.section
        members.append(block)
        has_text |= block.kind is not BlockKind.HEADING
    yield section, members


def _parts(blocks: list[Block], room: int, budget: Budget) -> Iterator[Piece]:
    return fill(_pieces(blocks, room, budget), room)


def _pieces(blocks: list[Block], room: int, budget: Budget) -> Iterator[Piece]:
    """Whole blocks where they fit. A heading, or a line ending in a colon, leads what follows."""
    lead = Piece("", 0)
    for block in blocks:
        if block.kind is BlockKind.HEADING or block.text.endswith(":"):
            text = lead.text + _shown(block)
            if (size := budget.size(text)) <= room // 3:
                lead = Piece(text, size)
                continue
        left = room - lead.size
        if block.kind is BlockKind.TABLE:
            pieces = table_pieces(block.text, left, budget)
        else:
            pieces = break_up(_shown(block), _LEVELS.get(block.kind, PROSE), left, budget)
        for piece in pieces:
            yield Piece(lead.text + piece.text, lead.size + piece.size)
            if lead.text:
                lead = Piece("", 0)
    if lead.text:
        yield lead


def _shown(block: Block) -> str:
    return f"\n\n# {block.text}" if block.kind is BlockKind.HEADING else f"\n\n{block.text}"


def _covering(sections: list[Section]) -> Section:
    """The path that the sections share, then the names of those under it, if they are few."""
    shared = sections[0]
    for section in sections:
        while section[: len(shared)] != shared:
            shared = shared[:-1]
    names = dict.fromkeys(path[len(shared)] for path in sections if len(path) > len(shared))
    if shared in sections or len(names) > _MOST_NAMED_SECTIONS:
        return shared
    return (*shared, "; ".join(names))
