"""Past runs and their reports. They quote documents, so they stay out of git and can be erased."""

import asyncio
import json
import shutil
from collections.abc import Collection, Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory

from filelock import FileLock

from bot.errors import BotError
from bot.evaluation.run import Run
from bot.store.codec import decode, encode

_KEPT = 50
_SCRATCH = "scratch-"


class SavedRuns:
    """Its methods block."""

    def __init__(self, data: Path) -> None:
        self.folder = data / "runs"

    def save(self, run: Run, report: str) -> Path:
        """Give the report's path. The oldest runs make room."""
        path = self.folder / f"{run.id}.json"
        with self._writing():
            _write(path, json.dumps(encode(run)))
            _write(path.with_suffix(".html"), report)
            for old in self._paths()[:-_KEPT]:
                old.with_suffix(".html").unlink(missing_ok=True)
                old.unlink()
        return path.with_suffix(".html")

    def ids(self) -> list[str]:
        """Oldest first."""
        return [path.stem for path in self._paths()]

    def load(self, name: str) -> Run:
        """A run by its id, or from a file that `--json` wrote."""
        path = self.folder / f"{name}.json" if name in self.ids() else Path(name)
        if not path.is_file():
            raise BotError(f"I found no run called {name}. `footnote eval runs` lists them.")
        return _read(path)

    @contextmanager
    def scratch(self) -> Iterator[Path]:
        """A folder for a passing copy of documents. If a crash leaves it, erasure finds it."""
        with self._writing():
            folder = TemporaryDirectory(prefix=_SCRATCH, dir=self.folder)
        with folder as path:
            yield Path(path)

    def erase(self, document_ids: Collection[str] | None) -> None:
        if not self.folder.is_dir():
            return
        with self._writing():
            for leftover in self.folder.glob(f"{_SCRATCH}*"):
                shutil.rmtree(leftover, ignore_errors=True)
            for partial in self.folder.glob("*.partial"):
                partial.unlink()
            for path in self._paths():
                _erase(path, document_ids)
            for report in self.folder.glob("*.html"):
                if not report.with_suffix(".json").exists():
                    report.unlink()

    def _paths(self) -> list[Path]:
        return sorted(self.folder.glob("*.json"))

    @contextmanager
    def _writing(self) -> Iterator[None]:
        try:
            self.folder.parent.mkdir(parents=True, exist_ok=True)
            self.folder.mkdir(mode=0o700, exist_ok=True)
            with FileLock(self.folder / ".lock"):
                (self.folder / ".gitignore").write_text("*\n", encoding="utf-8")
                yield
        except OSError as error:
            raise BotError(
                f"I couldn't write to {self.folder} ({error.strerror}). "
                "Check its disk and permissions."
            ) from error


async def erase_runs(data: Path, document_ids: Collection[str] | None = None) -> None:
    """Erase the text that drew on these documents, or all of the team's text. Figures stay."""
    await asyncio.to_thread(SavedRuns(data).erase, document_ids)


def _erase(path: Path, document_ids: Collection[str] | None) -> None:
    try:
        run = _read(path)
    except BotError:
        # Nothing says what it quotes.
        path.unlink()
        return
    erased = run.without_text(document_ids)
    if run.dataset is None and erased != run:
        path.with_suffix(".html").unlink(missing_ok=True)
        _write(path, json.dumps(encode(erased)))


def _read(path: Path) -> Run:
    try:
        return decode(Run, json.loads(path.read_bytes()))
    except OSError as error:
        raise BotError(f"I can't read {path}: {error.strerror}. Check its permissions.") from None
    except (ValueError, RecursionError):
        raise BotError(f"{path} is not a run. `footnote eval --json` prints one.") from None


def _write(path: Path, text: str) -> None:
    partial = path.with_suffix(".partial")
    partial.write_text(text, encoding="utf-8", errors="replace")
    partial.replace(path)
