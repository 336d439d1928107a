"""The directory of who is a member, a guest or an outsider."""

from collections.abc import Collection, Sequence

from sqlalchemy import ColumnElement, select

from bot.people import Person, Standing
from bot.store import schema
from bot.store.database import Database, in_batches

_table = schema.people


class People:
    def __init__(self, database: Database) -> None:
        self._database = database

    async def seen_since(self, ids: Collection[str], since: float) -> dict[str, Person]:
        found: list[Person] = []
        for batch in in_batches(ids):
            found += await self._where(_table.c.id.in_(batch), _table.c.seen_at >= since)
        return {person.id: person for person in found}

    async def admins(self, since: float) -> list[Person]:
        return await self._where(_table.c.admin, _table.c.seen_at >= since)

    async def save(self, people: Sequence[Person], seen_at: float) -> None:
        """Store what was true at `seen_at`, unless something newer is known of a person."""
        if not people:
            return
        insert = self._database.insert(_table)
        statement = insert.on_conflict_do_update(
            index_elements=["id"],
            set_={name: insert.excluded[name] for name in ("standing", "admin", "name", "seen_at")},
            where=_table.c.seen_at <= insert.excluded.seen_at,
        )
        rows = [
            {"id": p.id, "standing": p.standing, "admin": p.admin, "name": p.name}
            | {"seen_at": seen_at}
            for p in people
        ]
        await self._database.commit(lambda connection: connection.execute(statement, rows))

    async def _where(self, *conditions: ColumnElement[bool]) -> list[Person]:
        rows = await self._database.rows(select(_table).where(*conditions))
        return [
            Person(row["id"], Standing(row["standing"]), row["admin"], row["name"]) for row in rows
        ]
