"""The request that the running code is serving, for the log and for the limits."""

import time
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass, field


@dataclass(frozen=True, slots=True)
class Request:
    id: str
    """A job's id, which is also its answer's and the reference in an apology."""
    sender: str | None = None
    started_at: float = field(default_factory=time.monotonic)


_current: ContextVar[Request | None] = ContextVar("request", default=None)


def current_request() -> Request | None:
    """None in the terminal's commands."""
    return _current.get()


@contextmanager
def handling(request: Request) -> Iterator[None]:
    token = _current.set(request)
    try:
        yield
    finally:
        _current.reset(token)
