import errno
import json
import os
import shutil
import sys

import pytest

from bot.documents.readers import RawFile
from bot.documents.sources.source import size_of
from tests.documents.readers.samples import zipped
from tests.documents.sources.reading import Follower, only_item, text_of, write

pytestmark = pytest.mark.asyncio(loop_scope="module")


@pytest.fixture
def folder(sources, tmp_path):
    return Follower(sources, sources.from_terminal(str(tmp_path)), f"{tmp_path}/")


async def test_a_folder_gives_its_documents_in_order_and_nothing_else(sources, tmp_path):
    root = tmp_path / "docs"
    wanted = ["a.md", "b/c/DEEP.TXT", "z.md"]
    unwanted = [".env.md", ".cache/x.md", "node_modules/p/x.md", "env/x.md", "env/pyvenv.cfg"]
    write(root, dict.fromkeys([*reversed(wanted), *unwanted, "~$a.docx", "logo.png"], "Text."))
    write(root, {"b/__init__.py": ""})
    write(tmp_path, {"outside/secret.md": "Secret."})
    (root / "out.md").symlink_to(tmp_path / "outside/secret.md")
    (root / "out").symlink_to(tmp_path / "outside")
    (root / "loop.md").symlink_to(root / "loop.md")
    os.mkfifo(root / "pipe.txt")
    source = sources.from_terminal(str(root))

    assert [item.source async for item in source.items({})] == [str(root / n) for n in wanted]
    assert await size_of(source) == 3


async def test_a_named_file_is_tried_whatever_its_name_and_is_known_by_its_absolute_path(
    sources, tmp_path, monkeypatch
):
    write(tmp_path, {".notes.odd": "Leave is 25 days."})
    monkeypatch.chdir(tmp_path)

    found = await only_item(sources.from_terminal("./.notes.odd"))

    assert (found.source, text_of(found)) == (str(tmp_path / ".notes.odd"), "Leave is 25 days.")


async def test_a_file_over_the_size_limit_does_not_stop_a_folder(folder, tmp_path):
    write(tmp_path, {"large.txt": "word " * 300_000, "small.md": "Lunch is at noon."})

    assert await folder.read() == {"large.txt": "failed", "small.md": "found"}
    assert "FOOTNOTE_MAX_FILE_MB" in folder.items["large.txt"].error


@pytest.mark.parametrize(
    ("name", "cause"),
    [("missing", "no such file"), ("empty", "no documents"), ("pipe", "regular file")],
)
async def test_a_path_with_nothing_to_read_fails_with_the_cause(sources, tmp_path, name, cause):
    (tmp_path / "empty").mkdir()
    os.mkfifo(tmp_path / "pipe")

    failed = await only_item(sources.from_terminal(str(tmp_path / name)))

    assert cause in failed.error
    assert not failed.gone


async def test_a_document_in_an_old_format_is_named_rather_than_passed_over(folder, tmp_path):
    write(tmp_path, {"policy.rtf": r"{\rtf1 Leave is 25 days.}"})

    assert await folder.read() == {"policy.rtf": "failed"}


async def test_an_unzipped_slack_export_keeps_its_private_channels_private(folder, tmp_path):
    def day(text):
        return [{"type": "message", "user": "U1", "ts": "1767225600.000100", "text": text}]

    export = {
        "users.json": [{"id": "U1", "name": "member"}],
        "channels.json": [{"id": "C1", "name": "general"}],
        "groups.json": [{"id": "G1", "name": "hr"}],
        "general/2026-01-01.json": day("Parking is free for everyone on the second floor."),
        "hr/2026-01-01.json": day("The zebrafund closes at the end of the next quarter."),
    }
    write(tmp_path / "export", {name: json.dumps(data) for name, data in export.items()})

    await folder.read()
    threads = folder.items.values()
    assert {t.conversation: "zebrafund" in text_of(t) for t in threads} == {None: False, "G1": True}
    assert list((await folder.read()).values()) == ["unchanged"] * 2


async def test_a_damaged_day_of_a_slack_export_withdraws_no_thread(folder, tmp_path):
    export = {
        "channels.json": [{"id": "C1", "name": "ops"}],
        "ops/2026-01-01.json": [{"ts": "1.0", "text": "Parking is free."}],
        "ops/2026-01-02.json": [{"ts": "2.0", "text": "Lunch is at noon."}],
    }
    write(tmp_path, {"e.zip": zipped(export)})
    await folder.read()
    write(tmp_path, {"e.zip": zipped(export | {"ops/2026-01-01.json": "[{"})})

    assert await folder.read() == {"e.zip/ops": "failed", "e.zip/ops/2.0": "found"}
    assert "2026-01-01.json is damaged" in folder.items["e.zip/ops"].error


