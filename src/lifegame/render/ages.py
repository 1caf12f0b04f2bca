"""Ages: for how many generations each cell has been alive, or has been dead.

That follows from the last `AGES` generations alone, which are a world's *past*.
"""

from collections.abc import Iterator
from copy import copy

import numpy as np

from lifegame.cells.bits import States
from lifegame.render.colours import AGES
from lifegame.space.geometry import Rect
from lifegame.worlds.world import World

Past = tuple[World, ...]
"""The generations just before one, the oldest first. Nobody changes them."""

AGE_KEY = (
    (1, "newborn"),
    (4, "4 generations old"),
    (AGES, f"{AGES} or more"),
    (AGES + 1, "just died"),
)
"""Some of the codes, each with its meaning."""

# What each code becomes in a generation. 1 to AGES are alive, and the next AGES are a fading trail.
_IF_ALIVE = np.array([1, *range(2, AGES + 1), AGES, *[1] * AGES], np.uint8)
_IF_DEAD = np.array([0, *[AGES + 1] * AGES, *range(AGES + 2, 2 * AGES + 1), 0], np.uint8)


class AgePainter:
    """Gives age codes. From one generation to the next in one area, it reads only the new one."""

    def __init__(self) -> None:
        self._last: tuple[World, Rect, States] | None = None

    def codes(self, world: World, past: Past, area: Rect) -> States:
        """The codes [y, x] in an area. A cell's age counts from the start of `past` at most."""
        if past and self._last and self._last[0] is past[-1] and self._last[1] == area:
            codes, unread = self._last[2], [world]
        else:
            codes, unread = np.zeros((area.height, area.width), np.uint8), [*past, world]
        rule = world.rule.transition
        is_alive = np.array([rule.is_alive(state) for state in range(rule.states)])
        for each in unread:
            codes = np.where(is_alive[each.to_numpy(area)], _IF_ALIVE[codes], _IF_DEAD[codes])
        self._last = world, area, codes
        return codes


def followed_by(past: Past, world: World) -> Past:
    """The past of the generation after this world's."""
    return (*past, world)[-AGES:]


def frames_with_past(
    world: World, past: Past, step: int, frames: int
) -> Iterator[tuple[World, Past]]:
    """This world and later ones, `step` generations apart, each with its past."""
    running = copy(world)
    for frame in range(frames):
        if frame and step > AGES:
            world, past = copy(running.advance(step - AGES)), ()
        for _ in range(min(step, AGES) if frame else 0):
            world, past = copy(running.advance()), followed_by(past, world)
        yield world, past
