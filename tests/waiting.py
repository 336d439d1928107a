"""Waiting for a condition, however busy the machine is."""

import asyncio
import inspect
import time


async def eventually(condition, seconds=60, every_seconds=0.02):
    """Return what `condition()` gives, awaited if need be, once that is true."""
    deadline = time.monotonic() + seconds
    while True:
        result = condition()
        if result := await result if inspect.isawaitable(result) else result:
            return result
        assert time.monotonic() < deadline, f"still {result!r} after {seconds} s"
        await asyncio.sleep(every_seconds)
