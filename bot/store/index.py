"""The chunks and their vectors, in one LanceDB table that can be rebuilt from the records."""

import asyncio
from collections.abc import Collection, Iterator, Sequence
from contextlib import contextmanager
from datetime import timedelta
from typing import Any

import lancedb
from lancedb.expr import col
from lancedb.index import FTS, Bitmap, BTree, IvfSq
from lancedb.query import MatchQuery

from bot.access import DocumentVersion
from bot.documents.content import Chunk
from bot.documents.document import Document
from bot.errors import BotError
from bot.models.network import Floats
from bot.retrieval.query import ChunkKey, WeightedText
from bot.store import index_rows as rows
from bot.store.index_rows import Entry, Hit, Reach
from bot.store.index_terms import STOP_WORDS, query_terms

__all__ = ["Entry", "Hit", "Index", "IndexUnavailableError", "Reach", "drop_table"]

# Old versions' entries leave LanceDB's caches only when those are full, by default at 7 GB.
_CACHE_BYTES_A_ROW = 2_000
_LEAST_CACHED_ROWS = 8_000
_ROOM_TO_GROW = 1.5
_OPEN_ATTEMPTS = 4
_WEIGHT_STEPS = 16
# Every query scans the rows and the fragments written since the last optimize.
_MOST_UNINDEXED_ROWS = 200
_MOST_SMALL_COMMITS = 20
_MOST_SEGMENTS = 6
# Compaction rewrites whole fragments, so this bounds what one deleted row costs.
_FRAGMENT_ROWS = 32_768
# Readers that are still on an older version need its files, but each optimize reads all versions.
_KEEP_VERSIONS = timedelta(minutes=2)
# LanceDB warns at zero.
_LEAST_AGE = timedelta(milliseconds=1)


class IndexUnavailableError(BotError):
    def __init__(self) -> None:
        super().__init__(
            "I couldn't use the search index. Check that its storage is reachable and has room; "
            "if it is damaged, `footnote reindex` rebuilds it."
        )


@contextmanager
def _storage_errors() -> Iterator[None]:
    try:
        yield
    except (OSError, RuntimeError, ValueError) as error:
        raise IndexUnavailableError from error


def _column_indexes() -> dict[str, Any]:
    return {
        "id": BTree(),
        "scope": Bitmap(),
        "terms": FTS(base_tokenizer="icu", custom_stop_words=list(STOP_WORDS), max_token_length=80),
        "vector": IvfSq("cosine"),
    }


