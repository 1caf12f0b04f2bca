"""Camera: which cells each frame of a clip shows, and at what scale."""

from collections.abc import Iterable
from typing import NamedTuple

import numpy as np

from lifegame.render.tilings import BlockTiling, HexagonTiling, SquareTiling, TriangleTiling
from lifegame.space.geometry import Point, Rect, Size
from lifegame.space.lattices import Lattice
from lifegame.worlds.world import World

_LARGEST_CELL, _SMALLEST_LINED_CELL, _SMALLEST_POLYGON = 32, 8, 4
_EXACT_CELLS = 1 << 20


class Camera(NamedTuple):
    """A view of fixed size that stands still or moves at a constant velocity."""

    tiling: SquareTiling
    zoom: int
    """Each square of the tiling stands for 2^zoom by 2^zoom cells."""
    corner: Point
    """The top-left cell in frame 0."""
    travel: Point
    """The cells by which the view moves in `duration` frames."""
    duration: int

    def at(self, frame: int) -> tuple[Rect, Point]:
        """The squares that a frame needs, and the pixels to leave out at their left and top."""
        cell = self.tiling.cell if self.tiling.lattice.has_squares else 1
        (x, dx), (y, dy) = (
            divmod((start * cell + distance * cell * frame // self.duration) >> self.zoom, cell)
            for start, distance in zip(self.corner, self.travel, strict=True)
        )
        return self.tiling.cells_needed(x, y), (dx, dy)


def drawn_bounds(world: World, lattice: Lattice) -> Rect:
    """Where the world's cells are drawn on this lattice, in whole cells across and rows down."""
    bounds = world.board.span(world.bounds)
    if not (lattice.lean and bounds.area) or world.board.has_edges or bounds.area > _EXACT_CELLS:
        return drawn_area(bounds, lattice)
    # The corners of the bounds may be empty, and would be drawn further out than any cell is.
    ys, xs = np.nonzero(world.to_numpy(bounds))
    cells, rows = lattice.lean.as_integer_ratio()
    across, origin = xs * rows - ys * cells, bounds.x * rows - bounds.y * cells
    left, right = origin + int(across.min()), origin + int(across.max()) + rows
    return Rect.between(left // rows, bounds.y, -(-right // rows), bounds.bottom)


def drawn_area(area: Rect, lattice: Lattice) -> Rect:
    """The rectangle that covers an area of cells once its rows are shifted as the lattice's are."""
    if not (lattice.lean and area.area):
        return area
    left, right = area.x - lattice.row_shift(area.bottom), area.right - lattice.row_shift(area.y)
    return Rect.between(left, area.y, right + 1, area.bottom)


def covering_view(areas: Iterable[tuple[int, Rect]], travel: Point, duration: int) -> Rect:
    """The view in frame 0 that covers each (frame, area), if it moves by `travel` in `duration`."""
    covered = Rect()
    for frame, area in areas:
        dx, dy = (distance * frame // duration for distance in travel)
        covered = covered.union(area.shift(-dx, -dy))
    return covered


def with_margin(area: Rect, world: World) -> Rect:
    """The area with a margin added along each axis on which the board is endless."""
    x, y, width, height = area if area.area else Rect(0, 0, 1, 1)
    margin = 2 + max(width, height) // 30
    across = 0 if world.board.width else margin
    down = 0 if world.board.height else margin
    return Rect(x - across, y - down, width + 2 * across, height + 2 * down)


def fitted_tiling(
    view: Rect, room: Size, cell: int | None, grid: bool | None, lattice: Lattice, may_grow: bool
) -> tuple[SquareTiling, int]:
    """The tiling that shows the view as large as `room` pixels allow, and its zoom.

    A `cell` size that is given is used whether it fits or not. Otherwise the size is even and at
    most `_LARGEST_CELL`, unless `may_grow` is set or the cells are tiny.
    """
    view, zoom = view if view.area else Rect(0, 0, 1, 1), 0
    while cell is None and not Rect(0, 0, *room).covers(Rect(0, 0, *view.in_units(1 << zoom).size)):
        zoom += 1
    _, _, columns, rows = view.in_units(1 << zoom)
    is_triangles = lattice.has_triangles and not zoom
    if cell is None:
        # A triangle is two columns wide.
        across, down = (
            ((columns + 1) / 2, rows * lattice.row_height / 2) if is_triangles else (columns, rows)
        )
        cell = int(min(room[0] // across, room[1] // down))
        if not may_grow and cell > 3:  # An even size keeps the edges sharp in video too.
            cell = min(cell - cell % 2, _LARGEST_CELL)
    wants_lines = cell >= _SMALLEST_LINED_CELL if grid is None else grid
    has_lines, kind = not zoom and cell > 2 and wants_lines, SquareTiling
    if lattice.has_blocks:
        kind = BlockTiling
    elif not (lattice.has_squares or zoom) and cell >= _SMALLEST_POLYGON:
        kind = TriangleTiling if is_triangles else HexagonTiling
    return kind(columns, rows, cell, has_lines), zoom
