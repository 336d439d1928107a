"""Word documents and PowerPoint decks, from the tree that office-oxide makes of them."""

import re
from collections.abc import Iterator
from typing import Any

import office_oxide

from bot.documents.content import BlockKind, Content
from bot.documents.readers.archive import Archive
from bot.documents.readers.grid import Cell, add_grid
from bot.documents.readers.metadata import short_text
from bot.documents.readers.outline import Outline, one_line, raised
from bot.documents.readers.properties import office_content, xml_part
from bot.documents.readers.raw import RawFile, check_pages
from bot.documents.readers.sheet import is_figure
from bot.settings.reading import ReadingSettings

Node = dict[str, Any]

_SLIDE = re.compile(r"ppt/slides/[^/]+\.xml")
_NOTES = ("footnote", "endnote")
_SLIDE_FURNITURE = ("sldNum", "ftr", "dt", "hdr")
_LONGEST_BOLD_HEADING = 80
_BOLD_HEADING_LEVEL = 9


def read_docx(raw: RawFile, archive: Archive) -> Content:
    """Headers, footers, comments, hidden text and tracked deletions are left out."""
    tree = office_oxide.Document.from_bytes(raw.data, "docx").to_ir()
    elements = [element for section in tree["sections"] for element in _items(section, "elements")]
    notes = {
        (n["type"], n["id"]): n for n in elements if n["type"] in _NOTES and not _is_comment(n)
    }
    writer = _Writer(notes, bold_headings=not any(node["type"] == "heading" for node in elements))
    writer.add([node for node in elements if node["type"] not in _NOTES])
    writer.add([part for note in notes.values() for part in _items(note, "content")])
    title = _styled_title(archive) or writer.outline.sole_heading or raw.fallback_title
    return office_content(archive, "docx", writer.outline.blocks, title, [])


def _is_comment(note: Node) -> bool:
    """Comments arrive as endnotes."""
    return bool(note.get("author")) or (note.get("marker") or "").startswith("Comment")


def _styled_title(archive: Archive) -> str | None:
    """The first paragraph in the Title style, which the library doesn't tell from the others."""
    for style in xml_part(archive, "word/document.xml").iterfind("{*}body/{*}p/{*}pPr/{*}pStyle"):
        if "Title" in style.values():
            runs = style.getparent().getparent().iter("{*}t")
            return short_text("".join(run.text or "" for run in runs))
    return None


def read_pptx(raw: RawFile, archive: Archive, settings: ReadingSettings) -> Content:
    check_pages(sum(bool(_SLIDE.fullmatch(name)) for name in archive.names), settings)
    tree = office_oxide.Document.from_bytes(raw.data, "pptx").to_ir()
    writer = _Writer({}, bold_headings=False)
    hidden = []
    for number, slide in enumerate(tree["sections"], 1):
        if slide.get("hidden"):
            hidden.append(str(number))
            continue
        writer.outline.page = number
        writer.outline.leave(0)
        writer.add(sorted(_items(slide, "elements"), key=lambda node: node["type"] != "heading"))
        if notes := "\n".join(writer.lines(_items(slide, "speaker_notes"))):
            writer.outline.add(f"Speaker notes: {notes}")
    title = writer.outline.opening_heading or raw.fallback_title
    warnings = [f"I left out hidden slides: {', '.join(hidden)}."] if hidden else []
    return office_content(archive, "pptx", writer.outline.blocks, title, warnings)


def _items(node: Node, key: str) -> list[Any]:
    return node.get(key) or []


