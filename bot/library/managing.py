"""Finding, removing, re-scoping and labelling the documents that are already there."""

import asyncio
import difflib
import re
from collections import defaultdict
from collections.abc import Collection, Sequence
from dataclasses import replace

from bot.access import Scope
from bot.documents.document import TERMINAL, Document
from bot.errors import BotError
from bot.evaluation.eval_set import EvalSet
from bot.library.live_index import LiveIndex
from bot.library.rights import Actor, NotAllowedError, check_may_add
from bot.settings import Settings
from bot.store.records import Records

_CANDIDATES_SHOWN = 10
_LIKENESS = 0.8


class NoSuchDocumentError(BotError):
    """The same for a document that is missing and one that is forbidden."""

    def __init__(self) -> None:
        super().__init__("I found no such document. `list` shows the titles and ids.")


class Manager:
    def __init__(
        self, settings: Settings, records: Records, live: LiveIndex, eval_set: EvalSet
    ) -> None:
        self._settings = settings
        self._records = records
        self._live = live
        self._eval_set = eval_set

    async def find(self, name: str, actor: Actor) -> Document:
        """The one document, of those that the actor may read, with this id, source or title."""
        named = await self._records.documents.named(name.replace("\0", ""))
        found = [each for each in named if actor.may_read(each.scope)]
        found = [each for each in found if name in (each.id, each.source)] or found
        # Someone who has left a conversation can still take their own document out of it.
        found = found or [each for each in named if each.owner == actor.id][:1]
        if not found:
            raise NoSuchDocumentError
        if len(found) > 1:
            candidates = "; ".join(
                f"{each.id} ({each.source}, {each.scope})" for each in found[:_CANDIDATES_SHOWN]
            )
            raise BotError(f"{len(found)} documents have that name. Use an id: {candidates}")
        return found[0]

    async def from_location(self, location: str) -> list[Document]:
        """What the terminal added from a folder, a site, a repository or a zip."""
        origins = await self._records.origins.all()
        ours = [o for o in origins if (o.owner, o.origin.location) == (TERMINAL, location)]
        stored = [each for o in ours for each in await self._records.documents.from_origin(o.id)]
        return [each.document for each in stored if each.document.source != location]

    async def remove(self, ids: Collection[str], actor: Actor) -> None:
        """Once this returns, no answer uses their text. The next purge erases it from the disk."""
        async with self._live.writing():
            documents = await self._records.documents.by_ids(ids)
            for document in documents:
                if not actor.may_remove(document):
                    _refuse(document, actor, "Only its owner or a reviewer can remove that.")
            await self._exclude(documents)
            await self._records.changes.remove(ids, actor.id, "")
            await self._records.origins.drop_unused()
            await (await self._live.stored()).remove(ids)

    async def rescope(self, ids: Collection[str], scope: Scope, actor: Actor) -> list[Document]:
        check_may_add(actor, scope, self._settings)
        async with self._live.writing():
            documents = await self._existing(ids)
            for document in documents:
                if not actor.may_change(document):
                    _refuse(document, actor, "Only its owner can change who may read that.")
                await self._check_key_is_free(document, scope)
            moved = [replace(document, scope=scope) for document in documents]
            await self._amend(moved, actor, "re-scoped", scope)
            await self._move_subscriptions(moved, scope)
        await self._eval_set.restrict(ids, scope)
        return moved

    async def set_expiry(self, ids: Collection[str], last_day: str | None, actor: Actor) -> None:
        async with self._live.writing():
            documents = await self._existing(ids)
            for document in documents:
                if not (actor.may_change(document) or actor.may_review(document)):
                    _refuse(document, actor, "Only its owner or a reviewer can date that.")
            changed = [replace(document, expires=last_day) for document in documents]
            await self._amend(changed, actor, "labelled", f"expires {last_day or 'never'}")

    async def set_official(self, ids: Collection[str], official: bool, actor: Actor) -> None:
        async with self._live.writing():
            documents = await self._existing(ids)
            for document in documents:
                if not actor.may_review(document):
                    _refuse(document, actor, "Only reviewers can mark a document as official.")
            changed = [replace(document, official=official) for document in documents]
            await self._amend(changed, actor, "labelled", "official" if official else "unofficial")

    async def like(self, new: Document, actor: Actor) -> list[Document]:
        """Older documents, which the actor may remove, that this one may be a new edition of."""
        documents = self._records.documents
        pool = await (documents.all() if actor.reviewer else documents.owned_by(actor.id))
        pool = [
            each
            for each in pool
            if each.updated_at < new.updated_at and each.type != "thread"
            if actor.may_read(each.scope)
        ]
        return await asyncio.to_thread(_closest, new, pool)

    async def _existing(self, ids: Collection[str]) -> list[Document]:
        documents = await self._records.documents.by_ids(ids)
        if not documents:
            raise NoSuchDocumentError
        return documents

    async def _amend(
        self, changed: Sequence[Document], actor: Actor, action: str, detail: str
    ) -> None:
        await self._records.changes.amend(changed, actor.id, action, detail)
        index = await self._live.stored()
        for document in changed:
            await index.relabel(document)
        await index.tidy()

    async def _check_key_is_free(self, document: Document, scope: Scope) -> None:
        twin = await self._records.documents.keyed(document.owner, scope, document.source)
        if twin and twin.document.id != document.id:
            raise BotError(
                f"Those readers already have {document.source}, as {twin.document.id}. "
                "Remove one of the two first."
            )

    async def _exclude(self, documents: Sequence[Document]) -> None:
        """Keep a refresh from bringing them back."""
        sources = defaultdict(set)
        for document in documents:
            if subscription := await self._records.origins.of_document(document.id):
                sources[subscription].add(document.source)
        for subscription, removed in sources.items():
            excluded = subscription.excluded | removed
            await self._records.origins.save(replace(subscription, excluded=excluded))

    async def _move_subscriptions(self, moved: Sequence[Document], scope: Scope) -> None:
        """When all of an origin's documents have one scope, what appears there later gets it."""
        origins = self._records.origins
        for subscription in {await origins.of_document(document.id) for document in moved}:
            if subscription:
                siblings = await self._records.documents.from_origin(subscription.id)
                if all(stored.document.scope == scope for stored in siblings):
                    await origins.save(replace(subscription, scope=scope))


def _refuse(document: Document, actor: Actor, reason: str) -> None:
    raise NotAllowedError(reason) if actor.may_read(document.scope) else NoSuchDocumentError


def _closest(new: Document, pool: Sequence[Document]) -> list[Document]:
    def gist(document: Document) -> str:
        return " ".join(re.findall(r"[^\W\d_]{2,}", document.title.casefold()))

    by_gist = defaultdict(list)
    for document in pool:
        by_gist[gist(document)].append(document)
    by_gist.pop("", None)
    close = difflib.get_close_matches(gist(new), by_gist, cutoff=_LIKENESS)
    return [document for each in close for document in by_gist[each]][:3]
