import pytest

from bot.engine import Engine
from bot.settings import Settings
from tests.retrieval.library import Library


@pytest.fixture
async def library(tmp_path):
    """Chunks are so small that a sentence of twenty words has one to itself."""
    async with Engine.open(Settings(data=tmp_path / "data", chunk_tokens=40)) as engine:
        yield Library(engine)
