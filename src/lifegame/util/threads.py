"""A plain thread pool for kernels that release the GIL."""

import os
from collections import deque
from collections.abc import Callable, Sequence
from functools import lru_cache
from typing import TYPE_CHECKING, TypeVar

from lifegame.util import containers
from lifegame.util.integers import as_integer

if TYPE_CHECKING:
    from concurrent.futures import ThreadPoolExecutor

T = TypeVar("T")


def thread_count(threads: int | None) -> int:
    """The number of threads to use: as many as are asked for, up to one for each usable core."""
    cores = (
        len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
    )
    cores = min([cores, *containers.cpu_limits()])
    return cores if threads is None else min(as_integer(threads, "the number of threads", 1), cores)


def in_parallel(work: Callable[[T], None], items: Sequence[T], threads: int) -> None:
    """Call `work` for each item, on up to `threads` threads.

    KeyboardInterrupt drops the items that have not begun. Items that have begun keep running, so
    `work` must hold a reference to every array whose address it uses.
    """
    waiting = deque(items)

    def work_through_queue() -> None:
        while True:
            try:
                item = waiting.popleft()
            except IndexError:
                return
            work(item)

    # The calling thread works too, since waking a thread takes as long as a small item does.
    others = min(threads, len(items)) - 1
    helpers = [_pool(os.getpid()).submit(work_through_queue) for _ in range(others)]
    try:
        work_through_queue()
    finally:
        waiting.clear()
    for helper in helpers:
        if not helper.cancel():
            helper.result()


@lru_cache(maxsize=1)
def _pool(process: int) -> "ThreadPoolExecutor":
    """One pool for each process, since a forked child inherits the pool but not its threads."""
    from concurrent.futures import ThreadPoolExecutor

    return ThreadPoolExecutor(thread_count(None), "lifegame")
