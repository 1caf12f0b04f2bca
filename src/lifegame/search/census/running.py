"""`census`: sharing the soups out in batches, and adding their tallies up in order."""

import logging
import time
from collections import deque
from collections.abc import Callable, Iterator
from concurrent.futures import Future, wait
from pathlib import Path
from typing import Any

from lifegame.errors import FileError, LifeError, RuleError
from lifegame.rules import LIFE, RuleLike, as_rule
from lifegame.search.census import checkpoint as checkpoints
from lifegame.search.census.result import Census, finds_of
from lifegame.search.census.soups import CensusSettings
from lifegame.search.census.tally import EXPLODES, Tally
from lifegame.search.workers import Executor, InProcess, executor_for
from lifegame.util import atomic, memory
from lifegame.util.integers import new_seed, whole
from lifegame.util.paths import FilePath, as_path
from lifegame.util.threads import thread_count

USUAL_GENERATIONS = 30_000
MAX_SOUPS = 10**15
_TRIAL_SOUPS, _TRIAL_EXPLOSIONS = 16, 5
_BATCH_SECONDS, _LARGEST_BATCH_CELLS = 0.25, 1 << 21
_WORTH_A_POOL_SECONDS = 1.5
_CHECKPOINT_SECONDS = 3
_WORKER_BYTES = 200 * 10**6
_LONGEST = 10

Progress = Callable[[int], None]


def census(
    soups: int,
    seed: int | None = None,
    rule: RuleLike | None = None,
    *,
    size: int = 16,
    symmetry: str = "C1",
    generations: int = USUAL_GENERATIONS,
    workers: int | None = None,
    scheduler: Any = None,
    checkpoint: FilePath | None = None,
    progress: Progress | None = None,
) -> Census:
    """Run so many random soups until they settle, and count the objects that they leave.

    It uses every core, or so many `workers`, or a Dask `scheduler`: an address or a client. The
    result is the same for each. A `checkpoint` file is kept up to date, and a census goes on from
    it. `progress` is told how many soups are done.
    """
    path = None if checkpoint is None else as_path(checkpoint)
    if seed is None:
        earlier = path and checkpoints.read(path)
        seed = earlier.seed if earlier else new_seed()
    settings = settings_of(rule, seed, size, symmetry, generations)
    return run_census(settings, soups, workers, scheduler, path, progress or (lambda _: None))


def settings_of(
    rule: RuleLike | None, seed: int, size: int, symmetry: str, generations: int
) -> CensusSettings:
    return CensusSettings(
        LIFE if rule is None else as_rule(rule),
        whole(seed, "the seed", 0),
        whole(size, "the soups' size", 1),
        str(symmetry).capitalize(),
        whole(generations, "the number of generations", 1),
    )


