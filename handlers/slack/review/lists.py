"""What waits for a reviewer: in App Home, under `/footnote flags`, and page by page in a window."""

from bot.errors import BotError
from bot.evaluation.case import Case
from bot.library.rights import Actor
from bot.review.channel import review_channel, set_review_channel
from bot.review.overview import Overview, overview
from bot.review.sight import Viewer
from bot.words import count
from handlers.slack.api import Payload
from handlers.slack.readers import is_dm
from handlers.slack.review.reviewers import is_public, viewer_of
from handlers.slack.review.steps import REVIEW_FORM, Verb, step_button
from handlers.slack.views.blocks import Block, Message, actions, context, fitted, notice, section
from handlers.slack.views.forms import modal
from handlers.slack.views.scopes import NOT_INVITED
from handlers.slack.views.text import line
from handlers.slack.workspace import Workspace

_AT_A_GLANCE = 5
_PAGE_SIZE = 25
_TITLES = {
    "flags": "Open flags",
    "suspended": "Answers to confirm",
    "gaps": "Gaps in the documents",
    "failing": "Failing cases",
}
_NONE = {
    "flags": "No flag is waiting for you.",
    "gaps": "No question that you may read went unanswered in the last 30 days.",
}


async def review_blocks(workspace: Workspace, actor: Actor) -> list[Block]:
    """Nothing for someone who has nothing to review."""
    found = await overview(workspace.engine, actor, is_public(workspace))
    is_reviewer = (await Viewer.of(workspace.engine, actor)).is_reviewer
    blocks: list[Block] = []
    for name in ("flags", "suspended", "gaps"):
        if rows := _rows(found, name):
            blocks += [section(f"*{_TITLES[name]}* ({len(rows):,})"), *_glance(rows, name)]
        elif is_reviewer and name in _NONE:
            blocks.append(section(f"*{_TITLES[name]}*\n{_NONE[name]}"))
    if is_reviewer:
        replayed = found.replay.line if found.replay else "No reviewed case has been replayed yet."
        again = step_button("Replay now", Verb.REPLAY, "all") if actor.reviewer else None
        blocks.append(section(f"*Last replay*\n{replayed}", again))
        blocks += _glance(_rows(found, "failing"), "failing")
    if found.failure_modes:
        modes = (f"{line(mode, 40)}: {n:,}" for mode, n in list(found.failure_modes.items())[:12])
        blocks.append(section(f"*Failure modes*\n{' · '.join(modes)}"))
    return blocks


async def list_window(workspace: Workspace, actor: Actor, name: str, page: int) -> Payload:
    rows = _rows(await overview(workspace.engine, actor, is_public(workspace)), name)
    last = max(1, -(-len(rows) // _PAGE_SIZE))
    page = max(1, min(page, last))
    blocks = rows[(page - 1) * _PAGE_SIZE : page * _PAGE_SIZE] or [section("Nothing is left.")]
    turns = [step_button("Previous", Verb.LIST, name, page - 1)] if page > 1 else []
    turns += [step_button("Next", Verb.NEXT, name, page + 1)] if page < last else []
    blocks += [context(f"Page {page} of {last}"), actions(*turns)] if turns else []
    return modal(REVIEW_FORM, _TITLES[name], blocks, None)


async def flags_command(workspace: Workspace, user: str, channel: str, argument: str) -> Message:
    viewer = await viewer_of(workspace, user)
    if argument:
        return notice(await _choose_channel(workspace, viewer.actor, channel, argument.casefold()))
    blocks = await review_blocks(workspace, viewer.actor) + await _own_flags(workspace, viewer)
    if viewer.actor.reviewer and not await review_channel(workspace.engine.records):
        blocks.append(context("To have new flags posted in a channel, run `/footnote flags here`."))
    if not blocks:
        return notice("You have no open flags. To flag an answer, press “Flag answer” under it.")
    return Message("Flags and gaps.", fitted(blocks, [], "The rest is in my Home tab."))


async def _choose_channel(workspace: Workspace, actor: Actor, channel: str, word: str) -> str:
    if word not in ("here", "off"):
        raise BotError("Use /footnote flags, /footnote flags here or /footnote flags off.")
    if not actor.reviewer:
        raise BotError("Only the workspace's reviewers can choose where flags are posted.")
    if word == "off":
        await set_review_channel(workspace.engine.records, None)
        return "I won't post flags in a channel. They are in my Home tab and in /footnote flags."
    if is_dm(channel):
        raise BotError("Run that in the channel where flags should be posted.")
    if not await workspace.readers.has_bot(channel):
        raise BotError(NOT_INVITED)
    await set_review_channel(workspace.engine.records, channel)
    return (
        "I'll post new flags and regressions here, whenever all who can read this channel may read "
        "them. The others are in my Home tab and in /footnote flags."
    )


async def _own_flags(workspace: Workspace, viewer: Viewer) -> list[Block]:
    """A reviewer has theirs in the list above, where only sharing is missing."""
    own = [
        case
        for case in (await workspace.engine.eval_set.load()).cases
        if case.status == "open" and viewer.actor.id in case.flagged_by
        if _is_unshared(case) or not viewer.actor.reviewer
        if await viewer.may_hear(case.conversation, case.question_scope)
    ]
    own.sort(key=lambda case: case.flags[0].at.timestamp(), reverse=True)
    rows = [
        section(
            f"{line(case.question, 200)}\n_No reviewer sees it until you share it._",
            step_button("Share", Verb.SHARE, case.id),
        )
        if _is_unshared(case)
        else section(f"{line(case.question, 200)}\n_Waiting for a reviewer._")
        for case in own[: 2 * _AT_A_GLANCE]
    ]
    return [section(f"*Your open flags* ({len(own):,})"), *rows] if own else []


def _is_unshared(case: Case) -> bool:
    return case.is_personal and not case.shared


def _glance(rows: list[Block], name: str) -> list[Block]:
    if len(rows) <= _AT_A_GLANCE:
        return rows
    return [*rows[:_AT_A_GLANCE], actions(step_button(f"All {len(rows):,}", Verb.LIST, name, 1))]


def _rows(found: Overview, name: str) -> list[Block]:
    def row(question: str, remark: str, label: str, verb: Verb, target: str) -> Block:
        return section(f"{line(question, 200)}\n_{remark}_", step_button(label, verb, target))

    if name == "flags":
        return [row(c.question, _flagged(c), "Review", Verb.OPEN, c.id) for c in found.flags]
    if name == "suspended":
        return [
            row(each.question, "A source has changed.", "Check it", Verb.CONFIRM, each.document.id)
            for each in found.suspended
        ]
    if name == "gaps":
        return [
            row(
                g.question, f"Asked {count(g.count, 'time')}.", "Answer this", Verb.ANSWER_GAP, g.id
            )
            for g in found.gaps
        ]
    return [
        row(case.question, line(result.why, 200), "Review", Verb.OPEN, case.id)
        for case, result in (found.replay.failing if found.replay else ())
    ]


def _flagged(case: Case) -> str:
    return f"{count(len(case.flags), 'flag')}, since {case.flags[0].at:%Y-%m-%d}."
