import pytest

from tests.slack.harness import Bot


@pytest.fixture
async def bot(slack, tmp_path):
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
