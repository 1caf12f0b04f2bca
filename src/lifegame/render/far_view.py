"""The view from far away, in which a pixel stands for many cells.

With two states, a pixel's code is its density. With more, it is a shade of the state that most of
its cells have, where a live cell counts for more than one that is dying or is only scenery.
"""

import numpy as np

from lifegame.cells import algebra, bits
from lifegame.cells.quadtree import Cells, pruned
from lifegame.cells.raster import Raster, raster_of
from lifegame.rules import Transition
from lifegame.space.geometry import Rect
from lifegame.worlds.world import World

SHADES = 12
"""The codes for each state that is shown, from sparse to full. The code 0 is an empty pixel."""
_MAX_SHOWN = 7
_WEIGHT_OF_LIFE = 8
_SHADE_OF_DENSITY = np.ceil(SHADES * (np.arange(256) / 255) ** 0.4).astype(np.uint8)


def shown_states(states: int) -> list[int]:
    """The states whose colours are used. If there are many, the last stands for all the rest."""
    first = list(range(1, min(states, _MAX_SHOWN)))
    return first if states <= _MAX_SHOWN else [*first, (_MAX_SHOWN + states) // 2]


def far_raster(world: World, area: Rect, zoom: int) -> Raster:
    """The world's raster, with codes for `Scheme.densities` unless the zoom is 0."""
    if not zoom or world.rule.states == 2:
        return world.raster(area, zoom)
    return far_raster_of(world.snapshot().cells, world.rule.transition, area, zoom)


def far_raster_of(cells: Cells, rule: Transition, area: Rect, zoom: int) -> Raster:
    """The same for cells under a rule."""
    if not (zoom and cells) or rule.states == 2:
        return raster_of(cells, area, zoom)
    cells, states = algebra.centred(cells), shown_states(rule.states)
    masks = [bits.state_bits(cells.leaves, state) for state in states[:-1]]
    masks.append(bits.live_bits(cells.leaves) & ~np.bitwise_or.reduce(masks))
    rasters = [
        raster_of(pruned(mask[:, None], cells.levels, cells.x, cells.y), area, zoom)
        for mask in masks
    ]
    densities = np.stack([each.pixels for each in rasters]).astype(np.uint16)
    weights = np.array(
        [_WEIGHT_OF_LIFE if rule.is_alive(each) else 1 for each in states], np.uint16
    )
    winners = (densities * weights[:, None, None]).argmax(axis=0).astype(np.uint8)
    shades = _SHADE_OF_DENSITY[densities.sum(axis=0).clip(max=255)]
    return rasters[0]._replace(pixels=SHADES * winners + shades)
