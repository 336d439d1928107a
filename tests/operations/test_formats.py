import asyncio
from pathlib import Path

from alembic.autogenerate import compare_metadata
from alembic.migration import MigrationContext
from alembic.script import ScriptDirectory
from sqlalchemy import text

from bot.engine import Engine
from bot.store import migrations, schema
from bot.store.migrations.upgrade import FORMAT
from tests.operations.disk import variables

SAMPLES = Path(__file__).with_name("formats")
SCRIPTS = ScriptDirectory(str(Path(migrations.__file__).parent))
RELEASED = [script.revision for script in SCRIPTS.walk_revisions()]


def test_the_newest_migration_is_this_releases_format():
    assert SCRIPTS.get_heads() == [FORMAT]


async def test_the_migrations_make_the_tables_that_the_code_expects(anywhere):
    def differences(connection):
        return compare_metadata(MigrationContext.configure(connection), schema.metadata)

    async with anywhere.records.database.snapshot() as connection:
        assert await connection.run_sync(differences) == []


async def test_processes_that_start_together_make_the_tables_once(settings):
    async def installation():
        async with Engine.open(settings) as engine:
            return engine.installation

    assert len(set(await asyncio.gather(*(installation() for _ in range(3))))) == 1


async def test_records_from_a_newer_release_are_refused_and_left_alone(anywhere, settings, run):
    database = anywhere.records.database
    await database.write(text("UPDATE alembic_version SET version_num = '9999'"))

    ran = await run("list", **variables(settings))

    assert (ran.status, "Upgrade Footnote" in ran.err) == (1, True)
    assert await database.scalars(text("SELECT version_num FROM alembic_version")) == ["9999"]
