"""Finding that a world is as it was before, perhaps moved."""

from copy import copy
from typing import NamedTuple

from lifegame.patterns import Pattern
from lifegame.space.geometry import Rect
from lifegame.worlds.world import World

_CELL_BUDGET = 10**8


class Repeat(NamedTuple):
    start: int
    """A generation in the cycle."""
    period: int
    dx: int
    dy: int


class _Landmark(NamedTuple):
    pattern: Pattern
    population: int
    area: Rect


class RepeatFinder:
    """Brent's method: each generation is compared with the first, and with a landmark that moves up
    at growing distances. Shown only some generations, it finds a multiple of the period.
    """

    def __init__(self, world: World) -> None:
        self._landmarks, self._looks, self._patience = [_landmark(world)], 0, 2
        self._grain = 1 if world.board.area else len(world.rule.transition.unbounded_phases())

    def look(self, world: World, population: int) -> Repeat | None:
        for pattern, known_population, area in self._landmarks[::-1]:
            period = world.generation - pattern.generation
            # In a random order, only what does not change at all is sure to go on so.
            is_possible = period % self._grain == 0 and (period == 1 or world.order != "random")
            is_possible &= period > 0  # The app may show it one generation twice.
            if population == known_population and is_possible:
                now = _area(world)
                if now.size == area.size and world.background == pattern.background:
                    dx, dy = now.x - area.x, now.y - area.y
                    if pattern.shift(dx, dy) == world.snapshot():
                        return Repeat(pattern.generation, period, dx, dy)
        self._looks += 1
        if self._looks >= self._patience:
            self._landmarks[1:], self._looks = [_landmark(world)], 0
            self._patience += self._patience // 2
        return None


def _landmark(world: World) -> _Landmark:
    return _Landmark(world.snapshot(), world.population, _area(world))


def _area(world: World) -> Rect:
    """Only an endless board can be moved along."""
    return world.board.span(world.bounds)


def find_repeat(world: World, generations: int, cell_budget: int = _CELL_BUDGET) -> Repeat | None:
    """The world's cycle, if it closes within so many generations and cells read."""
    if world.order == "random":
        return None
    probe, seen = copy(world), dict[int, tuple[int, int, int]]()
    phases = 1 if world.board.area else len(world.rule.transition.unbounded_phases())
    for elapsed in range(generations + 1):
        area = probe.board.span(probe.bounds)  # Only an endless board can be moved along.
        if (cell_budget := cell_budget - area.area) < 0:
            break
        key = hash(
            (area.size, probe.generation % phases, probe.background, probe.to_numpy(area).tobytes())
        )
        start, x, y = seen.setdefault(key, (elapsed, area.x, area.y))
        if start < elapsed:
            repeat = Repeat(start, elapsed - start, area.x - x, area.y - y)
            if (
                copy(world).advance(start).snapshot().shift(repeat.dx, repeat.dy)
                == probe.snapshot()
            ):
                return repeat
        probe.advance()
    return None
