"""Reading the files that people edit by hand, however their editor saved them."""

import codecs
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import yaml

from bot.errors import BotError


def read_saved_text(path: Path) -> str:
    try:
        data = path.read_bytes()
    except OSError as error:
        raise BotError(f"I can't read {path}: {error.strerror}. Check the path.") from None
    if data.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
        return data.decode("utf-16", errors="replace")
    if b"\0" in data[:2]:
        return data.decode("utf-16-be" if data[0] == 0 else "utf-16-le", errors="replace")
    try:
        return data.decode("utf-8-sig")
    except UnicodeDecodeError:
        return data.decode("cp1252", errors="replace")


def load_yaml(path: Path) -> Any:
    with naming_bad_yaml(path):
        return yaml.safe_load(read_saved_text(path))


@contextmanager
def naming_bad_yaml(path: Path) -> Iterator[None]:
    try:
        yield
    except yaml.MarkedYAMLError as error:
        line = f", line {error.problem_mark.line + 1}" if error.problem_mark else ""
        raise BotError(f"{path}{line} is not valid YAML: {error.problem}. Correct it.") from None
    except (yaml.YAMLError, ValueError) as error:
        reason = str(error).splitlines()[0]
        raise BotError(f"{path} is not valid YAML: {reason}. Correct it.") from None
    except RecursionError:
        raise BotError(f"{path} is nested too deeply to read. Correct it.") from None
