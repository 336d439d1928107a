import json
import zipfile

import pytest
from sqlalchemy import select

from bot.engine import Engine
from bot.models.embedder import Embedder
from bot.store import schema
from tests.operations.disk import index_files, variables
from tests.shelf import put
from tests.slack.harness import LEAVE, PARKING

ABOUT_LEAVE = "How many days of annual leave do employees get?"


async def everything(settings):
    """The rows that a backup must carry, and the eval set's files."""
    found = {}
    async with Engine.open(settings) as engine:
        for table in schema.metadata.sorted_tables:
            query = select(table).order_by(*table.primary_key)
            found[table.name] = [dict(row) for row in await engine.records.database.rows(query)]
    own = ("installation", "index", "corpus")
    for name in ("state", "counters"):
        found[name] = [row for row in found[name] if row["key"] not in own]
    found["audit"] = [row for row in found["audit"] if row["document_id"]]
    folder = settings.data / "evalset"
    files = {p.relative_to(folder): p.read_bytes() for p in folder.rglob("*") if p.is_file()}
    return found, files


@pytest.fixture
async def backup(engine, run, tmp_path):
    await put(engine, "leave.md", LEAVE)
    (engine.eval_set.folder / "private").mkdir(parents=True)
    (engine.eval_set.folder / "leave.yaml").write_text(f"question: {ABOUT_LEAVE}\n")
    (engine.settings.data / "runs").mkdir()
    (engine.settings.data / "runs" / "first.html").write_text("A report")
    assert (await run("backup", "saved.zip")).status == 0
    return tmp_path / "saved.zip"


async def test_a_team_moves_from_sqlite_to_postgresql_and_back_with_nothing_lost(
    bot, slack, run, ann, general, alone, shared, tmp_path, monkeypatch
):
    await bot.start()
    await bot.put("leave.md", LEAVE)
    await bot.put("pay.md", "Ann's bonus is 4% 🎉\0.", f"user:{ann}", ann)
    for reply in (await bot.ask(ann, general, ABOUT_LEAVE), await bot.dm(ann, "What's my bonus?")):
        await slack.click(ann, "flag_answer", on=reply)
    await bot.idle()
    assert (await run("backup", "beside-the-server.zip", "--json")).row["cases"] == 2
    await bot.stop()
    back = alone.model_copy(update={"data": tmp_path / "back"})
    embed, embedded = Embedder.embed_passages, []
    monkeypatch.setattr(Embedder, "embed_passages", lambda s, t: embedded.extend(t) or embed(s, t))

    assert (await run("backup", "first.zip")).status == 0
    assert (await run("restore", "first.zip", "--json", **variables(shared))).row["documents"] == 2
    assert (await run("backup", "second.zip", **variables(shared))).status == 0
    assert (await run("restore", "second.zip", **variables(back))).status == 0

    assert embedded == []
    original = await everything(alone)
    assert all(original[0][name] for name in ("contents", "traces", "jobs", "people", "audit"))
    assert await everything(shared) == await everything(back) == original
    assert "25 days" in (await run("ask", ABOUT_LEAVE, **variables(shared))).out
    (tmp_path / "parking.md").write_text(PARKING)
    assert (await run("add", "parking.md", **variables(shared))).status == 0


async def test_the_same_data_folder_can_move_to_a_new_database(backup, run, postgres):
    url = postgres.new_database()

    assert (await run("restore", backup, DATABASE_URL=url)).status == 0

    assert "25 days" in (await run("ask", ABOUT_LEAVE, DATABASE_URL=url)).out


async def test_the_eval_sets_runs_come_back_too(backup, run, tmp_path):
    assert (await run("restore", backup, FOOTNOTE_DATA=tmp_path / "new")).status == 0

    assert (tmp_path / "new" / "runs" / "first.html").read_text() == "A report"


async def test_neither_command_overwrites_anything(backup, run, tmp_path):
    saved = backup.read_bytes()
    edited = tmp_path / "new" / "evalset" / "leave.yaml"
    edited.parent.mkdir(parents=True)
    edited.write_text("question: Another?\n")

    again = await run("backup", backup)
    in_place = await run("restore", backup)
    over_a_case = await run("restore", backup, FOOTNOTE_DATA=tmp_path / "new")

    assert again.status == in_place.status == over_a_case.status == 1
    assert "already there" in again.err
    assert "FOOTNOTE_DATA to a new folder" in in_place.err
    assert str(edited) in over_a_case.err
    assert (backup.read_bytes(), edited.read_text()) == (saved, "question: Another?\n")
    assert backup.stat().st_mode & 0o077 == 0


async def test_a_file_that_is_no_sound_backup_restores_nothing(backup, run, tmp_path):
    saved = backup.read_bytes()
    (tmp_path / "cut.zip").write_bytes(saved[: len(saved) // 2])
    (tmp_path / "flipped.zip").write_bytes(saved[:500] + b"\xff" * 20 + saved[520:])
    with zipfile.ZipFile(tmp_path / "other.zip", "w") as other:
        other.writestr("notes.txt", "hello")
    with zipfile.ZipFile(tmp_path / "newer.zip", "w") as newer:
        newer.writestr("footnote-backup.json", json.dumps({"format": "9999"}))
    with zipfile.ZipFile(backup) as whole, zipfile.ZipFile(tmp_path / "bare.zip", "w") as bare:
        bare.writestr("footnote-backup.json", whole.read("footnote-backup.json"))

    for name, cause in {
        "cut.zip": "damaged",
        "flipped.zip": "damaged",
        "other.zip": "not a file that",
        "bare.zip": "damaged",
        "newer.zip": "Upgrade Footnote",
        "missing.zip": "no backup at",
    }.items():
        ran = await run("restore", name, FOOTNOTE_DATA=tmp_path / "new")

        assert (ran.status, cause in ran.err) == (1, True), ran.err
    assert (await run("list", "--json", FOOTNOTE_DATA=tmp_path / "new")).rows == []


async def test_a_backup_goes_in_a_folder_and_needs_no_sound_index(engine, run, alone, tmp_path):
    await put(engine, "leave.md", LEAVE)
    for path in index_files(alone.data):
        path.write_bytes(b"")
    (tmp_path / "backups").mkdir()

    assert (await run("backup", "backups")).status == 0
    assert (await run("restore", "backups", FOOTNOTE_DATA=tmp_path / "new")).status == 0

    assert len(list((tmp_path / "backups").iterdir())) == 1
    assert "25 days" in (await run("ask", ABOUT_LEAVE, FOOTNOTE_DATA=tmp_path / "new")).out
