"""A real engine, whose documents can be searched under any settings."""

from dataclasses import dataclass

from bot.answering.answer import Question
from bot.documents.content import Block, Content
from bot.documents.sources.source import Found
from bot.engine import Engine
from bot.library.intake import Addition
from bot.settings import Settings
from bot.store.origins import Labels
from tests.shelf import MEMBERS

UNRELATED = {
    "parking": "Parking is free behind the north building.",
    "printer": "The printer on the third floor takes badges.",
    "plants": "Somebody waters the plants on Fridays.",
    "bikes": "Bicycles go in the basement racks.",
    "lockers": "Lockers are emptied each December.",
    "coffee": "The coffee machine is cleaned at noon.",
}


@dataclass
class _Contents:
    contents: dict
    origin = None

    async def items(self, known):
        for name, content in self.contents.items():
            yield Found(name, content)


@dataclass
class Library:
    engine: Engine

    async def add(self, texts, scope="workspace", type="markdown", date=None, **labels):
        """By name, which is the title too: a paragraph, or a list of paragraphs or blocks."""
        contents = {name: Content(name, type, _blocks(texts[name]), date=date) for name in texts}
        addition = Addition("terminal", scope, Labels(**labels))
        return [
            each.document async for each in self.engine.adder.add(_Contents(contents), addition)
        ]

    async def search(self, question, audience=MEMBERS, k=None, **settings):
        question = Question(question) if isinstance(question, str) else question
        async with Engine.open(Settings(data=self.engine.settings.data, **settings)) as engine:
            return (await engine.answerer.search(question, audience, k)).retrieval

    async def found(self, *args, **settings):
        return [each.document.title for each in (await self.search(*args, **settings)).passages]

    async def best(self, *args, **settings):
        return (await self.found(*args, **settings))[0]


def _blocks(text):
    parts = [text] if isinstance(text, str) else text
    return tuple(Block(part) if isinstance(part, str) else part for part in parts)
