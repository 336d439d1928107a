"""Results go to standard output; progress and complaints go to standard error."""

import json
import re
import sys
from collections.abc import Iterable, Mapping, Sequence
from typing import Annotated, Any

import typer
from rich.console import Console
from rich.progress import BarColumn, MofNCompleteColumn, Progress, TextColumn, TimeElapsedColumn
from rich.table import Table

AsJson = Annotated[bool, typer.Option("--json", help="Print one JSON object a line.")]

# A document could otherwise move the cursor or retitle the window.
_CONTROLS = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f\ud800-\udfff]")


def inert(text: str) -> str:
    return _CONTROLS.sub("\N{REPLACEMENT CHARACTER}", text)


def _console(*, stderr: bool = False) -> Console:
    return Console(stderr=stderr, markup=False, emoji=False, highlight=False, soft_wrap=True)


def say(text: str = "", style: str | None = None) -> None:
    _console().print(inert(text), style=style)


def note(text: str) -> None:
    _console(stderr=True).print(inert(text), style="dim")


def complain(text: str) -> None:
    _console(stderr=True).print(inert(" ".join(text.splitlines())), style="red")


def say_json(row: Mapping[str, Any]) -> None:
    print(json.dumps(row), flush=True)


def say_table(headings: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    table = Table(box=None, pad_edge=False)
    for heading in headings:
        table.add_column(heading, overflow="fold", no_wrap=heading == "id")
    for row in rows:
        table.add_row(*(inert(str(cell)) for cell in row))
    console = _console()
    if not console.is_terminal:
        console.width = 10_000
    console.print(table, soft_wrap=False)


def progress_bar() -> Progress:
    """Shown only to a person at a terminal."""
    console = _console(stderr=True)
    return Progress(
        TextColumn("{task.description}", markup=False),
        BarColumn(),
        MofNCompleteColumn(),
        TimeElapsedColumn(),
        console=console,
        transient=True,
        disable=not console.is_terminal,
        redirect_stdout=sys.stdout.isatty(),
    )
