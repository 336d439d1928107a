"""Settings for the chat model and for writing answers."""

from bot.settings.group import Group


class AnsweringSettings(Group):
    """Answers"""
