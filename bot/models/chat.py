"""The language model, as the rest of Footnote sees it."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass
from typing import Protocol

from bot.errors import BotError
from bot.settings.answering import AnsweringSettings


class ChatError(BotError):
    """The model gave no complete reply. `problem` is for askers; the advice is for operators."""

    def __init__(self, problem: str, advice: str) -> None:
        super().__init__(f"The language model {problem}. {advice}")
        self.problem = problem


class ChatModel(Protocol):
    async def complete(
        self,
        system: str,
        user: str,
        *,
        on_text: Callable[[str], None] | None = None,
        timeout_seconds: float | None = None,
    ) -> str:
        """The whole reply without its reasoning, or a `ChatError`.

        `on_text` gets all of the reply so far as it streams. `timeout_seconds` can only shorten
        the time that the question has left.
        """

    async def check(self) -> None:
        """Make one small call, and raise a `ChatError` that names the fix if it fails."""

    async def close(self) -> None: ...


@dataclass(slots=True)
class Usage:
    """A running total for one question. Tokens are those that the server reported."""

    calls: int = 0
    prompt_tokens: int = 0
    completion_tokens: int = 0
    seconds: float = 0.0


_usage: ContextVar[Usage] = ContextVar("usage")


@contextmanager
def count_tokens() -> Iterator[Usage]:
    """Total the calls made for one question, which also share one `model_timeout_seconds`."""
    usage = Usage()
    token = _usage.set(usage)
    try:
        yield usage
    finally:
        _usage.reset(token)


def current_usage() -> Usage:
    return _usage.get(Usage())


def estimate_tokens(text: str) -> int:
    """On the high side for English, and near for other scripts, without the model's tokenizer."""
    return len(text.encode(errors="replace")) * 2 // 7 + 1


def open_chat_model(settings: AnsweringSettings) -> ChatModel | None:
    if settings.openai_api_key is None and settings.openai_base_url is None:
        return None
    from bot.models.chat_client import ChatClient

    return ChatClient(settings)
