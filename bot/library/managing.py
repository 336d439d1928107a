"""Removing, re-scoping and labelling the documents that are already there."""

from collections import defaultdict
from collections.abc import Collection, Sequence
from dataclasses import replace

from bot.access import Scope
from bot.answering.answer import VERIFIED
from bot.documents.document import Document
from bot.errors import BotError
from bot.evaluation.eval_set import EvalSet
from bot.library.finding import NoSuchDocumentError
from bot.library.live_index import LiveIndex
from bot.library.rights import Actor, NotAllowedError, check_may_add
from bot.settings import Settings
from bot.store.records import Records


class Manager:
    def __init__(
        self, settings: Settings, records: Records, live: LiveIndex, eval_set: EvalSet
    ) -> None:
        self._settings = settings
        self._records = records
        self._live = live
        self._eval_set = eval_set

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
                if document.type == VERIFIED:
                    raise BotError(
                        "A verified answer's readers follow its sources. "
                        "Flag it and write it again, or remove it."
                    )
                if twin := await self._twin(document, scope):
                    raise BotError(
                        f"Those readers already have {document.source}, as {twin.id}. "
                        "Remove one of the two first."
                    )
            moved = [replace(document, scope=scope) for document in documents]
            await self._amend(moved, actor.id, "re-scoped", scope)
            await self._move_subscriptions(moved, scope)
        await self._eval_set.restrict(ids, scope)
        return moved

    async def withdraw(self, ids: Collection[str], by: str, reason: str) -> None:
        """Remove documents whose source is gone. Nobody's rights come into it."""
        async with self._live.writing():
            await self._records.changes.remove(ids, by, reason)
            await (await self._live.stored()).remove(ids)

    async def confine(self, ids: Collection[str], scope: Scope) -> None:
        """Move documents with their conversation. One whose twin is already there is dropped."""
        async with self._live.writing():
            moved, twins = [], []
            for document in await self._records.documents.by_ids(ids):
                if await self._twin(document, scope):
                    twins.append(document.id)
                else:
                    moved.append(replace(document, scope=scope))
            await self._records.changes.remove(twins, "footnote", "a copy has the same readers")
            await self._amend(moved, "footnote", "re-scoped", scope)
            await self._move_subscriptions(moved, scope)
        await self._eval_set.restrict(ids, scope)

    async def hand_over(self, old_owner: str, new_owner: str) -> None:
        async with self._live.writing():
            owned = await self._records.documents.owned_by(old_owner)
            handed = [replace(document, owner=new_owner) for document in owned]
            await self._records.changes.amend(handed, "footnote", "handed over", new_owner)
            for subscription in await self._records.origins.all():
                if subscription.owner == old_owner:
                    await self._records.origins.save(replace(subscription, owner=new_owner))

    async def set_expiry(self, ids: Collection[str], last_day: str | None, actor: Actor) -> None:
        async with self._live.writing():
            documents = await self._existing(ids)
            for document in documents:
                if not (actor.may_change(document) or actor.may_review(document)):
                    _refuse(document, actor, "Only its owner or a reviewer can date that.")
            changed = [replace(document, expires=last_day) for document in documents]
            await self._amend(changed, actor.id, "labelled", f"expires {last_day or 'never'}")

    async def set_official(self, ids: Collection[str], official: bool, actor: Actor) -> None:
        async with self._live.writing():
            documents = await self._existing(ids)
            for document in documents:
                if not actor.may_review(document):
                    _refuse(document, actor, "Only reviewers can mark a document as official.")
            changed = [replace(document, official=official) for document in documents]
            await self._amend(
                changed, actor.id, "labelled", "official" if official else "unofficial"
            )

    async def _existing(self, ids: Collection[str]) -> list[Document]:
        documents = await self._records.documents.by_ids(ids)
        if not documents:
            raise NoSuchDocumentError
        return documents

    async def _amend(self, changed: Sequence[Document], by: str, action: str, detail: str) -> None:
        await self._records.changes.amend(changed, by, action, detail)
        index = await self._live.stored()
        for document in changed:
            await index.relabel(document)
        await index.tidy()

    async def _twin(self, document: Document, scope: Scope) -> Document | None:
        """The document that already has the key which this one would get."""
        twin = await self._records.documents.keyed(document.owner, scope, document.source)
        return twin.document if twin and twin.document.id != document.id else None

    async def _exclude(self, documents: Sequence[Document]) -> None:
        """Keep a refresh from bringing them back."""
        sources = defaultdict(set)
        for document in documents:
            if subscription := await self._records.origins.of_document(document.id):
                sources[subscription].add(document.source)
        for subscription, removed in sources.items():
            await self._records.origins.save(subscription.without(removed))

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
