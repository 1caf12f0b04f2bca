"""The formula for a pattern that returns to its own shape, within a box."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from lifegame.analysis.orbits import Orbit
from lifegame.compiler.targets.cnf.counting import clauses_to_count, count_of
from lifegame.compiler.targets.cnf.formula import Model
from lifegame.compiler.targets.cnf.regions import Grid, Region
from lifegame.rules.shapes import Shape
from lifegame.search.sat.layouts import SymmetricArea
from lifegame.search.sat.space import Space
from lifegame.space.geometry import Point


class Wanted(NamedTuple):
    """What `discover` looks for. The limit on cells is for the first phase."""

    period: int
    displacement: Point
    max_cells: int | None


class CycleFormula:
    """A formula whose solutions are the wanted patterns in one layout, of any number of objects."""

    def __init__(self, space: Space, wanted: Wanted, layout: SymmetricArea, drawn: Shape) -> None:
        self._space, self._wanted, self.layout = space, wanted, layout
        self.excluded: set[str] = set()
        """The codes of the objects that it rules out."""
        self.formula = formula = space.new_formula()
        box, (period, (dx, dy), _) = Region.of_area(layout.area), wanted
        self._grids = [Grid.unknown(formula, box, space.rule.states) for _ in range(period)]
        # Where two rules take turns, an odd period must come round twice to meet both.
        self._laps = 2 if period % space.dynamics.schedule.period else 1
        for time in range(self._laps * period):
            before, after = self.grid_at(time), self.grid_at(time + 1)
            near = space.with_neighbours(before.region)
            cells = Region(np.append(near.xs, after.region.xs), np.append(near.ys, after.region.ys))
            space.add_step(formula, space.first_generation + time, before, after, cells)
        formula.require_any(self._grids[0].literals)
        for divisor in self._shorter_periods():
            self._forbid_period(period // divisor, dx // divisor, dy // divisor)
        self._add_options(box, drawn)

    @staticmethod
    def require_room(space: Space, wanted: Wanted, layouts: list[SymmetricArea]) -> None:
        """Raise TooLargeError unless the formulas for all these layouts would fit in memory."""
        cells = sum(each.area.area for each in layouts)
        counting = clauses_to_count(cells, wanted.max_cells + 1) if wanted.max_cells else 0
        space.require_room(cells, wanted.period, counting)

    def grid_at(self, time: int) -> Grid:
        """The cells so many generations after the first phase."""
        laps, phase = divmod(time, self._wanted.period)
        dx, dy = self._wanted.displacement
        return self._grids[phase].shift(laps * dx, laps * dy) if laps else self._grids[phase]

    def orbit_in(self, model: Model) -> Orbit:
        """A solution's phases."""
        times, (dx, dy) = range(self._laps * self._wanted.period), self._wanted.displacement
        phases = tuple(self.grid_at(time).cells_in(model) for time in times)
        return Orbit(phases, self._laps * dx, self._laps * dy)

    def _shorter_periods(self) -> Iterator[int]:
        """The primes by which a pattern's true period could be shorter, as `identify` counts it."""
        (period, (dx, dy), _), rule = self._wanted, self._space.rule
        for n in range(2, period + 1):
            if period % n or dx % n or dy % n or any(n % smaller == 0 for smaller in range(2, n)):
                continue
            is_whole = (period // n) % self._space.dynamics.schedule.period == 0
            if rule.is_same_after(dx // n, dy // n) if is_whole else len(rule.phases) > 1:
                yield n

    def _forbid_period(self, period: int, dx: int, dy: int) -> None:
        is_whole = period % self._space.dynamics.schedule.period == 0
        differences = []
        for time in range(1 if is_whole else self._wanted.period):
            early, late = self.grid_at(time).shift(dx, dy), self.grid_at(time + period)
            for one, other in [(early, late), (late, early)][: 2 if dx or dy else 1]:
                counterparts = other.at(one.region.xs, one.region.ys)
                differences.append(self.formula.differs(one.literals, counterparts))
        self.formula.require_any(np.concatenate(differences))

    def _add_options(self, box: Region, drawn: Shape) -> None:
        formula, wanted, first = self.formula, self._wanted, self._grids[0]
        for matrix in self.layout.matrices:
            images = self.layout.image(matrix, box.xs, box.ys)
            for grid in self._grids:
                formula.require_equal(grid.literals, grid.at(*images))
        if wanted.max_cells is not None and wanted.max_cells < len(box):
            count = count_of(formula, formula.any_of(first.literals), wanted.max_cells + 1)
            formula.require_any(-count[-1:])
        if drawn:
            first.require_cells(formula, Grid.of_cells(drawn, first.literals.shape[1]))
        elif not self.layout.matrices:
            # A pattern can be slid to the top left, so the other positions need not be searched.
            step = 2 if self._space.rule.has_parity else 1
            for places in (box.xs, box.ys):
                formula.require_any([grid.literals[places < step] for grid in self._grids])
