"""The process that files are parsed in. `bot.documents.parsing` starts it and talks to it."""

import contextlib
import os
import pickle
import resource
import struct
import subprocess

from bot.documents.readers import read_file

LENGTH = struct.Struct("!Q")
"""Comes before each pickled request and reply."""

OUT_OF_MEMORY = 77
"""The exit status after an allocation was refused."""


def serve(lifeline: int, memory_bytes: int) -> None:
    """Answer requests on standard input until it closes."""
    with os.fdopen(os.dup(0), "rb") as requests, os.fdopen(os.dup(1), "wb") as replies:
        # A library that prints, or a program that reads its input, must not reach the pipes.
        nowhere = os.open(os.devnull, os.O_RDWR)
        os.dup2(nowhere, 0)
        os.dup2(nowhere, 1)
        # A process and not a thread, which a parser stuck in C code would keep from running.
        # The lifeline closes however the parent ends; `kill 0` is this process group.
        subprocess.Popen(["/bin/sh", "-c", "read line; kill -s KILL 0"], stdin=lifeline)
        _restrain(memory_bytes)
        try:
            while header := requests.read(LENGTH.size):
                (length,) = LENGTH.unpack(header)
                reply = pickle.dumps(read_file(*pickle.loads(requests.read(length))))
                replies.write(LENGTH.pack(len(reply)))
                replies.write(reply)
                replies.flush()
        except MemoryError:
            os._exit(OUT_OF_MEMORY)


def _restrain(memory_bytes: int) -> None:
    os.nice(10)
    # The parent enforces the limit on resident memory. This one catches a sudden allocation, and
    # is looser because it also counts memory that is never touched. macOS may refuse to set it.
    with contextlib.suppress(ValueError, OSError):
        resource.setrlimit(resource.RLIMIT_DATA, (2 * memory_bytes, 2 * memory_bytes))
    # A core dump would leave the document's text on the disk.
    resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
