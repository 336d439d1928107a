"""Waiting for a typed line."""

import asyncio
import sys
import threading
from contextlib import suppress

from handlers.cli.output import inert


async def read_line(prompt: str) -> str | None:
    """None at the end of the input.

    It waits on a daemon thread. On the loop's or an executor's, Ctrl-C would wait for Enter.
    """
    loop = asyncio.get_running_loop()
    lines: asyncio.Queue[str | None] = asyncio.Queue()

    def read() -> None:
        try:
            line = input().strip()
        except (EOFError, OSError):
            line = None
        with suppress(RuntimeError):  # The loop has closed.
            loop.call_soon_threadsafe(lines.put_nowait, line)

    print(inert(prompt), end="", file=sys.stderr, flush=True)
    threading.Thread(target=read, daemon=True).start()
    return await lines.get()
