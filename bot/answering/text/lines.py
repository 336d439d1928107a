"""Passages as lines to compare claims with, each with its words and figures worked out once."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

from bot.answering.instructions import reads_as_instruction
from bot.answering.text.figures import Figure, find_figures
from bot.answering.text.names import find_names
from bot.answering.text.statements import Kind, Statement, split_statements
from bot.answering.text.words import is_english, terms, terms_in_order
from bot.documents.table_rows import row_cells
from bot.retrieval.passage import Passage


@dataclass(frozen=True, eq=False)
class Line:
    n: int
    """Its passage's number."""
    place: int
    statement: Statement

    @cached_property
    def reading(self) -> str:
        return self.statement.reading

    @cached_property
    def sequence(self) -> tuple[str, ...]:
        return terms_in_order(self.reading)

    @cached_property
    def terms(self) -> frozenset[str]:
        return frozenset(self.sequence)

    @cached_property
    def figures(self) -> tuple[Figure, ...]:
        return tuple(find_figures(self.reading))

    @cached_property
    def names(self) -> frozenset[str]:
        if self.kind is Kind.ROW:
            return terms(
                " ".join(cell for cell in row_cells(self.statement.text) if cell[:1].isupper())
            )
        return terms(" ".join(find_names(self.reading)))

    @property
    def kind(self) -> Kind:
        return self.statement.kind

    def gives(self, figure: Figure) -> bool:
        return any(figure.is_given_by(given) for given in self.figures)


@dataclass(frozen=True, slots=True)
class Source:
    n: int
    text: str
    lines: tuple[Line, ...]
    """In order, from any labels. Text that addresses a language model is left out."""
    is_english: bool
    url: str = ""

    @classmethod
    def of(cls, n: int, text: str, labels: tuple[str, ...] = (), url: str = "") -> "Source":
        statements = [Statement(label, Kind.LABEL) for label in labels if label]
        statements += split_statements(text)
        kept = [each for each in statements if not reads_as_instruction(each.text)]
        lines = tuple(Line(n, place, statement) for place, statement in enumerate(kept))
        whole = "\n".join(dict.fromkeys(t for each in kept for t in (each.header, each.text)))
        return cls(n, whole, lines, is_english(text), url)

    @property
    def terms(self) -> frozenset[str]:
        return frozenset[str]().union(*(line.terms for line in self.lines))

    @property
    def labels(self) -> list[Line]:
        return [line for line in self.lines if line.kind is Kind.LABEL]

    @property
    def body(self) -> list[Line]:
        """The lines that can be quoted: headings only where there is nothing else."""
        own = [line for line in self.lines if line.kind is not Kind.LABEL]
        return [line for line in own if line.kind is not Kind.HEADING] or own


def read_passages(passages: Sequence[Passage]) -> tuple[Source, ...]:
    return tuple(
        Source.of(n, each.text, (each.document.shown_date, heading(each)), each.document.url or "")
        for n, each in enumerate(passages, 1)
    )


def in_context(line: Line, passages: Sequence[Passage]) -> str:
    """For a model to read: a sentence seldom repeats its document's subject."""
    return f"{heading(passages[line.n - 1])}: {line.reading}"


def heading(passage: Passage) -> str:
    names = dict.fromkeys([passage.document.title, *passage.chunk.section])
    return ", ".join(name for name in names if name)
