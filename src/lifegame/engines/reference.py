"""The rule's definition, applied cell by cell. Every other engine is tested against this one."""

from collections.abc import Mapping
from functools import cache
from itertools import accumulate

import numpy as np

from lifegame.cells import convert
from lifegame.cells.quadtree import Cells
from lifegame.dynamics import Dynamics
from lifegame.engines.base import SparseEngine
from lifegame.engines.profile import Cost, Setup, Workload
from lifegame.space.geometry import Point
from lifegame.util import memory

_BYTES_PER_CELL = 1000


def step(cells: Mapping[Point, int], dynamics: Dynamics, generation: int) -> dict[Point, int]:
    """The next generation of the cells that are not dead."""
    phase, board, result = dynamics.schedule.phase_at(generation), dynamics.board, dict(cells)
    seen = cells if dynamics.is_synchronous else result
    locate = cache(board.locate)

    def state(x: int, y: int) -> int:
        position = locate(x, y)
        return seen.get(position, 0) if position else 0

    if area := board.interior:
        in_rows = [(x, y) for y in range(area.y, area.bottom) for x in range(area.x, area.right)]
        turns = [in_rows[i] for i in dynamics.order.arranged(np.arange(len(in_rows)), generation)]
    else:
        offsets = {(0, 0)}.union(*(variant.neighbourhood for variant in phase.variants))
        turns = list(filter(None, {locate(x - dx, y - dy) for x, y in cells for dx, dy in offsets}))
    for x, y in turns:
        rule = phase.at(x, y)
        old = state(x, y)
        new = rule.next_state(old, [state(x + dx, y + dy) for dx, dy in rule.neighbourhood])
        if dynamics.chance:
            new = _by_chance(dynamics, generation, y * board.width + x, old, new)
        result[x, y] = new
    return {cell: new for cell, new in result.items() if new}


def _by_chance(dynamics: Dynamics, generation: int, cell: int, old: int, outcome: int) -> int:
    """The new state of the cell with this number, for which the rule has given this outcome."""
    from lifegame.space.chance import Purpose, steps_to_other_state, threshold

    chance, rule, new = dynamics.chance, dynamics.transition, outcome
    assert chance
    draws = {purpose: chance.draw(purpose, generation, cell) for purpose in Purpose}
    if draws[Purpose.TURN] >= threshold(chance.alpha):
        return old
    if outcome >= rule.states:
        shares = accumulate(rule.distributions[outcome - rule.states][:-1])
        new = sum(draws[Purpose.RULE] >= threshold(share) for share in shares)
    if draws[Purpose.NOISE] < threshold(chance.noise):
        new = (new + steps_to_other_state(draws[Purpose.OTHER_STATE], rule.states)) % rule.states
    return new


class ReferenceEngine(SparseEngine):
    """Plain Python. For a tiny job it is the quickest engine, since it compiles nothing."""

    name = "reference"
    is_compiled = False
    _state: tuple[dict[Point, int], int]

    @classmethod
    def cost(cls, setup: Setup, workload: Workload) -> Cost | None:
        # A compiled engine gives no population, and a world never gains by coming back from one.
        if (cells := workload.population) is None or not workload.fits_64_bits:
            return None
        if setup.dynamics.board.area:  # There it visits every cell.
            cells = workload.width * workload.height
        return Cost(cells * 2e-6, 1e-5 + cells * 3e-5, cells * _BYTES_PER_CELL)

    @classmethod
    def check(cls, setup: Setup, cells: Cells) -> None:
        count = setup.dynamics.board.area.area if setup.dynamics.board.area else cells.population
        memory.require(count * _BYTES_PER_CELL, "the reference engine", "use the engine 'auto'")
        convert.check_listable(cells, "use the engine 'auto'")

    def _load(self, cells: Cells, generation: int) -> None:
        self._state = convert.to_dict(cells), generation

    def advance(self, limit: int) -> None:
        cells, generation = self._state
        self._state = step(cells, self.setup.dynamics, generation), generation + 1

    @property
    def generation(self) -> int:
        return self._state[1]

    def workload(self) -> Workload:
        return super().workload()._replace(population=len(self._state[0]))

    def _export(self) -> Cells:
        return convert.from_points(self._state[0])
