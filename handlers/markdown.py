"""An answer's Markdown, for surfaces that have no headings, tables or escapes."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass

from markdown_it import MarkdownIt
from markdown_it.tree import SyntaxTreeNode

_DEEPEST = 20


@dataclass(frozen=True, slots=True)
class Dialect:
    marks: Mapping[str, str]
    """What goes on each side of `strong`, `em`, `s` and `code_inline`."""
    quote: str
    escape: Callable[[str], str]


@dataclass(frozen=True, slots=True)
class Piece:
    """A block of escaped text. Code comes without its fence."""

    text: str
    code: bool = False


_PLAIN = Dialect({"code_inline": "`"}, "> ", lambda text: text)


def plain(markdown: str) -> str:
    return "\n\n".join(piece.text for piece in pieces(markdown, _PLAIN))


def pieces(markdown: str, dialect: Dialect) -> list[Piece]:
    """No link stays a link: its address is written out as text."""
    parser = MarkdownIt("commonmark", {"html": False, "maxNesting": _DEEPEST})
    # `[1]: text` is a citation here, not a link's definition.
    parser.enable(["table", "strikethrough"]).disable(["reference", "lheading", "code"])
    found = _blocks(SyntaxTreeNode(parser.parse(markdown)).children, dialect)
    return [piece for piece in found if piece.text.strip()]


def _blocks(nodes: Sequence[SyntaxTreeNode], dialect: Dialect) -> list[Piece]:
    return [piece for node in nodes for piece in _block(node, dialect)]


def _block(node: SyntaxTreeNode, dialect: Dialect) -> list[Piece]:
    match node.type:
        case "fence":
            return [Piece(dialect.escape(node.content.rstrip("\n")), code=True)]
        case "table":
            return [Piece(dialect.escape(_aligned(node)), code=True)]
        case "bullet_list" | "ordered_list":
            return _list(node, dialect)
        case "blockquote":
            inside = _blocks(node.children, dialect)
            return [_indented(piece, dialect.quote, dialect.quote) for piece in inside]
        case "heading":
            return [Piece(_marked(_inline(node, dialect), "strong", dialect))]
    return [Piece(_inline(node, dialect))]


def _list(node: SyntaxTreeNode, dialect: Dialect) -> list[Piece]:
    found: list[Piece] = []
    for item in node.children:
        bullet = f"{item.info}. " if node.type == "ordered_list" else "• "
        for place, piece in enumerate(_blocks(item.children, dialect)):
            line = _indented(piece, "    " if place else bullet, "    ")
            if found and not (found[-1].code or line.code):
                line = Piece(f"{found.pop().text}\n{line.text}")
            found.append(line)
    return found


def _indented(piece: Piece, first: str, rest: str) -> Piece:
    return piece if piece.code else Piece(first + piece.text.replace("\n", f"\n{rest}"))


def _inline(node: SyntaxTreeNode, dialect: Dialect) -> str:
    if node.type in ("softbreak", "hardbreak"):
        return "\n"
    if node.type in ("text", "code_inline"):
        return _marked(dialect.escape(node.content), node.type, dialect)
    inside = "".join(_inline(child, dialect) for child in node.children)
    if node.type == "link" and node.markup != "autolink":
        address = dialect.escape(str(node.attrs["href"]))
        return inside if inside == address else f"{inside} ({address})"
    return _marked(inside, node.type, dialect)


def _marked(text: str, kind: str, dialect: Dialect) -> str:
    mark = dialect.marks.get(kind, "")
    return f"{mark}{text}{mark}" if text else ""


def _aligned(table: SyntaxTreeNode) -> str:
    rows = [
        [_inline(cell, _PLAIN) for cell in row.children]
        for part in table.children
        for row in part.children
    ]
    widths = [min(max(map(len, column)), 30) for column in zip(*rows, strict=True)]
    return "\n".join(
        " | ".join(cell.ljust(width) for cell, width in zip(row, widths, strict=True)).rstrip()
        for row in rows
    )
