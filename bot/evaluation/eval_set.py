"""The eval set: a folder with one file a case, and the private ones kept out of git."""

import asyncio
import os
from collections.abc import Callable, Collection
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from bot.access import Scope
from bot.errors import BotError
from bot.evaluation.case import Case
from bot.evaluation.case_file import default_id, read_case, write_case
from bot.saved_text import read_saved_text
from bot.store.database import Database

_IGNORED = "# These cases need a conversation's or a person's scope.\nprivate/\n*.partial\n"


@dataclass(frozen=True, slots=True)
class Loaded:
    cases: tuple[Case, ...]
    problems: tuple[str, ...]
    """A line for each file that couldn't be read."""


class EvalSet:
    def __init__(self, folder: Path, database: Database) -> None:
        self.folder = folder
        self._database = database
        self._parsed: dict[Path, tuple[tuple[int, ...], Case]] = {}

    async def load(self) -> Loaded:
        found, problems = await asyncio.to_thread(self._read_all)
        first: dict[str, Path] = {}
        for path, case in sorted(found.items(), key=lambda item: item[0].stem != item[1].id):
            if first.setdefault(case.id, path) != path:
                problems.append(f"{path} has the same id as {first[case.id]}. Change one of them.")
        return Loaded(tuple(found[path] for path in sorted(first.values())), tuple(problems))

    async def get(self, case_id: str) -> Case | None:
        found = await asyncio.to_thread(self._locate, case_id)
        return found[1] if found else None

    async def update(
        self, case_id: str, change: Callable[[Case], Case], *, new: Case | None = None
    ) -> Case:
        """Change a case, with no other writer in between. `new` stands in if there is none yet."""

        def rewrite() -> Case:
            path, case = self._locate(case_id) or (None, new)
            if case is None:
                raise BotError("I found no such case. `flags` lists them.")
            changed = change(case)
            self._write(changed, path)
            return changed

        async with self._database.lock("evalset"):
            return await asyncio.to_thread(rewrite)

    async def restrict(self, document_ids: Collection[str], scope: Scope) -> None:
        """The cases that drew on these documents need their new scope too."""
        await self._change_those_drawing_on(set(document_ids), lambda case: case.needing(scope))

    async def redact(self, document_ids: Collection[str]) -> None:
        removed = set(document_ids)
        await self._change_those_drawing_on(removed, lambda case: case.without(removed))

    async def rename_scope(self, old: Scope, new: Scope) -> None:
        await self._change_each(lambda case: case.with_scope_renamed(old, new))

    async def forget(self, user: str, *, dry_run: bool = False) -> int:
        """Delete the cases that a person asked, take them out of the others, and count both."""

        def erase() -> int:
            touched = 0
            for path, case in self._read_all()[0].items():
                kept = None if case.asker == user else case.without_person(user)
                touched += kept != case
                if kept != case and not dry_run:
                    self._write(kept, path) if kept else path.unlink(missing_ok=True)
            return touched

        async with self._database.lock("evalset"):
            return await asyncio.to_thread(erase)

    async def _change_those_drawing_on(self, ids: set[str], change: Callable[[Case], Case]) -> None:
        await self._change_each(lambda case: change(case) if case.drawn_on & ids else case)

    async def _change_each(self, change: Callable[[Case], Case]) -> None:
        def rewrite() -> None:
            for path, case in self._read_all()[0].items():
                if (changed := change(case)) != case:
                    self._write(changed, path)

        async with self._database.lock("evalset"):
            await asyncio.to_thread(rewrite)

    def _paths(self) -> list[Path]:
        return sorted(
            path
            for path in self.folder.rglob("*")
            if path.suffix.lower() in (".yaml", ".yml")
            and not any(part.startswith(".") for part in path.relative_to(self.folder).parts)
        )

    def _read(self, path: Path) -> Case:
        """Parsing YAML is slow, so a file is parsed again only once it has changed."""
        stamp, known = _stamp(path), self._parsed.get(path)
        if known is None or known[0] != stamp:
            known = self._parsed[path] = stamp, read_case(path)
        return known[1]

    def _read_all(self) -> tuple[dict[Path, Case], list[str]]:
        cases, problems = {}, []
        for path in self._paths():
            try:
                cases[path] = self._read(path)
            except BotError as error:
                problems.append(str(error))
        self._parsed = {path: known for path, known in self._parsed.copy().items() if path in cases}
        return cases, problems

    def _locate(self, case_id: str) -> tuple[Path, Case] | None:
        """A file that is named for the case but can't be read is an error, never overwritten."""
        paths = self._paths()
        for path in paths:
            if path.stem == case_id:
                return path, self._read(path)
        # It may have been renamed. A flag's ack waits for this, so few files are parsed.
        for path in paths:
            with suppress(BotError):
                is_likely = default_id(path) == case_id or case_id in read_saved_text(path)
                if is_likely and (case := self._read(path)).id == case_id:
                    return path, case
        return None

    def _write(self, case: Case, old_path: Path | None) -> None:
        private = self.folder / "private"
        path = (private if case.is_private else self.folder) / f"{case.id}.yaml"
        # A file only ever moves into private/: someone may have put it there by hand.
        if old_path and (old_path.is_relative_to(private) or not case.is_private):
            path = old_path
        try:
            private.mkdir(parents=True, exist_ok=True)
            if not (self.folder / ".gitignore").exists():
                (self.folder / ".gitignore").write_text(_IGNORED, encoding="utf-8")
            if old_path and old_path != path:
                old_path.replace(path)
            write_case(path, case)
            self._parsed.pop(path, None)
        except OSError as error:
            raise BotError(
                f"I couldn't save the case ({error.strerror}). Whoever runs Footnote should check "
                "the data folder's disk and permissions."
            ) from error


def _stamp(path: Path) -> tuple[int, ...]:
    try:
        # On a shared folder, only opening a file is sure to show another machine's last write.
        with path.open("rb") as file:
            status = os.fstat(file.fileno())
    except OSError:
        return ()
    return status.st_ino, status.st_size, status.st_mtime_ns
