"""Telling an index that is lost or damaged from storage that is merely out of reach."""

from typing import Any

import lancedb
from lancedb.expr import col
from lancedb.query import MatchQuery

from bot.store.index import IndexUnavailableError

_FAILURES = (OSError, RuntimeError, ValueError)


async def count_rows(uri: str, table: str, *, thorough: bool) -> int | None:
    """None if the table is lost or damaged. It creates nothing, and trusts no earlier read.

    Unless it is `thorough`, it reads only the table's newest manifest.
    """
    try:
        with await lancedb.connect_async(uri) as connection:
            try:
                return await _count(connection, table, thorough)
            except _FAILURES:
                # If the storage itself answers, and the table still doesn't, the table is at fault.
                await connection.list_tables()
            try:
                return await _count(connection, table, thorough)
            except _FAILURES:
                await connection.list_tables()
                return None
    except _FAILURES as error:
        raise IndexUnavailableError from error


async def _count(connection: Any, name: str, thorough: bool) -> int:
    with await connection.open_table(name) as table:
        if thorough:
            await _read_everything(table)
        return int(await table.count_rows())


async def _read_everything(table: Any) -> None:
    """Every row, and one search through each column's index."""
    sample = None
    async for batch in await table.query().to_batches():
        if sample is None and batch.num_rows:
            [sample] = batch.slice(0, 1).to_pylist()
    if sample:
        for query in (
            table.query().where(col("id") == sample["id"]),
            table.query().nearest_to_text(MatchQuery(sample["terms"], "terms")),
            table.query().nearest_to(sample["vector"]).distance_type("cosine").search_effort(1.0),
        ):
            await query.where(col("scope") == sample["scope"]).limit(1).to_arrow()
