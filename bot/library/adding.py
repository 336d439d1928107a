"""Adding a source, and refreshing the ones that were added before."""

from collections.abc import AsyncIterator
from dataclasses import replace

from bot.access import WORKSPACE
from bot.documents.document import REVIEWERS, TERMINAL
from bot.documents.sources.opening import Sources
from bot.documents.sources.source import Source
from bot.ids import new_id
from bot.library.intake import Addition, Intake
from bot.library.live_index import LiveIndex
from bot.library.publishing import Publisher
from bot.library.receipt import Receipt, Status
from bot.notices import Notice, leave_notice
from bot.store.origins import Subscription
from bot.store.records import Records

# Slack's events keep the other kinds current.
_REFRESHED_KINDS = frozenset({"file", "folder", "checkout", "git", "url", "site"})


class Adder:
    def __init__(
        self, records: Records, live: LiveIndex, publisher: Publisher, sources: Sources
    ) -> None:
        self._records = records
        self._live = live
        self._publisher = publisher
        self._sources = sources

    async def add(self, source: Source, addition: Addition) -> AsyncIterator[Receipt]:
        """A receipt for each document in the source. The caller has checked the owner's rights."""
        await self._live.sound()
        subscription = await self._subscription(source, addition)
        intake = Intake(self._records, self._publisher, addition, subscription, refreshing=False)
        async for receipt in intake.read(source):
            if receipt.status is not Status.WITHDRAWN:
                yield receipt
            elif subscription and receipt.source == subscription.origin.location:
                error = f"{receipt.error} I withdrew the copy that I had."
                yield Receipt(receipt.source, Status.FAILED, error=error)

    async def refreshable(self) -> list[Subscription]:
        async with self._live.writing():
            await self._records.origins.drop_unused()
        return [each for each in await self._records.origins.all() if can_refresh(each)]

    async def refresh(
        self, subscription: Subscription, source: Source | None = None
    ) -> AsyncIterator[Receipt]:
        """Read an origin again. A passing failure keeps the last good copy."""
        await self._live.sound()
        threads = WORKSPACE if subscription.scope == "company" else None
        addition = Addition(subscription.owner, subscription.scope, subscription.labels, threads)
        intake = Intake(self._records, self._publisher, addition, subscription, refreshing=True)
        async for receipt in intake.read(source or self._sources.reopen(subscription.origin)):
            if receipt.status is Status.WITHDRAWN and can_refresh(subscription):
                await self._tell_owner(receipt)
            yield receipt

    async def _subscription(self, source: Source, addition: Addition) -> Subscription | None:
        origin = source.origin
        if origin is None:
            return None
        new = Subscription(new_id(), addition.owner, addition.scope, origin, addition.labels)
        for known in await self._records.origins.at(origin.kind, origin.location):
            if (known.owner, known.scope) == (new.owner, new.scope):
                renewed = replace(new, id=known.id)
                await self._records.origins.save(renewed)
                return renewed
        return new

    async def _tell_owner(self, receipt: Receipt) -> None:
        document = receipt.document
        if document and document.owner not in (TERMINAL, REVIEWERS):
            text = (
                f"I withdrew “{document.title}”, because {document.source} is gone. "
                "If it has moved, add its new address."
            )
            veiled = "I withdrew a page that you added, because it is gone from the web."
            notice = Notice(document.owner, text, frozenset({document.scope}), veiled)
            await leave_notice(self._records.jobs, notice, key=f"withdrawn:{document.id}")


def can_refresh(subscription: Subscription) -> bool:
    return subscription.origin.kind in _REFRESHED_KINDS
