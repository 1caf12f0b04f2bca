"""The search for a still life that holds a drawing."""

from lifegame.compiler.targets.cnf.formula import Formula, Model
from lifegame.compiler.targets.cnf.regions import Grid, Region
from lifegame.patterns import Pattern
from lifegame.search.sat.solvers import Solvers
from lifegame.search.sat.space import Space, live_part
from lifegame.search.sat.widening import Attempt, WideningSearch, margins_up_to

_FIRST_MARGIN, _WIDEST_MARGIN = 3, 12


class StillLifeSearch(WideningSearch):
    """Adds live cells to a drawing until nothing changes. It keeps clear of those in `others`.

    The result need not be one object, and lacks the drawing's trails, marks and colours.
    """

    def __init__(self, drawing: Pattern, solvers: Solvers, others: Pattern | None = None) -> None:
        super().__init__(solvers)
        self._drawing, self._others = live_part(drawing), others or Pattern()
        self._space = Space(self._drawing, solvers.budget)
        self._space.require_room(self._drawing.population, 1)
        self._drawn = self._space.grid_of(self._drawing)
        first = self._drawing.generation
        self._generations = range(first, first + self._space.dynamics.schedule.period)

    def margins(self) -> list[int]:
        return margins_up_to(_WIDEST_MARGIN, _FIRST_MARGIN)

    def attempt(self, margin: int) -> Attempt:
        near = self._near(margin)
        free, affected = self._space.clear_of(near, self._others), self._space.with_neighbours(near)
        return Attempt(margin, *self._still(free, affected), is_complete=len(free) == len(affected))

    def relaxation(self, margin: int) -> Formula:
        near = self._near(margin)
        return self._still(self._space.with_neighbours(near), near)[0]

    def confirmed(self, attempt: Attempt, model: Model) -> Pattern:
        found = self._space.pattern_of(attempt.unknown.cells_in(model), self._drawing)
        if any(found.advance(steps + 1) != found for steps in range(len(self._generations))):
            raise AssertionError("the clauses and the engine disagree")
        return found

    def _near(self, margin: int) -> Region:
        return self._space.widened(self._drawn.region, margin, len(self._generations))

    def _still(self, free: Region, unchanging: Region) -> tuple[Formula, Grid]:
        formula = self._space.new_formula()
        grid = Grid.unknown(formula, free, self._space.rule.states)
        grid.require_cells(formula, self._drawn)
        for generation in self._generations:
            self._space.add_step(formula, generation, grid, grid, unchanging)
        return formula, grid
