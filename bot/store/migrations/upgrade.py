"""Bringing the records to this release's format."""

from pathlib import Path

from sqlalchemy import Connection, inspect, text

from bot.errors import BotError

FORMAT = "0001"


def stored_format(connection: Connection) -> str | None:
    if not inspect(connection).has_table("alembic_version"):
        return None
    found = connection.scalar(text("SELECT version_num FROM alembic_version"))
    return None if found is None else str(found)


def refuse_newer(stored: str | None, subject: str) -> None:
    if stored is not None and stored > FORMAT:
        raise BotError(
            f"{subject} in format {stored}, and this release reads up to {FORMAT}. "
            "Upgrade Footnote."
        )


def upgrade(connection: Connection) -> None:
    # Alembic is slow to import, and most starts don't need it.
    from alembic import command
    from alembic.config import Config

    refuse_newer(stored_format(connection), "The records are")
    config = Config(attributes={"connection": connection})
    config.set_main_option("script_location", str(Path(__file__).parent).replace("%", "%%"))
    command.upgrade(config, FORMAT)