def run_census(
    settings: CensusSettings,
    soups: int,
    workers: int | None,
    scheduler: Any,
    path: Path | None,
    progress: Progress,
) -> Census:
    if (soups := whole(soups, "the number of soups", 1)) > MAX_SOUPS:
        raise LifeError("the number of soups is past the limit of 10^15")
    if workers is None:
        workers = thread_count(max(1, memory.available() // _WORKER_BYTES))
    if (workers := whole(workers, "the number of workers", 1)) > 4 * thread_count(None) + 4:
        raise LifeError(f"{workers:,} workers are too many for {thread_count(None)} cores")
    tally = _resumed(settings, soups, path) if path else Tally()
    progress(tally.soups)
    saved_at, last_problem = time.monotonic(), ""

    def keep(path: Path) -> None:
        """The soups are worth more than their checkpoint, so a failure is only reported."""
        nonlocal saved_at, last_problem
        try:
            checkpoints.write(path, settings, tally)
            last_problem = ""
        except FileError as error:
            if str(error) != last_problem:
                logging.getLogger("lifegame").warning("lifegame: no checkpoint is kept: %s", error)
            last_problem = str(error)
        saved_at = time.monotonic()

    with executor_for(workers, scheduler) as executor:
        try:
            for batch in _batches(settings, range(tally.soups, soups), executor, scheduler is None):
                tally += batch
                progress(tally.soups)
                if path and time.monotonic() > saved_at + _CHECKPOINT_SECONDS:
                    keep(path)
        finally:
            if path and tally.soups:
                keep(path)
    finds = finds_of(settings, tally.counts, tally.first_soups)
    return Census(
        settings, soups, finds, _longest(settings, tally), dict(sorted(tally.unsettled.items()))
    )


def _resumed(settings: CensusSettings, soups: int, path: Path) -> Tally:
    earlier = checkpoints.read(path)
    atomic.check_writable(path)
    tally = earlier.tally_for(settings, path) if earlier else Tally()
    if tally.soups > soups:
        raise LifeError(f"{path} has counted {tally.soups:,} soups already: ask for at least that")
    return tally


def _batches(
    settings: CensusSettings, numbers: range, executor: Executor, may_stay: bool
) -> Iterator[Tally]:
    """The tallies of the soups in order, in batches that each take a moment."""
    if not numbers:
        return
    trial, seconds = _trial(settings)
    if not numbers.start and len(numbers) >= trial.soups:
        yield trial
        numbers = numbers[trial.soups :]
    pace, size = seconds / trial.soups, trial.soups
    if may_stay and pace * len(numbers) < _WORTH_A_POOL_SECONDS:
        executor = InProcess()
    under_way, largest = (
        deque[tuple[range, Future[tuple[Tally, float]]]](),
        _largest_batch(settings),
    )
    while numbers or under_way:
        # Plenty wait their turn, so that one slow batch leaves nobody idle.
        workers = executor.size
        while numbers and len(under_way) <= 6 * workers:
            share = len(numbers) // (2 * workers) + 1 if workers else size
            batch, numbers = numbers[: min(size, share)], numbers[min(size, share) :]
            under_way.append((batch, executor.submit(_timed_sift, settings, batch)))
        batch, future = under_way[0]
        if not wait([future], timeout=1).done:
            continue
        if not (result := executor.result(future)):
            under_way[0] = batch, executor.submit(_timed_sift, settings, batch)
            continue
        under_way.popleft()
        pace = 0.7 * pace + 0.3 * result[1] / len(batch)
        size = max(1, min(int(_BATCH_SECONDS / pace), 4 * size, largest))
        yield result[0]


def _largest_batch(settings: CensusSettings) -> int:
    return max(1, _LARGEST_BATCH_CELLS // max(settings.size, 16) ** 2)


def _trial(settings: CensusSettings) -> tuple[Tally, float]:
    """The first soups, one by one. That also compiles the engine once for all the workers."""
    tally, laps = Tally(), list[float]()
    for number in range(_TRIAL_SOUPS):
        one, seconds = _timed_sift(settings, range(number, number + 1))
        tally, laps = tally + one, [*laps, seconds]
        # Under a short limit, a soup that is undecided says nothing about the rule.
        wild = (EXPLODES, "undecided") if settings.generations >= USUAL_GENERATIONS else EXPLODES
        exploded = sum(fate.startswith(wild) for fate in tally.unsettled.values())
        if exploded >= _TRIAL_EXPLOSIONS:
            raise RuleError(
                f"{settings.rule.label} is explosive: {exploded} of the first {tally.soups} soups "
                "kept growing or never settled, so there is little ash to count"
            )
    return tally, sorted(laps)[len(laps) // 4] * len(laps)


def _timed_sift(settings: CensusSettings, numbers: range) -> tuple[Tally, float]:
    from lifegame.search.census.worker import sift

    began = time.perf_counter()
    return sift(settings, numbers), time.perf_counter() - began


def _longest(settings: CensusSettings, tally: Tally) -> dict[int, int]:
    """The workers know a lifespan to a dozen generations; the longest are now found exactly."""
    from lifegame.search.census.worker import exact_lifespan

    least = tally.longest[:_LONGEST][-1][1] - 24 if tally.longest else 0
    lives = [
        (soup, exact_lifespan(settings, soup, about))
        for soup, about in tally.longest
        if about >= least
    ]
    return dict(sorted(lives, key=lambda life: (-life[1], life[0]))[:_LONGEST])
