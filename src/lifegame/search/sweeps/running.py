"""`sweep`: sharing the rules out in batches, and keeping a checkpoint of those that are done."""

from collections.abc import Iterable, Iterator, Sequence
from functools import partial
from hashlib import sha256
from pathlib import Path
from typing import Annotated, Any

import numpy as np
from numpy.typing import ArrayLike, NDArray
from pydantic import BaseModel, Field

from lifegame.dynamics import Dynamics
from lifegame.engines.dense.groups import RULES_AT_ONCE
from lifegame.errors import BoardError, LifeError
from lifegame.patterns import Pattern, updates_of
from lifegame.rules import Rule, RuleFinder, RuleLike
from lifegame.search import batches
from lifegame.search.sweeps.result import Sweep
from lifegame.search.sweeps.rule_lists import Entry, RuleList, rule_of, rules_for_sweep
from lifegame.search.sweeps.worker import SweepSettings, measures_of
from lifegame.search.workers import Executor, executor_for
from lifegame.space.boards import Board
from lifegame.util import atomic, memory
from lifegame.util.integers import as_integer
from lifegame.util.paths import FilePath, as_path
from lifegame.worlds.arrays import wants_gpu
from lifegame.worlds.graph import GraphWorld
from lifegame.worlds.world import World, as_pattern

MAX_GENERATIONS = 10**9
_MAX_GROUPS_IN_BATCH = 64
_Count = Annotated[int, Field(ge=0, lt=2**63, strict=True)]


class Checkpoint(BaseModel):
    """The contents of a sweep's checkpoint file."""

    format: str = "lifegame sweep"
    version: int = 1
    fingerprint: str
    measures: list[tuple[_Count, _Count, _Count]]
    """The population, period and transient of the first rules."""


def sweep(
    rules: RuleLike | Iterable[RuleLike],
    start: World | Pattern | ArrayLike,
    generations: int,
    board: Board | str | None = None,
    *,
    alpha: float | None = None,
    noise: float | None = None,
    sample: int | None = None,
    seed: int | None = 1,
    engine: str = "auto",
    workers: int | None = None,
    scheduler: Any = None,
    checkpoint: FilePath | None = None,
    progress: batches.Progress | None = None,
) -> Sweep:
    """Run one start under many rules, and find what it becomes under each.

    Args:
        rules: A list of rules; a range of Life-like ones, such as "B3/S23..B3678/S0235678"; or
            "all", for the 262,144 Life-like rules. Rules of other families are slower.
        start: An array, a Pattern or a World.
        generations: How far to run it.
        board: A finite board. By default the pattern's own, or else a torus of its size.
        alpha, noise: As for a World, and by default the pattern's own. Every rule gets the same
            random numbers. Nothing then repeats, so all periods are 0.
        sample: Run only so many of the rules, chosen at random.
        seed: Fixes the sample and the chance, unless the pattern brings its own chance and seed.
            With None, each call differs.
        engine: "gpu" runs it on a GPU, in this process. That needs the `gpu` extra.
        workers, scheduler, checkpoint: As for `census`.
        progress: Called with the number of rules that are done.

    Returns:
        A Sweep, with `rules` and the arrays `population`, `period` and `transient`.

    >>> swept = lg.sweep("B3/S23..B36/S238", lg.pattern("glider"), 100, "torus:8x8")
    >>> swept.rules[1], swept.period.tolist()
    (Rule('B36/S23'), [32, 32, 32, 32])
    """
    listed = rules_for_sweep(rules, RuleFinder(), sample, seed)
    settings = settings_of(start, generations, board, alpha, noise, seed)
    path = None if checkpoint is None else as_path(checkpoint)
    return run_sweep(
        settings, listed, workers, scheduler, path, progress or (lambda _: None), engine
    )


def settings_of(
    start: World | Pattern | ArrayLike,
    generations: int,
    board: Board | str | None,
    alpha: float | None,
    noise: float | None,
    seed: int | None,
) -> SweepSettings:
    """A user's start, board and number of generations, checked."""
    if (generations := as_integer(generations, "the number of generations", 0)) > MAX_GENERATIONS:
        raise LifeError(f"the generations of a sweep are past the limit of {MAX_GENERATIONS:,}")
    if isinstance(start, GraphWorld):
        raise LifeError("a sweep runs on a board: for a graph, loop over world.replace(rule=rule)")
    given = start.snapshot() if isinstance(start, World) else as_pattern(start)
    if given.order != "synchronous":
        raise LifeError(f"a sweep updates all cells at once, and not in the {given.order} order")
    own = updates_of(given)
    updates = own._replace(seed=seed if own.seed is None else own.seed)
    updates = updates.changed(False, alpha=alpha, noise=noise)
    own_board = given.board if given.board and given.board.area else "torus"
    pattern = Pattern(given.cells, size=given.size).replace(board=board or own_board).placed()
    if not (pattern.board and pattern.board.area):
        raise BoardError("a sweep needs a finite board, such as torus:64x64")
    cells = pattern.to_numpy()
    settings = SweepSettings(cells, pattern.board, generations, given.generation, updates)
    memory.require(settings.working_bytes, f"a sweep on {settings.board}")
    return settings


