"""Who does a census's work: this process, a pool of processes, or a Dask cluster."""

import logging
import os
import signal
import threading
import time
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator
from concurrent.futures import BrokenExecutor, CancelledError, Future
from contextlib import ExitStack, contextmanager, suppress
from multiprocessing import resource_tracker
from typing import Any, TypeVar

import psutil

from lifegame.errors import LifeError, quoted
from lifegame.util.extras import import_extra

T = TypeVar("T")

_CONNECT_SECONDS = 5
_LOST = "the connection to the Dask scheduler was lost"
_NO_WORKERS = "lifegame: the Dask scheduler has no workers, so the census waits for one to join"
_MAX_LOSSES = 5


class Executor(ABC):
    @property
    @abstractmethod
    def size(self) -> int: ...

    @abstractmethod
    def submit(self, work: Callable[..., T], *arguments: Any) -> Future[T]: ...

    def result(self, future: Future[T]) -> T | None:
        """None if the work was lost, and must be submitted again."""
        return future.result()


class InProcess(Executor):
    size = 0

    def submit(self, work: Callable[..., T], *arguments: Any) -> Future[T]:
        future = Future[T]()
        future.set_result(work(*arguments))
        return future


class ProcessPool(Executor):
    """loky's processes need no `if __name__ == "__main__"` in the user's script."""

    def __init__(self, workers: int) -> None:
        self._workers, self._losses = workers, 0
        self._executor: Any = None

    @property
    def size(self) -> int:
        return self._workers

    def submit(self, work: Callable[..., T], *arguments: Any) -> Future[T]:
        from loky import ProcessPoolExecutor

        while True:
            self._executor = self._executor or ProcessPoolExecutor(
                self._workers,
                initializer=_serve,
                initargs=(os.getpid(),),
                env={"OPENBLAS_NUM_THREADS": "1"},
            )
            try:
                with _deaf_to_ctrl_c():
                    return self._executor.submit(work, *arguments)  # type: ignore[no-any-return]
            except BrokenExecutor:
                self.close()
                if (losses := self._losses + 1) > _MAX_LOSSES:
                    raise LifeError("the workers keep dying; is there too little memory?") from None
                self._losses = losses

    def result(self, future: Future[T]) -> T | None:
        try:
            result = future.result()
        except BrokenExecutor:
            return None
        self._losses = 0
        return result

    def close(self) -> None:
        executor, self._executor = self._executor, None
        if executor:
            executor.shutdown(kill_workers=True)


def _serve(parent: int) -> None:
    """In a new worker: Ctrl-C is for the parent, and no worker outlives it."""

    def watch() -> None:
        with suppress(psutil.NoSuchProcess):
            process = psutil.Process(parent)
            while process.is_running() and process.status() != psutil.STATUS_ZOMBIE:
                time.sleep(1)
        os._exit(0)

    signal.signal(signal.SIGINT, signal.SIG_IGN)
    threading.Thread(target=watch, daemon=True).start()


@contextmanager
def _deaf_to_ctrl_c() -> Iterator[None]:
    """A process that is started meanwhile inherits this, which covers its imports."""
    if not hasattr(signal, "pthread_sigmask"):
        yield
        return
    resource_tracker.ensure_running()  # Its own start would undo the mask.
    before = signal.pthread_sigmask(signal.SIG_BLOCK, [signal.SIGINT])
    try:
        yield
    finally:
        signal.pthread_sigmask(signal.SIG_SETMASK, before)


class DaskCluster(Executor):
    """Dask itself gives a dead worker's tasks to another."""

    def __init__(self, client: Any) -> None:
        self._client, self._executor = client, client.get_executor(pure=False)
        self._had_workers = True

    @property
    def size(self) -> int:
        self._check()
        try:
            threads: int = sum(self._client.nthreads().values())
        except (OSError, RuntimeError, CancelledError):
            raise LifeError(_LOST) from None
        # It is no error: a cluster may start its workers only once it has work.
        if self._had_workers and not threads:
            logging.getLogger("lifegame").warning(_NO_WORKERS)
        self._had_workers = bool(threads)
        return max(1, threads)

    def submit(self, work: Callable[..., T], *arguments: Any) -> Future[T]:
        self._check()
        return self._executor.submit(work, *arguments)  # type: ignore[no-any-return]

    def result(self, future: Future[T]) -> T | None:
        try:
            return future.result()
        except CancelledError:
            return None
        except (LifeError, MemoryError):
            raise
        except Exception as error:
            problem = f"{type(error).__name__}: {str(error)[:200]}"
            raise LifeError(f"a worker failed ({problem}); has each one this lifegame?") from error

    def close(self) -> None:
        self._executor.shutdown(wait=False)

    def _check(self) -> None:
        if self._client.status != "running":
            raise LifeError(_LOST)


@contextmanager
def executor_for(workers: int, scheduler: Any) -> Iterator[Executor]:
    """`scheduler` is an address or a Dask client, which is then left open."""
    with ExitStack() as stack:
        if isinstance(scheduler, str):
            scheduler = stack.enter_context(_connected(scheduler))
            # A lost connection is told in one line, and Dask would add pages of its own.
            for log in map(logging.getLogger, ("distributed", "distributed.client")):
                stack.callback(log.setLevel, log.level)
                log.setLevel(logging.CRITICAL)
        if scheduler is None and workers == 1:
            yield InProcess()
        elif scheduler is None or hasattr(scheduler, "get_executor"):
            executor = ProcessPool(workers) if scheduler is None else DaskCluster(scheduler)
            stack.callback(executor.close)
            yield executor
        else:
            raise LifeError(f"a scheduler is an address or a Dask client, not {quoted(scheduler)}")


def _connected(address: str) -> Any:
    distributed = import_extra("distributed", "dask", "a scheduler")
    try:
        return distributed.Client(address, timeout=_CONNECT_SECONDS, set_as_default=False)
    except (OSError, ValueError, RuntimeError, TypeError) as error:
        reason = "nothing answers there" if isinstance(error, OSError) else str(error)[:200]
        raise LifeError(f"cannot reach the scheduler {quoted(address)}: {reason}") from None