class Index:
    """Any number of processes may read. Callers see to it that only one writes at a time."""

    def __init__(self, connection: Any, table: Any, dimensions: int, cached_rows: int) -> None:
        self._connection = connection
        self._table = table
        self._dimensions = dimensions
        self._cached_rows = cached_rows
        self._commits = 0

    @classmethod
    async def open(cls, uri: str, table: str, dimensions: int) -> "Index":
        """Open the table, creating it if it is new."""
        with _storage_errors():
            connection = await _connect(uri, _LEAST_CACHED_ROWS)
            opened = await _open_table(connection, table, dimensions)
            cached_rows = max(await opened.count_rows(), _LEAST_CACHED_ROWS)
            if cached_rows > _LEAST_CACHED_ROWS:
                connection.close()
                connection = await _connect(uri, cached_rows)
                opened = await _open_table(connection, table, dimensions)
            stored = (await opened.schema()).field("vector").type.list_size
        if stored != dimensions:
            raise BotError(
                f"The index holds vectors of {stored} dimensions, but the embedder makes "
                f"{dimensions}. Go back to the earlier embedder, or run `footnote reindex`."
            )
        return cls(connection, opened, dimensions, cached_rows)

    def has_room_for(self, row_count: int) -> bool:
        """Whether its caches suit a table of this size. Opening it again makes them fit."""
        return row_count <= self._cached_rows * _ROOM_TO_GROW

    async def nearest(self, vector: Floats, reach: Reach, limit: int) -> list[Hit]:
        """The vector leg. A score is a cosine."""
        query = self._table.query().nearest_to(vector).column("vector").distance_type("cosine")
        found = await self._search(
            query.search_effort(1.0).refine_factor(2), reach, limit, "_distance"
        )
        return _best_first([rows.to_hit(row, 1 - row["_distance"]) for row in found])

    async def matching(self, texts: Sequence[WeightedText], reach: Reach, limit: int) -> list[Hit]:
        """The keyword leg. A score is the weighted sum of each text's BM25."""
        # Weights are repetitions: a query of boosted clauses scores every row that has any of
        # its words, while a plain one skips the hopeless and is several times faster.
        steps = _WEIGHT_STEPS if len(texts) > 1 else 1
        words = "".join(f"{query_terms(each.text)} " * round(each.weight * steps) for each in texts)
        query = self._table.query().nearest_to_text(MatchQuery(words, "terms"))
        found = await self._search(query, reach, limit, "_score")
        return _best_first([rows.to_hit(row, row["_score"] / steps) for row in found])

    async def fetch(self, keys: Collection[ChunkKey], reach: Reach) -> list[Hit]:
        """Those of these chunks that exist and are within reach."""
        if not keys:
            return []
        query = self._table.query().where(col("id").isin([rows.row_id(key) for key in keys]))
        return [rows.to_hit(row) for row in await self._search(query, reach, len(keys))]

    async def _search(self, query: Any, reach: Reach, limit: int, *extra: str) -> list[Any]:
        """The one way that rows reach a question: filtered before the top-k."""
        if not reach.audience.scopes:
            return []
        query = query.where(reach.expression()).select([*rows.HIT_COLUMNS, *extra]).limit(limit)
        with _storage_errors():
            return list((await query.to_arrow()).to_pylist())

    async def chunks_of(self, version: DocumentVersion) -> list[Chunk]:
        found = await self._read(rows.in_versions([version]), rows.HIT_COLUMNS)
        chunks = await asyncio.to_thread(lambda: [rows.to_hit(r).chunk for r in found.to_pylist()])
        return sorted(chunks, key=lambda chunk: chunk.position)

    async def vectors_of(self, document_ids: Collection[str]) -> dict[str, Floats]:
        """These documents' vectors, by the text that was embedded."""
        if not document_ids:
            return {}
        found = await self._read(col("doc").isin(document_ids), ["embedded", "vector"])
        vectors = found["vector"].combine_chunks().flatten().to_numpy()
        texts = found["embedded"].to_pylist()
        return dict(zip(texts, vectors.reshape(-1, self._dimensions), strict=True))

    async def versions(self) -> dict[DocumentVersion, int]:
        """How many chunks each document version has here."""
        counts = await self._count_by(["doc", "version"])
        return {DocumentVersion(row["doc"], row["version"]): row["count_all"] for row in counts}

    async def mislabelled(self, documents: Sequence[Document]) -> list[Document]:
        """Those of these documents that need `relabel`."""
        wanted = {(each.id, each.version): each for each in documents}
        stale = {}
        for row in await self._count_by(["doc", "version", *rows.LABEL_COLUMNS]):
            document = wanted.get((row["doc"], row["version"]))
            if document and not rows.labels(document).items() <= row.items():
                stale[document.id] = document
        return list(stale.values())

    async def _count_by(self, columns: list[str]) -> list[dict[str, Any]]:
        with _storage_errors():
            groups = (await self._table.query().select(columns).to_arrow()).group_by(columns)
        counts = await asyncio.to_thread(groups.aggregate, [([], "count_all")])
        return list(await asyncio.to_thread(counts.to_pylist))

    async def _read(self, where: Any, columns: list[str]) -> Any:
        with _storage_errors():
            return await self._table.query().where(where).select(columns).to_arrow()

    async def put(self, entries: Sequence[Entry]) -> None:
        """Store these versions in one commit, beside any others. Repeating it changes nothing."""
        table = await asyncio.to_thread(rows.to_table, entries, self._dimensions)
        if table.num_rows:
            merge = self._table.merge_insert("id").when_matched_update_all()
            await self._commit(merge.when_not_matched_insert_all().execute(table))

    async def keep_only(self, versions: Collection[DocumentVersion]) -> None:
        """Delete these documents' other versions."""
        if versions:
            theirs = col("doc").isin([each.document_id for each in versions])
            await self._delete(theirs & ~rows.in_versions(versions))

    async def remove(self, document_ids: Collection[str]) -> None:
        if document_ids:
            await self._delete(col("doc").isin(document_ids))

    async def relabel(self, document: Document) -> None:
        """Bring the columns that filters read, the scope among them, up to date."""
        labels = rows.labels(document)
        await self._commit(self._table.update(labels, where=col("doc") == document.id))

    async def _delete(self, where: Any) -> None:
        # A delete that matches nothing would still be a commit.
        if (await self._read(where, ["position"])).num_rows:
            await self._commit(self._table.delete(where))

    async def _commit(self, write: Any) -> None:
        with _storage_errors():
            await write
        self._commits += 1

    async def tidy(self) -> None:
        """Index and compact recent writes once they would slow searches. Otherwise it is cheap."""
        with _storage_errors():
            vectors = await self._table.index_stats("vector_idx")
            fragments = (await self._table.stats())["fragment_stats"]["num_fragments"]
            loose = fragments - vectors.num_indexed_rows // _FRAGMENT_ROWS
            if (
                vectors.num_unindexed_rows < _MOST_UNINDEXED_ROWS
                and max(self._commits, loose) < _MOST_SMALL_COMMITS
            ):
                return
            # Each optimize adds a segment to the vector index, and fragments are compacted only
            # within a segment. Without this, both would pile up for ever.
            if vectors.num_indices >= _MOST_SEGMENTS:
                await self._rebuild("vector")
            await self._optimize(_KEEP_VERSIONS)

    async def purge(self, older_than: timedelta) -> None:
        """Rewrite the table without its deleted rows, and unlink versions past this age.

        The files that this call replaces are unlinked by the next, unless `older_than` is zero.
        """
        with _storage_errors():
            await self._optimize(None, materialize_deletions_threshold=0.0)
            # Otherwise deleted words stay in the dictionary, and deleted vectors in a segment.
            await self._rebuild("terms")
            await self._rebuild("vector")
            await self._optimize(max(older_than, _LEAST_AGE))

    async def drop_old_versions(self, older_than: timedelta = _KEEP_VERSIONS) -> None:
        """Unlink versions past this age, and what a killed write left. Only for the one writer."""
        with _storage_errors():
            await self._table.optimize(
                cleanup_older_than=max(older_than, _LEAST_AGE),
                delete_unverified=True,
                compaction_options={"target_rows_per_fragment": _FRAGMENT_ROWS},
            )

    async def _rebuild(self, column: str) -> None:
        await self._table.create_index(column, config=_column_indexes()[column], replace=True)

    async def _optimize(self, keep_versions: timedelta | None, **compaction: float) -> None:
        await self._table.optimize(
            cleanup_older_than=keep_versions,
            compaction_options={"target_rows_per_fragment": _FRAGMENT_ROWS, **compaction},
        )
        self._commits = 0

    def close(self) -> None:
        self._table.close()
        self._connection.close()


