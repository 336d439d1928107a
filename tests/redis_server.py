"""A real Redis for one test or benchmark, on a free loopback port."""

import socket
import subprocess
import tempfile
from pathlib import Path

from tests.programs import find_program, free_ports, wait_until_ready


class RedisServer:
    """Use `with RedisServer() as redis:`. `stop()` then `start()` is an outage on the same `url`.

    A restart comes back empty, unless `durable`, which writes every command to disk first.
    """

    def __init__(self, *, durable=False):
        self._program = find_program("redis-server", (), "apt-get install redis-server")
        [self.port] = free_ports(1)
        self.url = f"redis://127.0.0.1:{self.port}/0"
        self._durable = durable
        self._folder = tempfile.TemporaryDirectory(prefix="redis-")
        self._process = None

    def __enter__(self):
        self.start()
        return self

    def __exit__(self, *_):
        self.stop()
        self._folder.cleanup()

    def start(self):
        """Return once the server takes commands."""
        if self._process is not None:
            return
        options = {
            "bind": "127.0.0.1",
            "port": str(self.port),
            "dir": self._folder.name,
            "save": "",
            "appendonly": "yes" if self._durable else "no",
            "appendfsync": "always",
        }
        arguments = [part for name, value in options.items() for part in (f"--{name}", value)]
        log = Path(self._folder.name, "log")
        with log.open("a") as output:
            self._process = subprocess.Popen([self._program, *arguments], stdout=output)
        wait_until_ready(self._process, self._answers, log)

    def stop(self):
        """Kill the server, as a crash would."""
        if self._process is not None:
            self._process.kill()
            self._process.wait()
            self._process = None

    def _answers(self):
        try:
            with socket.create_connection(("127.0.0.1", self.port), timeout=1) as connection:
                connection.sendall(b"PING\r\n")
                return connection.recv(16).startswith(b"+PONG")
        except OSError:
            return False
