"""Parsing in a child process, so that no file can hang, exhaust or crash Footnote."""

import asyncio
import contextlib
import hashlib
import logging
import os
import pickle
import signal
import sys
from pathlib import Path
from typing import Self

import psutil

from bot.documents.parsing_child import LENGTH, OUT_OF_MEMORY
from bot.documents.readers import RawFile
from bot.documents.readers.raw import MEGABYTE
from bot.documents.sources.source import Failed, Found
from bot.errors import BotError
from bot.settings import Settings
from bot.settings.reading import ReadingSettings

logger = logging.getLogger(__name__)

# The second starts only when it is needed, so that one long scan doesn't hold up every other file.
_CHILDREN = 2
_WATCH_SECONDS = 0.05
_INHERITED = (
    "PATH", "HOME", "LANG", "LC_ALL", "LC_CTYPE", "TMPDIR", "TZ", "TESSDATA_PREFIX",
    "LD_LIBRARY_PATH", "DYLD_LIBRARY_PATH", "PYTHONHOME", "PYTHONUSERBASE",
)  # fmt: skip
_START = """
import sys
if sys.argv[1] not in sys.path:
    sys.path.insert(0, sys.argv[1])
from bot.documents.parsing_child import serve
serve(int(sys.argv[2]), int(sys.argv[3]))
"""


class Parser:
    """Reads files within the limits on time and memory. A breach is a `Failed`, never raised."""

    def __init__(self, settings: Settings) -> None:
        self._settings = settings
        # The whole of the settings holds tokens, which the child must not be sent.
        self._reading = ReadingSettings.model_construct(
            **{name: getattr(settings, name) for name in ReadingSettings.model_fields}
        )
        self.signature = hashlib.sha256(self._reading.model_dump_json().encode()).hexdigest()[:8]
        """Changes with the settings for reading, after which a file may read differently."""
        self._slots = asyncio.Semaphore(_CHILDREN)
        self._idle: list[_Child] = []
        self._busy: set[_Child] = set()
        self._closed = False

    async def read(self, raw: RawFile) -> list[Found | Failed]:
        async with self._slots:
            try:
                return await self._read(raw)
            except BotError as error:
                return [Failed(raw.name, str(error))]

    async def close(self) -> None:
        """End the children. Files that are still being read fail."""
        self._closed = True
        for child in self._busy:
            child.kill()
        while self._idle:
            await self._idle.pop().stop()
        async with contextlib.AsyncExitStack() as finished:
            for _ in range(_CHILDREN):
                await finished.enter_async_context(self._slots)

    async def _read(self, raw: RawFile) -> list[Found | Failed]:
        child = await self._take_child()
        self._busy.add(child)
        reusable = False
        try:
            self._require_open()
            reply = await child.ask(pickle.dumps((raw, self._reading)))
            # What one large file left allocated would count against the next.
            reusable = child.resident_mb() < self._settings.parse_memory_mb / 2
        except BotError:
            self._require_open()
            raise
        finally:
            self._busy.discard(child)
            if reusable and not self._closed:
                self._idle.append(child)
            else:
                await child.stop()
        items: list[Found | Failed] = await asyncio.to_thread(pickle.loads, reply)
        return items

    async def _take_child(self) -> "_Child":
        self._require_open()
        while self._idle:
            child = self._idle.pop()
            if child.resident_mb():
                return child
            await child.stop()
        return await _Child.start(self._settings)

    def _require_open(self) -> None:
        if self._closed:
            raise BotError("Footnote stopped before this file was read. Add it again.")


