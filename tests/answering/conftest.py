from contextlib import AsyncExitStack

import pytest

from bot.answering.answer import Question
from bot.engine import Engine
from bot.settings import Settings
from tests.shelf import MEMBERS, put


class Desk:
    """An engine with some documents, which remembers its last thread."""

    def __init__(self, engine):
        self.engine = engine
        self._thread = []

    async def ask(self, text, **options):
        self._thread = []
        return await self.follow_up(text, **options)

    async def follow_up(self, text, **options):
        question = Question(text, tuple(self._thread))
        answer = await self.engine.answerer.answer(question, MEMBERS, **options)
        self._thread.append(answer.as_exchange())
        return answer


@pytest.fixture
async def desk(tmp_path):
    """`await desk({"name.md": "text"}, chat)`; with no chat server, answers are quoted."""
    async with AsyncExitStack() as closing:

        async def open_desk(documents, chat=None, **settings):
            url = {"openai_base_url": chat.url} if chat else {}
            loaded = Settings(data=tmp_path / "data", answer_cache_seconds=0, **url, **settings)
            engine = await closing.enter_async_context(Engine.open(loaded))
            for name, text in documents.items():
                await put(engine, name, text)
            return Desk(engine)

        yield open_desk
