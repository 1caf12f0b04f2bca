"""Cycle detection: finding that a world has the same cells as earlier, perhaps moved."""

from bisect import bisect_left
from collections.abc import Callable
from copy import copy
from typing import NamedTuple

from lifegame.analysis.orbits import MAX_REACH, Orbit, orbit_of, steppers_of
from lifegame.analysis.points import MAX_SPAN
from lifegame.analysis.watching import Landmark, Outline, is_listable, landmark_of, points_in
from lifegame.cells import convert
from lifegame.patterns import Pattern
from lifegame.space.geometry import Rect
from lifegame.worlds.world import World

_MAX_CELLS_STEPPED = 2 * 10**8
_MAX_LISTED_CELLS = 20_000
_FIRST_INTERVAL = 2
_SMALL_ORBIT_WORK = 1000
"""Up to so many cells x generations x neighbours, Python is quicker than starting an engine."""


class Repeat(NamedTuple):
    """After `period` generations the cells are the same again, moved by (dx, dy)."""

    start: int
    """A generation in the cycle."""
    period: int
    dx: int
    dy: int


class Reference:
    """A generation of a world, with which later ones are compared."""

    def __init__(self, world: World, population: int) -> None:
        self.population = population
        self._generation, self._background = world.generation, world.background
        self._area = _area(world)
        self._cells = _cells_within(world, self._area, self.population)
        self.landmark = landmark_of(world, Outline(population, *self._area.size))

    def repeated_by(self, world: World, population: int) -> Repeat | None:
        """The repeat, if the world has these cells again. `population` is the world's."""
        if population != self.population:
            return None
        dynamics, period = world.dynamics, world.generation - self._generation
        # The app may show one generation twice.
        if period <= 0 or period % dynamics.schedule.period:
            return None
        # In a random order, only a world that does not change at all is sure to keep repeating.
        if dynamics.chance or (period > 1 and not dynamics.is_deterministic):
            return None
        area = _area(world)
        if area.size != self._area.size or world.background != self._background:
            return None
        shift = area.x - self._area.x, area.y - self._area.y
        if not dynamics.transition.is_same_after(*shift):
            return None
        if _cells_within(world, area, population) != self._cells:
            return None
        return Repeat(self._generation, period, *shift)


class RepeatFinder:
    """Finds a cycle in the generations that it is shown, by Brent's method.

    Each generation is compared with the first, and with a later one that is replaced at growing
    intervals. If some generations are left out, the period found can be a multiple of the true one.
    """

    def __init__(self, world: World) -> None:
        self._references: tuple[Reference, ...] = (Reference(world, world.population),)
        self._compared, self._interval = 0, _FIRST_INTERVAL

    @property
    def landmarks(self) -> list[Landmark]:
        """A generation can complete a repeat only if it matches one of these."""
        return [reference.landmark for reference in self._references]

    @property
    def until_replacement(self) -> int:
        """After how many more generations it takes a new one to compare with."""
        return self._interval - self._compared

    def observe(self, world: World, population: int, ruled_out: int = 0) -> Repeat | None:
        """The repeat that this generation completes, if it completes one.

        `ruled_out` generations before it were not shown, as they matched none of the `landmarks`.
        """
        for reference in self._references:
            if repeat := reference.repeated_by(world, population):
                return repeat
        self._compared += ruled_out + 1
        if self._compared >= self._interval:
            self._references = Reference(world, population), self._references[-1]
            self._compared = 0
            self._interval += self._interval // 2
        return None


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


def small_orbit(world: World, max_period: int) -> Orbit | None:
    """The orbit of a few cells on the plane that soon come back, found without an engine."""
    dynamics, population = world.dynamics, world.population
    if dynamics.board.has_edges or dynamics.schedule.first_step or dynamics.reach > MAX_REACH:
        return None
    work = population * len(dynamics.transition.neighbourhood)
    if not (0 < work <= _SMALL_ORBIT_WORK and is_listable(world)):
        return None
    steppers = steppers_of(dynamics.transition)
    phase = world.generation % len(steppers)
    cells = convert.to_dict(world.snapshot().cells)
    longest = min(max_period, _SMALL_ORBIT_WORK // work)
    return orbit_of(cells, steppers[phase:] + steppers[:phase], longest, 2 * population + 2)


def first_in_cycle(start: World, repeat: Repeat) -> World:
    """The world in the first generation of the cycle that it is known to reach."""
    if repeat.start == start.generation:
        return start
    ahead = copy(start)

    def is_in_cycle(world: World) -> bool:
        nonlocal ahead
        later = advanced_to(copy(ahead), world.generation + repeat.period)
        if Reference(world, world.population).repeated_by(later, later.population):
            return True
        ahead = later  # The bisection goes on from here, so no period is stepped twice.
        return False

    return first_when(is_in_cycle, start, repeat.start)


def as_seen(repeat: Repeat, first: World, check: Callable[[], None]) -> Repeat:
    """The repeat, halved if the cells show that period. `first` is a world in the cycle.

    Where two rules take turns, a repeat's period is even, even that of a still life.
    """
    half = Repeat(repeat.start, *(each // 2 for each in repeat[1:]))
    if (
        len(first.rule.transition.phases) == 1
        or repeat.period % 4 != 2
        or (repeat.dx | repeat.dy) % 2
    ):
        return repeat
    early, late = copy(first), copy(first).advance(half.period, progress=lambda _: check())
    for _ in range(half.period):
        check()
        if early.snapshot().shift(half.dx, half.dy) != late.snapshot():
            return repeat
        early.advance()
        late.advance()
    return half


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


def _cells_within(world: World, area: Rect, population: int) -> bytes | Pattern:
    """The cells relative to the area's corner, in the form that is quickest to make and compare."""
    if population <= _MAX_LISTED_CELLS and max(area.size) <= MAX_SPAN:
        return b"".join(each.tobytes() for each in points_in(world, area[:2]))
    return world.snapshot().shift(-area.x, -area.y)


def _area(world: World) -> Rect:
    """The cells' bounds, stretched to the board's edges: a repeat moves only on an endless axis."""
    return world.board.span(world.bounds)
