"""A Slack export: each thread is a document, and only what people wrote is kept."""

import json
import re
from collections import defaultdict
from collections.abc import Iterator
from typing import Any

from bot.documents.readers.archive import Archive
from bot.documents.readers.raw import UnreadableError, check_size
from bot.documents.readers.slack_markup import plain_text
from bot.documents.readers.slack_thread import ThreadMessage, read_thread
from bot.documents.sources.source import Failed, Found
from bot.settings.reading import ReadingSettings
from bot.words import count

Record = dict[str, Any]

_PUBLIC = "channels.json"
_LISTS = (_PUBLIC, "groups.json", "mpims.json", "dms.json")
_DAY = re.compile(r"(.*/)?[^/]+/\d{4}-\d\d-\d\d\.json")
_SIGNS = (
    (r'"type"\s*:\s*"message"', r'"ts"\s*:\s*"\d+\.\d{6}"'),
    (r'"team_id"\s*:\s*"[TE]', r'"profile"\s*:'),
    (r'"id"\s*:\s*"[CGD][A-Z0-9]{8,}"', r'"members"\s*:'),
)
_SAMPLE_CHARACTERS = 50_000
_SPOKEN = (None, "thread_broadcast", "file_share", "me_message")
_CONVERSATION_ID = re.compile(r"[CGD][A-Z0-9]+")
_FILE_TOKEN = re.compile(r"[?&]t=xox[a-z]-[\w-]+")


def export_root(archive: Archive) -> str | None:
    """The folder in the zip that holds an export, if one does."""
    roots = {found[1] or "" for name in archive.names if (found := _DAY.fullmatch(name))}
    lists = (root for root in sorted(roots) if any(root + name in archive for name in _LISTS))
    return next(lists, None)


def is_export_part(text: str) -> bool:
    """Whether some JSON, even if damaged, is an export's messages, people or conversations."""
    start = text[:_SAMPLE_CHARACTERS]
    return start.lstrip().startswith("[") and any(
        all(re.search(sign, start) for sign in signs) for signs in _SIGNS
    )


def read_export(
    archive: Archive, root: str, source: str, settings: ReadingSettings
) -> Iterator[Found | Failed]:
    def records(name: str) -> list[Record]:
        if name not in archive:
            return []
        check_size(archive.size(name), settings)
        return _records(archive.read(name), name)

    listed = [(name, record) for name in _LISTS for record in records(root + name)]
    people = records(f"{root}users.json") + records(f"{root}org_users.json")
    names = {_text(person, "id"): _person(person) for person in people}
    # A private channel's name is not given away where a public message mentions it.
    names |= {_text(c, "id"): _text(c, "name") for name, c in listed if _is_public(name, c)}
    by_folder = defaultdict(list)
    for name, record in listed:
        by_folder[_text(record, "name") or _text(record, "id")].append((name, record))
    for folder, days in _days_by_folder(archive, root).items():
        try:
            private = _private_conversation(by_folder[folder])
        except UnreadableError as error:
            yield Failed(f"{source}/{folder}", str(error))
            continue
        messages: list[Record] = []
        unread: dict[str, str] = {}
        for day in days:
            try:
                messages += records(day)
            except UnreadableError as error:
                unread[day] = str(error)
        if unread:
            # Under the conversation's name, so that its earlier threads aren't taken to be gone.
            yield Failed(f"{source}/{folder}", _left_out(unread))
        channel = "direct-message" if by_folder[folder][0][0] == "dms.json" else folder
        for ts, thread in _threads(messages, names):
            yield Found(
                f"{source}/{folder}/{ts}", read_thread(thread, channel), conversation=private
            )


def _records(data: bytes, name: str) -> list[Record]:
    try:
        value = json.loads(data)
    except (ValueError, RecursionError):
        value = None
    if not isinstance(value, list):
        raise UnreadableError(f"The export's {name} is damaged. Export it from Slack again.")
    return [record for record in value if isinstance(record, dict)]


def _left_out(unread: dict[str, str]) -> str:
    day, cause = next(iter(unread.items()))
    return f"I left out {count(len(unread), 'day')} of it, starting with {day}. {cause}"


def _days_by_folder(archive: Archive, root: str) -> dict[str, list[str]]:
    days = defaultdict(list)
    for name in archive.names:
        if name.startswith(root) and _DAY.fullmatch(name.removeprefix(root)):
            days[name.removeprefix(root).rpartition("/")[0]].append(name)
    return days


def _is_public(listed_in: str, conversation: Record) -> bool:
    flags = ("is_private", "is_im", "is_mpim", "is_group")
    return listed_in == _PUBLIC and not any(conversation.get(flag) for flag in flags)


def _private_conversation(listings: list[tuple[str, Record]]) -> str | None:
    """None only for a folder that is certainly a public channel."""
    if len(listings) == 1:
        if _is_public(*listings[0]):
            return None
        if _CONVERSATION_ID.fullmatch(conversation := _text(listings[0][1], "id")):
            return conversation
    raise UnreadableError(
        "The export doesn't say who may read this conversation, so I left it out. "
        "Add the zip as Slack made it."
    )


def _threads(
    messages: list[Record], names: dict[str, str]
) -> Iterator[tuple[str, list[ThreadMessage]]]:
    threads: dict[str, dict[str, ThreadMessage]] = defaultdict(dict)
    for message in messages:
        ts, user = _text(message, "ts"), _text(message, "user")
        text = _FILE_TOKEN.sub("", plain_text(_text(message, "text"), names)).strip()
        if ts and text and message.get("subtype") in _SPOKEN and not message.get("bot_id"):
            author = names.get(user) or _person(message.get("user_profile")) or user or "Someone"
            threads[_text(message, "thread_ts") or ts][ts] = ThreadMessage(author, text, ts)
    for ts, thread in threads.items():
        yield ts, [thread[key] for key in sorted(thread, key=lambda key: (len(key), key))]


def _person(record: object) -> str:
    if not isinstance(record, dict):
        return ""
    found = _text(record, "real_name") or _person(record.get("profile"))
    return found or _text(record, "display_name") or _text(record, "name")


def _text(record: Record, key: str) -> str:
    value = record.get(key)
    return value if isinstance(value, str) else ""
