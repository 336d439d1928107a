"""Who reviews, as Slack has it now."""

from collections.abc import AsyncIterator

from bot.library.rights import Actor
from bot.review.channel import review_channel
from bot.review.desk import Desk
from bot.review.sight import IsPublic, Viewer
from handlers.slack.readers import ReadersUnknownError
from handlers.slack.workspace import Workspace


def is_public(workspace: Workspace) -> IsPublic:
    async def check(channel: str) -> bool:
        try:
            return (await workspace.readers.conversation(channel)).public
        except ReadersUnknownError:
            return False

    return check


async def viewer_of(workspace: Workspace, user: str) -> Viewer:
    actor = await workspace.readers.actor(user)
    return await Viewer.of(workspace.engine, actor, is_public(workspace))


async def desk_of(workspace: Workspace, viewer: Viewer) -> Desk:
    names = await workspace.directory.names([viewer.actor.id])
    return Desk(workspace.engine, viewer, names.get(viewer.actor.id, "a reviewer"))


async def workspace_reviewers(workspace: Workspace) -> set[str]:
    admins = {person.id for person in await workspace.directory.admins()}
    return admins | set(workspace.engine.settings.reviewers)


async def every_reviewer(workspace: Workspace) -> AsyncIterator[Viewer]:
    channels = (await workspace.engine.channels.all()).values()
    users = (await workspace_reviewers(workspace)).union(*(each.reviewers for each in channels))
    for user in sorted(users):
        if (viewer := await viewer_of(workspace, user)).is_reviewer:
            yield viewer


async def channel_viewer(workspace: Workspace, channel: str) -> Viewer | None:
    """All who read a channel, as one reviewer. None if the bot is no longer there."""
    if not await workspace.readers.has_bot(channel):
        return None
    audience = (await workspace.readers.conversation(channel)).audience
    everyone = Actor(channel, audience, member=False, reviewer=True)
    return Viewer(everyone, is_public=is_public(workspace))


async def review_channel_viewer(workspace: Workspace) -> Viewer | None:
    """Its actor's id is the channel's."""
    channel = await review_channel(workspace.engine.records)
    return await channel_viewer(workspace, channel) if channel else None
