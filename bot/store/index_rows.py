"""The index's columns: how chunks become rows, and how audiences and filters select them."""

import operator
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass
from functools import reduce
from typing import Any

import numpy as np
import pyarrow as pa
from lancedb.expr import Expr, col

from bot.access import Audience, DocumentVersion
from bot.documents.chunking import embedded_text
from bot.documents.content import Chunk
from bot.documents.document import Document
from bot.models.network import Floats
from bot.retrieval.filters import Filters
from bot.retrieval.query import ChunkKey
from bot.store.index_terms import chunk_terms

HIT_COLUMNS = ["doc", "version", "position", "text", "section", "page", "parent"]
LABEL_COLUMNS = ["scope", "title", "type", "tags", "date"]
_TAG_EDGE = "\x1f"
# Without a declared key, two writers of the same new row would both insert it.
_PRIMARY_KEY = {"lance-schema:unenforced-primary-key": "true"}


@dataclass(frozen=True, slots=True)
class Entry:
    document: Document
    chunks: Sequence[Chunk]
    vectors: Floats
    """A row for each chunk."""


@dataclass(frozen=True, slots=True)
class Hit:
    """A row that a search found. The records have yet to confirm that it may be read."""

    key: ChunkKey
    chunk: Chunk
    score: float = 0.0


@dataclass(frozen=True, slots=True)
class Reach:
    """The rows that one search may find."""

    audience: Audience
    filters: Filters = Filters()  # noqa: RUF009
    passed_over: frozenset[DocumentVersion] = frozenset()

    def expression(self) -> Expr:
        """Never SQL text, which a value could escape from."""
        filters = self.filters
        alternatives = [
            [col("scope").isin(sorted(self.audience.scopes))],
            [col("scope") == scope for scope in filters.scopes]
            + [col("title").contains(title) for title in filters.titles],
            [col("type") == name for name in filters.types],
            [_has_tag(tag) for tag in filters.any_tag],
            *([_has_tag(tag)] for tag in filters.tags),
            # The tilde sorts after every day of a month or a year.
            [col("date") > f"{filters.after}~"] if filters.after else [],
            [col("date") < filters.before] if filters.before else [],
            [~in_versions(self.passed_over)] if self.passed_over else [],
        ]
        return reduce(operator.and_, (reduce(operator.or_, each) for each in alternatives if each))


def schema(dimensions: int) -> pa.Schema:
    texts = ["doc", "edition", *LABEL_COLUMNS, "text", "embedded", "terms"]
    return pa.schema(
        [
            pa.field("id", pa.string(), nullable=False, metadata=_PRIMARY_KEY),
            *(pa.field(name, pa.string()) for name in texts),
            *(pa.field(name, pa.int64()) for name in ("version", "position", "page", "parent")),
            pa.field("section", pa.list_(pa.string())),
            pa.field("vector", pa.list_(pa.float32(), dimensions)),
        ]
    )


def row_id(key: ChunkKey) -> str:
    return f"{key.document_id}#{key.version}#{key.position}"


def in_versions(versions: Collection[DocumentVersion]) -> Expr:
    return col("edition").isin([f"{each.document_id}#{each.version}" for each in versions])


def labels(document: Document) -> dict[str, str]:
    """The columns that filters read."""
    return {
        "scope": document.scope,
        "title": document.title.casefold(),
        "type": document.type,
        "tags": _TAG_EDGE.join(["", *(tag.casefold() for tag in document.tags), ""]),
        "date": document.shown_date,
    }


def to_table(entries: Sequence[Entry], dimensions: int) -> pa.Table:
    # By id, since a merge would insert both of two new rows that share one.
    rows: dict[str, dict[str, Any]] = {}
    vectors: dict[str, Floats] = {}
    for entry in entries:
        shared = labels(entry.document)
        for chunk, vector in zip(entry.chunks, entry.vectors, strict=True):
            row = _row(entry.document, chunk) | shared
            rows[row["id"]], vectors[row["id"]] = row, vector
    matrix = np.array(list(vectors.values()), dtype=np.float32).reshape(len(rows), dimensions)
    full = schema(dimensions)
    table = pa.Table.from_pylist(list(rows.values()), full.remove(len(full) - 1))
    column = pa.FixedSizeListArray.from_arrays(pa.array(matrix.ravel()), dimensions)
    return table.append_column(full.field("vector"), column)


def to_hit(row: Mapping[str, Any], score: float = 0.0) -> Hit:
    chunk = Chunk(row["position"], row["text"], tuple(row["section"]), row["page"], row["parent"])
    return Hit(ChunkKey(row["doc"], row["version"], row["position"]), chunk, score)


def _row(document: Document, chunk: Chunk) -> dict[str, Any]:
    embedded = embedded_text(document.title, chunk)
    return {
        "id": row_id(ChunkKey(document.id, document.version, chunk.position)),
        "doc": document.id,
        "edition": f"{document.id}#{document.version}",
        "version": document.version,
        "position": chunk.position,
        "text": chunk.text,
        "section": list(chunk.section),
        "page": chunk.page,
        "parent": chunk.parent,
        "embedded": embedded,
        "terms": chunk_terms(embedded),
    }


def _has_tag(tag: str) -> Expr:
    return col("tags").contains(f"{_TAG_EDGE}{tag}{_TAG_EDGE}")
