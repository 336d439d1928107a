"""Reading back what the app did. Lists run oldest first and leave out what was deleted."""

import asyncio
import time

from tests.fake_slack.model import BOT_USER

DUMP_LINES = 30


class Reading:
    def thread(self, channel, ts):
        """The parent and everyone's replies."""
        parent = self.channels[channel].messages[ts]
        return [message for message in (parent, *parent.replies) if not message.deleted]

    def replies(self, channel, ts):
        """The app's replies in a thread."""
        return [
            each for each in self.thread(channel, ts) if each.user == BOT_USER and each.ts != ts
        ]

    def bot_messages(self, channel=None):
        """The app's stored messages, in one conversation or in all."""
        channels = [self.channels[channel]] if channel else self.channels.values()
        messages = (message for each in channels for message in each.messages.values())
        posted = (each for each in messages if each.user == BOT_USER and not each.deleted)
        return sorted(posted, key=lambda message: message.ts)

    def ephemerals(self, user, channel=None):
        """Those that the user was shown, answers to commands included."""
        return [
            each
            for each in self.ephemeral_messages
            if each.only_for == user and channel in (None, each.channel) and not each.deleted
        ]

    def dms(self, user):
        """The app's messages in the user's DM, thread replies included."""
        return self.bot_messages(self.dm_channel(user))

    def modal(self, user):
        """The View on top, or None."""
        return self.modal_stacks[user][-1] if self.modal_stacks[user] else None

    def home(self, user):
        return self.homes.get(user)

    def seen_by(self, user, *, from_app_only=False):
        """All text that the user could ever have seen: every edit, notifications' text, button
        values, metadata, and the history of any conversation that they came to be able to read."""
        seen = self.sightings[user]
        return "\n".join(text for from_app, text in seen if from_app or not from_app_only)

    def forget_seen(self):
        """Start `seen_by` afresh, to judge one step of a long test."""
        self.sightings.clear()

    def calls(self, method=None):
        """Each Call (`method`, `args`, `error`), refused ones too. "response_url" is a method."""
        return [call for call in self.call_log if method in (None, call.method)]

    async def until(self, condition, timeout=10):  # noqa: ASYNC109
        """Return `condition()` once it is true, or fail with the state of the workspace."""
        deadline = time.monotonic() + timeout
        while not (result := condition()):
            if time.monotonic() > deadline:
                raise AssertionError(f"still {result!r} after {timeout} s\n{self.dump()}")
            await asyncio.sleep(0.01)
        return result

    def dump(self):
        stored = [each for channel in self.channels.values() for each in channel.messages.values()]
        messages = sorted(stored + self.ephemeral_messages, key=lambda message: message.ts)
        views = [view for stack in self.modal_stacks.values() for view in stack]
        sections = {
            "messages": [self._describe(each) for each in messages if not each.deleted],
            "views": [
                f"{view.body['type']} of {self.users[view.user].name}: {_summary(view)}"
                for view in (*views, *self.homes.values())
            ],
            "calls": [f"{call.method}: {call.error or 'ok'}" for call in self.call_log],
            "failed acks": [str(ack) for ack in self.acks if not ack.ok],
            "violations": self.violations,
        }
        return "\n".join(
            "\n  ".join([f"{title}:", *(lines[-DUMP_LINES:] or ["none"])])
            for title, lines in sections.items()
        )

    def _describe(self, message):
        place = f"#{self.channels[message.channel].name} {message.ts}"
        if message.thread_ts:
            place += f" under {message.thread_ts}"
        if message.only_for:
            place += f" only for {self.users[message.only_for].name}"
        return f"{place} {self.users[message.user].name}: {_summary(message)}"


def _summary(surface):
    return f"{surface.visible_text[:400]!r} {surface.action_ids or ''}"
