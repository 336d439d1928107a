import pytest

from tests.review.people import Team


@pytest.fixture
def rita(slack):
    """The reviewer."""
    return slack.add_user("rita", "admin")


@pytest.fixture
def general(slack, ann, bob, rita):
    return slack.add_channel("general", [ann, bob, rita])


@pytest.fixture
async def team(bot, general, rita):
    return Team(await bot.start(), general, rita)
