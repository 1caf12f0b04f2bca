"""A clock that stands still during imports and compiles, so that it measures only stepping."""

import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager
from numbers import Real

from lifegame.errors import LifeError, quoted


class _Pauses(threading.local):
    seconds = 0.0


_pauses = _Pauses()


def work_time() -> float:
    """The time in seconds from an arbitrary start, without this thread's `paused` blocks."""
    return time.perf_counter() - _pauses.seconds


@contextmanager
def paused() -> Iterator[None]:
    """Stop this thread's `work_time` for the length of the block."""
    stopped_at = work_time()
    try:
        yield
    finally:
        _pauses.seconds = time.perf_counter() - stopped_at


def check_seconds(seconds: float | None) -> None:
    """Raise LifeError unless this is a valid time limit."""
    if seconds is not None and not (isinstance(seconds, Real) and seconds > 0):
        problem = "the seconds must be above 0, or None for no limit"
        raise LifeError(f"{problem}: not {quoted(seconds)}")
