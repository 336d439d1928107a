import pytest


@pytest.fixture
def rita(slack):
    """A reviewer."""
    return slack.add_user("rita", "admin")


@pytest.fixture
def general(slack, ann, bob, rita):
    return slack.add_channel("general", [ann, bob, rita])


@pytest.fixture
def no_upkeep(monkeypatch):
    """For records that stand in for documents, which upkeep would try to index."""
    monkeypatch.setattr("handlers.slack.server.chores", lambda engine: [])
