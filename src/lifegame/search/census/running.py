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
from lifegame.search.census import USUAL_GENERATIONS, USUAL_SIZE, USUAL_SYMMETRY
from lifegame.search.census import checkpoint as checkpoints
from lifegame.search.census.result import Census, finds_of
from lifegame.search.census.soups import CensusSettings
from lifegame.search.census.tally import EXPLODES, Tally
from lifegame.search.workers import Executor, InProcess, executor_for
from lifegame.util import atomic, memory
from lifegame.util.integers import as_integer, new_seed
from lifegame.util.paths import FilePath, as_path
from lifegame.util.threads import thread_count

MAX_SOUPS = 10**15
_TRIAL_SOUPS, _TRIAL_EXPLOSIONS = 16, 5
_BATCH_SECONDS, _LARGEST_BATCH_CELLS = 0.25, 1 << 21
_WORTH_A_POOL_SECONDS = 1.5
_CHECKPOINT_SECONDS = 3
_WORKER_BYTES = 200 * 10**6
_LISTED_LONGEST = 10

Progress = Callable[[int], None]


def census(
    soups: int,
    seed: int | None = None,
    rule: RuleLike | None = None,
    *,
    size: int = USUAL_SIZE,
    symmetry: str = USUAL_SYMMETRY,
    generations: int = USUAL_GENERATIONS,
    workers: int | None = None,
    scheduler: Any = None,
    checkpoint: FilePath | None = None,
    progress: Progress | None = None,
) -> Census:
    """Run random soups until they settle, and count the objects that they leave.

    Args:
        soups: How many soups to run, those already in the checkpoint included.
        seed: The number that fixes the soups' cells. By default the checkpoint's, or a new one.
        rule: Any rule of two states and range 1. By default B3/S23.
        size: The side of a soup, up to 256. About half of its cells are alive.
        symmetry: The soups' symmetry, by its name in Catagolue, such as "C2_4" or "D8_1". Most
            symmetries double the side.
        generations: The generation by which a soup must have settled to be counted.
        workers: How many processes to use. By default one for each core, as far as memory allows.
        scheduler: A Dask scheduler's address or a Dask client, to use instead of local processes.
        checkpoint: A file in which the count is saved every few seconds. If the file exists, the
            census goes on from it.
        progress: Called with the number of soups that are done.

    Returns:
        A Census, which is the same whatever the workers or the scheduler.

    >>> result = lg.census(100, seed=1)
    >>> sorted(find.name for find in result.finds[:2])
    ['blinker', 'block']
    >>> rarest = result.finds[-1]
    >>> rarest.apgcode in lg.identify(result.soup(rarest.soup)).objects
    True
    """
    path = None if checkpoint is None else as_path(checkpoint)
    settings = settings_of(rule, given_or_saved_seed(seed, path), size, symmetry, generations)
    return run_census(settings, soups, workers, scheduler, path, progress or (lambda _: None))


def given_or_saved_seed(seed: int | None, checkpoint: Path | None) -> int | None:
    """The seed that is given, or else the checkpoint's, or None if there is neither."""
    if seed is None and checkpoint and (saved := checkpoints.read(checkpoint)):
        return saved.seed
    return seed


def settings_of(
    rule: RuleLike | None, seed: int | None, size: int, symmetry: str, generations: int
) -> CensusSettings:
    """A user's settings, checked. The rule defaults to Life, and the seed to a new one."""
    return CensusSettings(
        LIFE if rule is None else as_rule(rule),
        new_seed() if seed is None else as_integer(seed, "the seed", 0),
        as_integer(size, "the soups' size", 1),
        str(symmetry).capitalize(),
        as_integer(generations, "the number of generations", 1),
    )


