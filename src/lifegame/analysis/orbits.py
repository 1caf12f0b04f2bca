"""Small groups of cells, followed on their own until they come back.

These are a dozen cells as a rule, for which a dictionary is quicker than setting an engine up.
"""

from collections import defaultdict
from collections.abc import Mapping
from functools import lru_cache
from typing import NamedTuple

from lifegame.dynamics import Dynamics
from lifegame.rules import Transition
from lifegame.space.geometry import Point, Rect

Shape = Mapping[Point, int]
"""The states of the cells that are not dead."""

MAX_REACH = 10
"""Past this, a cell has too many neighbours to be followed here."""
_MAX_KEPT_VIEWS = 1 << 16


class SmallStepper:
    """One of a rule's phases. A *view* is a cell and its neighbours, as a byte each of a number."""

    def __init__(self, transition: Transition) -> None:
        self._transition = transition
        self.offsets = ((0, 0), *transition.neighbourhood)
        self._known: dict[int, int] = {}

    def views(self, cells: Shape) -> dict[Point, int]:
        """The view of each cell that sees any of these."""
        views: dict[Point, int] = defaultdict(int)
        for (x, y), state in cells.items():
            for dx, dy in self.offsets:
                views[x - dx, y - dy] += state
                state <<= 8
        return views

    def outcome(self, view: int) -> int:
        if view not in self._known:
            if len(self._known) > _MAX_KEPT_VIEWS:
                self._known = {}
            state, *neighbours = view.to_bytes(len(self.offsets), "little")
            self._known[view] = found = self._transition.next_state(state, neighbours)
            return found
        return self._known[view]

    def step(self, cells: Shape) -> Shape:
        views, outcome = self.views(cells), self.outcome
        return {cell: state for cell, view in views.items() if (state := outcome(view))}


Steppers = tuple[SmallStepper, ...]


@lru_cache(maxsize=8)
def steppers_of(rule: Transition) -> Steppers:
    """What applies in turn on the plane, from an even generation."""
    return tuple(map(SmallStepper, Dynamics(rule).schedule.phases))


class Orbit(NamedTuple):
    """After the last phase comes the first again, moved by (dx, dy)."""

    phases: tuple[Shape, ...]
    dx: int
    dy: int

    @property
    def period(self) -> int:
        return len(self.phases)

    def at(self, elapsed: int) -> Shape:
        """The cells so many generations later, or earlier."""
        turns, phase = divmod(elapsed, self.period)
        return moved(self.phases[phase], turns * self.dx, turns * self.dy)

    def shift(self, dx: int, dy: int) -> "Orbit":
        return self._replace(phases=tuple(moved(phase, dx, dy) for phase in self.phases))

    def shortened(self, grain: int) -> "Orbit":
        """With its least period that is a multiple of `grain`."""
        for period in range(grain, self.period // 2 + 1, grain):
            if not self.period % period and (
                shift := shift_to(self.phases[0], self.phases[period])
            ):
                return Orbit(self.phases[:period], *shift)
        return self


def orbit_of(cells: Shape, steppers: Steppers, max_period: int, max_cells: int) -> Orbit | None:
    """None unless the cells come back within so many generations, and stay so few till then."""
    phases = [cells]
    while len(phases) <= max_period:
        cells = steppers[(len(phases) - 1) % len(steppers)].step(cells)
        if not cells or len(cells) > max_cells:
            break
        if not len(phases) % len(steppers) and (shift := shift_to(phases[0], cells)):
            return Orbit(tuple(phases), *shift)
        landmark = len(phases) // 2
        if (len(phases) - landmark) % len(steppers) == 0 and shift_to(phases[landmark], cells):
            break  # It has fallen into a cycle that the start is no part of.
        phases.append(cells)
    return None


def shift_to(first: Shape, second: Shape) -> Point | None:
    """The move that makes the first into the second, if one does."""
    if len(first) != len(second):
        return None
    (x, y), (to_x, to_y) = min(first), min(second)
    return (to_x - x, to_y - y) if moved(first, to_x - x, to_y - y) == second else None


def moved(cells: Shape, dx: int, dy: int) -> Shape:
    return {(x + dx, y + dy): state for (x, y), state in cells.items()} if dx or dy else cells


def at_origin(cells: Shape) -> tuple[frozenset[tuple[Point, int]], int, int]:
    """The shape as a key that is the same wherever it lies, and the x and y where it does."""
    x, y, _, _ = bounds_of(cells)
    return frozenset(moved(cells, -x, -y).items()), x, y


def bounds_of(cells: Shape) -> Rect:
    xs, ys = zip(*cells, strict=True)
    return Rect.between(min(xs), min(ys), max(xs) + 1, max(ys) + 1)
