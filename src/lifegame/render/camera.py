"""Where a clip looks, and from how far."""

from collections.abc import Iterable
from typing import NamedTuple

import numpy as np

from lifegame.render.tilings import HexagonTiling, SquareTiling
from lifegame.space.geometry import Point, Rect, Size
from lifegame.space.lattices import HEXAGONAL, SQUARE, Lattice
from lifegame.worlds.world import World

_LARGEST_CELL, _SMALLEST_LINED_CELL, _SMALLEST_HEXAGON = 32, 8, 4
_EXACT_CELLS = 1 << 20


class Camera(NamedTuple):
    tiling: SquareTiling
    zoom: int
    corner: Point
    travel: Point
    """How far it moves, at an even pace, over `duration` frames."""
    duration: int

    def at(self, frame: int) -> tuple[Rect, Point]:
        """The squares of 2^zoom cells that a frame needs, and the pixels to scroll into them."""
        cell = self.tiling.cell if self.tiling.lattice is SQUARE else 1
        (x, dx), (y, dy) = (
            divmod((start * cell + distance * cell * frame // self.duration) >> self.zoom, cell)
            for start, distance in zip(self.corner, self.travel, strict=True)
        )
        return self.tiling.needs(x, y), (dx, dy)


def extent(world: World, lattice: Lattice) -> Rect:
    """Where the world's cells are drawn on this lattice, in whole cells across and rows down."""
    bounds = world.board.span(world.bounds)
    if not (lattice.lean and bounds.area) or world.board.has_edges or bounds.area > _EXACT_CELLS:
        return drawn_area(bounds, lattice)
    # The bounds' corners may be empty, and then lean further out than any cell does.
    ys, xs = np.nonzero(world.to_numpy(bounds))
    cells, rows = lattice.lean.as_integer_ratio()
    across, origin = xs * rows - ys * cells, bounds.x * rows - bounds.y * cells
    left, right = origin + int(across.min()), origin + int(across.max()) + rows
    return Rect.between(left // rows, bounds.y, -(-right // rows), bounds.bottom)


def drawn_area(area: Rect, lattice: Lattice) -> Rect:
    """What covers a rectangle of cells, once its rows lean as the lattice's do."""
    if not (lattice.lean and area.area):
        return area
    left, right = area.x - lattice.row_shift(area.bottom), area.right - lattice.row_shift(area.y)
    return Rect.between(left, area.y, right + 1, area.bottom)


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
    view: Rect, room: Size, cell: int | None, grid: bool | None, lattice: Lattice, may_grow: bool
) -> tuple[SquareTiling, int]:
    """The tiling that shows the view as large as the room allows, and its zoom."""
    view, zoom = view if view.area else Rect(0, 0, 1, 1), 0
    while cell is None and not Rect(0, 0, *room).covers(Rect(0, 0, *view.in_units(1 << zoom).size)):
        zoom += 1
    _, _, columns, rows = view.in_units(1 << zoom)
    if cell is None:
        cell = min(room[0] // columns, room[1] // rows)
        if not may_grow:  # An even size keeps the edges sharp in video too.
            cell = min(cell - cell % 2 * (cell > 3), _LARGEST_CELL)
    has_lines = not zoom and cell > 2 and (cell >= _SMALLEST_LINED_CELL if grid is None else grid)
    kind = (
        HexagonTiling
        if lattice is HEXAGONAL and not zoom and cell >= _SMALLEST_HEXAGON
        else SquareTiling
    )
    return kind(columns, rows, cell, has_lines), zoom
