"""When someone is deactivated, the documents that they shared pass to the reviewers."""

import time
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace
from itertools import count as numbers

from sqlalchemy import select

from bot.access import BROAD_SCOPES, WORKSPACE, Scope, user_scope
from bot.documents.document import REVIEWERS, Document
from bot.engine import Engine
from bot.notices import Notice, leave_notice
from bot.people import Standing
from bot.store import schema
from bot.store.records import Records
from bot.words import clip, count

_MOST_TITLES = 10


async def hand_over_documents(engine: Engine) -> None:
    """What only its owner could read stays theirs, until they come back or are forgotten."""
    for user in await _departed_owners(engine.records):
        async with engine.index.writing():
            owned = await engine.records.documents.owned_by(user)
            shared = [each for each in owned if each.scope != user_scope(user)]
            # The documents come last: while one is left, a crash means that all is done again.
            await _tell_reviewers(engine, user, shared)
            await engine.records.changes.discard_pending()
            for subscription in await engine.records.origins.all():
                if subscription.owner == user and subscription.scope != user_scope(user):
                    await engine.records.origins.save(replace(subscription, owner=REVIEWERS))
            for document in shared:
                await _hand_over(engine.records, document)


async def _departed_owners(records: Records) -> list[str]:
    people, documents = schema.people, schema.documents
    shares = select(documents.c.id).where(
        documents.c.owner == people.c.id, documents.c.scope != "user:" + people.c.id
    )
    query = select(people.c.id).where(people.c.standing == Standing.DEACTIVATED, shares.exists())
    return await records.database.scalars(query)


async def _hand_over(records: Records, document: Document) -> None:
    """Two people's policy.pdf must not collide once both have left."""
    source = document.source
    for number in numbers(2):
        twin = await records.documents.keyed(REVIEWERS, document.scope, source)
        if twin is None:
            break
        if document.url and twin.document.url == document.url:
            await records.changes.remove([document.id], "footnote", "the reviewers have a copy")
            return
        source = f"{document.source} ({number})"
    handed = replace(document, owner=REVIEWERS, source=source)
    await records.changes.amend([handed], "footnote", "handed over", "to the reviewers")


async def _tell_reviewers(engine: Engine, user: str, documents: Sequence[Document]) -> None:
    """One notice for each set of readers, since a title is shown only to those who may read it."""
    people = engine.records.people
    name = (await people.seen_since([user], 0))[user].name or "Someone"
    admins = await people.admins(0)
    by_readers: defaultdict[Scope, list[Document]] = defaultdict(list)
    for document in documents:
        by_readers[WORKSPACE if document.scope in BROAD_SCOPES else document.scope].append(document)
    today = int(time.time() // 86_400)
    for scope, theirs in by_readers.items():
        titles = ", ".join(f"“{clip(each.title, 80)}”" for each in theirs[:_MOST_TITLES])
        more = f" and {len(theirs) - _MOST_TITLES:,} more" if len(theirs) > _MOST_TITLES else ""
        text = (
            f"{name} was deactivated, so the reviewers now look after "
            f"{count(len(theirs), 'document')} of theirs: {titles}{more}. "
            "Use /footnote edit or /footnote remove to change one."
        )
        for reviewer in {*engine.settings.reviewers, *(each.id for each in admins)} - {user}:
            key = f"departure:{user}:{today}:{scope}:{reviewer}"
            notice = Notice(reviewer, text, frozenset({scope}))
            await leave_notice(engine.records.jobs, notice, key=key)
