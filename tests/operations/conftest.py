import asyncio
from datetime import timedelta
from functools import partial

import pytest

from bot.engine import Engine
from bot.operations import purging
from bot.settings import Settings
from tests.postgres_server import PostgresServer
from tests.s3_server import S3Server


@pytest.fixture(scope="session")
def postgres():
    with PostgresServer() as server:
        yield server


@pytest.fixture(scope="session")
def s3_server():
    with S3Server() as server:
        yield server


@pytest.fixture
def s3(s3_server, monkeypatch):
    for name, value in s3_server.environment.items():
        monkeypatch.setenv(name, value)
    return s3_server


@pytest.fixture
def alone(tmp_path):
    """The settings of one machine: SQLite and a folder."""
    return Settings(data=tmp_path / "data")


@pytest.fixture
def shared(tmp_path, postgres, s3):
    """The settings of several machines: PostgreSQL and S3."""
    url, uri = postgres.new_database(), s3.new_uri()
    return Settings(data=tmp_path / "shared", database_url=url, index_uri=uri)


@pytest.fixture(params=["alone", "shared"])
def settings(request):
    return request.getfixturevalue(request.param)


@pytest.fixture
async def anywhere(settings):
    """An engine, once on each kind of storage."""
    async with Engine.open(settings) as engine:
        yield engine


@pytest.fixture
def run(footnote):
    """The footnote command, for a test that has an event loop."""
    return partial(asyncio.to_thread, footnote)


@pytest.fixture(autouse=True)
def _brief_wait_for_readers(monkeypatch):
    monkeypatch.setattr(purging, "_READERS_MARGIN", timedelta(milliseconds=200))