async def test_an_empty_argument_does_not_mean_the_current_folder(sources):
    assert "Name a file" in (await only_item(sources.from_terminal(""))).error


@pytest.mark.skipif(sys.platform == "darwin", reason="macOS allows no such name")
async def test_a_name_that_is_not_unicode_fails_under_a_printable_name(folder, tmp_path):
    write(tmp_path, {os.fsdecode(b"caf\xe9.md"): "Text."})

    assert await folder.read() == {"caf?.md": "failed"}


async def test_a_second_reading_tells_new_changed_unchanged_and_deleted_apart(folder, tmp_path):
    write(tmp_path, {"same.md": "One.", "edited.md": "Two.", "old/deleted.md": "Three."})
    await folder.read()
    write(tmp_path, {"same.md": "One.", "edited.md": "2.", "new.md": "Four."})
    shutil.rmtree(tmp_path / "old")

    assert await folder.read() == {
        "same.md": "unchanged",
        "edited.md": "found",
        "new.md": "found",
        "old/deleted.md": "gone",
    }


@pytest.mark.parametrize("mount_point_stays", [True, False])
async def test_an_unmounted_folder_withdraws_nothing(sources, tmp_path, mount_point_stays):
    write(tmp_path, {"drive/a.md": "One."})
    drive = Follower(sources, sources.from_terminal(str(tmp_path / "drive")), tmp_path)
    await drive.read()
    (tmp_path / "drive").rename(tmp_path / "away")
    if mount_point_stays:
        (tmp_path / "drive").mkdir()

    assert await drive.read() == {"/drive": "failed"}


async def test_an_unreadable_subfolder_withdraws_nothing(folder, tmp_path, monkeypatch):
    write(tmp_path, {"a.md": "One.", "locked/b.md": "Two."})
    await folder.read()
    scandir = os.scandir

    # Permissions wouldn't stop root, which CI may be.
    def refuse_locked(path):
        if str(path).endswith("locked"):
            raise PermissionError(errno.EACCES, "Permission denied", str(path))
        return scandir(path)

    monkeypatch.setattr(os, "scandir", refuse_locked)

    assert await folder.read() == {"a.md": "unchanged", "locked": "failed"}


async def test_a_single_file_that_was_deleted_is_gone(sources, tmp_path):
    write(tmp_path, {"a.md": "One."})
    file = Follower(sources, sources.from_terminal(str(tmp_path / "a.md")), tmp_path)

    assert await file.read() == {"/a.md": "found"}
    assert await file.read() == {"/a.md": "unchanged"}
    (tmp_path / "a.md").unlink()
    assert await file.read() == {"/a.md": "gone"}


async def test_the_members_of_a_zip_are_followed_one_by_one(folder, tmp_path):
    write(tmp_path, {"x.zip": zipped({"a.md": "One.", "b.md": "Two."})})
    assert await folder.read() == {"x.zip/a.md": "found", "x.zip/b.md": "found"}
    assert await folder.read() == {"x.zip/a.md": "unchanged", "x.zip/b.md": "unchanged"}

    write(tmp_path, {"x.zip": zipped({"a.md": "One."})[:40]})
    assert await folder.read() == {"x.zip": "failed"}

    write(tmp_path, {"x.zip": zipped({"a.md": "One."})})
    assert await folder.read() == {"x.zip/a.md": "found", "x.zip/b.md": "gone"}

    (tmp_path / "x.zip").rename(tmp_path / "y.zip")
    assert await folder.read() == {"y.zip/a.md": "found", "x.zip/a.md": "gone"}


async def test_a_member_that_could_not_be_stored_is_offered_again(sources):
    raw = RawFile("x.zip", zipped({"a.md": "One.", "b.md": "Two."}))
    upload = Follower(sources, sources.upload(raw))
    await upload.read()
    del upload.known["x.zip/b.md"]

    assert (await upload.read())["x.zip/b.md"] == "found"
    assert (await upload.read())["x.zip/b.md"] == "unchanged"


async def test_a_file_is_read_again_when_the_settings_for_reading_change(open_sources):
    raw = RawFile("a.txt", "Отпуск".encode("cp1251"))
    garbled = await only_item(open_sources(legacy_encoding="cp1252").upload(raw))
    again = open_sources(legacy_encoding="cp1251").upload(raw)

    [found] = [item async for item in again.items({"a.txt": garbled.validator})]

    assert text_of(found) == "Отпуск"
