"""Space: the rule and the board of a search, and the cells that it may use."""

import numpy as np

from lifegame.analysis.live_cells import live_world
from lifegame.analysis.points import points_of
from lifegame.cells.bits import planes_for
from lifegame.compiler.lowering import why_no_circuit
from lifegame.compiler.targets.cnf.formula import Formula
from lifegame.compiler.targets.cnf.regions import MAX_COORDINATE, Grid, Region
from lifegame.compiler.targets.cnf.step import add_step, clauses_per_cell, has_clauses
from lifegame.errors import LifeError, RuleError, TooLargeError
from lifegame.patterns import Pattern
from lifegame.rules import LIFE, Transition
from lifegame.search.sat.budget import Budget
from lifegame.search.sat.solvers import BYTES_PER_CLAUSE
from lifegame.space.geometry import Point, Rect
from lifegame.util import memory
from lifegame.util.integers import counted, readable
from lifegame.worlds.world import World


class Space:
    """Where a search round this pattern takes place. Raises LifeError if none can.

    The pattern may lie anywhere, so positions count from an `origin` near it, with its parity.
    """

    def __init__(self, pattern: Pattern, budget: Budget) -> None:
        _check_searchable(pattern)
        self.dynamics, self._budget = pattern.dynamics, budget
        self.rule, self.board = self.dynamics.transition, self.dynamics.board
        self._phases = self.dynamics.schedule.phases
        x, y, width, height = self.board.span(pattern.bounds)
        self.origin: Point = x - x % 2, y - y % 2
        if max(width, height) > MAX_COORDINATE:
            raise TooLargeError(f"a search is limited to {MAX_COORDINATE:,} cells a side")

    @property
    def first_generation(self) -> int:
        """The first even one from which the rule's phases simply repeat."""
        return 2 if self.dynamics.schedule.first_step else 0

    @property
    def board_to_search_whole(self) -> Rect | None:
        """A finite board on which no cell stays dead by itself, so that no margin applies."""
        return self.board.area if self.dynamics.fills_space else None

    def require_room(self, cells: int, generations: int, more_clauses: int = 0) -> None:
        """Raise TooLargeError unless the clauses for so many cells and generations would fit."""
        clauses = cells * generations * max(map(clauses_per_cell, self._phases)) + more_clauses
        job = f"a search of {readable(cells)} cells over {counted(generations, 'generation')}"
        memory.require(clauses * BYTES_PER_CLAUSE, job, "try a smaller part, or fewer generations")

    def new_formula(self) -> Formula:
        return Formula(self._budget.check)

    def grid_of(self, pattern: Pattern) -> Grid:
        """The pattern's cells, as constants."""
        xs, ys, states = points_of(pattern.cells, self.origin)
        return Grid.known(Region(xs, ys), states, planes_for(self.rule.states))

    def pattern_of(self, cells: dict[Point, int], like: Pattern) -> Pattern:
        """These cells in their true positions, with the rule, board and generation of `like`."""
        placed = Pattern.from_cells(cells).shift(*self.origin)
        return Pattern(placed.cells, rule=like.rule, board=like.board, generation=like.generation)

    def widened(self, region: Region, margin: int, generations: int) -> Region:
        """The cells within this margin of a region, if there is room for so many generations."""
        if whole := self.board_to_search_whole:
            self.require_room(whole.area, generations)
            return Region.of_area(whole)
        for _ in range(margin):
            self._budget.check()
            narrower, region = region, region.grown(1, self._rows_seen, self.board)
            self.require_room(len(region), generations)
            if len(region) == len(narrower):
                break
        return region

    def with_neighbours(self, region: Region, times: int = 1) -> Region:
        """A region with its neighbours, and with theirs if it is done several times."""
        self._budget.check()
        return region.grown(times * self.rule.reach, times * self._rows_seen, self.board)

    def clear_of(self, region: Region, others: Pattern) -> Region:
        """The cells of a region that share no neighbour with any of these others."""
        if not (others and len(region)):
            return region
        if not self.board.has_edges:
            corners = region.xs.min(), region.ys.min(), region.xs.max() + 1, region.ys.max() + 1
            near = Rect.between(*map(int, corners)).grown(2 * self.rule.reach)
            others = others.crop(near.shift(*self.origin))
        xs, ys, _ = points_of(others.cells, self.origin)
        is_in_range = np.maximum(abs(xs), abs(ys)) < 2 * MAX_COORDINATE
        taken = Region(xs[is_in_range], ys[is_in_range])
        return region.without(self.with_neighbours(taken, times=2))

    def add_step(
        self, formula: Formula, generation: int, before: Grid, after: Grid, cells: Region
    ) -> None:
        """Require that these cells of `after` follow from `before`, which is of this generation."""
        add_step(formula, self._phase_at(generation), self.board, before, after, cells)

    def _phase_at(self, generation: int) -> Transition:
        schedule = self.dynamics.schedule
        return (generation == 0 and schedule.first_step) or schedule.phase_at(generation)

    @property
    def _rows_seen(self) -> int:
        return int(not self.rule.lattice.is_line)


def live_part(pattern: Pattern) -> Pattern:
    """A drawing without trails, marks and colours, which have no part in what an object is."""
    _check_has_no_chance(pattern)
    live = live_world(World(pattern)).snapshot()
    if live.dynamics.transition.live_view(set()):
        raise LifeError("the drawing has walls or other fixed cells: use only live ones")
    return live


def _check_has_no_chance(pattern: Pattern) -> None:
    if pattern.rule and pattern.rule.transition.distributions:
        raise RuleError(f"a search cannot take {pattern.rule.label}, which has probabilities")
    if pattern.dynamics.chance:
        raise RuleError("a search cannot take alpha or noise, since chance then decides")


def _check_searchable(pattern: Pattern) -> None:
    _check_has_no_chance(pattern)
    dynamics, label = pattern.dynamics, (pattern.rule or LIFE).label
    rule = dynamics.transition
    if not dynamics.is_synchronous:
        problem = f"a search cannot take the {dynamics.order.name} order"
        raise RuleError(f"{problem}: all cells must change at once")
    if not all(map(has_clauses, dynamics.schedule.phases)):
        raise RuleError(
            f"a search cannot take {label}, which {why_no_circuit(rule)}: "
            "it needs a rule of range 1 that compiles to a circuit"
        )
