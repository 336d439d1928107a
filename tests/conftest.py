import os

import pytest
import yaml

from bot.engine import Engine
from bot.models.loading import load_network
from bot.models.network import Head
from bot.settings import Settings
from handlers.packaged import packaged
from tests.fake_chat import FakeChat
from tests.fake_slack import FakeSlack
from tests.redis_server import RedisServer
from tests.replica import OUR_VARIABLES
from tests.shared_data import ABSENT
from tests.slack.harness import Bot
from tests.terminal import Terminal
from tests.web_site import WebSite


@pytest.fixture(autouse=True)
def _no_outside_settings(request, monkeypatch):
    """A developer's own tokens and data folder never reach a test."""
    if not request.node.get_closest_marker("real_server"):
        for name in [name for name in os.environ if name.startswith(OUR_VARIABLES)]:
            monkeypatch.delenv(name)


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport():
    """In CI a skip means that something wasn't installed. The shared data alone may be absent."""
    report = yield
    if report.skipped and os.environ.get("CI") and ABSENT not in str(report.longrepr):
        report.outcome = "failed"
        report.longrepr = f"skipped in CI: {report.longrepr}"
    return report


@pytest.fixture
def redis():
    with RedisServer() as server:
        yield server


@pytest.fixture
def chat():
    with FakeChat() as server:
        yield server


@pytest.fixture
async def site():
    async with WebSite() as server:
        yield server


@pytest.fixture
async def engine(tmp_path):
    async with Engine.open(
        Settings(data=tmp_path / "data", allowed_hosts=("127.0.0.1",))
    ) as opened:
        yield opened


@pytest.fixture
def footnote(tmp_path, monkeypatch, capsys):
    """Runs in an empty folder, on the same data as `engine` and `bot`."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("FOOTNOTE_DATA", str(tmp_path / "data"))
    return Terminal(monkeypatch, capsys)


@pytest.fixture
async def slack():
    """Granted only what the manifest asks for. No test may break a limit or unfurl a link."""
    manifest = yaml.safe_load(packaged("manifest.yaml").read_bytes())
    async with FakeSlack.from_manifest(manifest) as server:
        yield server
    assert server.violations == []
    assert server.unfurls == []


@pytest.fixture(scope="session")
def _entailment_fetched():
    """A job may be the first to need it, and its download would outlast a test's patience."""
    load_network(Settings().entailment_model, Head.CLASSIFICATION)


@pytest.fixture
async def bot(slack, tmp_path, _entailment_fetched):
    """Not yet started."""
    bot = Bot(slack, tmp_path / "data")
    yield bot
    await bot.stop()


@pytest.fixture
def ann(slack):
    return slack.add_user("ann")


@pytest.fixture
def bob(slack):
    return slack.add_user("bob")


@pytest.fixture
def general(slack, ann, bob):
    return slack.add_channel("general", [ann, bob])