async def drop_table(uri: str, table: str) -> None:
    """Delete a table's files without reading them, so that a damaged one goes too."""
    with _storage_errors(), await lancedb.connect_async(uri) as connection:
        await connection.drop_table(table, ignore_missing=True)


async def _connect(uri: str, cached_rows: int) -> Any:
    cache_bytes = cached_rows * _CACHE_BYTES_A_ROW
    session = lancedb.Session(cache_bytes, cache_bytes // 4)
    # Any other interval would hide other processes' commits from this one.
    return await lancedb.connect_async(uri, read_consistency_interval=timedelta(0), session=session)


async def _open_table(connection: Any, name: str, dimensions: int) -> Any:
    """Readers take no lock, so two may race to create the table; the loser tries again."""
    for attempt in range(1, _OPEN_ATTEMPTS):
        try:
            return await _open_or_create(connection, name, dimensions)
        except (OSError, RuntimeError, ValueError):
            await asyncio.sleep(0.1 * attempt)
    return await _open_or_create(connection, name, dimensions)


async def _open_or_create(connection: Any, name: str, dimensions: int) -> Any:
    try:
        table = await connection.open_table(name)
    except ValueError:
        table = await connection.create_table(name, schema=rows.schema(dimensions))
    indexed = {column for each in await table.list_indices() for column in each.columns}
    for column, config in _column_indexes().items():
        if column not in indexed:
            await table.create_index(column, config=config)
    return table


def _best_first(hits: list[Hit]) -> list[Hit]:
    # Ties would otherwise fall in the order of the table's files.
    return sorted(hits, key=lambda hit: (-hit.score, hit.chunk.text, rows.row_id(hit.key)))
