"""From a world to the code of each cell in view: its state, its age, its fate or its density."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from lifegame.render.ages import AgePainter, Past
from lifegame.render.far_view import far_raster
from lifegame.rules.fates import is_within
from lifegame.space.geometry import Rect
from lifegame.worlds.world import World

Codes = NDArray[Any]


class Painter:
    """Gives the codes of one world, frame after frame."""

    def __init__(self, mode: str) -> None:
        self.mode, self._ages = mode, AgePainter()

    def codes(self, world: World, area: Rect, zoom: int = 0, past: Past = ()) -> Codes:
        """The codes [y, x] in an area. Only ages need the world's `past`.

        With a zoom, the area is in squares of 2^zoom by 2^zoom cells, and the codes are densities.
        """
        if zoom:
            return far_raster(world, Rect(*(side << zoom for side in area)), zoom).pixels
        if self.mode == "fate":
            fates, _, covered = world.explain(area)
            return _reframed(fates, covered, area)
        return self._ages.codes(world, past, area) if self.mode == "age" else world.to_numpy(area)


def _reframed(codes: Codes, old: Rect, new: Rect) -> Codes:
    """The codes for the new area, taken from those for the old one, with 0 where it has none."""
    reframed = np.zeros((new.height, new.width), np.uint8)
    if (shared := old.intersection(new)).area:
        source, target = shared.shift(-old.x, -old.y), shared.shift(-new.x, -new.y)
        reframed[target.y : target.bottom, target.x : target.right] = codes[
            source.y : source.bottom, source.x : source.right
        ]
    return reframed


def off_board_as(code: int, codes: Codes, area: Rect, world: World) -> Codes:
    """The codes, with this one wherever the area lies past the board's edges."""
    return np.where(is_within(world.board.span(area), area), codes, np.int16(code))
