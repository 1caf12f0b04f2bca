"""Cycle detection: finding that a world has the same cells as earlier, perhaps moved."""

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


class _Reference(NamedTuple):
    """An earlier generation, with which later ones are compared."""

    pattern: Pattern
    population: int
    area: Rect


class RepeatFinder:
    """Finds a cycle in the generations that it is shown, by Brent's method.

    Each generation is compared with the first, and with a later one that is replaced at growing
    intervals. If some generations are left out, the period found can be a multiple of the true one.
    """

    def __init__(self, world: World) -> None:
        self._dynamics = world.dynamics
        self._first = self._latest = _reference_of(world)
        self._compared, self._interval = 0, 2

    def observe(self, world: World, population: int) -> Repeat | None:
        """The repeat that this generation completes, if it completes one."""
        references = (self._first,) if self._latest is self._first else (self._latest, self._first)
        for reference in references:
            if population == reference.population and (repeat := self._repeat_of(reference, world)):
                return repeat
        self._compared += 1
        if self._compared >= self._interval:
            self._latest, self._compared = _reference_of(world), 0
            self._interval += self._interval // 2
        return None

    def _repeat_of(self, reference: _Reference, world: World) -> Repeat | None:
        earlier, period = reference.pattern, world.generation - reference.pattern.generation
        # The app may show one generation twice.
        if period <= 0 or period % self._dynamics.schedule.period:
            return None
        # In a random order, only a world that does not change at all is sure to keep repeating.
        if period > 1 and not self._dynamics.is_deterministic:
            return None
        area = _area(world)
        if area.size != reference.area.size or world.background != earlier.background:
            return None
        dx, dy = area.x - reference.area.x, area.y - reference.area.y
        is_same = earlier.shift(dx, dy) == world.snapshot()
        return Repeat(earlier.generation, period, dx, dy) if is_same else None


def find_repeat(world: World, generations: int) -> Repeat | None:
    """The world's cycle, if one whole period of it ends within `generations`.

    The result's `start` is the first generation in the cycle. On a large world the search gives up
    sooner, so that it never takes long.
    """
    if not world.dynamics.is_deterministic:
        return None
    probe, finder, cells_left = copy(world), RepeatFinder(world), _MAX_CELLS_STEPPED
    for elapsed in range(1, 2 * generations + 1):
        cells_left -= _area(probe).area
        if cells_left < 0:
            break
        if repeat := finder.observe(probe.advance(), probe.population):
            start = first_in_cycle(world, repeat).generation
            is_in_time = start + repeat.period <= world.generation + generations
            return repeat._replace(start=start) if is_in_time else None
        if elapsed == generations:  # Any cycle that ends in time includes this generation.
            finder = RepeatFinder(probe)
    return None


def first_in_cycle(start: World, repeat: Repeat) -> World:
    """The world in the first generation of the cycle that it is known to reach."""

    def is_in_cycle(world: World) -> bool:
        later = copy(world).advance(repeat.period)
        is_repeated = world.snapshot().shift(repeat.dx, repeat.dy) == later.snapshot()
        return is_repeated and world.background == later.background

    return first_when(is_in_cycle, start, repeat.start)


def first_when(holds: Callable[[World], bool], start: World, latest: int) -> World:
    """The world in a generation in which a condition becomes true, found by bisection.

    The condition must be true at `latest`. If it becomes true more than once, the result need not
    be the earliest.
    """
    before = start

    def holds_at(generation: int) -> bool:
        nonlocal before
        world = advanced_to(copy(before), generation)
        if holds(world):
            return True
        before = world
        return False

    if holds(start):
        return start
    later = range(start.generation + 1, latest)
    first = later.start + bisect_left(later, True, key=holds_at)
    return advanced_to(copy(before), first)


def advanced_to(world: World, generation: int) -> World:
    """Advance the world itself to this generation, and return it."""
    return world.advance(generation - world.generation)


def _reference_of(world: World) -> _Reference:
    return _Reference(world.snapshot(), world.population, _area(world))


def _area(world: World) -> Rect:
    """The cells' bounds, stretched to the board's edges: a repeat moves only on an endless axis."""
    return world.board.span(world.bounds)
