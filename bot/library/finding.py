"""Finding the documents that a person means, among those that they may know of."""

import asyncio
import difflib
import re
from collections import defaultdict
from collections.abc import Sequence

from bot.answering.answer import VERIFIED
from bot.documents.document import TERMINAL, Document
from bot.errors import BotError
from bot.library.rights import Actor
from bot.store.records import Records

_CANDIDATES_SHOWN = 10
_LIKENESS = 0.8


class NoSuchDocumentError(BotError):
    """The same for a document that is missing and one that is forbidden."""

    def __init__(self, similar: Sequence[Document] = ()) -> None:
        advice = f"Did you mean {_listed(similar)}?" if similar else "`list` shows titles and ids."
        super().__init__(f"I found no such document. {advice}")


class Finder:
    def __init__(self, records: Records) -> None:
        self._records = records

    async def find(self, name: str, actor: Actor, *, to_remove: bool = False) -> Document:
        """The one document, of those that the actor may read, with this id, source or title.

        Someone who has left a conversation can still take their own document out of it, so what
        is found `to_remove` may be one that they must not be shown.
        """
        named = await self._records.documents.named(name.replace("\0", ""))
        found = [each for each in named if actor.may_read(each.scope)]
        found = [each for each in found if name in (each.id, each.source)] or found
        if to_remove and not found:
            found = [each for each in named if each.owner == actor.id][:1]
        if not found:
            similar = await self._records.documents.titled_with(name)
            raise NoSuchDocumentError([each for each in similar if actor.may_read(each.scope)])
        if len(found) > 1:
            raise BotError(f"{len(found)} documents have that name. Use an id: {_listed(found)}")
        return found[0]

    async def from_location(self, location: str) -> list[Document]:
        """What the terminal added from a folder, a site, a repository or a zip."""
        origins = await self._records.origins.all()
        ours = [o for o in origins if (o.owner, o.origin.location) == (TERMINAL, location)]
        stored = [each for o in ours for each in await self._records.documents.from_origin(o.id)]
        return [each.document for each in stored if each.document.source != location]

    async def like(self, new: Document, actor: Actor) -> list[Document]:
        """Older documents, which the actor may remove, that this one may be a new edition of."""
        documents = self._records.documents
        pool = await (documents.all() if actor.reviewer else documents.owned_by(actor.id))
        pool = [
            each
            for each in pool
            if each.updated_at < new.updated_at and each.type not in ("thread", VERIFIED)
            if actor.may_read(each.scope)
        ]
        return await asyncio.to_thread(_closest, new, pool)


def _listed(documents: Sequence[Document]) -> str:
    shown = documents[:_CANDIDATES_SHOWN]
    return "; ".join(f"{each.id} ({each.title}, {each.source}, {each.scope})" for each in shown)


def _closest(new: Document, pool: Sequence[Document]) -> list[Document]:
    def gist(document: Document) -> str:
        return " ".join(re.findall(r"[^\W\d_]{2,}", document.title.casefold()))

    by_gist = defaultdict(list)
    for document in pool:
        by_gist[gist(document)].append(document)
    by_gist.pop("", None)
    close = difflib.get_close_matches(gist(new), by_gist, cutoff=_LIKENESS)
    return [document for each in close for document in by_gist[each]][:3]
