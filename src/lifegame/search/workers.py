"""Executors, which run a search's batches in this process, a process pool or a Dask cluster."""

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
_CONNECTION_LOST = "the connection to the Dask scheduler was lost"
_NO_WORKERS = "lifegame: the Dask scheduler has no workers, so the search waits for one to join"
_MAX_RESTARTS = 5


class Executor(ABC):
    """Runs functions on some workers."""

    @property
    @abstractmethod
    def size(self) -> int:
        """How many functions can run at once, or 0 if `submit` runs each one itself."""

    @abstractmethod
    def submit(self, work: Callable[..., T], *arguments: Any) -> Future[T]:
        """Start `work(*arguments)`, or queue it."""

    def result(self, future: Future[T]) -> T | None:
        """The future's result, or None if the work was lost and must be submitted again."""
        return future.result()


class InProcess(Executor):
    """Runs each function at once, in the calling thread."""

    size = 0

    def submit(self, work: Callable[..., T], *arguments: Any) -> Future[T]:
        future = Future[T]()
        future.set_result(work(*arguments))
        return future


class ProcessPool(Executor):
    """Local processes, which are started again if one dies.

    They are loky's, which need no `if __name__ == "__main__"` in the user's script.
    """

    def __init__(self, workers: int) -> None:
        self._workers, self._restarts = workers, 0
        self._executor: Any = None

    @property
    def size(self) -> int:
        return self._workers

    def submit(self, work: Callable[..., T], *arguments: Any) -> Future[T]:
        from loky import ProcessPoolExecutor

        while True:
            self._executor = self._executor or ProcessPoolExecutor(
                self._workers,
                initializer=_start_worker,
                initargs=(os.getpid(),),
                env={"OPENBLAS_NUM_THREADS": "1"},
            )
            try:
                with _ctrl_c_blocked():
                    return self._executor.submit(work, *arguments)  # type: ignore[no-any-return]
            except BrokenExecutor:
                self.close()
                if self._restarts >= _MAX_RESTARTS:
                    raise LifeError("the workers keep dying; is there too little memory?") from None
                self._restarts += 1

    def result(self, future: Future[T]) -> T | None:
        try:
            result = future.result()
        except BrokenExecutor:
            return None
        self._restarts = 0
        return result

    def close(self) -> None:
        """Kill the workers. A later `submit` starts new ones."""
        executor, self._executor = self._executor, None
        if executor:
            executor.shutdown(kill_workers=True)


def _start_worker(parent: int) -> None:
    """Make a new worker ignore Ctrl-C, which the parent handles, and exit when the parent does."""

    def exit_with_parent() -> None:
        with suppress(psutil.NoSuchProcess):
            process = psutil.Process(parent)
            while process.is_running() and process.status() != psutil.STATUS_ZOMBIE:
                time.sleep(1)
        os._exit(0)

    signal.signal(signal.SIGINT, signal.SIG_IGN)
    threading.Thread(target=exit_with_parent, daemon=True).start()


@contextmanager
def _ctrl_c_blocked() -> Iterator[None]:
    """Block SIGINT. A new worker inherits the block, so Ctrl-C cannot interrupt its imports."""
    if not hasattr(signal, "pthread_sigmask"):
        yield
        return
    resource_tracker.ensure_running()  # Starting the tracker later would unblock the signal.
    before = signal.pthread_sigmask(signal.SIG_BLOCK, [signal.SIGINT])
    try:
        yield
    finally:
        signal.pthread_sigmask(signal.SIG_SETMASK, before)


class DaskCluster(Executor):
    """The workers of a Dask client. Dask itself gives a dead worker's tasks to another."""

    def __init__(self, client: Any) -> None:
        self._client, self._executor = client, client.get_executor(pure=False)
        self._had_workers = True

    @property
    def size(self) -> int:
        self._check_connection()
        try:
            threads: int = sum(self._client.nthreads().values())
        except (OSError, RuntimeError, CancelledError):
            raise LifeError(_CONNECTION_LOST) from None
        # Having no workers is not an error: a cluster may start them only once it has work.
        if self._had_workers and not threads:
            logging.getLogger("lifegame").warning(_NO_WORKERS)
        self._had_workers = bool(threads)
        return max(1, threads)

    def submit(self, work: Callable[..., T], *arguments: Any) -> Future[T]:
        self._check_connection()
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
        """Cancel the unfinished work, and leave the client open."""
        self._executor.shutdown(wait=False)

    def _check_connection(self) -> None:
        if self._client.status != "running":
            raise LifeError(_CONNECTION_LOST)


@contextmanager
def executor_for(workers: int, scheduler: Any) -> Iterator[Executor]:
    """An executor on the Dask scheduler if there is one, or else on `workers` local processes.

    `scheduler` is None, an address, or a Dask client. A client that is given is left open.
    """
    with ExitStack() as stack:
        if isinstance(scheduler, str):
            scheduler = stack.enter_context(_connected(scheduler))
            # A lost connection is reported in one line, so Dask's own long log is silenced.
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
