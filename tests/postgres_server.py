"""A real PostgreSQL for tests and benchmarks, on a free loopback port."""

import os
import pwd
import signal
import subprocess
import tempfile
from itertools import count
from pathlib import Path

from tests.programs import find_program, free_ports, wait_until_ready


class PostgresServer:
    """Use `with PostgresServer() as postgres:`, and `postgres.new_database()` for each test.

    `stop()` then `start()` is a crash and its recovery, on the same port and data.
    """

    def __init__(self):
        places = sorted(Path("/usr/lib/postgresql").glob("*/bin"), reverse=True)
        self._programs = (
            find_program("initdb", places, "apt-get install postgresql").resolve().parent
        )
        [self.port] = free_ports(1)
        self._temporary = tempfile.TemporaryDirectory(prefix="postgres-")
        self._log = Path(self._temporary.name, "log")
        self.folder = Path(self._temporary.name, "data")
        self._names = (f"footnote{number}" for number in count())
        self._process = None
        self._account = {"cwd": self._temporary.name}
        if os.geteuid() == 0:  # PostgreSQL refuses to run as root.
            nobody = pwd.getpwnam("nobody")
            os.chown(self._temporary.name, nobody.pw_uid, nobody.pw_gid)
            self._account |= {"user": nobody.pw_uid, "group": nobody.pw_gid, "extra_groups": []}

    def __enter__(self):
        options = ["--username=footnote", "--auth=trust", "--encoding=UTF8", "--locale=C.UTF-8"]
        command = [self._programs / "initdb", "--no-sync", *options, self.folder]
        subprocess.run(command, check=True, stdout=subprocess.DEVNULL, **self._account)
        self.start()
        return self

    def __exit__(self, *_):
        self.stop()
        self._temporary.cleanup()

    def new_database(self):
        """The URL of an empty database."""
        name = next(self._names)
        self.sql(f"CREATE DATABASE {name}")
        return f"postgresql://footnote@127.0.0.1:{self.port}/{name}"

    def sql(self, statement):
        self._client("psql", "--no-psqlrc", "--command", statement).check_returncode()

    def start(self):
        """Return once the server takes queries."""
        if self._process is not None:
            return
        options = ["listen_addresses=127.0.0.1", "unix_socket_directories=", "fsync=off"]
        command = [self._programs / "postgres", "-D", self.folder, "-p", str(self.port)]
        with self._log.open("a") as log:
            self._process = subprocess.Popen(
                [*command, *(f"--{option}" for option in options)], stderr=log, **self._account
            )
        wait_until_ready(
            self._process, lambda: not self._client("pg_isready").returncode, self._log
        )

    def stop(self):
        """An immediate shutdown, which drops every connection and writes nothing more."""
        if self._process is not None:
            self._process.send_signal(signal.SIGQUIT)
            self._process.wait()
            self._process = None

    def _client(self, program, *arguments):
        address = ["-h", "127.0.0.1", "-p", str(self.port), "-U", "footnote", "-d", "postgres"]
        return subprocess.run([self._programs / program, *address, *arguments], capture_output=True)
