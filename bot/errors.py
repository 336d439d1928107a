"""The one family of failures that people are shown."""


class BotError(Exception):
    """An expected failure, in one line that says what happened and what to do next."""
