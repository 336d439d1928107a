"""Erasing one person: their questions, their cases, and what only they could read."""

import re
from dataclasses import dataclass, replace

from sqlalchemy import select

from bot.access import user_scope
from bot.documents.document import TERMINAL
from bot.engine import Engine
from bot.errors import BotError
from bot.evaluation.case import Case
from bot.evaluation.saved_runs import erase_runs
from bot.operations.purging import purge
from bot.store import schema

FORGOTTEN_COUNTER = "forgotten"
"""A server whose cache is in its own memory watches this."""

_USER_ID = re.compile(r"[UW][A-Z0-9_]+")


@dataclass(frozen=True, slots=True)
class Holdings:
    """What is stored of one person."""

    user: str
    name: str
    questions: int
    cases: int
    """Those that they asked, flagged or reviewed."""
    private_documents: int
    jobs: int
    shared_documents: int
    """These stay."""
    unreadable_cases: tuple[str, ...]
    """A line for each file of the eval set that can't be read, and so can't be cleared."""


async def find_user(engine: Engine, named: str) -> str:
    """From a Slack id, or a name in the directory."""
    wanted = named.strip().lstrip("@")
    people = await engine.records.database.rows(select(schema.people))
    if any(person["id"] == wanted for person in people) or _USER_ID.fullmatch(wanted):
        return wanted
    ids = [each["id"] for each in people if wanted and each["name"].casefold() == wanted.casefold()]
    if len(ids) > 1:
        raise BotError(f"Several people are called {wanted}: {', '.join(ids)}. Give one's id.")
    if not ids:
        raise BotError(
            f"I know nobody called {named!r}. Give the member ID from their Slack profile, "
            "such as U012AB3CD."
        )
    return str(ids[0])


async def holdings_of(engine: Engine, user: str) -> Holdings:
    records, own = engine.records, user_scope(user)
    person = (await records.people.seen_since([user], 0)).get(user)
    return Holdings(
        user=user,
        name=person.name if person else "",
        questions=await records.traces.count_of(user),
        cases=await engine.eval_set.forget(user, dry_run=True),
        private_documents=len(await records.documents.in_scope(own)),
        jobs=await records.jobs.forget(user, dry_run=True),
        shared_documents=sum(each.scope != own for each in await records.documents.owned_by(user)),
        unreadable_cases=(await engine.eval_set.load()).problems,
    )


async def forget(engine: Engine, user: str) -> None:
    """If this is cut short, running it again finishes it."""
    records = engine.records
    # Jobs go first, so that none is taken up and stores something more.
    await records.jobs.forget(user, dry_run=False)
    await _remove_private_documents(engine, user)
    await _drop_from_histories(engine, user)
    await records.traces.forget(user)
    await engine.eval_set.forget(user)
    await erase_runs(engine.settings.data)
    await _drop_from_channels(engine, user)
    await engine.cache.clear("")
    await records.state.increment(FORGOTTEN_COUNTER)
    await records.audit.note(TERMINAL, "forgot", user)
    await purge(engine)


async def _remove_private_documents(engine: Engine, user: str) -> None:
    records, own = engine.records, user_scope(user)
    async with engine.index.writing():
        await records.changes.discard_pending()
        if ids := [each.id for each in await records.documents.in_scope(own)]:
            await records.changes.remove(ids, TERMINAL, "its reader was forgotten")
        for subscription in await records.origins.all():
            if subscription.scope == own:
                await records.origins.drop(subscription)
        await records.origins.drop_unused()
    await records.audit.unname(await records.audit.last_in_scope(own))


async def _drop_from_histories(engine: Engine, user: str) -> None:
    """Other people's answers in the same threads hold this person's questions as their history."""

    def without_history(case: Case) -> Case:
        return case.changed(history=(), query=case.question, rewritten=False)

    following = set(await engine.records.traces.following(user))
    await engine.records.traces.drop_history(following)
    for case in (await engine.eval_set.load()).cases:
        if case.id in following and case.history:
            await engine.eval_set.update(case.id, without_history)


async def _drop_from_channels(engine: Engine, user: str) -> None:
    for channel, settings in (await engine.channels.all()).items():
        if user in (*settings.experts, *settings.reviewers):
            experts = tuple(each for each in settings.experts if each != user)
            reviewers = tuple(each for each in settings.reviewers if each != user)
            changed = replace(settings, experts=experts, reviewers=reviewers)
            await engine.channels.set(channel, changed)
