"""Putting documents into a real engine, and asking it, in one line each."""

from bot.access import BROAD_SCOPES, Audience
from bot.answering.answer import Question
from bot.documents.readers import RawFile
from bot.library.intake import Addition

MEMBERS = Audience(BROAD_SCOPES)


async def put(engine, name, text, scope="workspace", owner="terminal"):
    """Add one file, and give its document."""
    source = engine.sources.upload(RawFile(name, text.encode()))
    [receipt] = [each async for each in engine.adder.add(source, Addition(owner, scope))]
    assert receipt.error is None
    return receipt.document


async def add(engine, argument, scope="workspace", owner="terminal", **options):
    """Add a path or a URL, and give the receipts."""
    source = engine.sources.from_terminal(str(argument), **options)
    return [each async for each in engine.adder.add(source, Addition(owner, scope))]


async def sync(engine):
    subscriptions = await engine.adder.refreshable()
    return [each for one in subscriptions async for each in engine.adder.refresh(one)]


async def found(engine, query, audience=MEMBERS):
    """All the text that a search returns."""
    search = await engine.answerer.search(Question(query), audience)
    return "\n".join(passage.text for passage in search.retrieval.passages)
