"""Any chat-completions server, through the openai SDK."""

import asyncio
import logging
import time
from collections.abc import Callable
from typing import Any

import httpx2
import openai

from bot.models.chat import ChatError, current_usage, estimate_tokens
from bot.models.chat_reply import FilteredError, NotAReplyError, Reply
from bot.settings.answering import AnsweringSettings

logger = logging.getLogger(__name__)

_OPENAI = "https://api.openai.com/v1"
_OTHER_CAP = {"max_tokens": "max_completion_tokens", "max_completion_tokens": "max_tokens"}
# `max_completion_tokens` counts hidden reasoning too, so it needs more room.
_DEFAULT_CAP = {"max_tokens": 1000, "max_completion_tokens": 4000}
_RETRY_SECONDS = 0.5


class ChatClient:
    def __init__(self, settings: AnsweringSettings) -> None:
        self._settings = settings
        key = settings.openai_api_key
        self._client = openai.AsyncOpenAI(
            # The SDK refuses to start without a key, even for a server that takes none.
            api_key=key.get_secret_value() if key else "none",
            base_url=settings.openai_base_url or _OPENAI,
            # Its own retries would also wait out a spent quota, and past our deadline.
            max_retries=0,
        )
        self._options = _first_options(settings)
        self._refused: set[str] = set()
        self._begins_inside_reasoning = False

    async def complete(
        self,
        system: str,
        user: str,
        *,
        on_text: Callable[[str], None] | None = None,
        timeout_seconds: float | None = None,
    ) -> str:
        usage, started = current_usage(), time.monotonic()
        spent = usage.seconds
        left = self._settings.model_timeout_seconds - spent
        left = min(left, timeout_seconds or left)
        if left <= 0:
            raise _too_slow()
        reply = Reply()
        try:
            # The SDK's timeout is per read, so a trickle of keep-alives would never meet it.
            async with asyncio.timeout(left):
                async with await self._send(system, user, started + left) as stream:
                    await self._read(stream, reply, on_text)
        except TimeoutError:
            raise _too_slow() from None
        except (openai.APIError, httpx2.HTTPError) as error:
            raise self._explain(error) from None
        except ValueError:
            raise NotAReplyError from None
        finally:
            usage.calls += 1
            usage.prompt_tokens += reply.prompt_tokens
            usage.completion_tokens += reply.completion_tokens
            # Calls that overlap wait through the same seconds.
            usage.seconds = max(usage.seconds, spent + time.monotonic() - started)
        _warn_if_truncated(reply, estimate_tokens(system + user))
        return reply.finished_text()

    async def check(self) -> None:
        await self.complete("Reply with one word.", "Say OK.")

    async def close(self) -> None:
        await self._client.close()

    async def _send(self, system: str, user: str, deadline: float) -> openai.AsyncStream[Any]:
        """Open the stream, leaving out what the server refuses, and retrying once if it is busy."""
        retried = False
        while True:
            options = self._options
            try:
                return await self._client.chat.completions.create(
                    model=self._settings.model,
                    messages=[
                        {"role": "system", "content": _encodable(system)},
                        {"role": "user", "content": _encodable(user)},
                    ],
                    stream=True,
                    extra_body=options,
                )
            except (openai.APIStatusError, openai.APIConnectionError) as error:
                if name := _refused_option(error, options):
                    self._stop_sending(name)
                    continue
                wait = _seconds_until_retry(error)
                if retried or wait is None or wait > (deadline - time.monotonic()) / 2:
                    raise
                retried = True
                await asyncio.sleep(wait)

    def _stop_sending(self, name: str) -> None:
        if name in self._refused:
            return
        logger.info("The chat server refuses %s, so it is no longer sent.", name)
        self._refused.add(name)
        options = {key: value for key, value in self._options.items() if key != name}
        if (other := _OTHER_CAP.get(name)) and other not in self._refused:
            options.setdefault(other, self._settings.model_options.get(name, _DEFAULT_CAP[other]))
        self._options = options

    async def _read(
        self, stream: openai.AsyncStream[Any], reply: Reply, on_text: Callable[[str], None] | None
    ) -> None:
        content_type = stream.response.headers.get("content-type", "")
        if "html" in content_type:
            raise NotAReplyError
        if content_type.startswith("application/json"):
            await stream.response.aread()
            reply.add(stream.response.json())
            if not reply.content and reply.finish_reason is None:
                raise NotAReplyError
            return
        async for chunk in stream:
            if not isinstance(chunk, openai.BaseModel):
                raise NotAReplyError
            reply.add(chunk.to_dict(warnings=False))
            # A chat template can open the reasoning itself; then only its end tag gives it away.
            self._begins_inside_reasoning |= reply.began_inside_reasoning
            if on_text and (reply.has_left_reasoning or not self._begins_inside_reasoning):
                on_text(reply.text)

    def _explain(self, error: openai.APIError | httpx2.HTTPError) -> ChatError:
        """In our own words: a server's message can repeat the key or the prompt."""
        if not isinstance(error, openai.APIStatusError):
            if isinstance(error, openai.APIConnectionError | httpx2.HTTPError):
                return ChatError(
                    "couldn't be reached", "Check OPENAI_BASE_URL and that the server is running."
                )
            return ChatError("failed while answering", "Check the server's log.")
        if _is_out_of_quota(error):
            return ChatError("is out of quota", "Add credit or raise the provider's spend limit.")
        if error.code == "content_filter":
            return FilteredError()
        match error.status_code:
            case 401 | 403:
                return ChatError("refused the key", "Check OPENAI_API_KEY.")
            case 404:
                return ChatError(
                    "wasn't found",
                    f"Check FOOTNOTE_MODEL (now {self._settings.model}) and OPENAI_BASE_URL, "
                    "which usually ends in /v1.",
                )
            case 429:
                return ChatError("is busy", "Try again shortly, or raise the rate limit.")
            case 400 | 413 if "context" in f"{error.code} {error.type} {error.message}":
                return ChatError(
                    "was sent more than it can read", "Lower FOOTNOTE_MODEL_CONTEXT_TOKENS."
                )
        return ChatError(f"failed with status {error.status_code}", "Check the server's log.")


