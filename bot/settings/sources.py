"""Settings for fetching and for the limits on parsing."""

from bot.settings.group import Group


class SourceSettings(Group):
    """Sources and limits"""