class _Writer:
    def __init__(self, notes: dict[tuple[str, int], Node], bold_headings: bool) -> None:
        """Notes are taken out of `notes` as they are placed after the text that refers to them."""
        self.outline = Outline()
        self._notes = notes
        self._header: list[Cell] = []
        self._bold_headings = bold_headings

    def add(self, nodes: list[Node]) -> None:
        for node in nodes:
            if node.get("placeholder_role") in _SLIDE_FURNITURE:
                continue
            match node["type"]:
                case "heading":
                    self._add_heading(node, node["level"])
                case "paragraph" if self._bold_headings and _is_bold_line(node):
                    self._add_heading(node, _BOLD_HEADING_LEVEL)
                case "table":
                    self._add_table(node)
                case "text_box":
                    self._add_box(_items(node, "content"))
                case kind:
                    kinds = {"list": BlockKind.LIST, "code_block": BlockKind.CODE}
                    text = "\n".join(self.lines([node]))
                    self.outline.add(text, kinds.get(kind, BlockKind.PROSE))

    def lines(self, nodes: list[Node]) -> Iterator[str]:
        for node in nodes:
            match node["type"]:
                case "heading" | "paragraph":
                    if text := self._text(node):
                        yield text
                case "list":
                    yield from self._list_lines(node, 0)
                case "table":
                    for row in _items(node, "rows"):
                        cells = (self._cell(cell).text for cell in _items(row, "cells"))
                        yield f"{', '.join(filter(None, cells))};"
                case "code_block":
                    yield node["content"]
                case "text_box" | "footnote" | "endnote":
                    yield from self.lines(_items(node, "content"))

    def _list_lines(self, node: Node, depth: int) -> Iterator[str]:
        for number, item in enumerate(_items(node, "items"), node.get("start_number") or 1):
            if text := one_line(" ".join(self.lines(_items(item, "content")))):
                yield f"{'  ' * depth}{f'{number}.' if node.get('ordered') else '-'} {text}"
            if item.get("nested"):
                yield from self._list_lines(item["nested"], depth + 1)

    def _add_heading(self, node: Node, level: int) -> None:
        self.outline.heading(self._text(node), level)
        self._header = []

    def _add_box(self, nodes: list[Node]) -> None:
        """A chart arrives as lines of `series: 1, 2`, whose values a table ties to categories."""
        lines = [_plain(node).partition(": ") for node in nodes]
        start = next((i for i, line in enumerate(lines) if line[0] == "Categories"), len(lines))
        series = [[name, *values.split(", ")] for name, _, values in lines[start:]]
        if len(series) > 1 and len({len(values) for values in series}) == 1:
            self.add(nodes[:start])
            self.outline.table(zip(*series, strict=True))
        else:
            self.add(nodes)

    def _add_table(self, table: Node) -> None:
        """A table that only frames other tables or headings is layout, and is read cell by cell."""
        rows = [_items(row, "cells") for row in _items(table, "rows") if row.get("cells")]
        waiting: list[list[Cell]] = []
        for row in rows:
            inside = [node for cell in row for node in _items(cell, "content")]
            framing = any(node["type"] == "table" for node in inside) and not waiting
            if framing or len(rows) == len(row) == 1:
                self.add(inside)
            else:
                waiting.append([self._cell(cell) for cell in row])
        if waiting:
            # Long tables are often typed as several, of which only the first has the header.
            label = waiting[0][0].text.strip()
            if len(waiting[0]) == len(self._header) and label.isdigit() and is_figure(label):
                waiting.insert(0, self._header)
            self._header = waiting[0]
            add_grid(self.outline, waiting)

    def _cell(self, cell: Node) -> Cell:
        text = "\n".join(self.lines(_items(cell, "content")))
        return Cell(text, cell.get("col_span") or 1, cell.get("row_span") or 1)

    def _text(self, paragraph: Node) -> str:
        parts, notes = [], []
        for run in _items(paragraph, "content"):
            if run["type"] == "text":
                is_raised = run.get("vertical_align") == "superscript"
                text = raised(run["text"]) if is_raised else run["text"]
                parts.append(f"~~{text}~~" if run.get("strikethrough") else text)
            elif run["type"] == "line_break":
                parts.append("\n")
            elif note := self._notes.pop(
                (run["type"].removesuffix("_ref"), run.get("note_id")), None
            ):
                notes.append(f" (Note: {one_line(' '.join(self.lines([note])))})")
        return "".join(parts + notes).replace("~~~~", "").strip()


def _plain(node: Node) -> str:
    runs = _items(node, "content") if node["type"] == "paragraph" else []
    return "".join(run.get("text", "") for run in runs)


def _is_bold_line(paragraph: Node) -> bool:
    """How people mark headings when they don't use styles."""
    runs = [run for run in _items(paragraph, "content") if run.get("text", "").strip()]
    text = _plain(paragraph).strip()
    if len(text) > _LONGEST_BOLD_HEADING or text.endswith((".", ",", "!")):
        return False
    return bool(runs) and all(run.get("bold") for run in runs)
