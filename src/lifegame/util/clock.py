"""A clock that stands still during imports and compiles, so that it measures only stepping."""

import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager


class _Pauses(threading.local):
    seconds = 0.0


_pauses = _Pauses()


def work_time() -> float:
    return time.perf_counter() - _pauses.seconds


@contextmanager
def paused() -> Iterator[None]:
    stopped_at = work_time()
    try:
        yield
    finally:
        _pauses.seconds = time.perf_counter() - stopped_at
