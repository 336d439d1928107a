"""How long each stage of one request took."""

import time
from collections.abc import Iterator
from contextlib import contextmanager


class Stopwatch:
    def __init__(self) -> None:
        self._started = time.perf_counter()
        self._seconds: dict[str, float] = {}

    @contextmanager
    def stage(self, name: str) -> Iterator[None]:
        """Time a stage. One that runs twice is added up."""
        started = time.perf_counter()
        try:
            yield
        finally:
            self._seconds[name] = self._seconds.get(name, 0.0) + time.perf_counter() - started

    def timings_ms(self) -> dict[str, float]:
        seconds = {**self._seconds, "total": time.perf_counter() - self._started}
        return {name: round(1000 * value, 1) for name, value in seconds.items()}
