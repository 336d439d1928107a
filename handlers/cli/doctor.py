"""`doctor`: check each thing that Footnote depends on, and name the fix for each problem."""

from __future__ import annotations

import asyncio
import shutil
import tempfile
from collections.abc import Callable, Coroutine
from typing import TYPE_CHECKING

import typer

from bot.errors import BotError
from bot.words import count
from handlers.cli.output import AsJson, say, say_json

if TYPE_CHECKING:
    from bot.settings import Settings

_LEAST_FREE_BYTES = 200 * 2**20


def doctor(as_json: AsJson = False) -> None:
    """Check the tokens, their scopes, Redis, the model server, the data folder and the index."""
    from bot.settings.loading import load_settings
    from handlers.slack.credentials import check_app_token, check_bot_token

    settings = load_settings()
    checks: dict[str, Callable[[Settings], Coroutine[None, None, str]]] = {
        "data folder": _check_folder,
        "records and index": _check_index,
        "Slack bot token": check_bot_token,
        "Slack transport": check_app_token,
        "Redis": _check_redis,
        "model server": _check_model,
    }
    healthy = True
    for name, check in checks.items():
        try:
            ok, detail = True, asyncio.run(check(settings))
        except BotError as error:
            ok, detail = False, str(error)
        healthy &= ok
        if as_json:
            say_json({"check": name, "ok": ok, "detail": detail})
        else:
            say(f"{'ok' if ok else 'PROBLEM':8}{name}: {detail}", None if ok else "red")
    if not healthy:
        raise typer.Exit(1)


async def _check_folder(settings: Settings) -> str:
    folder = settings.data
    try:
        folder.mkdir(mode=0o700, parents=True, exist_ok=True)
        tempfile.TemporaryFile(dir=folder).close()
    except OSError as error:
        raise BotError(
            f"I can't write in {folder} ({error.strerror}). Set FOOTNOTE_DATA to another folder."
        ) from None
    free = shutil.disk_usage(folder).free
    if free < _LEAST_FREE_BYTES:
        raise BotError(f"{folder} has only {free // 2**20} MB free. Make room on that disk.")
    return f"{folder}, {free / 2**30:.1f} GB free"


async def _check_index(settings: Settings) -> str:
    from bot.documents.chunking import chunking_signature
    from bot.engine import Engine

    async with Engine.open(settings) as engine:
        documents = await engine.records.documents.all()
        layout = await engine.index.layout()
        if layout is None:
            return "no documents yet"
        engine.index.agree_with(layout)
        held = await engine.index.held()
    recorded = sum(document.chunks for document in documents)
    if held is None:
        raise BotError("The index is lost or damaged. Run `footnote reindex`.")
    if held < recorded:
        raise BotError(f"The index has {held:,} of {recorded:,} passages. Run `footnote reindex`.")
    if layout.chunking != chunking_signature(settings):
        raise BotError("The index was chunked with other settings. Run `footnote reindex`.")
    return f"{count(len(documents), 'document')}, {count(recorded, 'passage')}"


async def _check_redis(settings: Settings) -> str:
    if settings.redis_url is None:
        return "not set, so caches and the queue are in the process"
    from bot.store.redis_cache import RedisCache

    cache = RedisCache(settings.redis_url.get_secret_value(), "doctor")
    try:
        await cache.check()
    finally:
        await cache.close()
    return "answers"


async def _check_model(settings: Settings) -> str:
    from bot.models.chat import open_chat_model

    chat = open_chat_model(settings)
    if chat is None:
        return "none is set, so answers are quoted from the sources"
    try:
        await chat.check()
    finally:
        await chat.close()
    return f"{settings.model} answers"
