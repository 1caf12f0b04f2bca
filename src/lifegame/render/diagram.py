"""The space-time diagram of a rule on a line: each row is a later generation than the one above."""

from typing import NamedTuple

import numpy as np

from lifegame.cells.bits import States
from lifegame.space.geometry import Rect
from lifegame.worlds.world import World


class Row(NamedTuple):
    """One generation of a line."""

    generation: int
    x: int
    cells: States
    """The cells' states, or other codes such as ages, from `x` on."""
    background: int = 0
    """The state of every other cell."""


def row_of(world: World, x: int, width: int) -> Row:
    """`width` cells, from `x` on, of a world that is a line."""
    y = world.board.span(world.bounds).y
    return Row(world.generation, x, world.to_numpy((x, y, width, 1))[0], world.background)


class Diagram:
    """A picture that is filled in row by row.

    `area.y` is the generation of the top row, and the rows are `step` generations apart.
    """

    def __init__(self, area: Rect, step: int = 1) -> None:
        self.area, self._step = area, step
        self.cells: States = np.zeros((area.height, area.width), np.uint8)

    def add(self, row: Row) -> None:
        """Draw the part of a row that lies in the area."""
        x, top, width, _ = self.area
        line = self.cells[(row.generation - top) // self._step]
        line[:] = row.background
        left, right = max(x, row.x), min(x + width, row.x + len(row.cells))
        if left < right:
            line[left - x : right - x] = row.cells[left - row.x : right - row.x]
