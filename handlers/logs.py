"""A server's log: one JSON object a line, with ids and never what people wrote."""

import json
import logging
import sys
import traceback
from datetime import UTC, datetime
from pathlib import PurePath

from bot.request import current_request

_OURS = ("bot", "handlers")
_MOST_CAUSES = 5


def log_to_stderr(level: str) -> None:
    handler = logging.StreamHandler()
    handler.setFormatter(_Lines() if sys.stderr.isatty() else _Json())
    logging.basicConfig(level=logging.WARNING, handlers=[handler], force=True)
    logging.captureWarnings(True)
    # It logs several failures a second while Redis is down. The cache reports that once.
    logging.getLogger("docket").setLevel(logging.CRITICAL)
    for ours in _OURS:
        logging.getLogger(ours).setLevel(level.upper())


class _Json(logging.Formatter):
    def format(self, record: logging.LogRecord) -> str:
        moment = datetime.fromtimestamp(record.created, UTC).isoformat(timespec="milliseconds")
        request = current_request()
        entry = {
            "time": moment,
            "level": record.levelname.lower(),
            "logger": record.name,
            "message": _message(record),
            "request_id": request and request.id,
            "error": _failure(record),
        }
        return json.dumps({name: value for name, value in entry.items() if value})


class _Lines(logging.Formatter):
    """The same, for a person at a terminal."""

    def format(self, record: logging.LogRecord) -> str:
        request = current_request()
        start = f"{self.formatTime(record, '%H:%M:%S')} {record.levelname.lower():7}"
        line = f"{start} {_message(record)}" + (f" [{request.id}]" if request else "")
        return "\n    ".join([line, *_failure(record)])


def _message(record: logging.LogRecord) -> str:
    if record.name.partition(".")[0] in _OURS:
        return record.getMessage()
    # Libraries quote the payloads, URLs and queries that they failed on.
    return f"{record.name} reported a problem at {_place(record.pathname, record.lineno)}"


def _failure(record: logging.LogRecord) -> list[str]:
    """Each exception's type and frames, then its cause's. Its text may quote a document."""
    error = record.exc_info[1] if record.exc_info else None
    lines = []
    for _ in range(_MOST_CAUSES):
        if error is None:
            break
        reason = f" ({error.strerror})" if isinstance(error, OSError) and error.strerror else ""
        lines.append(f"{type(error).__module__}.{type(error).__qualname__}{reason}")
        for frame, number in traceback.walk_tb(error.__traceback__):
            lines.append(f"  {_place(frame.f_code.co_filename, number)} {frame.f_code.co_name}")
        if isinstance(error, BaseExceptionGroup):
            error = error.exceptions[0]
        else:
            error = error.__cause__ or error.__context__
    return lines


def _place(path: str, line: int) -> str:
    return f"{'/'.join(PurePath(path).parts[-3:])}:{line}"
