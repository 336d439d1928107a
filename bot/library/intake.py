"""One reading of one source: compare each item with the records, then index in batches."""

import asyncio
import hashlib
import json
from collections import deque
from collections.abc import AsyncIterator
from dataclasses import dataclass, field, replace
from datetime import UTC, datetime

from bot.access import WORKSPACE, Scope, channel_scope, parse_scope
from bot.answering.instructions import instruction_warnings
from bot.documents.document import TERMINAL, Document
from bot.documents.sources.revisions import NOT_IN_ARCHIVE, Revision
from bot.documents.sources.source import Failed, Found, Item, Source, Unchanged
from bot.errors import BotError
from bot.ids import new_id
from bot.library.publishing import Publisher, Ready
from bot.library.receipt import Receipt, Status
from bot.settings import Settings
from bot.store.codec import encode
from bot.store.database import StoreUnavailableError
from bot.store.documents import Stored
from bot.store.origins import Labels, Subscription
from bot.store.records import Records

# Many small commits slow every search; these still let progress show every few seconds.
_BATCH_CHUNKS = 256
_BATCH_DOCUMENTS = 100
# A short document can't keep every core busy, and none is while the next is being parsed.
_PREPARED_AT_ONCE = 4


@dataclass(frozen=True, slots=True)
class Addition:
    """Who adds, for whom, and what they say of the documents."""

    owner: str
    scope: Scope
    labels: Labels = field(default_factory=Labels)
    thread_scope: Scope | None = None
    """Where the public threads of a Slack export go, if not in `scope`."""


def terminal_addition(
    scope: str | None, settings: Settings, labels: Labels | None = None
) -> Addition:
    if scope is not None:
        return Addition(TERMINAL, parse_scope(scope), labels or Labels())
    # Guests are in no public channel by default, whatever the default scope of documents is.
    return Addition(TERMINAL, Scope(settings.default_scope), labels or Labels(), WORKSPACE)


