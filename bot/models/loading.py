"""Finds a model's fast path in the user's cache, exporting it the first time."""

import hashlib
import logging
import os
import re
import shutil
import subprocess
import sys
import threading
from pathlib import Path

from filelock import FileLock
from platformdirs import user_cache_path

from bot.errors import BotError
from bot.models.network import Head, ModelUnavailableError, Network

logger = logging.getLogger(__name__)

_EXPORT_FORMAT = 2
_EXPORT_SECONDS = 3600
_REFUSED = 2

_networks: dict[tuple[str, Head, str], Network] = {}
_locks: dict[tuple[str, Head, str], threading.Lock] = {}


def load_network(name: str, head: Head, device: str = "cpu") -> Network:
    """The model of this Hugging Face name or folder, shared within the process. It blocks."""
    key = (name, head, device)
    with _locks.setdefault(key, threading.Lock()):
        if key not in _networks:
            fast = _load_exported(name, head) if device == "cpu" else None
            _networks[key] = fast or _load_pretrained(name, head, device)
        return _networks[key]


def export_folder(name: str, head: Head) -> Path:
    """Where a model's export is kept. It exists only once it is complete."""
    identity = f"{_EXPORT_FORMAT} {head} {name}"
    if Path(name).is_dir():
        changed = max((file.stat().st_mtime_ns for file in Path(name).iterdir()), default=0)
        identity += f" {Path(name).resolve()} {changed}"
    label = re.sub(r"[^\w.-]", "-", Path(name).name)[:80]
    digest = hashlib.sha256(identity.encode()).hexdigest()[:12]
    return user_cache_path("footnote") / "models" / f"{label}-{digest}"


def _load_pretrained(name: str, head: Head, device: str) -> Network:
    from bot.models.pretrained import Pretrained

    return Pretrained(name, head, device).network()


def _load_exported(name: str, head: Head) -> Network | None:
    from bot.models.onnx_runtime import CARD_FILE, GRAPH_FILE, open_exported

    folder = export_folder(name, head)
    if not folder.exists():
        _export_once(name, head, folder)
    if (folder / CARD_FILE).exists() and not (folder / GRAPH_FILE).exists():
        return None
    try:
        return open_exported(folder)
    except Exception as error:
        raise BotError(
            f"The cached copy of the model {name} is damaged. Delete {folder} and try again."
        ) from error


def _export_once(name: str, head: Head, folder: Path) -> None:
    unfinished = folder.with_name(f"{folder.name}.partial")
    try:
        folder.parent.mkdir(parents=True, exist_ok=True)
        with FileLock(folder.with_name(f"{folder.name}.lock")):
            if folder.exists():
                return
            logger.warning("Fetching and preparing the model %s. This happens once.", name)
            shutil.rmtree(unfinished, ignore_errors=True)
            unfinished.mkdir()
            try:
                _run_export(name, head, unfinished)
                unfinished.rename(folder)
            finally:
                shutil.rmtree(unfinished, ignore_errors=True)
    except OSError as error:
        raise BotError(
            f"I couldn't keep the model {name} in {folder.parent}: {error.strerror}. "
            "Make room there, or set XDG_CACHE_HOME to a folder that I can write to."
        ) from error


def _run_export(name: str, head: Head, folder: Path) -> None:
    # -P and the path keep a `bot` in the working directory from standing in for this package.
    paths = [str(Path(__file__).parents[2]), os.environ.get("PYTHONPATH", "")]
    try:
        child = subprocess.run(
            [sys.executable, "-P", "-m", "bot.models.export", name, head, str(folder)],
            env={**os.environ, "PYTHONPATH": os.pathsep.join(filter(None, paths))},
            stdin=subprocess.DEVNULL,
            capture_output=True,
            text=True,
            errors="replace",
            timeout=_EXPORT_SECONDS,
        )
    except subprocess.TimeoutExpired as error:
        raise ModelUnavailableError(name, "it took over an hour") from error
    if child.returncode == _REFUSED and child.stdout.strip():
        raise BotError(child.stdout.strip().splitlines()[-1])
    if child.returncode:
        lines = child.stderr.strip().splitlines() if child.returncode > 0 else []
        raise ModelUnavailableError(name, lines[-1][:160] if lines else "its export was killed")
