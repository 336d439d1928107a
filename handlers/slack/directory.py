"""Who is a member, a guest or an outsider, from Slack's list of people and its events."""

import asyncio
import time
from collections.abc import Collection

from bot.people import Person, Standing
from bot.store.records import Records
from bot.upkeep import note_departure
from handlers.slack.api import SLACK_ERRORS, Payload, SlackApi, SlackRefusedError
from handlers.slack.credentials import Identity

TRUSTED_SECONDS = 15 * 60
REFRESH_SECONDS = 10 * 60
# At about 100 calls a minute, asking after each member of a large channel would take too long.
_MOST_LOOKUPS = 10
_LISTED_AT = "directory listed at"


class Directory:
    def __init__(self, api: SlackApi, identity: Identity, records: Records) -> None:
        self._api = api
        self._identity = identity
        self._records = records
        self._listing = asyncio.Lock()

    async def person(self, user_id: str) -> Person:
        return (await self.people([user_id]))[user_id]

    async def people(self, ids: Collection[str]) -> dict[str, Person]:
        """Someone unknown is an outsider. Raises if Slack can't say and what we have is too old."""
        known = await self._known(ids)
        if len(known) < len(set(ids)) - _MOST_LOOKUPS:
            await self.refresh(older_than_seconds=REFRESH_SECONDS)
            known = await self._known(ids)
        unknown = sorted(set(ids) - known.keys())
        for user_id in unknown[:_MOST_LOOKUPS]:
            known[user_id] = await self._look_up(user_id)
        return {each: known.get(each, Person(each, Standing.OUTSIDER)) for each in ids}

    async def names(self, ids: Collection[str]) -> dict[str, str]:
        """Names already on record, however old: they decide nothing."""
        people = await self._records.people.seen_since(ids, 0)
        return {person.id: person.name for person in people.values() if person.name}

    async def admins(self) -> list[Person]:
        await self.refresh(older_than_seconds=TRUSTED_SECONDS)
        return await self._records.people.admins(time.time() - TRUSTED_SECONDS)

    async def refresh(self, older_than_seconds: float = 0) -> None:
        async with self._listing:
            started = time.time()
            if await self._list_age_seconds() < older_than_seconds:
                return
            users = self._api.each("users.list", "members", limit=500, patience_seconds=10)
            await self._records.people.save([self._parse(user) async for user in users], started)
            await self._records.state.set(_LISTED_AT, started)

    async def note_change(self, user: Payload) -> Person:
        person = self._parse(user)
        await self._records.people.save([person], time.time())
        if person.standing is Standing.DEACTIVATED:
            await note_departure(self._records.jobs)
        return person

    async def _known(self, ids: Collection[str]) -> dict[str, Person]:
        known = await self._records.people.seen_since(ids, time.time() - TRUSTED_SECONDS)
        bot = self._identity.user_id
        return known | ({bot: Person(bot, Standing.BOT)} if bot in ids else {})

    async def _list_age_seconds(self) -> float:
        return time.time() - (await self._records.state.get(_LISTED_AT, float) or 0)

    async def _look_up(self, user_id: str) -> Person:
        started = time.time()
        try:
            person = self._parse((await self._api.read("users.info", user=user_id))["user"])
        except SLACK_ERRORS as error:
            if isinstance(error, SlackRefusedError) and error.code.startswith("user_not_"):
                return Person(user_id, Standing.OUTSIDER)
            raise
        await self._records.people.save([person], started)
        return person

    def _parse(self, user: Payload) -> Person:
        standing = self._standing(user)
        profile = user.get("profile") or {}
        name = profile.get("real_name") or user.get("real_name") or user.get("name") or ""
        admin = standing is Standing.MEMBER and bool(user.get("is_admin") or user.get("is_owner"))
        return Person(user["id"], standing, admin, name.replace("\0", ""))

    def _standing(self, user: Payload) -> Standing:
        if user.get("is_bot") or user["id"] == "USLACKBOT":
            return Standing.BOT
        if user.get("deleted"):
            return Standing.DEACTIVATED
        grid = user.get("enterprise_user") or {}
        ours = self._identity.enterprise_id
        same_company = ours is not None and grid.get("enterprise_id") == ours
        teams = [user.get("team_id"), *((grid.get("teams") or []) if same_company else [])]
        if user.get("is_stranger"):
            return Standing.OUTSIDER
        if self._identity.team_id not in teams:
            # A colleague from another workspace of the same organisation reads what guests do.
            return Standing.GUEST if same_company else Standing.OUTSIDER
        restricted = user.get("is_restricted") or user.get("is_ultra_restricted")
        return Standing.GUEST if restricted else Standing.MEMBER
