"""Events about people, channels and files. Each takes effect before it is acknowledged."""

from slack_bolt.async_app import AsyncApp

from handlers.slack.api import Payload
from handlers.slack.home.introduction import Invited
from handlers.slack.sources.files import FILE
from handlers.slack.work.following import ChannelChanged, FileDeleted
from handlers.slack.workspace import Workspace


def register_changes(app: AsyncApp, workspace: Workspace) -> None:
    readers = workspace.readers

    async def follow(change: object, body: Payload) -> None:
        await workspace.jobs.accept(change, key=body["event_id"], sender="slack")

    @app.event("user_change")
    @app.event("team_join")
    async def note_person(event: Payload) -> None:
        await workspace.directory.note_change(event["user"])

    @app.event("member_joined_channel")
    @app.event("member_left_channel")
    async def note_membership(event: Payload, body: Payload) -> None:
        if event["user"] == workspace.identity.user_id:
            # Slack lists a person's private channels only where the bot is too.
            await readers.note_change()
            if event["type"] == "member_joined_channel":
                await follow(Invited(event["channel"]), body)
        else:
            await readers.note_change(event["channel"], event["user"])

    @app.event("channel_left")
    @app.event("group_left")
    @app.event("channel_unshared")
    async def note_other_readers() -> None:
        await readers.note_change()

    @app.event("channel_shared")
    async def note_sharing(event: Payload, body: Payload) -> None:
        await readers.note_change(event["channel"])
        await follow(ChannelChanged(event["channel"], "shared"), body)

    @app.event("channel_id_changed")
    async def note_new_id(event: Payload, body: Payload) -> None:
        await readers.note_change()
        old, new = event["old_channel_id"], event["new_channel_id"]
        await workspace.engine.channels.renumber(old, new)
        await follow(ChannelChanged(old, "renumbered", new), body)

    @app.event("channel_deleted")
    @app.event("group_deleted")
    async def note_channel_deletion(event: Payload, body: Payload) -> None:
        await readers.note_change()
        await workspace.engine.channels.forget(event["channel"])
        await follow(ChannelChanged(event["channel"], "deleted"), body)

    @app.event("file_deleted")
    async def note_file_deletion(event: Payload, body: Payload) -> None:
        if await workspace.engine.records.origins.at(FILE, event["file_id"]):
            await follow(FileDeleted(event["file_id"]), body)