def run_census(
    settings: CensusSettings,
    soups: int,
    workers: int | None,
    scheduler: Any,
    path: Path | None,
    progress: Progress,
) -> Census:
    """Run a census with checked settings. `path` is its checkpoint; the rest is as in `census`."""
    soups = as_integer(soups, "the number of soups", 1)
    if soups > MAX_SOUPS:
        raise LifeError("the number of soups is past the limit of 10^15")
    if workers is None:
        workers = thread_count(max(1, memory.available() // _WORKER_BYTES))
    workers = as_integer(workers, "the number of workers", 1)
    if workers > 4 * thread_count(None) + 4:
        raise LifeError(f"{workers:,} workers are too many for {thread_count(None)} cores")
    tally = _resumed(settings, soups, path) if path else Tally()
    progress(tally.soups)
    saved_at, last_problem = time.monotonic(), ""

    def save_checkpoint(path: Path) -> None:
        """A failure is only logged, because stopping the census would lose more work."""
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
                    save_checkpoint(path)
        finally:
            if path and tally.soups:
                save_checkpoint(path)
    finds = finds_of(settings, tally.counts, tally.first_soups)
    unsettled = dict(sorted(tally.unsettled.items()))
    return Census(settings, soups, finds, _exact_longest(settings, tally), unsettled)


def _resumed(settings: CensusSettings, soups: int, path: Path) -> Tally:
    earlier = checkpoints.read(path)
    atomic.check_writable(path)
    tally = earlier.tally_for(settings, path) if earlier else Tally()
    if tally.soups > soups:
        raise LifeError(f"{path} has counted {tally.soups:,} soups already: ask for at least that")
    return tally


def _batches(
    settings: CensusSettings, numbers: range, executor: Executor, may_run_here: bool
) -> Iterator[Tally]:
    """The tallies of these soups in order, in batches that each take about `_BATCH_SECONDS`.

    With `may_run_here`, a census that is too short to repay starting workers runs in this process.
    """
    if not numbers:
        return
    trial, seconds = _trial(settings)
    if not numbers.start and len(numbers) >= trial.soups:
        yield trial
        numbers = numbers[trial.soups :]
    seconds_per_soup, size, largest = seconds / trial.soups, trial.soups, _largest_batch(settings)
    if may_run_here and seconds_per_soup * len(numbers) < _WORTH_A_POOL_SECONDS:
        executor = InProcess()
    under_way = deque[tuple[range, Future[tuple[Tally, float]]]]()
    while numbers or under_way:
        # Results are taken in order, so many batches are queued: a slow one then idles no worker.
        workers = executor.size
        while numbers and len(under_way) <= 6 * workers:
            share = len(numbers) // (2 * workers) + 1 if workers else size
            batch, numbers = numbers[: min(size, share)], numbers[min(size, share) :]
            under_way.append((batch, executor.submit(_timed_tally, settings, batch)))
        batch, future = under_way[0]
        if not wait([future], timeout=1).done:
            continue
        if not (result := executor.result(future)):
            under_way[0] = batch, executor.submit(_timed_tally, settings, batch)
            continue
        under_way.popleft()
        tally, seconds = result
        seconds_per_soup = 0.7 * seconds_per_soup + 0.3 * seconds / len(batch)
        size = max(1, min(int(_BATCH_SECONDS / seconds_per_soup), 4 * size, largest))
        yield tally


def _largest_batch(settings: CensusSettings) -> int:
    return max(1, _LARGEST_BATCH_CELLS // max(settings.size, 16) ** 2)


def _trial(settings: CensusSettings) -> tuple[Tally, float]:
    """The tally of the first soups, and an estimate of the seconds that as many more will take.

    They are run one by one, and RuleError is raised if too many explode. Running them here also
    compiles the engine once for all the workers.
    """
    # Under a short limit, a soup that is undecided says nothing about the rule.
    is_long_limit = settings.generations >= USUAL_GENERATIONS
    explosive_fates = (EXPLODES, "undecided") if is_long_limit else (EXPLODES,)
    tally, durations = Tally(), list[float]()
    for number in range(_TRIAL_SOUPS):
        one, seconds = _timed_tally(settings, range(number, number + 1))
        tally += one
        durations.append(seconds)
        exploded = sum(fate.startswith(explosive_fates) for fate in tally.unsettled.values())
        if exploded >= _TRIAL_EXPLOSIONS:
            raise RuleError(
                f"{settings.rule.label} is explosive: {exploded} of the first {tally.soups} soups "
                "kept growing or never settled, so there is little ash to count"
            )
    # The first soups also pay for compiling and for empty caches, so the mean would be too high.
    lower_quartile = sorted(durations)[len(durations) // 4]
    return tally, lower_quartile * len(durations)


def _timed_tally(settings: CensusSettings, numbers: range) -> tuple[Tally, float]:
    from lifegame.search.census.worker import tally_of_soups

    began = time.perf_counter()
    return tally_of_soups(settings, numbers), time.perf_counter() - began


def _exact_longest(settings: CensusSettings, tally: Tally) -> dict[int, int]:
    """The longest-lived soups and their exact lifespans.

    Workers measure a lifespan only to about 12 generations, so every soup within twice that of a
    place in the list is run again.
    """
    from lifegame.search.census.worker import exact_lifespan
    from lifegame.search.census.workspace import STRIDE

    least = tally.longest[:_LISTED_LONGEST][-1][1] - 2 * STRIDE if tally.longest else 0
    lives = [
        (soup, exact_lifespan(settings, soup, about))
        for soup, about in tally.longest
        if about >= least
    ]
    return dict(sorted(lives, key=lambda life: (-life[1], life[0]))[:_LISTED_LONGEST])
