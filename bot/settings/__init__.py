"""All settings, as one frozen value that is read at start-up and passed in."""

from pathlib import Path
from typing import Any, Self

from bot.settings.answering import AnsweringSettings
from bot.settings.deployment import DeploymentSettings
from bot.settings.reading import ReadingSettings
from bot.settings.retention import RetentionSettings
from bot.settings.retrieval import RetrievalSettings
from bot.settings.sources import SourceSettings
from bot.settings.workspace import WorkspaceSettings


class Settings(
    WorkspaceSettings,
    DeploymentSettings,
    RetentionSettings,
    SourceSettings,
    ReadingSettings,
    RetrievalSettings,
    AnsweringSettings,
):
    """Building one reads nothing; `load_settings` reads the file and the environment."""

    def behind_answers(self) -> dict[str, Any]:
        """The settings that shape an answer, with no secret or server address among them."""
        names = {*RetrievalSettings.model_fields, *AnsweringSettings.model_fields}
        names |= {name for name in ReadingSettings.model_fields if name.startswith("chunk")}
        shown = {name for name in names if not name.startswith("openai_")}
        return self.model_dump(mode="json", include=shown)

    def apart(self, data: Path) -> Self:
        """The same, but with all that is stored in this folder, and none of the team's servers."""
        servers = dict.fromkeys(("database_url", "index_uri", "redis_url"))
        return self.model_copy(update={"data": data, **servers})
