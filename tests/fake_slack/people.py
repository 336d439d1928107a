"""What people do that reaches the app as events. `silent` makes the app miss the event.

A message's text is passed on as given, so write it as Slack sends it: `<@U1>`, `&amp;`.
"""

import time
from dataclasses import replace

from tests.fake_slack.delivery import Ack
from tests.fake_slack.model import APP_ID, BOT_USER, OTHER_TEAM, ROLES, TEAM

MENTION = f"<@{BOT_USER}>"
NOT_SENT = Ack(sent=False)


class People:
    async def mention(
        self, user, channel, text="", *, thread_ts=None, files=(), twin="after", retries=0
    ):
        """Mention the app, at the start unless `text` already does.

        The `message` copy comes "before", "after" or (None) never, if the app subscribes to it.
        `retries` repeats the mention that many times, acked or not.
        """
        text = text if MENTION in text else f"{MENTION} {text}".strip()
        message = self.add_message(user, channel, text, thread_ts=thread_ts, files=files)
        if twin == "before":
            await self._send_message(message)
        ack = await self._send_mention(message, retries)
        if twin == "after":
            await self._send_message(message)
        return replace(ack, ts=message.ts, channel=channel)

    async def dm(self, user, text, **options):
        return await self.say(user, self.dm_channel(user), text, **options)

    async def say(
        self,
        user,
        channel,
        text,
        *,
        thread_ts=None,
        files=(),
        subtype=None,
        retries=0,
        silent=False,
    ):
        message = self.add_message(
            user, channel, text, thread_ts=thread_ts, files=files, subtype=subtype
        )
        ack = NOT_SENT if silent else await self._send_message(message, retries)
        return replace(ack, ts=message.ts, channel=channel)

    async def edit(self, channel, ts, text, *, silent=False):
        """If the new text mentions the app, `app_mention` fires again."""
        message = self.channels[channel].messages[ts]
        before = message.wire()
        message.text, message.edited_ts = text, self.new_ts()
        self.show(message)
        if silent:
            return NOT_SENT
        change = {"message": message.wire(), "previous_message": before}
        ack = await self._send_hidden(channel, "message_changed", change)
        again = await self._send_mention(message) if MENTION in text else NOT_SENT
        return replace(again if again.sent else ack, ts=ts, channel=channel)

    async def delete(self, channel, ts, *, silent=False):
        message = self.channels[channel].messages[ts]
        message.deleted = True
        change = {"deleted_ts": ts, "previous_message": message.wire()}
        return NOT_SENT if silent else await self._send_hidden(channel, "message_deleted", change)

    async def join(self, user, channel, *, silent=False):
        """With BOT_USER, this invites the app."""
        if user not in self.channels[channel].members:
            self.channels[channel].members.append(user)
        self.reveal_history(user, [channel])
        event = self._membership("member_joined_channel", user)
        return await self._send_in(channel, event, silent=silent)

    async def leave(self, user, channel, *, silent=False):
        conversation = self.channels[channel]
        conversation.members.remove(user)
        if user == BOT_USER and not silent:
            kind = "channel_left" if conversation.kind == "public" else "group_left"
            return await self.send_event({"type": kind, "channel": channel})
        event = self._membership("member_left_channel", user)
        return await self._send_in(channel, event, silent=silent)

    async def share(self, channel, *, pending=False, silent=False):
        """Share with another organisation. An open invitation (`pending`) sends no event."""
        self.channels[channel].shared, self.channels[channel].pending_shared = not pending, pending
        event = {"type": "channel_shared", "connected_team_id": OTHER_TEAM}
        return await self._send_in(channel, event, silent=silent or pending)

    async def convert(self, channel, to="private", *, silent=False):
        """Make a channel "private" or "public"."""
        conversation = self.channels[channel]
        conversation.kind = to
        for user in self.users:
            self.reveal_history(user, [channel])
        text, subtype = f"made this channel {to}", f"channel_convert_to_{to}"
        return await self.say(
            conversation.members[0], channel, text, subtype=subtype, silent=silent
        )

    async def change_user(self, user, role, *, silent=False):
        assert role in ROLES, f"{role!r} is not one of {ROLES}"
        self.users[user].role = role
        self.reveal_history(user)
        event = {"type": "user_change", "user": self.users[user].wire()}
        return NOT_SENT if silent else await self.send_event(event)

    async def delete_file(self, file, *, silent=False):
        self.files[file].deleted = True
        event = {"type": "file_deleted", "file_id": file}
        return NOT_SENT if silent else await self.send_event(event)

    async def open_home(self, user, tab="home"):
        event = {"type": "app_home_opened", "user": user, "tab": tab}
        if tab == "home" and user in self.homes:
            event["view"] = self.homes[user].wire()
        return await self._send_in(self.dm_channel(user), event)

    async def send_event(self, event, *, retry=0, retries=0, **envelope_fields):
        """Send any event. With `retry`, the first copy to arrive is already that retry."""
        if self.events is not None and _subscription(event) not in self.events:
            return NOT_SENT
        bot = {"team_id": TEAM, "user_id": BOT_USER, "is_bot": True, "enterprise_id": None}
        envelope = {
            "type": "event_callback",
            "team_id": TEAM,
            "api_app_id": APP_ID,
            "event_id": self.new_id("Ev"),
            "event_time": int(time.time()),
            "authorizations": [{**bot, "is_enterprise_install": False}],
            "is_ext_shared_channel": False,
            "event": {"event_ts": event.get("ts") or self.new_ts(), **event},
            **envelope_fields,
        }
        ack = await self.deliver_event(envelope, retry)
        for number in range(retries):
            await self.deliver("events_api", envelope, retry + number + 1)
        return ack

    async def _send_in(self, channel, event, *, retries=0, silent=False):
        conversation = self.channels[channel]
        if silent or BOT_USER not in conversation.members:
            return NOT_SENT
        event = {**event, "channel": channel}
        if event["type"] == "message":
            event["channel_type"] = conversation.channel_type
        shared = conversation.shared
        return await self.send_event(event, retries=retries, is_ext_shared_channel=shared)

    async def _send_message(self, message, retries=0):
        return await self._send_in(message.channel, message.wire(), retries=retries)

    async def _send_mention(self, message, retries=0):
        # `team` names the host and `user_team` is left out, as Slack may do for an outsider.
        event = {**message.wire(), "type": "app_mention"}
        event.pop("subtype", None)
        if not message.thread_ts:
            event.pop("thread_ts", None)
        is_dm = self.channels[message.channel].kind == "dm"
        return await self._send_in(message.channel, event, retries=retries, silent=is_dm)

    async def _send_hidden(self, channel, subtype, fields):
        event = {"type": "message", "subtype": subtype, "hidden": True, "ts": self.new_ts()}
        return await self._send_in(channel, event | fields)

    def _membership(self, kind, user):
        return {"type": kind, "user": user, "team": self.users[user].team, "channel_type": "C"}


def _subscription(event):
    if event["type"] != "message":
        return event["type"]
    kind = event.get("channel_type", "channel")
    return f"message.{kind}s" if kind in ("channel", "group") else f"message.{kind}"
