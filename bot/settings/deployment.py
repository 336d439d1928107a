"""Settings for where Footnote runs and what it connects to."""

from pathlib import Path
from typing import Literal

from platformdirs import user_data_path
from pydantic import Field, SecretStr, field_validator

from bot.settings.group import Group


class DeploymentSettings(Group):
    """Storage, serving and limits"""

    data: Path = Field(default_factory=lambda: user_data_path("footnote"))
    """The folder for all that is stored, except models. By default `footnote` in the platform's
    user data folder, such as `~/.local/share`."""
    database_url: SecretStr | None = None
    """A PostgreSQL URL for the records. Without it they are in SQLite, in the data folder."""
    index_uri: str | None = None
    """A folder or an `s3://` location for the index. Without it, it is in the data folder."""
    redis_url: SecretStr | None = None
    """Redis, for thread history, caches and the job queue. Without it they are in the process."""
    host: str = "0.0.0.0"
    """The address that `serve` listens on."""
    port: int = Field(default=3000, ge=0, le=65535)
    """The port for Slack's requests, health checks and metrics."""
    log_level: Literal["debug", "info", "warning", "error"] = "info"
    """How much `serve` and `worker` log: `debug`, `info`, `warning` or `error`."""
    history_ttl_seconds: int = Field(default=6 * 3600, gt=0)
    """How long a thread's messages stay cached after its last question."""
    answer_cache_seconds: int = Field(default=3600, ge=0)
    """How long a repeated question is answered from the cache. 0 turns the cache off."""
    sync_hours: float = Field(default=6, ge=0)
    """How often `serve` refreshes URLs, files, folders and repositories. 0 turns that off, and
    also its rechecking of the files and threads that were saved from Slack."""
    purge_hours: float = Field(default=24, gt=0)
    """How often `serve` erases removed documents from the disk."""
    user_questions_per_hour: int = Field(default=1_000, ge=0)
    """How many questions and searches one person may send from Slack. 0 lifts the limit."""
    workspace_questions_per_hour: int = Field(default=20_000, ge=0)
    """The same for everyone together."""
    user_additions_per_hour: int = Field(default=500, ge=0)
    """How many times one person may add files, pages or notes from Slack. 0 lifts the limit."""
    workspace_additions_per_hour: int = Field(default=5_000, ge=0)
    """The same for everyone together."""
    user_tokens_per_day: int = Field(default=3_000_000, ge=0)
    """The chat model's tokens that one person may use from Slack in a UTC day, after which their
    answers are quoted. 0 lifts the limit."""
    workspace_tokens_per_day: int = Field(default=50_000_000, ge=0)
    """The same for everyone together, and for what `serve` does by itself."""

    @field_validator("data")
    @classmethod
    def _absolute(cls, folder: Path) -> Path:
        return folder.expanduser().absolute()

    @field_validator("redis_url")
    @classmethod
    def _redis_scheme(cls, url: SecretStr | None) -> SecretStr | None:
        if url and not url.get_secret_value().startswith(("redis://", "rediss://", "unix://")):
            raise ValueError("it should look like redis://localhost:6379/0")
        return url

    @field_validator("database_url")
    @classmethod
    def _database_scheme(cls, url: SecretStr | None) -> SecretStr | None:
        if url and not url.get_secret_value().startswith(("postgres", "sqlite")):
            raise ValueError("it should look like postgresql://user:password@host/footnote")
        return url
