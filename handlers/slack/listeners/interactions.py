"""What commands, clicks and shortcuts have in common."""

from contextlib import suppress
from dataclasses import dataclass
from typing import Self

from handlers.slack.api import SLACK_ERRORS, Payload, SlackApi
from handlers.slack.outlets import respond, send_dm
from handlers.slack.views.blocks import notice
from handlers.slack.workspace import Workspace


@dataclass(frozen=True, slots=True)
class Gesture:
    user: str
    trigger_id: str
    channel: str | None
    response_url: str | None
    thread: str | None
    value: str
    """The pressed button's."""

    @classmethod
    def of(cls, body: Payload) -> Self:
        container, message = body.get("container") or {}, body.get("message") or {}
        return cls(
            user=body.get("user_id") or body["user"]["id"],
            trigger_id=body.get("trigger_id", ""),
            channel=body.get("channel_id") or (body.get("channel") or {}).get("id"),
            response_url=body.get("response_url"),
            thread=message.get("thread_ts") or container.get("thread_ts"),
            value=(body.get("actions") or [{}])[0].get("value", ""),
        )

    async def tell(self, api: SlackApi, text: str) -> None:
        """Say something to this person alone, where they are."""
        with suppress(*SLACK_ERRORS):
            if self.response_url:
                await respond(api, self.response_url, notice(text), self.thread)
            else:
                # App Home and forms have nowhere to answer.
                await send_dm(api, self.user, notice(text))

    async def offer(self, workspace: Workspace, form: Payload) -> bool:
        """Open a form, or say that it didn't open."""
        opened = await workspace.open_form(self.trigger_id, form)
        if not opened:
            await self.tell(workspace.api, "Slack didn't open the form in time. Please try again.")
        return opened
