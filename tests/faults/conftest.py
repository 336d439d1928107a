from tests.slack.conftest import ann, bob, bot, general

__all__ = ["ann", "bob", "bot", "general"]
