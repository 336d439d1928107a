"""Settings for the local models and for search."""

from bot.settings.group import Group


class RetrievalSettings(Group):
    """Search"""
