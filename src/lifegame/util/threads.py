"""A plain thread pool for kernels that release the GIL."""

import os
from collections import deque
from collections.abc import Callable, Sequence
from functools import lru_cache
from typing import TYPE_CHECKING, TypeVar

from lifegame.util import containers
from lifegame.util.integers import whole

if TYPE_CHECKING:
    from concurrent.futures import ThreadPoolExecutor

T = TypeVar("T")


def thread_count(threads: int | None) -> int:
    """The threads to use: as many as are asked for, up to one for each core that we may use."""
    cores = (
        len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
    )
    cores = min([cores, *containers.cpu_limits()])
    return cores if threads is None else min(whole(threads, "the number of threads", 1), cores)


def in_parallel(work: Callable[[T], None], items: Sequence[T], threads: int) -> None:
    """Do the work for each item. KeyboardInterrupt drops the items that have not begun.

    Those that have begun run on, so `work` must hold every array whose address it uses.
    """
    waiting = deque(items)

    def take_turns() -> None:
        while True:
            try:
                item = waiting.popleft()
            except IndexError:
                return
            work(item)

    # The caller works too: waking a thread takes as long as a small band does.
    others = min(threads, len(items)) - 1
    helpers = [_pool(os.getpid()).submit(take_turns) for _ in range(others)]
    try:
        take_turns()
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
