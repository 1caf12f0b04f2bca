"""Replay: an array of generations, whoever made it, as a world that pictures can step through."""

from copy import copy
from typing import Self

from lifegame.cells import convert
from lifegame.cells.bits import States
from lifegame.cells.quadtree import Cells
from lifegame.cells.raster import Raster
from lifegame.engines.base import Engine
from lifegame.engines.profile import Setup
from lifegame.patterns import Pattern
from lifegame.rules import LIFE, RuleLike
from lifegame.space.boards.box import Box
from lifegame.space.geometry import Rect
from lifegame.worlds.world import World


class _Frames(Engine):
    """Its generation is an index into the frames [t, y, x]."""

    name = "replay"

    def __init__(self, setup: Setup, frames: States) -> None:
        super().__init__(setup)
        self._frames, self._index = frames, 0

    def load(self, cells: Cells, generation: int) -> None:
        raise AssertionError("a replay is never edited")

    def advance(self, limit: int) -> None:
        self._index += limit

    @property
    def generation(self) -> int:
        return self._index

    def snapshot(self) -> Cells:
        return convert.from_states(self._frames[self._index], 0, 0)

    def fork(self) -> Self:
        return copy(self)

    def raster(self, area: Rect, zoom: int) -> Raster:
        if not zoom and area == self.setup.dynamics.board.area:
            return Raster(self._frames[self._index].copy(), 0, 0, 0)
        return super().raster(area, zoom)


def replay_of(frames: States, rule: RuleLike) -> World:
    """A world whose generations are these frames. The rule gives only its lattice and colours."""
    _, height, width = frames.shape
    # Triangles and blocks need even sides, which the area of a trajectory need not have.
    alone = Pattern().replace(rule=rule).rule or LIFE  # Without any board in its suffix.
    spare = alone.transition.has_parity
    world = World(
        None, alone, Box(width + spare * width % 2, height + spare * height % 2), engine="reference"
    )
    world.rule.check_state(int(frames.max()))
    world._engine = _Frames(world._engine.setup, frames)
    return world
