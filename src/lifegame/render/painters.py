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
    """It remembers the last frame, from which the next one's ages follow."""

    def __init__(self, mode: str) -> None:
        self._mode = mode
        self._ages: tuple[Codes, Rect] = np.zeros((0, 0), np.uint8), Rect()
        self._earlier, self._generation = self._ages, -1

    def codes(self, world: World, area: Rect, zoom: int = 0) -> Codes:
        """The area is in squares of 2^zoom cells."""
        if zoom:
            return world.raster(Rect(*(side << zoom for side in area)), zoom).pixels
        if self._mode == "fate":
            fates, _, covered = world.explain(area)
            return _moved(fates, covered, area)
        states = world.to_numpy(area)
        if self._mode != "age":
            return states
        if world.generation != self._generation:  # A second look at one generation ages nothing.
            self._earlier, self._generation = self._ages, world.generation
        rule = world.rule.transition
        is_alive = np.array([rule.is_alive(state) for state in range(rule.states)])
        self._ages = _aged(is_alive[states], _moved(*self._earlier, area)), area
        return self._ages[0]


def _aged(is_alive: Codes, before: Codes) -> Codes:
    codes = np.arange(2 * AGES + 1)
    was_alive = (codes > 0) & (codes <= AGES)
    living = np.where(was_alive, np.minimum(codes + 1, AGES), 1)
    fading = np.where(was_alive, AGES + 1, (codes + 1) % len(codes) * (codes > 0))
    return np.where(is_alive, living.astype(np.uint8)[before], fading.astype(np.uint8)[before])


def _moved(codes: Codes, old: Rect, new: Rect) -> Codes:
    moved = np.zeros((new.height, new.width), np.uint8)
    if (shared := old.intersection(new)).area:
        source, target = shared.shift(-old.x, -old.y), shared.shift(-new.x, -new.y)
        moved[target.y : target.bottom, target.x : target.right] = codes[
            source.y : source.bottom, source.x : source.right
        ]
    return moved


def off_board_as(code: int, codes: Codes, area: Rect, world: World) -> Codes:
    """The codes, with this one wherever the area lies past the board's edges."""
    return np.where(is_within(world.board.span(area), area), codes, np.int16(code))
