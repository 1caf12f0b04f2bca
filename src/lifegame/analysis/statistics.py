"""The statistics of a cycle, such as its heat and its volatility, as LifeWiki lists them."""

from collections.abc import Sequence
from dataclasses import dataclass, field, fields
from fractions import Fraction
from math import floor
from typing import Any

import numpy as np
from numpy.typing import NDArray

from lifegame.analysis.points import MAX_SPAN, Points
from lifegame.analysis.watching import points_in
from lifegame.cells.quadtree import distinct, distinct_rows
from lifegame.errors import TooLargeError
from lifegame.space.geometry import Point, Size
from lifegame.space.lattices import Lattice
from lifegame.util import memory, notebook
from lifegame.util.integers import readable
from lifegame.worlds.world import World

MAX_WORK = 3 * 10**7
"""The limit on the period times the population."""
_GENERATION_WORK = 300


@dataclass(frozen=True)
class Statistics:
    """Figures over one period of an oscillator, a spaceship or a still life.

    A figure that does not apply is None. `record` and `plot` draw each cell's own period.

    Attributes:
        period: The generations in the cycle.
        mod: The first generation that is the start again, but for a turn, a flip or a shift. None
            on hexagons and triangles.
        heat, min_heat, max_heat: The cells that change in a step: the mean, the least and the most.
        width, height: Of all phases together, or for a spaceship the most of any one.
        min_population, max_population: The least and the most cells of any phase.
        rotor, stator: The cells that change at some time, and the live ones that never do.
        volatility: The rotor's share of those two together.
        strict_volatility: The share of them that have the whole period.
        cell_periods: The least period of each of those cells, by its (x, y).
    """

    period: int
    mod: int | None
    heat: float
    min_heat: int
    max_heat: int
    width: int
    height: int
    min_population: int
    max_population: int
    rotor: int | None = None
    stator: int | None = None
    volatility: float | None = None
    strict_volatility: float | None = None
    cell_periods: dict[Point, int] | None = field(default=None, repr=False)

    def to_dict(self) -> dict[str, Any]:
        """The figures as plain values, as `lifegame identify --json` prints them."""
        return {each.name: getattr(self, each.name) for each in fields(self) if each.repr}

    def in_words(self) -> list[tuple[str, str]]:
        """The name and the rounded value of each figure that applies."""
        rows = [
            ("mod", self.mod and f"{self.mod:,}"),
            ("heat", f"{_rounded(self.heat, 1)}, {_span(self.min_heat, self.max_heat)}"),
            ("population", _span(self.min_population, self.max_population).removeprefix("always ")),
            ("box", f"{self.width:,} x {self.height:,}"),
        ]
        if self.volatility is not None and self.strict_volatility is not None:
            rows += [
                ("rotor", f"{self.rotor:,}"),
                ("stator", f"{self.stator:,}"),
                ("volatility", _rounded(self.volatility, 2)),
                ("strict volatility", _rounded(self.strict_volatility, 2)),
            ]
        return [(name, value) for name, value in rows if value]

    def _repr_png_(self) -> bytes | None:
        return notebook.picture_of(self)


def work_for(period: int, population: int) -> int:
    """About how many cells' worth of work the statistics take."""
    return period * (population + _GENERATION_WORK)


