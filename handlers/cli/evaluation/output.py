"""The eval commands' tables and reports."""

from __future__ import annotations

from collections.abc import Iterable
from pathlib import Path
from typing import TYPE_CHECKING

from bot.errors import BotError
from bot.words import count
from handlers.cli.output import say, say_table

if TYPE_CHECKING:
    from bot.evaluation.report.tables import Table
    from bot.evaluation.run import Corpus


def say_heading(title: str, cases: int, corpus: Corpus) -> None:
    from bot.evaluation.report.tables import described

    say(f"{title}: {count(cases, 'case')}", "bold")
    say(f"{described(corpus)}. Brackets are 95% intervals.\n")


def say_tables(tables: Iterable[Table]) -> None:
    for table in tables:
        say_table(table.headings, table.rows)
        say()


def write_report(path: Path, page: str) -> None:
    try:
        path.write_text(page, encoding="utf-8", errors="replace")
    except OSError as error:
        raise BotError(
            f"I couldn't write {path}: {error.strerror}. Choose another place."
        ) from None
