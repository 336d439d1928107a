"""Git repositories, remote or checked out. Only the terminal may name them."""

import asyncio
import contextlib
import os
import shutil
import signal
import tempfile
from collections.abc import AsyncIterator, Mapping
from dataclasses import dataclass
from pathlib import Path, PurePosixPath

from bot.documents.sources.disk import FileReader, is_document, no_documents, printable
from bot.documents.sources.remotes import Remote
from bot.documents.sources.revisions import Earlier
from bot.documents.sources.source import Failed, Item, Origin
from bot.errors import BotError

# Each of these would otherwise let a repository's own files or settings start a program.
_OPTIONS = ("-c", f"core.hooksPath={os.devnull}", "-c", "core.fsmonitor=false")
_ENVIRONMENT = {
    "GIT_ALLOW_PROTOCOL": "https:http:ssh:git:file",
    "GIT_TERMINAL_PROMPT": "0",
    "GIT_ASKPASS": "",
    "SSH_ASKPASS_REQUIRE": "never",
    "GCM_INTERACTIVE": "never",
    "GIT_LFS_SKIP_SMUDGE": "1",
    "LC_ALL": "C",
}
# Set inside a git hook, these would point every command at that repository.
_NOT_INHERITED = ("GIT_DIR", "GIT_WORK_TREE", "GIT_INDEX_FILE")
# Git's own words can hold a credential, so they are matched and never shown.
_CAUSES = (
    (
        ("authentication", "could not read username", "could not read password", "publickey"),
        "The repository is private or doesn't exist. "
        "Set up an SSH key or a credential helper so that git needs no prompt.",
    ),
    (("host key",), "The host's SSH key isn't known. Connect to it once with ssh."),
    (("dubious ownership",), "Another user owns it. Add it to git's safe.directory setting."),
    (
        ("could not resolve", "failed to connect", "unable to connect", "connection refused"),
        "The repository's host could not be reached. Check the URL, or try again later.",
    ),
)


@dataclass(frozen=True, slots=True)
class Git:
    timeout_seconds: float

    async def run(self, folder: Path, *arguments: str) -> str:
        inherited = {name: v for name, v in os.environ.items() if name not in _NOT_INHERITED}
        try:
            process = await asyncio.create_subprocess_exec(
                *("git", "-C", str(folder), *_OPTIONS, *arguments),
                stdin=asyncio.subprocess.DEVNULL,
                stdout=asyncio.subprocess.PIPE,
                stderr=asyncio.subprocess.PIPE,
                env=inherited | _ENVIRONMENT,
                # With no terminal, ssh can't ask for anything either.
                start_new_session=True,
            )
        except OSError:
            raise BotError("Reading a repository needs git. Install it and try again.") from None
        try:
            output, complaint = await asyncio.wait_for(process.communicate(), self.timeout_seconds)
        except TimeoutError:
            raise BotError(
                f"Git took more than {self.timeout_seconds:g} seconds. "
                "Clone the repository yourself and add its folder."
            ) from None
        finally:
            if process.returncode is None:
                with contextlib.suppress(ProcessLookupError, PermissionError):
                    os.killpg(process.pid, signal.SIGKILL)
                await process.communicate()
        if process.returncode:
            raise BotError(_cause(complaint.decode(errors="replace").lower()))
        return os.fsdecode(output).rstrip("\n")

    async def tracked_documents(self, root: Path) -> list[str]:
        # Naming the .git folder keeps git from falling back on a repository further up.
        listing = await self.run(root, "--git-dir=.git", "ls-files", "-z")
        return await asyncio.to_thread(_documents, root, listing.split("\0"))

    async def branch(self, root: Path) -> str:
        """The branch as the remote knows it; failing that, the local one or the commit."""
        with contextlib.suppress(BotError):
            upstream = await self.run(root, "rev-parse", "--abbrev-ref", "@{upstream}")
            return upstream.partition("/")[2] or upstream
        branch = await self.run(root, "branch", "--show-current")
        return branch or await self.run(root, "rev-parse", "HEAD")


@dataclass(frozen=True, slots=True)
class Checkout:
    """The tracked files of a working tree, as they are on the disk."""

    root: Path
    git: Git
    reader: FileReader

    @property
    def origin(self) -> Origin:
        return Origin("checkout", printable(str(self.root)))

    async def size(self) -> int | None:
        with contextlib.suppress(BotError):
            return len(await self.git.tracked_documents(self.root))
        return None

    async def items(self, known: Mapping[str, str | None]) -> AsyncIterator[Item]:
        remote = None
        with contextlib.suppress(BotError):
            remote = Remote.parse(await self.git.run(self.root, "config", "remote.origin.url"))
        tree = _Tree(self.root, str(self.root), remote, self.git, self.reader)
        async for item in tree.items(Earlier(known)):
            yield item


@dataclass(frozen=True, slots=True)
class Repository:
    """The default branch of a remote, cloned afresh for each reading."""

    remote: Remote
    git: Git
    reader: FileReader

    @property
    def origin(self) -> Origin:
        return Origin("git", self.remote.location)

    async def items(self, known: Mapping[str, str | None]) -> AsyncIterator[Item]:
        root = Path(await asyncio.to_thread(tempfile.mkdtemp, prefix="footnote-git-"))
        try:
            options = ("--quiet", "--depth=1", "--no-tags", "--template=")
            await self.git.run(root, "clone", *options, "--", self.remote.clone_url, ".")
            tree = _Tree(root, self.remote.name, self.remote, self.git, self.reader)
            async for item in tree.items(Earlier(known)):
                yield item
        except BotError as error:
            yield Failed(self.remote.name, str(error))
        finally:
            await asyncio.to_thread(shutil.rmtree, root, ignore_errors=True)


@dataclass(frozen=True, slots=True)
class _Tree:
    root: Path
    name: str
    remote: Remote | None
    git: Git
    reader: FileReader

    async def items(self, earlier: Earlier) -> AsyncIterator[Item]:
        try:
            paths = await self.git.tracked_documents(self.root)
            branch = await self.git.branch(self.root)
        except BotError as error:
            yield Failed(printable(self.name), str(error))
            return
        if not paths:
            yield no_documents(printable(self.name))
            return
        files = {f"{self.name}/{path}": path for path in paths}
        for source, path in files.items():
            link = self.remote.link(branch, path) if self.remote else None
            for item in await self.reader.read(self.root / path, source, earlier, link):
                yield item
        for source in earlier.files():
            if source.startswith(f"{self.name}/") and source not in files:
                for item in earlier.gone(source, "It is no longer in the repository."):
                    yield item


def _documents(root: Path, tracked: list[str]) -> list[str]:
    real_root = root.resolve()

    def is_own_file(path: str) -> bool:
        # A link in someone else's repository could name any file on this machine.
        try:
            target = Path(os.path.realpath(root / path, strict=True))
            return target == real_root / path and target.is_file() and target.stat().st_size > 0
        except OSError as error:
            # Reading it will say that it is out of reach, which is not the same as gone.
            return isinstance(error, PermissionError)

    return sorted({p for p in tracked if p and is_document(PurePosixPath(p)) and is_own_file(p)})


def _cause(complaint: str) -> str:
    for signs, cause in _CAUSES:
        if any(sign in complaint for sign in signs):
            return cause
    return "Git found no repository that it can read here. Check the path or URL with git itself."