class _Child:
    def __init__(
        self, process: asyncio.subprocess.Process, lifeline: int, settings: Settings
    ) -> None:
        self._process = process
        self._lifeline = lifeline
        self._settings = settings

    @classmethod
    async def start(cls, settings: Settings) -> Self:
        watched, lifeline = os.pipe()
        arguments = (Path(__file__).parents[2], watched, settings.parse_memory_mb * MEGABYTE)
        try:
            process = await asyncio.create_subprocess_exec(
                *(sys.executable, "-P", "-c", _START, *map(str, arguments)),
                stdin=asyncio.subprocess.PIPE,
                stdout=asyncio.subprocess.PIPE,
                # Parsers' complaints quote the document, and logs must not.
                stderr=asyncio.subprocess.DEVNULL,
                pass_fds=(watched,),
                cwd="/",
                env=_environment(),
                start_new_session=True,
            )
        except BaseException as error:
            os.close(lifeline)
            if isinstance(error, OSError):
                cause = f"The process that reads files could not start ({error.strerror})."
                raise BotError(f"{cause} Add the file again later.") from error
            raise
        finally:
            os.close(watched)
        return cls(process, lifeline, settings)

    async def ask(self, request: bytes) -> bytes:
        """The reply. After any exception the child must be stopped."""
        exchange = asyncio.create_task(self._exchange(request))
        try:
            async with asyncio.timeout(self._settings.parse_timeout_seconds):
                while not exchange.done():
                    if self.resident_mb() > self._settings.parse_memory_mb:
                        raise self._out_of_memory()
                    await asyncio.wait([exchange], timeout=_WATCH_SECONDS)
                if (reply := exchange.result()) is None:
                    raise self._crashed(await self._process.wait())
                return reply
        except TimeoutError:
            raise BotError(
                f"Reading this file took more than {self._settings.parse_timeout_seconds:g} "
                "seconds. Split it, or raise FOOTNOTE_PARSE_TIMEOUT_SECONDS."
            ) from None
        finally:
            if exchange.cancel():
                await asyncio.wait([exchange])

    def resident_mb(self) -> float:
        """Zero once it has ended."""
        with contextlib.suppress(psutil.Error):
            if self._process.returncode is None:
                return float(psutil.Process(self._process.pid).memory_info().rss / MEGABYTE)
        return 0

    def kill(self) -> None:
        """End it and whatever it started, such as tesseract."""
        # macOS answers PermissionError when the group holds only zombies.
        with contextlib.suppress(ProcessLookupError, PermissionError):
            os.killpg(self._process.pid, signal.SIGKILL)

    async def stop(self) -> None:
        self.kill()
        os.close(self._lifeline)
        assert self._process.stdin is not None
        self._process.stdin.close()
        await self._process.communicate()

    async def _exchange(self, request: bytes) -> bytes | None:
        requests, replies = self._process.stdin, self._process.stdout
        assert requests is not None and replies is not None
        try:
            requests.write(LENGTH.pack(len(request)) + request)
            await requests.drain()
            (length,) = LENGTH.unpack(await replies.readexactly(LENGTH.size))
            return await replies.readexactly(length)
        except (ConnectionError, asyncio.IncompleteReadError):
            return None

    def _crashed(self, status: int) -> BotError:
        if status == OUT_OF_MEMORY:
            return self._out_of_memory()
        logger.warning("The parsing process ended with status %d", status)
        return BotError(
            f"The reader crashed on this file (status {status}): it may be damaged or need too "
            "much memory. Save it again, or split it, and add that."
        )

    def _out_of_memory(self) -> BotError:
        return BotError(
            f"Reading this file needs more than {self._settings.parse_memory_mb} MB of memory. "
            "Split it, or raise FOOTNOTE_PARSE_MEMORY_MB."
        )


def _environment() -> dict[str, str]:
    environment = {name: os.environ[name] for name in _INHERITED if name in os.environ}
    search_path = os.environ.get("PYTHONPATH", "").split(os.pathsep)
    if absolute := [folder for folder in search_path if Path(folder).is_absolute()]:
        environment["PYTHONPATH"] = os.pathsep.join(absolute)
    return environment | {"OMP_THREAD_LIMIT": "1", "OPENBLAS_NUM_THREADS": "1"}