def statistics_of(world: World, period: int, moves: bool) -> Statistics:
    """The figures of a world that is in a cycle, and has cells. It is advanced by the period."""
    if work_for(period, world.population) > MAX_WORK or max(world.bounds.size) > MAX_SPAN:
        size = f"{readable(world.population)} cells with a period of {readable(period)}"
        raise TooLargeError(f"the statistics of {size} would take too long, or too much memory")
    origin, lattice = world.bounds[:2], world.dynamics.lattice
    phases = [points_in(world.advance(bool(time)), origin) for time in range(period + 1)]
    if torus := world.dynamics.torus_size:
        phases = _in_one_piece(phases, torus)
    populations = [len(each.xs) for each in phases]
    # Each position that ever holds a cell gets a number.
    xs, ys, _ = np.concatenate(phases, axis=1)
    places, numbers = distinct_rows(np.stack([xs - xs.min(), ys - ys.min()], axis=1))
    cells = np.split(numbers, np.cumsum(populations)[:-1])
    heats = [_changes(cells, phases, time) for time in range(period)]
    boxes = [each[:2] for each in phases if len(each.xs)] if moves else [(xs, ys)]
    width, height = (max(int(np.ptp(box[axis])) + 1 for box in boxes) for axis in (0, 1))
    mod = _mod(phases, lattice) if lattice.has_squares else None
    ranges = min(heats), max(heats), width, height, min(populations), max(populations)
    figures = period, mod, sum(heats) / period, *ranges
    if moves:
        return Statistics(*figures)
    periods = _own_periods(cells[:-1], phases[:-1], len(places))
    rotor, active = int(np.count_nonzero(periods > 1)), len(periods)
    strict = int(np.count_nonzero(periods == period)) / active if period > 1 else 0.0
    left, top = origin[0] + int(xs.min()), origin[1] + int(ys.min())
    by_cell = {
        (left + x, top + y): n for (x, y), n in zip(places.tolist(), periods.tolist(), strict=True)
    }
    return Statistics(*figures, rotor, active - rotor, rotor / active, strict, by_cell)


def _in_one_piece(phases: list[Points], torus: Size) -> list[Points]:
    """The phases with the torus cut at its widest gaps, so that no object lies across an edge."""

    def unwrapped(axis: int) -> list[NDArray[Any]]:
        used = distinct(np.concatenate([each[axis] for each in phases]))
        first = used[np.diff(used, prepend=used[-1] - torus[axis]).argmax()]
        return [
            np.where(each[axis] < first, each[axis] + torus[axis], each[axis]) for each in phases
        ]

    return list(map(Points, unwrapped(0), unwrapped(1), (each.states for each in phases)))


def _changes(cells: Sequence[NDArray[Any]], phases: Sequence[Points], time: int) -> int:
    """How many cells differ between this phase and the next."""
    both, now, then = np.intersect1d(cells[time], cells[time + 1], True, return_indices=True)
    same = np.count_nonzero(phases[time].states[now] == phases[time + 1].states[then])
    return len(cells[time]) + len(cells[time + 1]) - len(both) - int(same)


def _own_periods(
    cells: Sequence[NDArray[Any]], phases: Sequence[Points], count: int
) -> NDArray[Any]:
    memory.require(3 * len(phases) * count, "each cell's own period")
    states = np.zeros((len(phases), count), np.uint8)
    for row, numbers, phase in zip(states, cells, phases, strict=True):
        row[numbers] = phase.states
    periods = np.full(count, len(phases))
    for divisor in reversed(_divisors(len(phases))[:-1]):
        periods[(states[divisor:] == states[:-divisor]).all(axis=0)] = divisor
    return periods


def _mod(phases: Sequence[Points], lattice: Lattice) -> int:
    """The first generation that is a turned or flipped copy of the start. It divides the period."""

    def form_of(xs: Any, ys: Any, states: Any) -> bytes:
        rows = np.stack([xs - xs.min(), ys - ys.min(), states]) if len(xs) else np.zeros((3, 0))
        return bytes(rows[:, np.lexsort(rows)].tobytes())

    xs, ys, states = phases[0]
    forms = {form_of(*turn(xs, ys), states) for turn in lattice.orientations()}  # type: ignore[arg-type]
    return next(time for time in _divisors(len(phases) - 1) if form_of(*phases[time]) in forms)


def _divisors(number: int) -> list[int]:
    return [each for each in range(1, number + 1) if number % each == 0]


def _rounded(value: float, places: int) -> str:
    """A tie is rounded up, as in LifeViewer. Python's own formats would round it to even."""
    return f"{floor(Fraction(value) * 10**places + Fraction(1, 2)) / 10**places:,.{places}f}"


def _span(least: int, most: int) -> str:
    return f"always {least:,}" if least == most else f"from {least:,} to {most:,}"
