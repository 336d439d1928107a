import asyncio
import shutil
import sqlite3
from contextlib import closing
from pathlib import Path

import pytest
from alembic.autogenerate import compare_metadata
from alembic.migration import MigrationContext
from alembic.script import ScriptDirectory
from sqlalchemy import text

from bot.engine import Engine
from bot.store import migrations, schema
from bot.store.migrations.upgrade import FORMAT
from tests.operations.disk import variables
from tests.operations.make_format_sample import ABOUT_HOURS, ABOUT_LEAVE, RIGHT_HOURS, SAMPLES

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


@pytest.mark.parametrize("released", RELEASED)
async def test_data_that_each_released_format_wrote_still_works(released, alone, run, bot, slack):
    shutil.copytree(SAMPLES / released / "evalset", alone.data / "evalset")
    with closing(sqlite3.connect(alone.data / "records.sqlite")) as records:
        records.executescript((SAMPLES / released / "records.sql").read_text(encoding="utf-8"))
        # The sample's clock may have been ahead of this machine's.
        records.executescript("UPDATE jobs SET free_at = 0")

    assert "25 days" in (await run("ask", ABOUT_LEAVE)).out
    assert RIGHT_HOURS in (await run("ask", ABOUT_HOURS)).out
    assert "4417" not in (await run("search", "locker code")).out
    assert "4417" in (await run("show", "locker.md")).out
    flags = await run("flags", "--json")
    assert (flags.status, [row["status"] for row in flags.rows]) == (0, ["reviewed", "open"])
    traces = [
        (await run("trace", r["id"], "--json")).row for r in (await run("trace", "--json")).rows
    ]
    assert [trace["expired"] for trace in traces[:2]] == [True, False]
    assert traces[1]["checks"]
    assert (await run("audit", "parking.md", "--json")).rows[-1]["action"] == "removed"
    assert (await run("purge", "--json")).row == {"erased": 1}

    async with Engine.open(alone) as engine:
        assert [each.origin.kind for each in await engine.records.origins.all()] == ["slack_file"]

    ann = slack.add_user("ann")
    await bot.start()
    assert "yet to be sent" in " ".join(each.visible_text for each in slack.dms(ann))
    assert any(each.experts for each in (await bot.engine.channels.all()).values())
