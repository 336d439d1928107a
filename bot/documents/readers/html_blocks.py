"""HTML elements as headings, paragraphs, lists, tables and code."""

import re

from lxml.html import HtmlElement

from bot.documents.content import BlockKind
from bot.documents.readers.grid import Cell, add_grid
from bot.documents.readers.outline import Outline, one_line, raised

_HEADINGS = {f"h{level}": level for level in range(1, 7)}
_BLOCKS = {
    *("p", "div", "section", "article", "main", "header", "footer", "aside", "blockquote", "hr"),
    *("figure", "figcaption", "details", "summary", "dl", "dt", "dd", "address", "form", "center"),
    *("ul", "ol", "li", "table", "caption", "tr", "td", "th", "pre", "body", "fieldset", "button"),
    *_HEADINGS,
}
_SPACE = re.compile(r"\s+")
_ROWS = "./tr | ./thead/tr | ./tbody/tr | ./tfoot/tr | ./form/tr"


def add_element(outline: Outline, element: HtmlElement) -> None:
    pending: list[str] = []

    def end_paragraph() -> None:
        lines = (" ".join(line.split()) for line in "".join(pending).split("\n"))
        for paragraph in "\n".join(lines).split("\n\n"):
            outline.add(paragraph)
        pending.clear()

    # A stack, since unclosed tags nest deeper than Python recurses. None ends a block.
    stack: list[HtmlElement | str | None] = [None, *reversed(_children(element))]
    while stack:
        node = stack.pop()
        if node is None:
            end_paragraph()
        elif isinstance(node, str):
            pending.append(_SPACE.sub(" ", node))
        elif node.tag == "br":
            pending.append("\n")
        elif node.tag not in _BLOCKS:
            stack.extend(reversed(_children(node)))
        else:
            end_paragraph()
            if not _add_structure(outline, node):
                stack.extend([None, *reversed(_children(node))])


def _children(element: HtmlElement) -> list[HtmlElement | str]:
    if element.tag == "sup":
        return [raised(element.text_content())]
    nodes = [element.text or ""]
    for child in element:
        nodes += [child, child.tail or ""]
    return ["~~", *nodes, "~~"] if element.tag in ("del", "s", "strike") else nodes


def _add_structure(outline: Outline, element: HtmlElement) -> bool:
    """False for an element that merely holds others."""
    if element.tag in _HEADINGS and element.find(".//p") is None:
        outline.heading(text_of(element), _HEADINGS[element.tag])
    elif element.tag == "pre":
        outline.add(_flatten(element, keep_space=True), BlockKind.CODE)
    elif element.tag in ("ul", "ol") and not _holds(element, "pre", "table", "h1", "h2", "h3"):
        outline.add("\n".join(_list_lines(element, 0)), BlockKind.LIST)
    elif element.tag == "table" and not _is_layout(element):
        for caption in element.findall("caption"):
            outline.add(text_of(caption))
        rows = [[_cell(cell) for cell in row.xpath("./td | ./th")] for row in element.xpath(_ROWS)]
        add_grid(outline, rows)
    else:
        return False
    return True


def _holds(element: HtmlElement, *tags: str) -> bool:
    return next(element.iterdescendants(*tags), None) is not None


def _is_layout(table: HtmlElement) -> bool:
    if table.get("role") == "presentation" or not table.xpath(_ROWS):
        return True
    if table.xpath("./tr/th | ./*/tr/th"):
        return False
    return len(table.xpath(_ROWS)) == 1 or _holds(table, "table", "pre", "h1", "h2", "h3")


def _cell(cell: HtmlElement) -> Cell:
    across, down = (_number(cell.get(name)) for name in ("colspan", "rowspan"))
    return Cell(_flatten(cell), across, down, is_header=cell.tag == "th")


def _number(value: str | None) -> int:
    return int(value) if value and value.isdecimal() and len(value) < 7 else 1


def _list_lines(element: HtmlElement, depth: int) -> list[str]:
    lines = [one_line(element.text or "")]
    number = _number(element.get("start"))
    for item in element:
        if item.tag in ("ul", "ol") and depth < 8:
            lines += _list_lines(item, depth + 1)
        else:
            inner = item.xpath("./ul | ./ol") if depth < 8 else []
            paragraphs = map(one_line, _flatten(item, skip=inner).split("\n"))
            if text := f"\n{'  ' * (depth + 1)}".join(filter(None, paragraphs)):
                marker = f"{number}." if element.tag == "ol" else "-"
                lines.append(f"{'  ' * depth}{marker} {text}")
                number += 1
            for nested in inner:
                lines += _list_lines(nested, depth + 1)
        lines.append(one_line(item.tail or ""))
    return [line for line in lines if line]


def text_of(element: HtmlElement) -> str:
    return one_line(_flatten(element))


def _flatten(
    element: HtmlElement, keep_space: bool = False, skip: list[HtmlElement] | None = None
) -> str:
    parts: list[str] = []
    stack: list[HtmlElement | str | None] = [*reversed(_children(element))]
    while stack:
        node = stack.pop()
        if node is None:
            if parts and not parts[-1].endswith("\n"):
                parts.append("\n")
        elif isinstance(node, str):
            if node:
                parts.append(node if keep_space else _SPACE.sub(" ", node))
        elif node.tag == "br" or (skip and node in skip):
            parts.append("\n")
        elif node.tag in _BLOCKS:
            stack.extend([None, *reversed(_children(node)), None])
        else:
            stack.extend(reversed(_children(node)))
    return "".join(parts)
