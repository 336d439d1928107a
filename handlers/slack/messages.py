"""People's messages, from Slack's payloads to plain text."""

import re
from collections.abc import Iterable
from dataclasses import dataclass

from bot.documents.readers.slack_markup import plain_text
from handlers.slack.api import Payload
from handlers.slack.directory import Directory

_PEOPLES_SUBTYPES = (None, "file_share", "thread_broadcast", "me_message")
_USER = re.compile(r"<@([UW]\w+)")
_SOMEONE = re.compile(r"<(?:@[UW]|!subteam\^)")
_IN_CHANNEL = re.compile(r"\bin:\s?<#(\w+)[^>]*>", re.IGNORECASE)
_LINK = re.compile(r"<([a-z][a-z0-9+.-]*://[^|>\s]+)(?:\|[^>]*)?>", re.IGNORECASE)
_URL = re.compile(r"[a-z][a-z0-9+.-]*://\S+", re.IGNORECASE)


@dataclass(frozen=True, slots=True)
class Written:
    """A person's message. Its text is still in Slack's markup."""

    channel: str
    ts: str
    user: str
    text: str
    thread_ts: str | None = None
    files: tuple[str, ...] = ()
    forwarded: str = ""

    @property
    def thread(self) -> str:
        return self.thread_ts or self.ts


def written(message: Payload, channel: str) -> Written | None:
    """None for what no person wrote: bots' posts, joins, tombstones."""
    if message.get("bot_id") or message.get("subtype") not in _PEOPLES_SUBTYPES:
        return None
    if not message.get("user") or not message.get("ts") or message["user"] == "USLACKBOT":
        return None
    shares = [
        each.get("text") or ""
        for each in message.get("attachments") or []
        if each.get("is_share") or each.get("is_msg_unfurl")
    ]
    return Written(
        channel=channel,
        ts=message["ts"],
        user=message["user"],
        text=well_formed(message.get("text") or ""),
        thread_ts=message.get("thread_ts"),
        files=tuple(f["id"] for f in message.get("files") or [] if f.get("mode") != "tombstone"),
        forwarded=well_formed("\n".join(shares)),
    )


def well_formed(text: str) -> str:
    """JSON can carry half of a surrogate pair, which nothing downstream can store."""
    return text.encode(errors="replace").decode()


def without_mention(text: str, bot_user: str) -> str:
    return re.sub(rf"<@{bot_user}(?:\|[^>]*)?>[:,]?", "", text).strip()


def names_someone(text: str) -> bool:
    """Whether it mentions a person, an app or a user group."""
    return bool(_SOMEONE.search(text))


async def as_plain(texts: Iterable[str], directory: Directory) -> list[str]:
    """With people's names for their ids, and `in:#channel` as the filter for its scope."""
    texts = list(texts)
    names = await directory.names({user for text in texts for user in _USER.findall(text)})
    return [plain_text(_IN_CHANNEL.sub(r"in:channel:\1", text), names).strip() for text in texts]


def only_urls(text: str) -> tuple[str, ...]:
    """The URLs, if the text is nothing else. A link's target counts, never its label."""
    words = [word.strip(",") for word in _LINK.sub(r" \1 ", text).split() if word != ","]
    if not all(map(_URL.fullmatch, words)):
        return ()
    return tuple(dict.fromkeys(plain_text(word, {}) for word in words))


def unquoted(name: str) -> str:
    return name.strip('`"“”')


def order(ts: str) -> tuple[int, ...]:
    """A `ts` has too many digits for a float."""
    return tuple(int(part) for part in ts.split("."))
