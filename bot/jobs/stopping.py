"""Ending tasks for certain."""

import asyncio
from collections.abc import Iterable
from typing import Any

_INSIST_AFTER_SECONDS = 2.0


async def stop(tasks: Iterable[asyncio.Task[Any]]) -> None:
    """Cancel until they end. A client that is reconnecting can mistake one cancel for a failure."""
    stopping = list(tasks)
    while running := [task for task in stopping if not task.done()]:
        for task in running:
            task.cancel()
        await asyncio.wait(running, timeout=_INSIST_AFTER_SECONDS)
    await asyncio.gather(*stopping, return_exceptions=True)
