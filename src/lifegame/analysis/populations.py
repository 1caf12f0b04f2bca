"""Population over time, for each state."""

from collections.abc import Callable, Iterator
from copy import copy
from dataclasses import dataclass, field

import numpy as np

from lifegame.patterns import Pattern
from lifegame.util.integers import as_integer
from lifegame.worlds.graph import GraphWorld
from lifegame.worlds.world import World

_EVERY_GENERATION_UP_TO, _SAMPLES = 100_000, 1000


@dataclass
class Populations:
    """The number of cells in each state over time, as `populations` returns it.

    `plot` draws it as a chart, `save_populations` writes it, and `pandas.DataFrame` takes it.

    Attributes:
        states: How many states the rule has, the dead state included.
        generations: The generations in which the cells were counted.
        counts: A tuple for each of those generations, with a count for each state from 1 up.
            So `counts[i][s - 1]` cells were in state s at `generations[i]`.
    """

    states: int
    generations: list[int] = field(default_factory=list)
    counts: list[tuple[int, ...]] = field(default_factory=list)

    @property
    def totals(self) -> list[int]:
        """The population in each of `generations`: the cells of all states but the dead one."""
        return list(map(sum, self.counts))

    def __iter__(self) -> Iterator[dict[str, int]]:
        """A row for each count, which is what `pandas.DataFrame` takes."""
        for generation, counts in zip(self.generations, self.counts, strict=False):
            by_state = {f"state_{state}": count for state, count in enumerate(counts, start=1)}
            yield {"generation": generation, "population": sum(counts), **by_state}

    def follow(
        self,
        world: World | GraphWorld,
        generations: int,
        step: int | None,
        progress: Callable[[int], None] | None = None,
    ) -> None:
        """Advance the world itself by `generations`, and add its counts to these.

        The cells are counted at the start, every `step` generations, and at the end. A `step` of
        None is chosen as in `populations`. `progress` is called with the world's generation.
        """
        goal = world.generation + as_integer(generations, "the number of generations", 0)
        usual = 1 if generations <= _EVERY_GENERATION_UP_TO else -(-generations // _SAMPLES)
        step = usual if step is None else as_integer(step, "the step", 1)
        while True:
            self.counts.append(self._counts_in(world))
            self.generations.append(world.generation)
            if world.generation == goal:
                return
            world.advance(min(step, goal - world.generation), progress=progress)

    def _counts_in(self, world: World | GraphWorld) -> tuple[int, ...]:
        if self.states == 2:
            return (world.population,)
        if isinstance(world, World):
            return world.snapshot().cells.populations(self.states)
        return tuple(np.bincount(world.to_numpy(), minlength=self.states)[1:].tolist())


def populations(
    start: World | GraphWorld | Pattern, generations: int, step: int | None = None
) -> Populations:
    """Run a pattern, and count its cells in each state over time.

    Args:
        start: A World, a GraphWorld or a Pattern. A world is copied, and does not advance.
        generations: How far to run it. The first and last generations are always counted.
        step: The generations between counts. By default 1, or a thousandth of a run that is
            longer than 100,000 generations.

    Returns:
        A Populations, with `generations`, `counts` by state, and `totals`.

    >>> history = lg.populations(lg.pattern("R-pentomino"), 4)
    >>> history.generations, history.totals
    ([0, 1, 2, 3, 4], [5, 6, 7, 9, 8])
    """
    world = copy(start) if isinstance(start, World | GraphWorld) else World(start)
    history = Populations(world.rule.states)
    history.follow(world, generations, step)
    return history
