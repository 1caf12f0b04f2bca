"""The search for a predecessor.

One formula for all the generations finds every predecessor, and gives the proofs. But each further
generation makes it far harder. So between its rounds the search tries to go back one generation at
a time. It makes each step small first, since a crowded pattern seldom has a past of its own.
"""

from collections.abc import Callable
from dataclasses import replace
from itertools import pairwise

from lifegame.analysis.live_cells import live_cells_of, live_view_of
from lifegame.compiler.targets.cnf.formula import Formula, Model
from lifegame.compiler.targets.cnf.regions import Grid
from lifegame.errors import LifeError
from lifegame.patterns import Pattern
from lifegame.rules import LIFE
from lifegame.search.sat.solvers import Solvers
from lifegame.search.sat.space import Space
from lifegame.search.sat.widening import Attempt, WideningSearch, margins_up_to
from lifegame.util.integers import as_integer

_USUAL_MARGIN = 12
_SMALL_BOARD = 128 * 128
"""A board of up to so many cells is searched whole if need be."""
_FIRST_CONFLICTS = 4000
_CONFLICTS_PER_SHRINKING_QUESTION = 100


class PredecessorSearch(WideningSearch):
    """One run of `predecessor`. It keeps clear of the cells in `others`."""

    def __init__(
        self,
        target: Pattern,
        generations: int,
        margin: int | None,
        solvers: Solvers,
        others: Pattern | None = None,
    ) -> None:
        super().__init__(solvers)
        self.generations = as_integer(generations, "the number of generations", 1)
        self._widest = None if margin is None else as_integer(margin, "the margin", 0)
        (target.rule or LIFE).check_state(target.cells.top_state)
        # Most patterns with a trail have no exact past, since the trail would have to fit too.
        self._target = live_cells_of(target.placed())
        self._others = live_cells_of(others or Pattern())
        self._given_rule = target.rule
        self._space = Space(self._target, solvers.budget)
        self._space.require_room(max(1, target.population), self.generations)
        self._start = self._first_generation()
        self._last = self._space.grid_of(self._target)
        self._earliest_step: PredecessorSearch | None = None
        """The one that gave the predecessor, if that was found one generation at a time."""

    @property
    def predecessor(self) -> Pattern | None:
        """What has been found, under the target's own rule."""
        return None if self.found is None else replace(self.found, rule=self._given_rule)

    def decide(self) -> None:
        if self.generations == 1:
            super().decide()
            return
        for conflicts in self.rounds(_FIRST_CONFLICTS):
            self._go_back_in_steps(conflicts)
            if self.kind != "undecided":
                return

    def shrink(self, is_enough: Callable[[], bool]) -> None:
        if not (step := self._earliest_step):
            super().shrink(is_enough)
            return
        try:
            step.shrink(is_enough)
        finally:
            self.found = step.found

    def margins(self) -> list[int]:
        if whole := self._space.board_to_search_whole:
            return [max(whole.size)]
        usual, area = _USUAL_MARGIN + self.generations, self._space.board.area
        if area and area.area <= _SMALL_BOARD:
            usual = max(usual, *area.size)
        widest = usual if self._widest is None else self._widest
        return margins_up_to(widest, first=min(self.generations + 1, 4))

    def attempt(self, margin: int) -> Attempt:
        space, formula = self._space, self._space.new_formula()
        near = space.widened(self._last.region, margin, self.generations)
        free, affected = space.clear_of(near, self._others), space.with_neighbours(near)
        grids = [Grid.unknown(formula, free, space.rule.states) for _ in range(self.generations)]
        if view := live_view_of(self._target):  # Beside walls, marks are possible but of no use.
            for state in sorted(set(range(space.rule.states)) - set(view.states)):
                grids[0].forbid(formula, state)
        for generation, (before, after) in enumerate(pairwise([*grids, self._last]), self._start):
            space.add_step(formula, generation, before, after, affected)
        return Attempt(margin, formula, grids[0], is_complete=len(free) == len(affected))

    def relaxation(self, margin: int) -> Formula:
        """It goes back only as many generations as the margin is wide, which is often enough."""
        space, formula, end = self._space, self._space.new_formula(), self._start + self.generations
        steps = min(self.generations, max(1, margin - 1))
        cells, after = space.widened(self._last.region, margin, steps), self._last
        for generation in range(end - 1, end - 1 - steps, -1):
            before = Grid.unknown(formula, space.with_neighbours(cells), space.rule.states)
            space.require_room(len(before.region), steps)
            space.add_step(formula, generation, before, after, cells)
            cells, after = before.region, before
        return formula

    def confirmed(self, attempt: Attempt, model: Model) -> Pattern:
        like = self._target.replace(generation=self._start)
        found = self._space.pattern_of(attempt.unknown.cells_in(model), like)
        if found.advance(self.generations) != self._target:
            raise AssertionError("the clauses and the engine disagree")
        return found

    def _go_back_in_steps(self, conflicts: int) -> None:
        """Look for a parent, then for its parent and so on, with about this effort for each."""
        pattern = self._target.replace(generation=self._start + self.generations)
        margin, widest, solvers = 0, self.margins()[-1], self._solvers
        for steps_left in reversed(range(self.generations)):
            step = PredecessorSearch(pattern, 1, widest - margin, solvers, self._others)
            next(step.rounds(8 * conflicts), None)
            if step.found is None:
                if step.kind == "none" and steps_left == self.generations - 1:
                    self.kind = "none"
                return
            if steps_left:
                last = solvers.questions + conflicts // _CONFLICTS_PER_SHRINKING_QUESTION
                step.shrink(is_enough=lambda: solvers.questions > last)  # noqa: B023
            pattern, margin = step.found, min(margin + step.margin, widest)
        self._earliest_step, self.margin = step, margin
        self.found, self.kind = pattern, "found"

    def _first_generation(self) -> int:
        """The predecessor's generation or, if that is below 0, the least with the same phase."""
        start, schedule = self._target.generation - self.generations, self._space.dynamics.schedule
        if start >= 0 or self._target.generation < 0:
            return start
        if schedule.first_step:
            raise LifeError(
                f"under {self._space.rule.spelling}, an endless line has no past before generation "
                "0, when its empty space is still dead: use a ring"
            )
        return start % schedule.period
