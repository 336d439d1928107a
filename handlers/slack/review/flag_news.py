"""Bringing Slack up to date with a flag: its card, who reviews it, and those who flagged it."""

from contextlib import suppress

from bot.access import channel_scope
from bot.documents.document import Document
from bot.engine import Engine
from bot.evaluation.case import Case
from bot.jobs.job import Job, Lane, Task
from bot.notices import Notice
from bot.review.desk import Applied
from bot.review.news import FLAG_NEWS, FlagNews
from bot.review.sight import sight
from bot.words import clip
from handlers.slack.api import SlackRefusedError
from handlers.slack.outlets import PostedMessage, edit
from handlers.slack.readers import is_user
from handlers.slack.review.amending import Amend
from handlers.slack.review.cards import card_message, people_in
from handlers.slack.review.regressions import Replay
from handlers.slack.review.reviewers import (
    channel_viewer,
    every_reviewer,
    review_channel_viewer,
    viewer_of,
)
from handlers.slack.views.blocks import notice
from handlers.slack.work.patience import waiting_for_readers
from handlers.slack.workspace import Workspace

_CARD = "card:"
_NOT_SHOWN = notice("This flag is no longer shown here.")
_FOR_THE_OWNER = "No reviewer may read this flag, and the answer cited your document."
_NO_REVIEWER = (
    "Your flag is saved, but no reviewer may read it in Slack. Whoever runs Footnote can review it "
    "with `footnote flags review`, and an admin can name a reviewer with /footnote settings."
)


def news_task(workspace: Workspace) -> Task[FlagNews]:
    engine = workspace.engine

    async def run(job: Job, news: FlagNews) -> None:
        with waiting_for_readers():
            # A flag and its form come seconds apart, and must not each post a card.
            async with engine.records.database.lock("cards"):
                if (case := await engine.eval_set.get(news.case_id)) is None:
                    await _take_card_down(workspace, news.case_id)
                    return
                await _show_card(workspace, job, case)
                if case.status == "open" and (case.shared or not case.is_personal):
                    await _find_a_reviewer(workspace, job, case)
        if case.status == "dismissed" or (case.status == "reviewed" and case.expected):
            await _tell_flaggers(workspace, case)
        if case.status == "reviewed":
            await workspace.jobs.accept(Amend(case.id), key=job.id, sender=job.sender)
            # It must be known to pass before it can be seen to regress.
            await workspace.jobs.accept(Replay(case.id), key=job.id, sender=job.sender)

    return Task(FLAG_NEWS, Lane.QUESTIONS, FlagNews, run)


async def orphaned_cards(engine: Engine) -> set[str]:
    """The ids of the cases that have a card, and were since deleted or erased with their asker."""
    carded = await engine.records.state.under(_CARD, tuple[str, str])
    loaded = await engine.eval_set.load()
    return set() if loaded.problems else carded.keys() - {case.id for case in loaded.cases}


async def _take_card_down(workspace: Workspace, case_id: str) -> None:
    state = workspace.engine.records.state
    if posted := await state.get(_CARD + case_id, tuple[str, str]):
        await edit(workspace.api, *posted, _NOT_SHOWN)
        await state.delete(_CARD + case_id)


async def _show_card(workspace: Workspace, job: Job, case: Case) -> None:
    engine = workspace.engine
    posted = await engine.records.state.get(_CARD + case.id, tuple[str, str])
    if posted:
        viewer = await channel_viewer(workspace, posted[0])
    else:
        is_new = case.status == "open" and case.flags
        viewer = await review_channel_viewer(workspace) if is_new else None
    if viewer is None:
        return
    message = _NOT_SHOWN
    if seen := await sight(engine, viewer, case):
        message = card_message(seen, await workspace.directory.names(people_in(seen)))
    if posted:
        await edit(workspace.api, *posted, message)
    elif seen:
        # An archived channel loses nothing: the flag is in App Home too.
        with suppress(SlackRefusedError):
            card = PostedMessage(workspace.api, job, "card", viewer.actor.id)
            await card.show(message)
            await engine.records.state.set(_CARD + case.id, card.posted)


async def _find_a_reviewer(workspace: Workspace, job: Job, case: Case) -> None:
    """If none may read the flag, the owners of what it cites review it."""
    engine = workspace.engine
    if case.assigned_to:
        return
    async for viewer in every_reviewer(workspace):
        if await sight(engine, viewer, case):
            return
    cited = await engine.records.documents.by_ids({each.document for each in case.cited})
    owned = {each.owner: each for each in cited if is_user(each.owner)}
    owners = [o for o, document in owned.items() if await _offer(workspace, job, case, document)]
    if owners:
        await engine.eval_set.update(case.id, lambda c: c.changed(assigned_to=tuple(owners)))
    else:
        for user in case.flagged_by:
            await _tell(workspace, Notice(user, _NO_REVIEWER), f"unread:{case.id}")


async def _offer(workspace: Workspace, job: Job, case: Case, document: Document) -> bool:
    """Whether its owner may read the flag. If not, they only learn that there is one."""
    owner = document.owner
    viewer = await viewer_of(workspace, owner)
    seen = await sight(workspace.engine, viewer, case.changed(assigned_to=(owner,)))
    if seen is None:
        text = (
            f"Someone flagged an answer that cited your document “{clip(document.title, 100)}”. "
            "I can't show you the question, but the document may be worth a look."
        )
        await _tell(workspace, Notice(owner, text, frozenset({document.scope})), f"own:{case.id}")
        return False
    names = await workspace.directory.names(people_in(seen))
    with suppress(SlackRefusedError):
        dm = PostedMessage(workspace.api, job, owner, owner)
        await dm.show(card_message(seen, names, _FOR_THE_OWNER))
    return True


async def _tell_flaggers(workspace: Workspace, case: Case) -> None:
    engine = workspace.engine
    in_room = case.conversation and not case.is_personal
    room = channel_scope(case.conversation or "") if in_room else case.question_scope
    about = f"Thanks for flagging my answer to “{clip(case.question, 150)}”."
    outcome, needs = _outcome(case), frozenset({room} if room else ())
    text = f"{about} {outcome}"
    # A correction written since the case was read brings news of its own.
    is_corrected = case.expected and case.expected.answer
    if is_corrected and (verified := await engine.verified.written_for(case.id)):
        standing = await engine.verified.standing(verified)
        text += f" It now reads:\n\n{standing.text}"
        needs |= standing.provenance.scopes
    for user in case.flagged_by:
        if user != case.labelled_by:
            told = Notice(user, text, needs, f"Thanks for flagging my answer. {outcome}")
            await _tell(workspace, told, f"{case.id}:{case.status}:{Applied.of(case).answer}")


def _outcome(case: Case) -> str:
    if case.status == "dismissed":
        return "A reviewer looked at it, and left it as it is."
    if case.expected and case.expected.answer:
        return "A reviewer has corrected it."
    return "A reviewer has recorded what was wrong with it."


async def _tell(workspace: Workspace, told: Notice, key: str) -> None:
    await workspace.jobs.accept(told, key=f"{key}:{told.recipient}", sender=told.recipient)
