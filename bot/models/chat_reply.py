"""One reply, put together from whatever a chat-completions server sends."""

import re
from dataclasses import dataclass
from typing import Any

from bot.models.chat import ChatError

_OPEN, _CLOSE = "<think>", "</think>"
_SURROGATES_AND_NUL = re.compile("[\x00\ud800-\udfff]")
_MAX_CHARACTERS = 200_000


class NotAReplyError(ChatError):
    def __init__(self) -> None:
        super().__init__(
            "sent something that isn't a reply",
            "Check that OPENAI_BASE_URL is a chat-completions server; most end in /v1.",
        )


class FilteredError(ChatError):
    def __init__(self) -> None:
        super().__init__("refused to answer", "Check the provider's content filter.")


@dataclass(slots=True)
class Reply:
    content: str = ""
    finish_reason: str | None = None
    refused: bool = False
    prompt_tokens: int = 0
    completion_tokens: int = 0

    def add(self, event: Any) -> None:
        """Take in a streamed chunk or a whole completion. Any field may be absent or null."""
        try:
            if usage := event.get("usage"):
                self.prompt_tokens = int(usage.get("prompt_tokens") or 0)
                self.completion_tokens = int(usage.get("completion_tokens") or 0)
            for choice in event.get("choices") or ():
                part = choice.get("delta") or choice.get("message") or {}
                self.content += part.get("content") or ""
                self.refused |= bool(part.get("refusal"))
                self.finish_reason = choice.get("finish_reason") or self.finish_reason
        except (AttributeError, TypeError, ValueError):
            raise NotAReplyError from None
        if len(self.content) > _MAX_CHARACTERS:
            raise ChatError("didn't stop writing", "Check that the server obeys max_tokens.")

    @property
    def text(self) -> str:
        """The content without reasoning, whose tags may be unopened, unclosed or half here."""
        text = self.content.rpartition(_CLOSE)[2].partition(_OPEN)[0]
        start = text.rfind("<")
        if start >= 0 and (_OPEN.startswith(text[start:]) or _CLOSE.startswith(text[start:])):
            text = text[:start]
        return _SURROGATES_AND_NUL.sub("", text).lstrip()

    @property
    def has_left_reasoning(self) -> bool:
        return _CLOSE in self.content

    @property
    def began_inside_reasoning(self) -> bool:
        return self.has_left_reasoning and _OPEN not in self.content

    def finished_text(self) -> str:
        """Servers report most failures with status 200, so only `stop` with text is complete."""
        if self.refused or self.finish_reason == "content_filter":
            raise FilteredError
        if self.finish_reason == "length":
            raise ChatError(
                "ran out of room",
                "Raise max_tokens or lower reasoning_effort in FOOTNOTE_MODEL_OPTIONS.",
            )
        if self.finish_reason is None:
            raise ChatError("was cut off", "Check the server's log.")
        if self.finish_reason != "stop" or not self.text:
            raise ChatError("wrote no answer", "Check that FOOTNOTE_MODEL is a chat model.")
        return self.text.rstrip()
