"""Finding solutions with fewer live cells.

To bound the whole population is slow, so it is done last. First, one window of cells at a time is
asked to have fewer, while all the cells outside it stay as they are.
"""

from collections.abc import Callable, Iterator
from itertools import product

import numpy as np
from numpy.typing import NDArray

from lifegame.compiler.targets.cnf.counting import clauses_to_count, count_of
from lifegame.compiler.targets.cnf.formula import Formula, Literals, Model, values_in
from lifegame.compiler.targets.cnf.regions import Grid
from lifegame.search.sat.solvers import Solvers

_WINDOW_SIDES = 12, 20
_WINDOW_CONFLICTS, _WHOLE_CONFLICTS = 500, 20_000
_MAX_COUNTING_CLAUSES = 2_000_000

Window = NDArray[np.intp]
"""Some of a grid's cells, by their places in it."""


class Shrinker:
    """Lowers the population of one grid of a formula. The clauses it adds rule nothing out."""

    def __init__(self, formula: Formula, grid: Grid, solvers: Solvers) -> None:
        self._formula, self._grid, self._solvers = formula, grid, solvers
        self._is_alive = formula.any_of(grid.literals)
        self._counts: dict[bytes, Literals] = {}
        self._bits = np.zeros(grid.literals.shape, np.bool_)
        """Those of the best solution so far."""
        self.is_proved = False
        """Whether the last solution is known to be the smallest."""

    def improvements(self, model: Model, is_enough: Callable[[], bool]) -> Iterator[Model]:
        """Solutions that are each smaller than the one before, until no more come easily."""
        self._bits = values_in(model, self._grid.literals)
        for side in _WINDOW_SIDES:
            windows, population = list(self._windows(side)), None
            while population != self._population:
                population = self._population
                for window in windows:
                    yield from self._improvements_in(window, _WINDOW_CONFLICTS, is_enough)
        everything = np.arange(len(self._bits))
        if clauses_to_count(len(everything), self._population) <= _MAX_COUNTING_CLAUSES:
            yield from self._improvements_in(everything, _WHOLE_CONFLICTS, is_enough)

    @property
    def _population(self) -> int:
        return int(self._bits.any(axis=1).sum())

    def _windows(self, side: int) -> Iterator[Window]:
        """Squares that cover the grid four times over, each time with another offset."""
        region = self._grid.region
        for dx, dy in product((0, side // 2), repeat=2) if len(region) else ():
            columns, rows = (region.xs + dx) // side, (region.ys + dy) // side
            order = np.lexsort((columns, rows))
            is_new = np.diff(columns[order]).astype(bool) | np.diff(rows[order]).astype(bool)
            yield from np.split(order, np.flatnonzero(is_new) + 1)

    def _improvements_in(
        self, window: Window, conflicts: int, is_enough: Callable[[], bool]
    ) -> Iterator[Model]:
        is_whole = len(window) == len(self._bits)
        while not (self.is_proved or is_enough()):
            if not (alive := int(self._bits[window].any(axis=1).sum())):
                self.is_proved = is_whole
                return
            as_they_are = np.where(self._bits, self._grid.literals, -self._grid.literals)
            outside = np.delete(as_they_are, window, axis=0).ravel().tolist()
            fewer = -int(self._count(window, alive)[alive - 1])
            verdict = self._solvers.solve([self._formula], conflicts, [*outside, fewer])
            if not verdict or verdict.model is None:
                self.is_proved = is_whole and verdict is not None
                return
            self._bits = values_in(verdict.model, self._grid.literals)
            yield verdict.model

    def _count(self, window: Window, digits: int) -> Literals:
        """The number of live cells in a window."""
        key = window.tobytes()
        if len(self._counts.get(key, ())) < digits:
            self._counts[key] = count_of(self._formula, self._is_alive[window], digits)
        return self._counts[key]
