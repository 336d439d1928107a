from contextlib import chdir
from pathlib import Path

import pytest

from tests.slack.harness import LEAVE, PARKING


@pytest.fixture
def handbook(tmp_path):
    folder = tmp_path / "handbook"
    folder.mkdir()
    (folder / "leave.md").write_text(LEAVE)
    (folder / "parking.md").write_text(PARKING)
    return folder


def statuses(ran):
    return {Path(row["source"]).name: row["status"] for row in ran.rows}


def test_a_folder_is_added_listed_shown_and_removed(footnote, handbook):
    added = footnote("add", "handbook", "--json")
    leave, parking = footnote("list", "--json").rows

    assert added.status == 0
    assert statuses(added) == {"leave.md": "added", "parking.md": "added"}
    assert {"id": leave["id"], "chunks": 1, "error": None}.items() <= added.rows[0].items()
    expected = {"title": "Leave policy", "source": str(handbook / "leave.md"), "scope": "workspace"}
    assert expected.items() <= leave.items()
    for name in (leave["id"], "handbook/leave.md", "leave policy"):
        [passage] = footnote("show", name, "--json").row["passages"]
        assert {"n": 1, "page": None, "title": "Leave policy"}.items() <= passage.items()
        assert "25 days" in passage["text"]
    assert footnote("remove", "Parking", "--json").row["id"] == parking["id"]
    assert "Parking" not in footnote("list").out
    with chdir(handbook):
        assert footnote("remove", "").status == 1
    assert footnote("remove", "handbook", "--json").row["id"] == leave["id"]
    assert "no documents yet" in footnote("list").err


def test_adding_again_replaces_what_changed_and_a_bad_file_stops_nothing(footnote, handbook):
    footnote("add", handbook)
    (handbook / "leave.md").write_text(LEAVE.replace("25", "28"))
    (handbook / "cut.pdf").write_bytes(b"%PDF-1.4\n1 0 obj")

    again = footnote("add", "nowhere.md", handbook, "--json")

    assert again.status == 1
    failed = {"nowhere.md": "failed", "cut.pdf": "failed"}
    assert statuses(again) == {"leave.md": "updated", "parking.md": "unchanged", **failed}
    assert all(row["error"] for row in again.rows if row["status"] == "failed")
    assert "28 days" in footnote("show", "leave.md").out


def test_sync_follows_a_folder_but_never_brings_back_what_was_removed(footnote, handbook):
    (handbook / "old.md").write_text("An old rule.")
    footnote("add", handbook)
    footnote("remove", "parking.md")
    (handbook / "old.md").unlink()
    (handbook / "new.md").write_text("A new rule.")

    synced = footnote("sync", "--json")

    assert statuses(synced) == {"leave.md": "unchanged", "new.md": "added", "old.md": "withdrawn"}
    assert len(footnote("list", "--json").rows) == 2


def test_an_ambiguous_name_changes_nothing_and_lists_the_candidates(footnote, handbook):
    for scope in ("workspace", "channel:C1"):
        footnote("add", handbook / "leave.md", "--scope", scope)

    refused = footnote("remove", "leave.md")

    rows = footnote("list", "--json").rows
    assert (refused.status, refused.out, len(rows)) == (1, "", 2)
    assert all(row["id"] in refused.err for row in rows)


def test_a_document_can_replace_another_expire_and_change_its_readers(footnote, handbook):
    footnote("add", handbook / "leave.md")
    (handbook / "leave-2027.md").write_text(LEAVE.replace("25", "28"))
    assert "If this replaces" in footnote("add", handbook / "leave-2027.md").err

    footnote("add", handbook / "leave-2027.md", "--replaces", "leave.md")
    assert [p["text"][-50:] for p in footnote("search", "leave", "--json").row["passages"]] == [
        LEAVE.replace("25", "28")[-50:]
    ]
    footnote("edit", "leave-2027.md", "--expires", "2020-01-01")
    assert footnote("search", "leave", "--json").row["passages"] == []
    footnote("edit", "leave-2027.md", "--expires", "never", "--scope", "user:U1")
    assert footnote("search", "leave", "--json").row["passages"] == []
    assert footnote("search", "leave", "--scope", "user:U1", "--json").row["passages"]


@pytest.mark.parametrize(
    "arguments",
    [
        ("add", "a.md", "--scope", "public"),
        ("add", "a.md", "--expires", "soon"),
        ("add", "a.md", "--expires", "never"),
        ("ask",),
        ("ask", "Why?", "--batch", "questions.jsonl"),
        ("search", "leave", "--scope", "user:' OR 1=1"),
        ("edit", "a.md"),
    ],
    ids=" ".join,
)
def test_wrong_usage_is_one_line_and_status_2(footnote, arguments):
    ran = footnote(*arguments)

    assert (ran.status, ran.out, len(ran.err.splitlines())) == (2, "", 1)


def test_a_document_cannot_send_the_terminal_commands(footnote, tmp_path):
    (tmp_path / "a.txt").write_text("[bold]Leave[/bold] is \x1b]0;owned\x07 25 days.")
    footnote("add", "a.txt")

    shown = footnote("show", "a.txt").out

    assert "[bold]Leave[/bold]" in shown
    assert "\x1b" not in shown
