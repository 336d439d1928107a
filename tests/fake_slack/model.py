"""The things in a workspace, and how Slack writes each one on the wire."""

from dataclasses import dataclass, field
from urllib.parse import quote

from tests.fake_slack import content

TEAM = "T0HOME"
OTHER_TEAM = "T0PARTNER"
APP_ID = "A0FOOTNOTE"
BOT_USER = "U0FOOTNOTE"
BOT_ID = "B0FOOTNOTE"
BOT_TOKEN = "xoxb-stand-in"
APP_TOKEN = "xapp-stand-in"
SIGNING_SECRET = "stand-in-signing-secret"

ROLES = ("member", "admin", "guest", "single_channel_guest", "outsider", "bot", "deactivated")
# For each kind of conversation: an event's channel_type, the scopes' prefix, the `types` filter.
KINDS = {
    "public": ("channel", "channels", "public_channel"),
    "private": ("group", "groups", "private_channel"),
    "group_dm": ("mpim", "mpim", "mpim"),
    "dm": ("im", "im", "im"),
}


class RefusedError(Exception):
    """An `ok: false` answer. `breaches` are the limits that the caller broke."""

    def __init__(self, code, breaches=(), **extra):
        super().__init__(code)
        self.code, self.breaches, self.extra = code, list(breaches), extra


@dataclass
class User:
    id: str
    name: str
    role: str

    @property
    def team(self):
        return OTHER_TEAM if self.role == "outsider" else TEAM

    def wire(self):
        return {
            "id": self.id,
            "team_id": self.team,
            "name": self.name,
            "real_name": self.name.title(),
            "profile": {"display_name": self.name, "real_name": self.name.title()},
            "tz": "UTC",
            "deleted": self.role == "deactivated",
            "is_admin": self.role == "admin",
            "is_owner": False,
            "is_restricted": self.role in ("guest", "single_channel_guest"),
            "is_ultra_restricted": self.role == "single_channel_guest",
            "is_bot": self.role == "bot",
        }


@dataclass
class Conversation:
    id: str
    name: str
    kind: str
    members: list
    shared: bool = False
    pending_shared: bool = False
    messages: dict = field(default_factory=dict, repr=False)

    @property
    def channel_type(self):
        return KINDS[self.kind][0]

    @property
    def scope_prefix(self):
        return KINDS[self.kind][1]

    def wire(self):
        if self.kind == "dm":
            person = next(user for user in self.members if user != BOT_USER)
            return {"id": self.id, "is_im": True, "user": person}
        return {
            "id": self.id,
            "name": self.name,
            "is_channel": self.kind != "group_dm",
            "is_im": False,
            "is_mpim": self.kind == "group_dm",
            "is_private": self.kind != "public",
            "is_archived": False,
            "is_member": BOT_USER in self.members,
            "is_shared": self.shared,
            "is_ext_shared": self.shared,
            "is_org_shared": False,
            "is_pending_ext_shared": self.pending_shared,
            "context_team_id": TEAM,
        }


@dataclass
class File:
    id: str
    name: str
    data: bytes = field(repr=False)
    mimetype: str
    user: str | None
    mode: str
    base_url: str
    stub: bool
    redirects: bool
    deleted: bool = False

    def wire(self):
        url = f"{self.base_url}/files/{self.id}/{quote(self.name, safe='')}"
        return {
            "id": self.id,
            "name": self.name,
            "title": self.name,
            "mimetype": self.mimetype,
            "filetype": self.name.rpartition(".")[2].lower(),
            "size": len(self.data),
            "user": self.user,
            "mode": self.mode,
            "is_external": self.mode == "external",
            "file_access": "visible",
            "url_private": url,
            "url_private_download": url,
            "permalink": f"https://team.slack.example/files/{self.id}",
        }

    def attached(self):
        if self.deleted:
            return {"id": self.id, "mode": "tombstone"}
        return {"id": self.id, "file_access": "check_file_info"} if self.stub else self.wire()


class Surface:
    """What messages and views share: blocks that a person reads and presses."""

    @property
    def controls(self):
        """Buttons, menus and fields, as the app sent them."""
        return [control for _, control in content.controls(self.blocks)]

    @property
    def buttons(self):
        """The buttons' labels."""
        return [each["text"]["text"] for each in self.controls if each["type"] == "button"]

    @property
    def action_ids(self):
        return [control["action_id"] for control in self.controls]


@dataclass
class Message(Surface):
    """One object for the message's whole life: an edit changes it and adds to `versions`."""

    channel: str
    ts: str
    user: str
    text: str
    blocks: list = field(default_factory=list)
    thread_ts: str | None = None
    metadata: dict | None = None
    files: list = field(default_factory=list)
    bot_id: str | None = None
    subtype: str | None = None
    only_for: str | None = None
    unfurling: bool = False
    edited_ts: str | None = None
    deleted: bool = False
    versions: list = field(default_factory=list, repr=False)
    replies: list = field(default_factory=list, repr=False)

    @property
    def visible_text(self):
        """With blocks, `text` shows only in notifications."""
        return content.shown_text(self.blocks) if self.blocks else self.text

    def wire(self, *, with_metadata=False):
        replies = [reply for reply in self.replies if not reply.deleted]
        optional = {
            "blocks": self.blocks,
            "thread_ts": self.ts if replies else self.thread_ts,
            "reply_count": len(replies),
            "latest_reply": replies and replies[-1].ts,
            "metadata": with_metadata and self.metadata,
            "files": [file.attached() for file in self.files],
            "subtype": self.subtype,
            "bot_id": self.bot_id,
            "bot_profile": self.bot_id and {"id": self.bot_id},
            "app_id": self.bot_id == BOT_ID and APP_ID,
            "client_msg_id": not self.bot_id and f"client-{self.ts}",
            "edited": self.edited_ts and {"user": self.user, "ts": self.edited_ts},
        }
        always = {"type": "message", "user": self.user, "text": self.text, "ts": self.ts}
        return {**always, "team": TEAM, **{key: value for key, value in optional.items() if value}}


@dataclass
class View(Surface):
    """A modal or a Home tab. `errors` are those of its last submission."""

    id: str
    user: str
    body: dict = field(default_factory=dict)
    hash: str = ""
    errors: dict = field(default_factory=dict)
    chosen: dict = field(default_factory=dict)

    @property
    def blocks(self):
        return self.body["blocks"]

    @property
    def callback_id(self):
        return self.body.get("callback_id", "")

    @property
    def visible_text(self):
        return content.shown_text([self.body.get("title"), self.blocks])

    def wire(self, values=None):
        return {
            "callback_id": "",
            "private_metadata": "",
            **self.body,
            "id": self.id,
            "hash": self.hash,
            "team_id": TEAM,
            "app_id": APP_ID,
            "bot_id": BOT_ID,
            "state": {"values": values or {}},
        }
