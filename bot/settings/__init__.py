"""All settings, as one frozen value that is read at start-up and passed in."""

from bot.settings.answering import AnsweringSettings
from bot.settings.deployment import DeploymentSettings
from bot.settings.reading import ReadingSettings
from bot.settings.retrieval import RetrievalSettings
from bot.settings.sources import SourceSettings


class Settings(
    DeploymentSettings, SourceSettings, ReadingSettings, RetrievalSettings, AnsweringSettings
):
    """Building one reads nothing; `bot.settings.loading` reads the file and the environment."""
