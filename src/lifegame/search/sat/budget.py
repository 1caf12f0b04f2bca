"""Budget: the time that a search may take, and the reports of its progress."""

import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager

from lifegame.util.clock import check_seconds

Progress = Callable[[float], None]
_REPORT_SECONDS = 0.02


class OutOfTime(Exception):  # noqa: N818
    pass


class Budget:
    """Counts only the time spent in `running` blocks, so that an iterator's pauses are free."""

    def __init__(self, seconds: float | None, progress: Progress | None) -> None:
        check_seconds(seconds)
        self._seconds, self._progress = seconds, progress
        self.spent = 0.0
        self._read_at = self._reported_at = 0.0

    @property
    def is_spent(self) -> bool:
        return self._seconds is not None and self.spent >= self._seconds

    @contextmanager
    def running(self) -> Iterator[None]:
        self._read_at = time.monotonic()
        try:
            yield
        finally:
            self._read_clock()

    def check(self) -> None:
        """Report the share that is spent, and raise OutOfTime if that is all of it."""
        self._read_clock()
        if self.is_spent:
            raise OutOfTime
        if self._progress and self._read_at - self._reported_at > _REPORT_SECONDS:
            self._reported_at = self._read_at
            self._progress(self.spent / self._seconds if self._seconds else 0)

    def _read_clock(self) -> None:
        now = time.monotonic()
        self.spent, self._read_at = self.spent + now - self._read_at, now
