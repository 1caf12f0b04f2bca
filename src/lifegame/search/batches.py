"""Sharing a long search out in batches, taking their results in order, and keeping checkpoints."""

import json
import logging
import time
from collections import deque
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import Future, wait
from contextlib import contextmanager
from pathlib import Path
from typing import Any, TypeVar

from pydantic import BaseModel, ValidationError

from lifegame.errors import FileError, FormatError, LifeError
from lifegame.search.workers import Executor, InProcess
from lifegame.util import memory
from lifegame.util.integers import as_integer
from lifegame.util.threads import thread_count

Item = TypeVar("Item")
Result = TypeVar("Result")
Saved = TypeVar("Saved", bound=BaseModel)
Progress = Callable[[int], None]
_BATCH_SECONDS, _WORTH_A_POOL_SECONDS, _CHECKPOINT_SECONDS = 0.25, 1.5, 3
_WORKER_BYTES = 200 * 10**6
_MAX_CHECKPOINT_BYTES = 10**9


def worker_count(workers: int | None, job_bytes: int = 0) -> int:
    """A user's number of processes, checked. By default one for each core, as memory allows."""
    if workers is None:
        workers = thread_count(max(1, memory.available() // (_WORKER_BYTES + job_bytes)))
    workers = as_integer(workers, "the number of workers", 1)
    if workers > 4 * thread_count(None) + 4:
        raise LifeError(f"{workers:,} workers are too many for {thread_count(None)} cores")
    return workers


def timed(work: Callable[[Item], Result], batch: Item) -> tuple[Result, float]:
    """The result of some work, and the seconds that it took."""
    began = time.perf_counter()
    return work(batch), time.perf_counter() - began


def results_in_order(
    work: Callable[[Any], Result],
    items: Sequence[Any],
    executor: Executor,
    may_run_here: bool,
    seconds_each: float,
    first_size: int,
    largest: int,
) -> Iterator[Result]:
    """The results of the work on these items, in slices that each take a moment.

    `seconds_each` is a first estimate. With `may_run_here`, a job that is too short to repay
    starting workers runs in this process.
    """
    if may_run_here and seconds_each * len(items) < _WORTH_A_POOL_SECONDS:
        executor = InProcess()
    size, under_way = first_size, deque[tuple[Sequence[Any], Future[tuple[Result, float]]]]()
    while items or under_way:
        # Results are taken in order, so many batches are queued: a slow one then idles no worker.
        workers = executor.size
        while items and len(under_way) <= 6 * workers:
            share = len(items) // (2 * workers) + 1 if workers else size
            batch, items = items[: min(size, share)], items[min(size, share) :]
            under_way.append((batch, executor.submit(timed, work, batch)))
        batch, future = under_way[0]
        if not wait([future], timeout=1).done:
            continue
        if not (finished := executor.result(future)):
            under_way[0] = batch, executor.submit(timed, work, batch)
            continue
        under_way.popleft()
        result, seconds = finished
        seconds_each = 0.7 * seconds_each + 0.3 * seconds / len(batch)
        size = max(1, min(int(_BATCH_SECONDS / seconds_each), 4 * size, largest))
        yield result


@contextmanager
def checkpoints(path: Path | None, write: Callable[[Path], None]) -> Iterator[Callable[[], None]]:
    """A function to call after each batch. It writes every few seconds, as the block's end does."""
    saved_at, last_problem = time.monotonic(), ""

    def save() -> None:
        """A failure is only logged, because stopping the search would lose more work."""
        nonlocal saved_at, last_problem
        try:
            if path:
                write(path)
            last_problem = ""
        except FileError as error:
            if str(error) != last_problem:
                logging.getLogger("lifegame").warning("lifegame: no checkpoint is kept: %s", error)
            last_problem = str(error)
        saved_at = time.monotonic()

    def save_if_due() -> None:
        if time.monotonic() > saved_at + _CHECKPOINT_SECONDS:
            save()

    try:
        yield save_if_due
    finally:
        save()


def read_checkpoint(path: Path, model: type[Saved]) -> Saved | None:
    """The checkpoint in a file, or None if there is no such file yet.

    Its `format` and `version` must be the model's defaults.
    """
    format, version = (model.model_fields[name].default for name in ("format", "version"))
    try:
        is_small = path.stat().st_size < _MAX_CHECKPOINT_BYTES
        content = json.loads(path.read_bytes()) if is_small else None
    except FileNotFoundError:
        return None
    except OSError as error:
        raise FileError(f"cannot read {path}: {error.strerror}") from None
    except (ValueError, RecursionError):
        content = None
    if not (isinstance(content, dict) and content.get("format") == format):
        problem = f"{path} is not a {format.split()[-1]}'s checkpoint, or it is damaged"
        raise FormatError(f"{problem}: use another file")
    if content.get("version") != version:
        raise FormatError(f"{path} is a checkpoint of a later version of lifegame")
    try:
        return model.model_validate(content)
    except ValidationError as error:
        raise FormatError(f"{path} is damaged, at {error.errors()[0]['loc'][0]!r}") from None
