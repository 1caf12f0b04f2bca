"""A plain thread pool for kernels that release the GIL."""

import os
from collections import deque
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from functools import lru_cache, partial
from queue import SimpleQueue
from typing import TYPE_CHECKING, TypeVar

from lifegame.util import clock, containers, interrupts
from lifegame.util.integers import as_integer

if TYPE_CHECKING:
    from concurrent.futures import Future, ThreadPoolExecutor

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
    if min(threads, len(items)) <= 1:
        for item in items:
            work(item)
        return
    waiting = deque(items)
    outcomes = SimpleQueue[BaseException | None]()

    def help_out() -> None:
        for item in taken_from(waiting):
            try:
                work(item)
                outcomes.put(None)
            except BaseException as error:
                outcomes.put(error)

    done_by_helpers = len(items)
    try:
        # Ctrl-C could leave one of the pool's own locks held, and the next call would then hang.
        with interrupts.deferred():
            for _ in range(min(threads, len(items)) - 1):
                _start(help_out)
        # The calling thread works too, since waking a thread takes as long as a small item does.
        for item in taken_from(waiting):
            work(item)
            done_by_helpers -= 1
    finally:
        waiting.clear()
    for _ in range(done_by_helpers):
        if error := outcomes.get():
            raise error


def with_helpers(work: Callable[[int], object], threads: int) -> None:
    """Call `work(0)` on this thread and meanwhile `work(1)`, `work(2)`... on any that are free.

    A helper that has not begun when `work(0)` ends is dropped. This neither returns nor raises
    while a helper runs, so each must end soon after `work(0)` does.
    """
    if threads == 1:
        work(0)
        return
    helpers = []
    with interrupts.deferred():
        try:
            for number in range(1, threads):
                if helper := _start(partial(work, number)):
                    helpers.append(helper)
            work(0)
        finally:
            errors = [helper.exception() for helper in helpers if not helper.cancel()]
    if error := next(filter(None, errors), None):
        raise error


def taken_from(waiting: deque[T]) -> Iterator[T]:
    """Each item that no other thread has taken first."""
    with suppress(IndexError):
        while True:
            yield waiting.popleft()


def _start(work: Callable[[], object]) -> "Future[object] | None":
    """Hand work to the pool. None if the main thread has ended, when Python starts no others."""
    try:
        return _pool(os.getpid()).submit(work)
    except RuntimeError as error:
        if "shutdown" not in str(error):
            raise
        return None


@lru_cache(maxsize=1)
def _pool(process: int) -> "ThreadPoolExecutor":
    """One pool for each process, since a forked child inherits the pool but not its threads."""
    with clock.paused():
        from concurrent.futures import ThreadPoolExecutor

    return ThreadPoolExecutor(thread_count(None), "lifegame")
