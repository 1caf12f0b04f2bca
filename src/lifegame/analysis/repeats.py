"""Finding that a world is as it was before, perhaps moved."""

from bisect import bisect_left
from collections.abc import Callable
from copy import copy
from typing import NamedTuple

from lifegame.patterns import Pattern
from lifegame.space.geometry import Rect
from lifegame.worlds.world import World

_MAX_CELLS_STEPPED = 2 * 10**8


class Repeat(NamedTuple):
    """After `period` generations the cells are the same again, moved by (dx, dy)."""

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
    """Finds a cycle in the generations that it is shown, by Brent's method.

    Each generation is compared with the first, and with a landmark that moves up at growing
    distances. If it is shown only some generations, it finds a multiple of the period.
    """

    def __init__(self, world: World) -> None:
        self._dynamics = world.dynamics
        self._first = self._latest = _landmark(world)
        self._looks, self._looks_between_moves = 0, 2

    def look(self, world: World, population: int) -> Repeat | None:
        """The repeat that this generation completes, if it completes one."""
        is_moved = self._latest is not self._first
        for landmark in (self._latest, self._first) if is_moved else (self._first,):
            if population == landmark.population and (repeat := self._repeat_of(landmark, world)):
                return repeat
        self._looks += 1
        if self._looks >= self._looks_between_moves:
            self._latest, self._looks = _landmark(world), 0
            self._looks_between_moves += self._looks_between_moves // 2
        return None

    def _repeat_of(self, landmark: _Landmark, world: World) -> Repeat | None:
        earlier, period = landmark.pattern, world.generation - landmark.pattern.generation
        # The app may show one generation twice.
        if period <= 0 or period % self._dynamics.schedule.period:
            return None
        # In a random order, only a world that does not change at all is sure to go on so.
        if period > 1 and not self._dynamics.is_deterministic:
            return None
        area = _area(world)
        if area.size != landmark.area.size or world.background != earlier.background:
            return None
        dx, dy = area.x - landmark.area.x, area.y - landmark.area.y
        is_same = earlier.shift(dx, dy) == world.snapshot()
        return Repeat(earlier.generation, period, dx, dy) if is_same else None


def find_repeat(world: World, generations: int) -> Repeat | None:
    """The world's cycle and its very first generation, if it closes within so many generations.

    It gives up sooner on a large world, so that it never takes long.
    """
    if not world.dynamics.is_deterministic:
        return None
    probe, finder, cells_left = copy(world), RepeatFinder(world), _MAX_CELLS_STEPPED
    for elapsed in range(1, 2 * generations + 1):
        if (cells_left := cells_left - _area(probe).area) < 0:
            break
        if repeat := finder.look(probe.advance(), probe.population):
            start = first_in_cycle(world, repeat).generation
            is_in_time = start + repeat.period <= world.generation + generations
            return repeat._replace(start=start) if is_in_time else None
        if elapsed == generations:  # A cycle that is in time has begun by now.
            finder = RepeatFinder(probe)
    return None


def first_in_cycle(start: World, repeat: Repeat) -> World:
    """The world in the first generation of the cycle that it is known to reach."""

    def is_in_cycle(world: World) -> bool:
        later = copy(world).advance(repeat.period)
        is_back = world.snapshot().shift(repeat.dx, repeat.dy) == later.snapshot()
        return is_back and world.background == later.background

    return first_when(is_in_cycle, start, repeat.start)


def first_when(holds: Callable[[World], bool], start: World, latest: int) -> World:
    """The world in a generation in which something begins to hold, as it does by `latest`."""
    before = start

    def holds_at(generation: int) -> bool:
        nonlocal before
        if not (found := holds(world := advanced_to(copy(before), generation))):
            before = world
        return found

    if holds(start):
        return start
    later = range(start.generation + 1, latest)
    first = later.start + bisect_left(later, True, key=holds_at)
    return advanced_to(copy(before), first)


def advanced_to(world: World, generation: int) -> World:
    return world.advance(generation - world.generation)


def _landmark(world: World) -> _Landmark:
    return _Landmark(world.snapshot(), world.population, _area(world))


def _area(world: World) -> Rect:
    """The cells' bounds, stretched to the board's edges: a repeat moves only where it has none."""
    return world.board.span(world.bounds)
