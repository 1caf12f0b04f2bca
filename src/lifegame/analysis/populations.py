"""Population over time, for each state."""

from collections.abc import Callable
from copy import copy
from dataclasses import dataclass, field

from lifegame.patterns import Pattern
from lifegame.util.integers import whole
from lifegame.worlds.world import World

_EVERY_GENERATION_UP_TO, _SAMPLES = 100_000, 1000


@dataclass
class Populations:
    """`counts[i][s - 1]` cells were in state s at `generations[i]`."""

    states: int
    generations: list[int] = field(default_factory=list)
    counts: list[tuple[int, ...]] = field(default_factory=list)

    @property
    def totals(self) -> list[int]:
        return list(map(sum, self.counts))

    def follow(
        self,
        world: World,
        generations: int,
        step: int | None,
        progress: Callable[[int], None] | None = None,
    ) -> None:
        """Advance the world, and count its cells now, after each step and at the end."""
        goal = world.generation + whole(generations, "the number of generations", 0)
        usual = 1 if generations <= _EVERY_GENERATION_UP_TO else -(-generations // _SAMPLES)
        step = usual if step is None else whole(step, "the step", 1)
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
    """The counts over so many generations; a world that is given stays as it is.

    With no `step`, every generation is counted up to 100,000, and beyond that 1,000 of them.
    """
    world = copy(start) if isinstance(start, World) else World(start)
    history = Populations(world.rule.states)
    history.follow(world, generations, step)
    return history
