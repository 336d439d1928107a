"""How much one person, and the whole workspace, may ask, add and spend. The terminal is free."""

import math
import time
from collections.abc import Callable
from contextlib import suppress
from enum import StrEnum

from bot.errors import BotError
from bot.metrics import ERRORS, REFUSALS, TOKENS
from bot.models.chat import ChatError, ChatModel, count_tokens, current_usage, estimate_tokens
from bot.request import current_request
from bot.settings.deployment import DeploymentSettings
from bot.store.database import Database, StoreUnavailableError
from bot.store.tallies import Tallies
from bot.words import count

_HOUR, _DAY = 3600, 24 * 3600
_WORKSPACE = "workspace"


class Use(StrEnum):
    QUESTION = "question"
    ADDITION = "addition"


class OverLimitError(BotError):
    def __init__(self, use: Use, most: int, until: int, *, own: bool) -> None:
        minutes = max(1, math.ceil((until - time.time()) / 60))
        super().__init__(
            f"Sorry, {'you have' if own else 'this workspace has'} reached the limit of "
            f"{count(most, use)} an hour. Please try again in {count(minutes, 'minute')}, or ask "
            "whoever runs Footnote to raise it."
        )


class Limits:
    def __init__(self, settings: DeploymentSettings, database: Database) -> None:
        self._settings = settings
        self._tallies = Tallies(database)

    async def admit(self, use: Use, user: str) -> None:
        """Count one use, or raise. A refusal counts for nothing, so one person can't use up all."""
        settings, until = self._settings, _end_of(_HOUR)
        own, shared = {
            Use.QUESTION: (settings.user_questions_per_hour, settings.workspace_questions_per_hour),
            Use.ADDITION: (settings.user_additions_per_hour, settings.workspace_additions_per_hour),
        }[use]
        most = {f"{use}:{user}": own, f"{use}:{_WORKSPACE}": shared}
        if full := await self._tallies.add(1, most, until):
            raise OverLimitError(use, most[full], until, own=full == f"{use}:{user}")

    def meter(self, chat: ChatModel | None) -> ChatModel | None:
        return _MeteredChat(chat, self._settings, self._tallies) if chat else None

    async def expire(self) -> None:
        await self._tallies.expire()


class _MeteredChat:
    """Charges each call to whoever sent the current request. A call under way is never cut."""

    def __init__(self, chat: ChatModel, settings: DeploymentSettings, tallies: Tallies) -> None:
        self._chat = chat
        self._settings = settings
        self._tallies = tallies

    async def complete(
        self,
        system: str,
        user: str,
        *,
        on_text: Callable[[str], None] | None = None,
        timeout_seconds: float | None = None,
    ) -> str:
        most, until = self._allowances(), _end_of(_DAY)
        await self._check(most, until)
        question = current_usage()
        # Counted apart, since one question's calls can overlap.
        with count_tokens() as call:
            call.seconds = question.seconds
            try:
                text = await self._chat.complete(
                    system, user, on_text=on_text, timeout_seconds=timeout_seconds
                )
                # Not every server reports what it used.
                call.prompt_tokens = call.prompt_tokens or estimate_tokens(system + user)
                call.completion_tokens = call.completion_tokens or estimate_tokens(text)
                return text
            except ChatError:
                ERRORS.labels("model").inc()
                raise
            finally:
                question.calls += call.calls
                question.prompt_tokens += call.prompt_tokens
                question.completion_tokens += call.completion_tokens
                question.seconds = max(question.seconds, call.seconds)
                await self._charge(call.prompt_tokens, call.completion_tokens, most, until)

    async def check(self) -> None:
        await self._chat.check()

    async def close(self) -> None:
        await self._chat.close()

    def _allowances(self) -> dict[str, int]:
        request, settings = current_request(), self._settings
        if request is None:
            return {}
        own = {f"tokens:{request.sender}": settings.user_tokens_per_day} if request.sender else {}
        return own | {f"tokens:{_WORKSPACE}": settings.workspace_tokens_per_day}

    async def _check(self, most: dict[str, int], until: int) -> None:
        spent = await self._tallies.read(list(most), until) if most else ()
        for name, tokens in zip(most, spent, strict=True):
            if 0 < most[name] <= tokens:
                REFUSALS.labels("limit").inc()
                shared = name.endswith(_WORKSPACE)
                raise ChatError(
                    f"has reached today's limit for {'this workspace' if shared else 'you'}",
                    f"Raise FOOTNOTE_{'WORKSPACE' if shared else 'USER'}_TOKENS_PER_DAY, or wait "
                    "until midnight UTC.",
                )

    async def _charge(self, prompt: int, completion: int, most: dict[str, int], until: int) -> None:
        TOKENS.labels("prompt").inc(prompt)
        TOKENS.labels("completion").inc(completion)
        if most and prompt + completion:
            # Better an uncounted reply than one that is paid for and thrown away.
            with suppress(StoreUnavailableError):
                await self._tallies.add(prompt + completion, dict.fromkeys(most, 0), until)


def _end_of(window_seconds: int) -> int:
    return (int(time.time()) // window_seconds + 1) * window_seconds
