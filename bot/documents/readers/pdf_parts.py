"""The lines and tables that a PDF page is made of."""

from dataclasses import dataclass

HYPHEN = "\x02"
"""PDFium's mark for a hyphen at the end of a line."""
UNMAPPED = "\x00"
"""A glyph that the font gives no character for, most often a ligature."""


@dataclass(frozen=True, slots=True)
class Box:
    """In points from the top left of the page, turned so that its text is upright."""

    left: float
    top: float
    right: float
    bottom: float

    @property
    def middle(self) -> float:
        return (self.top + self.bottom) / 2

    @property
    def centre(self) -> float:
        return (self.left + self.right) / 2

    @property
    def width(self) -> float:
        return self.right - self.left

    @property
    def height(self) -> float:
        return self.bottom - self.top

    def union(self, other: "Box") -> "Box":
        return Box(
            min(self.left, other.left),
            min(self.top, other.top),
            max(self.right, other.right),
            max(self.bottom, other.bottom),
        )


@dataclass(frozen=True, slots=True)
class Word:
    index: int
    """Of its first character, in the page's text."""
    text: str
    box: Box
    after_break: bool


@dataclass(frozen=True, slots=True)
class Span:
    text: str
    box: Box


@dataclass(frozen=True, slots=True)
class Line:
    spans: tuple[Span, ...]
    """Parts with a wide gap between them, such as cells."""
    box: Box
    size: float
    is_bold: bool
    is_monospaced: bool

    @property
    def is_sideways(self) -> bool:
        return len(self.text) > 10 and self.box.width < self.size * 2

    @property
    def text(self) -> str:
        return " ".join(span.text for span in self.spans)


@dataclass(frozen=True, slots=True)
class Table:
    rows: list[list[str]]
    box: Box
    has_header: bool
    titles: tuple[str, ...] = ()


Part = Line | Table


def reads_as_prose(texts: list[str]) -> bool:
    """Lines of running text are long and mostly start in mid-sentence, unlike cells."""
    running = sum(text[:1].islower() and text.count(" ") >= 3 for text in texts)
    return running * 2 > len(texts)
