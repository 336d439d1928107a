"""Settings for where Footnote runs and what it connects to."""

from pathlib import Path

from platformdirs import user_data_path
from pydantic import Field

from bot.settings.group import Group


class DeploymentSettings(Group):
    """Storage and serving"""

    data: Path = Field(default_factory=lambda: user_data_path("footnote"))
    """The folder for all that is stored, except models."""
