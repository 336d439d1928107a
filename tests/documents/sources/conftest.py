"""A module's tests share a loop, so that they can share one parsing process."""

import pytest_asyncio

from bot.documents.sources.opening import Sources
from bot.settings import Settings
from tests.web_site import WebSite


@pytest_asyncio.fixture(loop_scope="module")
async def site():
    async with WebSite() as site:
        yield site


@pytest_asyncio.fixture(loop_scope="module")
async def open_sources():
    opened = []

    def open_sources(**settings):
        opened.append(Sources(Settings(**settings)))
        return opened[-1]

    yield open_sources
    for sources in opened:
        await sources.close()


@pytest_asyncio.fixture(scope="module", loop_scope="module")
async def sources():
    sources = Sources(Settings(allowed_hosts=(WebSite.host,), max_file_mb=1))
    yield sources
    await sources.close()
