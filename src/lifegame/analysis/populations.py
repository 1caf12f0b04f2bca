"""Population over time, for each state."""

from collections.abc import Callable
from copy import copy
from dataclasses import dataclass, field

from lifegame.patterns import Pattern
from lifegame.util.integers import as_integer
from lifegame.worlds.world import World

_EVERY_GENERATION_UP_TO, _SAMPLES = 100_000, 1000


@dataclass
class Populations:
    """The number of cells in each state over time, as `populations` returns it.

    `plot` draws it as a chart, and `save_populations` writes it to a file.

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

    def follow(
        self,
        world: World,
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
            counts = (
                world.snapshot().cells.populations(self.states)
                if self.states > 2
                else (world.population,)
            )
            self.counts.append(counts)
            self.generations.append(world.generation)
            if world.generation == goal:
                return
            world.advance(min(step, goal - world.generation), progress=progress)


def populations(start: World | Pattern, generations: int, step: int | None = None) -> Populations:
    """Run a pattern, and count its cells in each state over time.

    Args:
        start: A World or a Pattern. A World is copied, and does not advance.
        generations: How far to run it. The first and last generations are always counted.
        step: The generations between counts. By default 1, or a thousandth of a run that is
            longer than 100,000 generations.

    Returns:
        A Populations, with `generations`, `counts` by state, and `totals`.

    >>> history = lg.populations(lg.pattern("R-pentomino"), 4)
    >>> history.generations, history.totals
    ([0, 1, 2, 3, 4], [5, 6, 7, 9, 8])
    """
    world = copy(start) if isinstance(start, World) else World(start)
    history = Populations(world.rule.states)
    history.follow(world, generations, step)
    return history
