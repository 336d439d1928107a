import os
import subprocess
import tempfile

import pytest

from tests.documents.sources.reading import Follower, only_item, text_of, write

pytestmark = pytest.mark.asyncio(loop_scope="module")


def git(root, *arguments):
    identity = ("-c", "user.name=Test", "-c", "user.email=test@example.com")
    subprocess.run(["git", "-C", root, *identity, *arguments], check=True, capture_output=True)


def commit(root, files):
    write(root, files)
    git(root, "add", "--all")
    git(root, "commit", "--message", "Change")


@pytest.fixture
def repository(tmp_path, monkeypatch):
    monkeypatch.setenv("GIT_CONFIG_GLOBAL", os.devnull)
    root = tmp_path / "handbook"
    write(tmp_path, {"secret.md": "Secret.", "handbook/logo.png": "Picture."})
    (root / "link.md").symlink_to(tmp_path / "secret.md")
    git(root, "init", "--initial-branch=trunk")
    commit(root, {"README.md": "Welcome.", "hr/paid leave.md": "Leave is 25 days."})
    return root


async def test_a_remote_is_followed_from_commit_to_commit_and_leaves_no_clone(
    sources, repository, tmp_path, monkeypatch
):
    (tmp_path / "scratch").mkdir()
    monkeypatch.setattr(tempfile, "tempdir", str(tmp_path / "scratch"))
    url = repository.as_uri()
    remote = Follower(sources, sources.from_terminal(f"git+{url}"), url)
    assert await remote.read() == {"/README.md": "found", "/hr/paid leave.md": "found"}

    (repository / "hr/paid leave.md").unlink()
    commit(repository, {"new.md": "Parking is free."})
    assert await remote.read() == {
        "/README.md": "unchanged",
        "/new.md": "found",
        "/hr/paid leave.md": "gone",
    }

    repository.rename(tmp_path / "away")
    assert await remote.read() == {"": "failed"}
    assert list((tmp_path / "scratch").iterdir()) == []


async def test_a_checkout_gives_its_tracked_files_linked_to_their_host(sources, repository):
    git(repository, "remote", "add", "origin", "https://me:hunter2@git.example/acme/handbook.git")
    write(repository, {"untracked.md": "Draft.", "README.md": "Edited."})
    checkout = Follower(sources, sources.from_terminal(str(repository)), repository)

    assert set(await checkout.read()) == {"/README.md", "/hr/paid leave.md"}
    assert text_of(checkout.items["/README.md"]) == "Edited."
    assert (
        checkout.items["/hr/paid leave.md"].url
        == "https://git.example/acme/handbook/blob/trunk/hr/paid%20leave.md"
    )


async def test_no_program_that_a_checkout_names_is_run(sources, repository, tmp_path):
    git(repository, "config", "core.fsmonitor", f"touch {tmp_path}/ran; false")

    await Follower(sources, sources.from_terminal(str(repository))).read()
    assert not (tmp_path / "ran").exists()

    git(repository, "ls-files")
    assert (tmp_path / "ran").exists()


async def test_a_refused_clone_asks_nothing_and_shows_no_credential(sources, site, monkeypatch):
    monkeypatch.setenv("GIT_CONFIG_GLOBAL", os.devnull)
    monkeypatch.setenv("GIT_CONFIG_NOSYSTEM", "1")
    monkeypatch.setenv("no_proxy", site.host)
    site.page("/a.git/info/refs", "", status=401, headers={"WWW-Authenticate": "Basic"})
    source = sources.from_terminal(site.url("/a.git").replace("//", "//hunter2@"))

    failed = await only_item(source)

    assert "credential helper" in failed.error
    assert "hunter2" not in f"{failed} {source.origin} {source}"
