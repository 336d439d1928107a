"""Copying all the records from one database to another, of the same kind or not."""

from collections.abc import Sequence

from sqlalchemy import ColumnElement, Table, delete, func, insert, or_, select, true
from sqlalchemy.ext.asyncio import AsyncConnection

from bot.store import schema
from bot.store.database import Database

# A row of `contents` is a whole document.
_ROWS_AT_ONCE = 100


async def copy_records(source: Database, target: Database, own_keys: Sequence[str]) -> None:
    """Replace the target's rows, all or nothing, with the source's as they are at one moment.

    State whose key starts with one of `own_keys` is neither copied nor replaced.
    """
    is_own = or_(*(schema.state.c.key.startswith(key, autoescape=True) for key in own_keys))
    async with source.snapshot() as reading, target.transaction() as writing:
        for table in schema.metadata.sorted_tables:
            wanted: ColumnElement[bool] = ~is_own if table is schema.state else true()
            await writing.execute(delete(table).where(wanted))
            query = select(table).where(wanted).execution_options(yield_per=_ROWS_AT_ONCE)
            async with reading.stream(query) as rows:
                async for batch in rows.mappings().partitions():
                    await writing.execute(insert(table), [dict(row) for row in batch])
            if not target.is_sqlite:
                await _continue_numbering(writing, table)


async def _continue_numbering(connection: AsyncConnection, table: Table) -> None:
    """PostgreSQL would otherwise give new rows the numbers of those that were copied."""
    if (column := table.autoincrement_column) is not None:
        sequence = func.pg_get_serial_sequence(table.name, column.name)
        await connection.execute(select(func.setval(sequence, func.max(column))))
