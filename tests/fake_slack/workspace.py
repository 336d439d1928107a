"""The workspace's state, and who gets to see each thing put in it. Nothing here sends an event."""

import itertools
import mimetypes
import time
from collections import defaultdict

from tests.fake_slack import content, limits
from tests.fake_slack.model import (
    BOT_ID,
    BOT_USER,
    KINDS,
    ROLES,
    Conversation,
    File,
    Message,
    RefusedError,
    User,
)


class Workspace:
    def __init__(self, scopes):
        self.scopes = None if scopes is None else set(scopes)
        self.page_size = 1000
        self.trigger_seconds = 3.0
        self.url = self.elsewhere_url = ""
        self.users = {BOT_USER: User(BOT_USER, "footnote", "bot")}
        self.channels, self.files, self.groups, self.homes = {}, {}, {}, {}
        self.triggers, self.response_urls = {}, {}
        self.modal_stacks = defaultdict(list)
        self.ephemeral_messages, self.call_log, self.downloads = [], [], []
        self.violations, self.pings, self.live_tokens, self.unfurls = [], [], [], []
        self.scopes_needed = set()
        # For each user, (sent by the app, text) as the keys of an ordered set.
        self.sightings = defaultdict(dict)
        self._numbers = itertools.count(1)
        self._last_microsecond = 0

    def add_user(self, name, role="member"):
        """Roles: member, admin, guest, single_channel_guest, outsider, bot, deactivated."""
        assert role in ROLES, f"{role!r} is not one of {ROLES}"
        user = User(self.new_id("U"), name, role)
        self.users[user.id] = user
        self.reveal_history(user.id)
        return user.id

    def add_channel(
        self, name, members=(), *, kind="public", bot=True, shared=False, pending_shared=False
    ):
        """Kinds: public, private, group_dm, dm. `bot` says whether the app is a member."""
        assert kind in KINDS, f"{kind!r} is not one of {list(KINDS)}"
        members = [*members, BOT_USER] if bot else list(members)
        channel = self.new_id("D" if kind == "dm" else "C")
        self.channels[channel] = Conversation(channel, name, kind, members, shared, pending_shared)
        return channel

    def add_file(
        self, name, data, *, user=None, mimetype=None, mode="hosted", stub=False, redirects=False
    ):
        """A `stub` arrives as in Slack Connect. An `external` or redirecting file leads to
        `elsewhere_url`, this server under another host name, which must never get the token."""
        file = File(
            id=self.new_id("F"),
            name=name,
            data=data.encode() if isinstance(data, str) else data,
            mimetype=mimetype or mimetypes.guess_type(name)[0] or "application/octet-stream",
            user=user,
            mode=mode,
            base_url=self.elsewhere_url if mode == "external" else self.url,
            stub=stub,
            redirects=redirects,
        )
        self.files[file.id] = file
        return file.id

    def add_group(self, handle, members):
        group = self.new_id("S")
        self.groups[group] = {"id": group, "handle": handle, "name": handle, "users": [*members]}
        return group

    def add_message(self, user, channel, text, *, thread_ts=None, files=(), subtype=None):
        """A message from before the app was listening."""
        message = Message(channel, self.new_ts(), user, text, thread_ts=thread_ts)
        message.files = [self.files[file] for file in files]
        message.subtype = "file_share" if files else subtype
        message.bot_id = f"B{user[1:]}" if self.users[user].role == "bot" else None
        return self._store(message)

    def dm_channel(self, user):
        """The id of the user's DM with the app, opened if need be."""
        for channel in self.channels.values():
            if channel.kind == "dm" and channel.members == [user, BOT_USER]:
                return channel.id
        return self.add_channel("directmessage", [user], kind="dm")

    def new_id(self, letter):
        return f"{letter}{next(self._numbers):08d}"

    def new_ts(self):
        self._last_microsecond = max(self._last_microsecond + 1, time.time_ns() // 1000)
        seconds, microseconds = divmod(self._last_microsecond, 1_000_000)
        return f"{seconds}.{microseconds:06d}"

    def can_read(self, user, channel):
        role, conversation = self.users[user].role, self.channels[channel]
        may_browse = conversation.kind == "public" and role in ("member", "admin")
        return role != "deactivated" and (may_browse or user in conversation.members)

    def need_scope(self, scope):
        self.scopes_needed.add(scope)
        if self.scopes is not None and scope not in self.scopes:
            raise RefusedError("missing_scope", needed=scope, provided=",".join(self.scopes))

    def post_as_app(self, channel, payload, *, only_for=None):
        payload = self._checked(payload)
        thread_ts = payload.get("thread_ts")
        parent = self.channels[channel].messages.get(thread_ts)
        message = Message(channel, self.new_ts(), BOT_USER, "", bot_id=BOT_ID, only_for=only_for)
        message.unfurling = any(payload.get(f"unfurl_{x}") is not False for x in ("links", "media"))
        self._fill(message, payload)
        if only_for is None:
            # Slack posts to the channel when the parent is unknown.
            message.thread_ts = parent and (parent.thread_ts or parent.ts)
            return self._store(message)
        message.thread_ts = thread_ts
        if not thread_ts or (parent and any(not reply.deleted for reply in parent.replies)):
            self.ephemeral_messages.append(message)
            self.show(message)
        return message

    def edit_as_app(self, message, payload, *, is_update=False):
        self._fill(message, self._checked(payload, is_update=is_update))
        message.edited_ts = self.new_ts()
        self.show(message)

    def set_view(self, view, body, expected_type):
        limits.check_view(body, expected_type)
        if any(node.get("type") == "file_input" for node in content.nodes(body)):
            self.need_scope("files:read")
        self.live_tokens += content.live_tokens(body)
        self.unfurls += content.fetched_urls(body, unfurling=False)
        view.body = {**body, "blocks": self._with_ids(body["blocks"])}
        view.hash = self.new_ts()
        self.sightings[view.user][True, content.every_string(body)] = None
        return view

    def show(self, message):
        message.versions.append(message.visible_text)
        readers = [user for user in self.users if self.can_read(user, message.channel)]
        sighting = _sighting(message)
        for user in [message.only_for] if message.only_for else readers:
            self.sightings[user][sighting] = None

    def reveal_history(self, user, channels=None):
        """Someone who gains access can scroll back."""
        for channel in channels or self.channels:
            if self.can_read(user, channel):
                for message in self.channels[channel].messages.values():
                    if not message.deleted:
                        self.sightings[user][_sighting(message)] = None

    def _store(self, message):
        messages = self.channels[message.channel].messages
        if message.thread_ts:
            messages[message.thread_ts].replies.append(message)
        messages[message.ts] = message
        self.show(message)
        return message

    def _checked(self, payload, *, is_update=False):
        if markdown := payload.get("markdown_text"):
            if payload.get("text") or payload.get("blocks"):
                raise RefusedError("markdown_text_conflict", ["markdown_text with text or blocks"])
            payload = {**payload, "blocks": [{"type": "markdown", "text": markdown}]}
        limits.check_message(payload, is_update=is_update)
        if len(payload.get("text") or "") > 40_000:
            self.violations.append("text was cut at 40000 characters")
        return payload

    def _fill(self, message, payload):
        tokens = content.live_tokens(payload, [group["handle"] for group in self.groups.values()])
        self.live_tokens += tokens
        self.pings += filter(content.is_ping, tokens)
        self.unfurls += content.fetched_urls(payload, unfurling=message.unfurling)
        message.text = (payload.get("text") or "")[:40_000]
        message.blocks = self._with_ids(payload.get("blocks") or [])
        message.metadata = payload.get("metadata", message.metadata)

    def _with_ids(self, blocks):
        for block in blocks:
            if block["type"] == "markdown" or "block_id" not in block:
                block["block_id"] = self.new_id("b")
        for _, control in content.controls(blocks):
            control.setdefault("action_id", self.new_id("a"))
        return blocks


def _sighting(message):
    names = [file.name for file in message.files]
    text = content.every_string([message.text, message.blocks, message.metadata, names])
    return message.user == BOT_USER, text
