"""Finding a server's program, giving it ports, and waiting for it."""

import os
import shutil
import socket
import time
from contextlib import ExitStack
from pathlib import Path

import pytest

START_SECONDS = 120


def find_program(name, usual_places, advice):
    """On PATH or in the first of `usual_places` that has it. Otherwise the test is skipped."""
    path = os.pathsep.join([os.environ.get("PATH", ""), *map(str, usual_places)])
    found = shutil.which(name, path=path)
    if found is None:
        pytest.skip(f"{name} is not installed ({advice})")
    return Path(found)


def free_ports(how_many):
    with ExitStack() as stack:
        probes = [stack.enter_context(socket.socket()) for _ in range(how_many)]
        for probe in probes:
            probe.bind(("127.0.0.1", 0))
        return [probe.getsockname()[1] for probe in probes]


def wait_until_ready(process, is_ready, log):
    deadline = time.monotonic() + START_SECONDS
    while not is_ready():
        if process.poll() is not None or time.monotonic() > deadline:
            process.kill()
            process.wait()
            raise RuntimeError(f"{process.args[0]} did not start:\n{log.read_text()[-2000:]}")
        time.sleep(0.05)
