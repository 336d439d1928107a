"""The footnote command, run in the test's own process to save each run its imports."""

import io
import json
import sys
from dataclasses import dataclass

from handlers.cli.main import main


@dataclass(frozen=True)
class Ran:
    status: int
    out: str
    err: str

    @property
    def rows(self):
        return [json.loads(line) for line in self.out.splitlines()]

    @property
    def row(self):
        [only] = self.rows
        return only


class Terminal:
    """It starts an event loop, so an async test calls it through `asyncio.to_thread`."""

    def __init__(self, monkeypatch, capsys):
        self._monkeypatch = monkeypatch
        self._capsys = capsys

    def __call__(self, *arguments, typed="", **environment):
        with self._monkeypatch.context() as patch:
            patch.setattr(sys, "argv", ["footnote", *map(str, arguments)])
            keys = io.BytesIO(typed if isinstance(typed, bytes) else typed.encode())
            patch.setattr(sys, "stdin", io.TextIOWrapper(keys, encoding="utf-8"))
            for name, value in environment.items():
                patch.setenv(name, str(value))
            status = 0
            try:
                main()
            except SystemExit as ending:
                status = ending.code or 0
        return Ran(status, *self._capsys.readouterr())