def _first_options(settings: AnsweringSettings) -> dict[str, Any]:
    options: dict[str, Any] = {"stream_options": {"include_usage": True}}
    hosted = (settings.openai_base_url or _OPENAI).rstrip("/") == _OPENAI
    if hosted:
        # Otherwise the project's logging setting decides whether OpenAI keeps the passages.
        options["store"] = False
    if not settings.model_options.keys() & _DEFAULT_CAP.keys():
        # Ollama ignores the newer name silently, while servers that need it say so.
        cap = "max_completion_tokens" if hosted else "max_tokens"
        options[cap] = _DEFAULT_CAP[cap]
    return options | settings.model_options


def _refused_option(error: openai.APIError, options: dict[str, Any]) -> str | None:
    if not isinstance(error, openai.BadRequestError | openai.UnprocessableEntityError):
        return None
    if "context" in error.message:
        return None
    named = error.param or error.message
    return next((name for name in options if name in named), None)


def _is_out_of_quota(error: openai.APIStatusError) -> bool:
    return error.status_code == 402 or "insufficient_quota" in (error.type, error.code)


def _seconds_until_retry(error: openai.APIError) -> float | None:
    """None when waiting cannot help."""
    if not isinstance(error, openai.APIStatusError):
        return _RETRY_SECONDS
    if _is_out_of_quota(error) or (error.status_code < 500 and error.status_code not in (408, 429)):
        return None
    after = error.response.headers.get("retry-after", "")
    return float(after) if after.isdecimal() else _RETRY_SECONDS


def _too_slow() -> ChatError:
    return ChatError(
        "took too long", "Use a faster model, or raise FOOTNOTE_MODEL_TIMEOUT_SECONDS."
    )


def _encodable(text: str) -> str:
    return text.encode(errors="replace").decode()


def _warn_if_truncated(reply: Reply, estimate: int) -> None:
    if estimate > 1000 and 0 < reply.prompt_tokens < estimate // 3:
        logger.warning(
            "The chat server read %d tokens of about %d, so it probably cut the prompt. Raise its "
            "context (OLLAMA_CONTEXT_LENGTH) or lower FOOTNOTE_MODEL_CONTEXT_TOKENS.",
            reply.prompt_tokens,
            estimate,
        )
