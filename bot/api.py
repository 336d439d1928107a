"""The Python API. Everything else in `bot` and `handlers` is internal."""

import os
from collections.abc import AsyncIterator, Iterable, Mapping
from contextlib import asynccontextmanager
from typing import Any, Self

from bot.access import BROAD_SCOPES, Audience, parse_scope
from bot.engine import Engine
from bot.errors import BotError
from bot.json_rows import Row, answer_row, question_of, receipt_row, search_row
from bot.library.intake import terminal_addition
from bot.library.rights import OPERATOR
from bot.settings.loading import load_settings

__all__ = ["BotError", "Footnote"]


class Footnote:
    """The terminal's `add`, `remove`, `search` and `ask`, returning what `--json` prints."""

    def __init__(self, engine: Engine) -> None:
        self._engine = engine

    @classmethod
    @asynccontextmanager
    async def open(cls, **settings: Any) -> AsyncIterator[Self]:
        """Arguments are settings by name, and win over the environment and the settings file."""
        async with Engine.open(load_settings(settings)) as engine:
            await engine.restore_lost_index()
            yield cls(engine)

    async def add(self, source: str | os.PathLike[str], *, scope: str | None = None) -> list[Row]:
        addition = terminal_addition(scope, self._engine.settings)
        opened = self._engine.sources.from_terminal(os.fspath(source))
        return [receipt_row(each) async for each in self._engine.adder.add(opened, addition)]

    async def remove(self, document: str) -> None:
        found = await self._engine.finder.find(document, OPERATOR)
        await self._engine.manager.remove([found.id], OPERATOR)

    async def search(
        self, query: str, *, scopes: Iterable[str] = BROAD_SCOPES, k: int | None = None
    ) -> Row:
        if k is not None and k < 1:
            raise BotError("`k` is how many passages to return. Give 1 or more.")
        asked = question_of({"question": query})
        found = await self._engine.answerer.search(asked, _audience(scopes), k)
        return search_row(found.query, found.retrieval.passages, found.timings_ms)

    async def ask(
        self,
        question: str,
        *,
        scopes: Iterable[str] = BROAD_SCOPES,
        history: Iterable[Mapping[str, str]] = (),
    ) -> Row:
        asked = question_of({"question": question, "history": list(history)})
        return answer_row(await self._engine.answerer.answer(asked, _audience(scopes)))


def _audience(scopes: Iterable[str]) -> Audience:
    if isinstance(scopes, str):
        raise BotError(f"`scopes` should be a list, such as [{scopes!r}].")
    return Audience(frozenset(map(parse_scope, scopes)))
