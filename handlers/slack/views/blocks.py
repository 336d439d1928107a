"""Block Kit's pieces. Whatever is passed as `mrkdwn` must already be escaped."""

import json
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from bot.words import clip
from handlers.slack.api import Payload
from handlers.slack.views.text import SECTION_SIZE, escape, line, size, split

Block = Payload

# Slack refuses a message's blocks near 13,200 characters, and more than 50 of them.
MESSAGE_SIZE = 12_500
MOST_BLOCKS = 50


@dataclass(frozen=True, slots=True)
class Message:
    text: str
    """Escaped. Notifications show it, and so does Slack if it refuses the blocks."""
    blocks: Sequence[Block]


def notice(text: str) -> Message:
    """A message that is one piece of plain text."""
    return Message(line(text, 300), [section(part) for part in split(escape(text))[:4]])


def mrkdwn(text: str) -> Payload:
    # Without `verbatim`, Slack turns a bare @here or address into a ping or a link.
    return {"type": "mrkdwn", "text": text, "verbatim": True}


def plain(text: str, most_characters: int = 75) -> Payload:
    return {"type": "plain_text", "text": clip(text, most_characters), "emoji": False}


def section(text: str, accessory: Payload | None = None) -> Block:
    block = {"type": "section", "text": mrkdwn(text)}
    return block | {"accessory": accessory} if accessory else block


def context(text: str) -> Block:
    return {"type": "context", "elements": [mrkdwn(text)]}


def packed(lines: Iterable[str]) -> list[str]:
    """Short lines, joined into as few texts as fit a block each."""
    texts: list[str] = []
    for each in lines:
        if texts and size(texts[-1]) + size(each) < SECTION_SIZE:
            texts[-1] += f"\n{each}"
        else:
            texts.append(each)
    return texts


def button(label: str, action_id: str, value: str) -> Payload:
    """Every member and app can read `value`, so it holds only opaque ids."""
    return {"type": "button", "text": plain(label), "action_id": action_id, "value": value}


def actions(*elements: Payload) -> Block:
    return {"type": "actions", "elements": list(elements)}


def weight(blocks: Sequence[Block]) -> int:
    return size(json.dumps(blocks, ensure_ascii=False, separators=(",", ":")))


def fitted(body: Sequence[Block], ending: Sequence[Block], omission: str) -> list[Block]:
    """As much of `body` as fits one message, with `omission` if that isn't all, then `ending`."""
    kept = list(body)
    cut: list[Block] = []
    while kept and (
        weight(blocks := [*kept, *cut, *ending]) > MESSAGE_SIZE or len(blocks) > MOST_BLOCKS
    ):
        kept.pop()
        cut = [context(omission)]
    return [*kept, *cut, *ending]
