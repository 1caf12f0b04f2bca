"""Where a clip looks, and from how far."""

from collections.abc import Iterable
from typing import NamedTuple

import numpy as np

from lifegame.render.grids import Hexagons, Squares
from lifegame.space.geometry import Point, Rect, Size
from lifegame.worlds.world import World

_LARGEST_CELL, _SMALLEST_LINED_CELL, _SMALLEST_HEXAGON = 32, 8, 4
_EXACT_CELLS = 1 << 20


class Camera(NamedTuple):
    lattice: Squares
    zoom: int
    corner: Point
    travel: Point
    """How far it moves, at an even pace, over `duration` frames."""
    duration: int

    def at(self, frame: int) -> tuple[Rect, Point]:
        """The squares of 2^zoom cells that a frame needs, and the pixels to scroll into them."""
        cell = self.lattice.cell if type(self.lattice) is Squares else 1
        (x, dx), (y, dy) = (
            divmod((start * cell + distance * cell * frame // self.duration) >> self.zoom, cell)
            for start, distance in zip(self.corner, self.travel, strict=True)
        )
        return self.lattice.needs(x, y), (dx, dy)


def extent(world: World, is_hexagonal: bool) -> Rect:
    """The world's bounds; for hexagons, with x counted from a line that leans as their rows do."""
    bounds = world.board.span(world.bounds)
    if not (is_hexagonal and bounds.area):
        return bounds
    if world.board.suffix or bounds.area > _EXACT_CELLS:
        return leaning(bounds)
    ys, xs = np.nonzero(world.to_numpy(bounds))
    across = 2 * xs - ys
    shift = 2 * bounds.x - bounds.y
    return Rect.between(
        (int(across.min()) + shift) // 2,
        bounds.y,
        (int(across.max()) + shift + 3) // 2,
        bounds.bottom,
    )


def leaning(area: Rect) -> Rect:
    return Rect.between(
        area.x - area.bottom // 2, area.y, area.right - area.y // 2 + 1, area.bottom
    )


def steadied(extents: Iterable[tuple[int, Rect]], travel: Point, duration: int) -> Rect:
    """What covers each frame's extent, as seen by a camera that travels so far."""
    covered = Rect()
    for frame, area in extents:
        covered = covered.union(
            area.shift(*(-(distance * frame // duration) for distance in travel))
        )
    return covered


def with_margin(area: Rect, world: World) -> Rect:
    """Some room round the action, wherever the board has no edge."""
    x, y, width, height = area if area.area else Rect(0, 0, 1, 1)
    margin = 2 + max(width, height) // 30
    across, down = margin * (not world.board.width), margin * (not world.board.height)
    return Rect(x - across, y - down, width + 2 * across, height + 2 * down)


def fitted(
    view: Rect, room: Size, cell: int | None, grid: bool | None, is_hexagonal: bool, may_grow: bool
) -> tuple[Squares, int]:
    """The lattice that shows the view as large as the room allows, and its zoom."""
    view, zoom = view if view.area else Rect(0, 0, 1, 1), 0
    while cell is None and not Rect(0, 0, *room).covers(Rect(0, 0, *view.in_units(1 << zoom).size)):
        zoom += 1
    _, _, columns, rows = view.in_units(1 << zoom)
    if cell is None:
        cell = min(room[0] // columns, room[1] // rows)
        if not may_grow:  # An even size keeps the edges sharp in video too.
            cell = min(cell - cell % 2 * (cell > 3), _LARGEST_CELL)
    has_lines = not zoom and cell > 2 and (cell >= _SMALLEST_LINED_CELL if grid is None else grid)
    kind = Hexagons if is_hexagonal and not zoom and cell >= _SMALLEST_HEXAGON else Squares
    return kind(columns, rows, cell, has_lines), zoom
