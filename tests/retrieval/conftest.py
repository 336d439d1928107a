import pytest

from tests.retrieval.library import Library


@pytest.fixture
async def library(tmp_path):
    opened = Library()
    await opened.open(tmp_path)
    yield opened
    opened.close()
