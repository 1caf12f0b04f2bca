"""`census`: sharing the soups out in batches, and adding their tallies up in order."""

from collections.abc import Iterator
from functools import partial
from pathlib import Path
from typing import Any

from lifegame.errors import LifeError, RuleError
from lifegame.rules import LIFE, RuleLike, as_rule
from lifegame.search import batches
from lifegame.search.batches import Progress
from lifegame.search.census import USUAL_GENERATIONS, USUAL_SIZE, USUAL_SYMMETRY
from lifegame.search.census import checkpoint as checkpoints
from lifegame.search.census.result import Census, finds_of
from lifegame.search.census.soups import CensusSettings
from lifegame.search.census.tally import EXPLODES, Tally
from lifegame.search.workers import Executor, executor_for
from lifegame.util import atomic
from lifegame.util.integers import as_integer, new_seed
from lifegame.util.paths import FilePath, as_path

MAX_SOUPS = 10**15
_TRIAL_SOUPS, _TRIAL_EXPLOSIONS = 16, 5
_LARGEST_BATCH_CELLS = 1 << 21
_LISTED_LONGEST = 10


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
        rule: Any rule of range 1 with two states, or a Generations rule. By default B3/S23.
        size: The side of a soup, up to 256. About half of its cells are alive.
        symmetry: The soups' symmetry, by its name in Catagolue, such as "C2_4" or "D8_1". Most
            symmetries double the side. The C2 soups have twice the cells of Catagolue's.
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
    workers = batches.worker_count(workers)
    tally = _resumed(settings, soups, path) if path else Tally()
    progress(tally.soups)

    def write(path: Path) -> None:
        if tally.soups:
            checkpoints.write(path, settings, tally)

    with executor_for(workers, scheduler) as executor, batches.checkpoints(path, write) as save:
        for batch in _batches(settings, range(tally.soups, soups), executor, scheduler is None):
            tally += batch
            progress(tally.soups)
            save()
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
    """The tallies of these soups in order, a batch at a time."""
    if not numbers:
        return
    trial, seconds = _trial(settings)
    if not numbers.start and len(numbers) >= trial.soups:
        yield trial
        numbers = numbers[trial.soups :]
    work, pace, largest = partial(_tally, settings), seconds / trial.soups, _largest_batch(settings)
    yield from batches.results_in_order(
        work, numbers, executor, may_run_here, pace, trial.soups, largest
    )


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
        one, seconds = batches.timed(partial(_tally, settings), range(number, number + 1))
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


def _tally(settings: CensusSettings, numbers: range) -> Tally:
    from lifegame.search.census.worker import tally_of_soups

    return tally_of_soups(settings, numbers)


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
