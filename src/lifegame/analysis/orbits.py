"""Orbits: the phases of a small group of cells, found by stepping it alone until it repeats.

A group usually has about a dozen cells, so stepping a dictionary is quicker than setting up an
engine.
"""

from collections import defaultdict
from functools import lru_cache
from typing import NamedTuple

from lifegame.dynamics import Dynamics
from lifegame.rules import Transition
from lifegame.rules.shapes import Shape, moved
from lifegame.space.geometry import Point

MAX_REACH = 10
"""The longest range of a rule that is stepped here. Beyond it, a cell has too many neighbours."""
_MAX_CACHED_NEIGHBOURHOODS = 1 << 16


class SmallStepper:
    """Steps a Shape by a uniform transition.

    A neighbourhood is packed into one integer, with a byte for each state: the cell's own is the
    lowest, and its neighbours' follow in the order of `offsets`.
    """

    def __init__(self, transition: Transition) -> None:
        self.transition, self._rule = transition, transition.at(0, 0)
        self.offsets = ((0, 0), *transition.neighbourhood)
        self._cache: dict[int, int] = {}

    def at(self, x: int, y: int) -> "SmallStepper":
        """The stepper whose `offsets` and `next_state` are this cell's."""
        return self

    def neighbourhoods(self, cells: Shape) -> dict[Point, int]:
        """The packed neighbourhood of each position whose next state depends on these cells."""
        packed: dict[Point, int] = defaultdict(int)
        for (x, y), state in cells.items():
            for dx, dy in self.offsets:
                packed[x - dx, y - dy] += state
                state <<= 8
        return packed

    def next_state(self, packed: int) -> int:
        """The next state of a cell that has this packed neighbourhood."""
        if packed not in self._cache:
            if len(self._cache) > _MAX_CACHED_NEIGHBOURHOODS:
                self._cache = {}
            state, *neighbours = packed.to_bytes(len(self.offsets), "little")
            self._cache[packed] = found = self._rule.next_state(state, neighbours)
            return found
        return self._cache[packed]

    def step(self, cells: Shape) -> Shape:
        """The next generation of these cells."""
        neighbourhoods, next_state = self.neighbourhoods(cells).items(), self.next_state
        return {cell: state for cell, packed in neighbourhoods if (state := next_state(packed))}


class _ParityStepper(SmallStepper):
    """Steps a Shape by a phase that has a variant for each parity."""

    def __init__(self, phase: Transition) -> None:
        super().__init__(phase)
        self._steppers = tuple(map(SmallStepper, phase.variants))

    def at(self, x: int, y: int) -> SmallStepper:
        return self._steppers[x % 2 + 2 * (y % 2)]

    def neighbourhoods(self, cells: Shape) -> dict[Point, int]:
        return {
            cell: packed
            for stepper in self._steppers
            for cell, packed in stepper.neighbourhoods(cells).items()
            if self.at(*cell) is stepper
        }

    def step(self, cells: Shape) -> Shape:
        found = self.neighbourhoods(cells).items()
        return {cell: new for cell, packed in found if (new := self.at(*cell).next_state(packed))}


Steppers = tuple[SmallStepper, ...]


@lru_cache(maxsize=8)
def steppers_of(rule: Transition) -> Steppers:
    """The steppers that apply in turn on the plane, starting at an even generation."""
    kind = _ParityStepper if rule.has_parity else SmallStepper
    return tuple(map(kind, Dynamics(rule).schedule.phases))


class Orbit(NamedTuple):
    """The phases of something periodic. After the last comes the first, moved by (dx, dy)."""

    phases: tuple[Shape, ...]
    dx: int
    dy: int

    @property
    def period(self) -> int:
        return len(self.phases)

    def at(self, elapsed: int) -> Shape:
        """The cells `elapsed` generations after the first phase, or before it if negative."""
        periods, phase = divmod(elapsed, self.period)
        return moved(self.phases[phase], periods * self.dx, periods * self.dy)

    def shift(self, dx: int, dy: int) -> "Orbit":
        """The orbit with every phase moved right by dx and down by dy."""
        return self._replace(phases=tuple(moved(phase, dx, dy) for phase in self.phases))

    def later(self, elapsed: int) -> "Orbit":
        """The same orbit, with the cells `elapsed` generations on as its first phase."""
        return self._replace(phases=tuple(map(self.at, range(elapsed, elapsed + self.period))))

    def halved(self) -> "Orbit":
        """The orbit's first half, if the second shows the same shapes again; else the whole.

        Where two rules take turns, an orbit's period is even, though its cells may repeat sooner.
        """
        half, (dx, dy) = self.period // 2, (self.dx // 2, self.dy // 2)
        first = Orbit(self.phases[:half], dx, dy)
        if self.period % 4 != 2 or self.dx % 2 or self.dy % 2:
            return self
        return first if tuple(map(first.at, range(self.period))) == self.phases else self

    def shortened(self, steppers: Steppers) -> "Orbit":
        """The orbit cut down to its least period that is a multiple of the schedule's."""
        for period in range(len(steppers), self.period // 2 + 1, len(steppers)):
            if self.period % period:
                continue
            if shift := shift_to(self.phases[0], self.phases[period], steppers):
                return Orbit(self.phases[:period], *shift)
        return self


def orbit_of(cells: Shape, steppers: Steppers, max_period: int, max_cells: int) -> Orbit | None:
    """The orbit that starts with these cells.

    None if their shape does not return within `max_period` generations, or if there are more than
    `max_cells` on the way.
    """
    phases = [cells]
    while len(phases) <= max_period:
        cells = steppers[(len(phases) - 1) % len(steppers)].step(cells)
        if not cells or len(cells) > max_cells:
            break
        if not len(phases) % len(steppers) and (shift := shift_to(phases[0], cells, steppers)):
            return Orbit(tuple(phases), *shift)
        halfway = len(phases) // 2
        if (len(phases) - halfway) % len(steppers) == 0 and shift_to(
            phases[halfway], cells, steppers
        ):
            break  # The cells have entered a cycle that does not include the first phase.
        phases.append(cells)
    return None


def shift_to(first: Shape, second: Shape, steppers: Steppers) -> Point | None:
    """The (dx, dy) that moves the first shape onto the second and keeps its parity, or None."""
    if len(first) != len(second):
        return None
    (x, y), (to_x, to_y) = min(first), min(second)
    shift = to_x - x, to_y - y
    is_same = moved(first, *shift) == second and steppers[0].transition.is_same_after(*shift)
    return shift if is_same else None
