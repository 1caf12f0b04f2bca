"""The rule's definition, applied cell by cell. Every other engine is tested against this one."""

from collections.abc import Mapping
from functools import cache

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
        result[x, y] = rule.next_state(
            state(x, y), [state(x + dx, y + dy) for dx, dy in rule.neighbourhood]
        )
    return {cell: new for cell, new in result.items() if new}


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
        self._state = dict(convert.to_points(cells)), generation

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