class Intake:
    def __init__(
        self,
        records: Records,
        publisher: Publisher,
        addition: Addition,
        subscription: Subscription | None,
        *,
        refreshing: bool,
    ) -> None:
        self._records = records
        self._publisher = publisher
        self._addition = addition
        self._subscription = subscription
        self._refreshing = refreshing
        self._earlier: dict[str, Stored] = {}
        self._preparing: deque[asyncio.Task[Ready | Receipt]] = deque()
        self._ready: list[Ready] = []
        self._same: list[Stored] = []
        self._superseded_zips: set[str] = set()

    async def read(self, source: Source) -> AsyncIterator[Receipt]:
        if self._subscription:
            earlier = await self._records.documents.from_origin(self._subscription.id)
            self._earlier = {stored.document.source: stored for stored in earlier}
        known = {name: stored.validator for name, stored in self._earlier.items()}
        seen: set[str] = set()
        try:
            async for item in source.items(known):
                if item.source in seen or (
                    self._subscription and self._subscription.excludes(item.source)
                ):
                    continue
                seen.add(item.source)
                if receipt := await self._take(item):
                    yield receipt
                for receipt in await self._collect(leaving=_PREPARED_AT_ONCE - 1):
                    yield receipt
                if self._batch_is_full():
                    for receipt in await self._commit():
                        yield receipt
            for receipt in await self._collect(leaving=0):
                yield receipt
        finally:
            for task in self._preparing:
                task.cancel()
            await asyncio.gather(*self._preparing, return_exceptions=True)
        for receipt in (*await self._commit(), *await self._withdraw_dropped_members(seen)):
            yield receipt

    async def _collect(self, leaving: int) -> list[Receipt]:
        """Move the oldest prepared documents into the batch. The receipts are of failures."""
        failures = []
        while len(self._preparing) > leaving:
            prepared = await self._preparing.popleft()
            if isinstance(prepared, Ready):
                self._ready.append(prepared)
            else:
                failures.append(prepared)
        return failures

    async def _withdraw_dropped_members(self, seen: set[str]) -> list[Receipt]:
        """What an earlier upload of a zip held and this one doesn't.

        That upload is known by a shared member. A name proves nothing: macOS calls every zip
        Archive.zip.
        """
        owner, scope = self._addition.owner, self._addition.scope
        inside = tuple(f"{source}/" for source in seen)
        dropped = [
            document
            for validator in self._superseded_zips
            for document in await self._records.documents.validated_by(owner, scope, validator)
            if not f"{document.source}/".startswith(inside)
        ]
        for document in dropped:
            await self._publisher.withdraw(document)
        return [Receipt(each.source, Status.WITHDRAWN, each, NOT_IN_ARCHIVE) for each in dropped]

    async def _take(self, item: Item) -> Receipt | None:
        """The item's receipt, or None while it waits for its batch."""
        earlier = self._earlier.get(item.source)
        match item:
            case Found():
                return await self._compare(item)
            case Unchanged():
                return await self._relabel(self._earlier[item.source].document)
            case Failed(gone=True) if earlier:
                await self._publisher.withdraw(earlier.document)
                return Receipt(item.source, Status.WITHDRAWN, earlier.document, item.error)
            case Failed():
                return Receipt(item.source, Status.FAILED, error=item.error)

    async def _compare(self, found: Found) -> Receipt | None:
        owner, scope = self._addition.owner, self._scope_of(found)
        # A document that was given other readers keeps them when its source is read again.
        earlier = self._earlier.get(found.source)
        if earlier is None:
            earlier = await self._records.documents.keyed(owner, scope, found.source)
            if earlier and earlier.validator and Revision.decode(earlier.validator).archive:
                self._superseded_zips.add(earlier.validator)
        origin_id = self._subscription.id if self._subscription else None
        digest = _digest(found)
        if earlier and earlier.digest == digest:
            self._same.append(replace(earlier, origin_id=origin_id, validator=found.validator))
            return await self._relabel(earlier.document)
        document = self._labelled(_describe(found, owner, scope, earlier), found.content.tags)
        stored = Stored(document, origin_id, found.validator, digest)
        self._preparing.append(asyncio.create_task(self._prepare(stored, found, bool(earlier))))
        return None

    async def _prepare(self, stored: Stored, found: Found, replaces: bool) -> Ready | Receipt:
        try:
            ready = await self._publisher.prepare(stored, found.content, replaces=replaces)
        except StoreUnavailableError:
            raise
        except BotError as failure:
            return Receipt(found.source, Status.FAILED, error=str(failure))
        if not ready.entry.chunks:
            error = "I found no text in it. Check that it isn't empty."
            return Receipt(found.source, Status.FAILED, error=error)
        return ready

    def _scope_of(self, found: Found) -> Scope:
        addition = self._addition
        if addition.owner != TERMINAL or found.content.type != "thread":
            return addition.scope
        if found.conversation:
            return channel_scope(found.conversation)
        return addition.thread_scope or addition.scope

    def _labelled(self, document: Document, own_tags: tuple[str, ...] = ()) -> Document:
        # What was changed on one document since outlasts a refresh.
        labels = Labels() if self._refreshing and document.version else self._addition.labels
        return replace(
            document,
            tags=tuple(dict.fromkeys((*document.tags, *own_tags, *(labels.tags or ())))),
            expires=labels.expires or document.expires,
            official=document.official if labels.official is None else labels.official,
        )

    async def _relabel(self, document: Document) -> Receipt:
        labelled = self._labelled(document)
        if labelled == document:
            return Receipt(document.source, Status.UNCHANGED, document)
        await self._publisher.relabel(labelled)
        return Receipt(document.source, Status.UPDATED, labelled)

    def _batch_is_full(self) -> bool:
        chunks = sum(len(ready.entry.chunks) for ready in self._ready)
        return chunks >= _BATCH_CHUNKS or len(self._ready) + len(self._same) >= _BATCH_DOCUMENTS

    async def _commit(self) -> list[Receipt]:
        batch, same = self._ready, self._same
        self._ready, self._same = [], []
        if not batch and not same:
            return []
        published = await self._publisher.publish(
            batch, same, self._subscription, refreshing=self._refreshing
        )
        return [_receipt(ready, published.get(ready.stored.document.source)) for ready in batch]


def _describe(found: Found, owner: str, scope: Scope, earlier: Stored | None) -> Document:
    content, now = found.content, datetime.now(UTC)
    blank = Document(new_id(), 0, owner, scope, found.source, "", "", now)
    return replace(
        earlier.document if earlier else blank,
        # PostgreSQL's text holds no NUL.
        title=content.title.replace("\0", "") or found.source,
        type=content.type,
        updated_at=now,
        url=found.url,
        author=content.author and content.author.replace("\0", ""),
        date=content.date,
    )


def _digest(found: Found) -> str:
    content = replace(found.content, warnings=())
    return hashlib.sha256(json.dumps([found.url, encode(content)]).encode()).hexdigest()


def _receipt(ready: Ready, document: Document | None) -> Receipt:
    source = ready.stored.document.source
    if document is None:
        error = "It was removed while I was reading it. Add it again if you still want it."
        return Receipt(source, Status.FAILED, error=error)
    status = Status.UPDATED if ready.replaces else Status.ADDED
    warnings = (*ready.content.warnings, *instruction_warnings(ready.content))
    return Receipt(source, status, document, warnings=warnings)