def fingerprint(settings: SweepSettings, rules: RuleList) -> str:
    """A hash of all that decides the result."""
    sources = (each.transition.source for each in rules.entries if isinstance(each, Rule))
    when = f"{settings.generations} {settings.first_phase}"
    if settings.has_chance:
        when += f" {settings.generation} {tuple(settings.updates)}"
    parts = str(settings.board), when, *rules.spellings(), *sources
    return sha256(settings.start.tobytes() + "\n".join(parts).encode()).hexdigest()


def run_sweep(
    settings: SweepSettings,
    rules: RuleList,
    workers: int | None,
    scheduler: Any,
    path: Path | None,
    progress: batches.Progress,
    engine: str = "auto",
) -> Sweep:
    """Run a sweep with checked settings. `path` is its checkpoint; the rest is as in `sweep`."""
    _check_rules(settings, rules)
    if is_on_gpu := wants_gpu(engine):
        from lifegame.search.sweeps import on_gpu

        if scheduler is not None or workers not in (None, 1):
            raise LifeError("a sweep on the GPU runs in this process, with no workers or scheduler")
        if settings.has_chance:
            raise LifeError("a sweep on the GPU takes no alpha or noise")
        on_gpu.check_can_run(settings, rules.entries)
    workers = batches.worker_count(workers, settings.working_bytes)
    identity = fingerprint(settings, rules) if path else ""
    parts = [_resumed(path, identity, len(rules)) if path else np.zeros((0, 3), np.int64)]
    progress(done := len(parts[0]))

    def write(path: Path) -> None:
        saved = Checkpoint(fingerprint=identity, measures=np.concatenate(parts).tolist())
        with atomic.replacing(path) as file:
            file.write(saved.model_dump_json().encode())

    with executor_for(workers, scheduler) as executor, batches.checkpoints(path, write) as save:
        if is_on_gpu:
            measures = on_gpu.measures_in_batches(settings, rules.entries[done:])
        else:
            measures = _measures(settings, rules[done:], executor, scheduler is None)
        for part in measures:
            parts.append(part)
            progress(done := done + len(part))
            save()
    return Sweep(settings, rules, *np.concatenate(parts).T.copy())


def _check_rules(settings: SweepSettings, rules: RuleList) -> None:
    """Raise, before any is run, if a rule does not suit the start or the board."""
    top_state = int(settings.start.max())
    lifelike = [each for each in rules.entries if not isinstance(each, Rule)][:1]
    for rule in [*map(rule_of, lifelike), *(e for e in rules.entries if isinstance(e, Rule))]:
        rule.check_state(top_state)
        dynamics = Dynamics.of(rule.transition, settings.board, settings.updates)
        _ = dynamics.schedule  # It raises if they do not suit each other.


def _resumed(path: Path, identity: str, rules: int) -> NDArray[np.int64]:
    earlier = batches.read_checkpoint(path, Checkpoint)
    atomic.check_writable(path)
    if earlier and (earlier.fingerprint != identity or len(earlier.measures) > rules):
        problem = f"{path} is from a sweep with other rules, cells, board, generations or chance"
        raise LifeError(f"{problem}: use another file")
    return np.array(earlier.measures if earlier else [], np.int64).reshape(-1, 3)


def _measures(
    settings: SweepSettings, rules: RuleList, executor: Executor, may_run_here: bool
) -> Iterator[NDArray[np.int64]]:
    """The measures of the rules in order, a batch at a time."""
    if not rules:
        return
    can_share = not settings.has_chance and any(isinstance(e, int) for e in rules.entries)
    size = RULES_AT_ONCE if can_share else 1
    groups = [rules.entries[first : first + size] for first in range(0, len(rules), size)]
    # The first group runs here, which also compiles the kernels once for all the workers.
    trial, seconds = batches.timed(partial(measures_of, settings), groups[0])
    yield trial
    yield from batches.results_in_order(
        partial(_measures_of_groups, settings),
        groups[1:],
        executor,
        may_run_here,
        seconds,
        1,
        _MAX_GROUPS_IN_BATCH,
    )


def _measures_of_groups(
    settings: SweepSettings, groups: Sequence[list[Entry]]
) -> NDArray[np.int64]:
    return measures_of(settings, [entry for group in groups for entry in group])
