"""From a world to the code of each cell in view: its state, its age, its fate or its density."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from lifegame.render.colours import AGES
from lifegame.rules.fates import is_within
from lifegame.space.geometry import Rect
from lifegame.worlds.world import World

Codes = NDArray[Any]


class Painter:
    """Gives the codes of one world, frame after frame. Ages are counted in frames painted."""

    def __init__(self, mode: str) -> None:
        self._mode = mode
        self._ages: tuple[Codes, Rect] = np.zeros((0, 0), np.uint8), Rect()
        self._earlier_ages, self._generation = self._ages, -1

    def codes(self, world: World, area: Rect, zoom: int = 0) -> Codes:
        """The codes [y, x] in an area.

        With a zoom, the area is in squares of 2^zoom by 2^zoom cells, and the codes are densities.
        """
        if zoom:
            return world.raster(Rect(*(side << zoom for side in area)), zoom).pixels
        if self._mode == "fate":
            fates, _, covered = world.explain(area)
            return _reframed(fates, covered, area)
        states = world.to_numpy(area)
        if self._mode != "age":
            return states
        if world.generation != self._generation:  # Painting a generation again adds no age.
            self._earlier_ages, self._generation = self._ages, world.generation
        rule = world.rule.transition
        is_alive = np.array([rule.is_alive(state) for state in range(rule.states)])
        self._ages = _aged(is_alive[states], _reframed(*self._earlier_ages, area)), area
        return self._ages[0]


def _aged(is_alive: Codes, before: Codes) -> Codes:
    """The age codes one frame after `before`. A trail that has run its length becomes 0."""
    codes = np.arange(2 * AGES + 1)
    was_alive = (codes > 0) & (codes <= AGES)
    living = np.where(was_alive, np.minimum(codes + 1, AGES), 1)
    older_trail = np.where(codes > 0, (codes + 1) % len(codes), 0)
    fading = np.where(was_alive, AGES + 1, older_trail)
    return np.where(is_alive, living.astype(np.uint8)[before], fading.astype(np.uint8)[before])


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
