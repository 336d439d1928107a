from tests.slack.conftest import bot  # noqa: F401
