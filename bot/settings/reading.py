"""Settings for reading and chunking files."""

from bot.settings.group import Group


class ReadingSettings(Group):
    """Reading and chunking"""
