"""The footnote command. Each subcommand imports what it needs itself, so that help is quick."""

import atexit
import gc
import io
import logging
import os
import sys
import traceback
from collections.abc import Callable

import typer

from bot.errors import BotError
from handlers.cli import (
    asking,
    chat,
    doctor,
    documents,
    evaluation,
    flags,
    manifest,
    operations,
    serve,
    stats,
    upkeep,
    verify,
)
from handlers.cli.output import complain

app = typer.Typer(
    help="Answers a team's questions from the team's own documents, with citations.",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
)

_PANELS: dict[str, dict[str, Callable[..., None]]] = {
    "Documents": {
        "add": documents.add,
        "list": documents.list_documents,
        "show": documents.show,
        "edit": documents.edit,
        "remove": documents.remove,
        "sync": upkeep.sync,
    },
    "Questions": {
        "ask": asking.ask,
        "search": asking.search,
        "chat": chat.chat,
        "verify": verify.verify,
    },
    "Running it": {
        "serve": serve.serve,
        "worker": serve.worker,
        "start": serve.start,
        "doctor": doctor.doctor,
        "manifest": manifest.manifest,
        "reindex": upkeep.reindex,
        "purge": upkeep.purge,
    },
    "Quality": {"stats": stats.stats},
}
for panel, commands in _PANELS.items():
    for name, command in commands.items():
        app.command(name, rich_help_panel=panel)(command)
for group in (operations, flags, evaluation):
    group.register(app)


def main() -> None:
    """Run a command, and show any failure as one line."""
    # Imports make objects that never die. Looking for garbage among them was a sixth of a cold ask.
    gc.set_threshold(100_000)
    atexit.register(gc.freeze)
    logging.basicConfig(level=logging.WARNING, format="%(message)s")
    # Documents and questions are in any script, and the terminal's locale may not be.
    for stream in (sys.stdin, sys.stdout):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="replace")
    try:
        app(prog_name="footnote")
    except BotError as error:
        complain(str(error))
        sys.exit(1)
    except Exception as error:
        if os.environ.get("FOOTNOTE_LOG_LEVEL") == "debug":
            traceback.print_exc()
        complain(
            f"Footnote failed unexpectedly ({type(error).__name__}: {error}). "
            "Run it again with FOOTNOTE_LOG_LEVEL=debug to see where."
        )
        sys.exit(1)
