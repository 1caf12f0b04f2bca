"""The tiled engine, and the conversion of its tiles to and from a quadtree."""

from collections.abc import Sequence
from copy import copy
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from lifegame.cells import convert
from lifegame.cells.algebra import with_planes
from lifegame.cells.quadtree import EMPTY, LEAF, Cells
from lifegame.cells.raster import Raster, count_shades, pixel_grid
from lifegame.compiler.block_layout import RIM, TILE
from lifegame.compiler.plan import plan_for
from lifegame.compiler.targets.native_kernels import tile_kernel
from lifegame.engines.base import SparseEngine
from lifegame.engines.profile import Setup, Workload
from lifegame.engines.tiled import driver
from lifegame.engines.tiled.profile import TiledProfile
from lifegame.engines.tiled.store import MIN_CAPACITY, Tiles, tile_bytes
from lifegame.errors import TooLargeError
from lifegame.space.geometry import Point, Rect
from lifegame.util import memory

_LONGEST_CALL = 1 << 40
_PAINT_BATCH = 1 << 16
_NATIVE_REACH = 1 << 61
_BAND_PIXELS = 1 << 22


class _State(NamedTuple):
    tiles: Tiles
    x: int
    y: int
    """The corner of the tile (0, 0)."""
    start: int
    """The generation from which the driver counts."""


class TiledEngine(TiledProfile, SparseEngine):
    """Steps only the tiles that changed. `driver.py` tells how."""

    _state: _State

    def __init__(self, setup: Setup) -> None:
        super().__init__(setup)
        # A round is two generations, so each starts in the phase of the generation that was loaded.
        plan = plan_for(setup.dynamics)
        self._effort = plan.effort
        self._kernels = [tile_kernel(plan.starting_at(generation)) for generation in (0, 1)]

    @classmethod
    def check(cls, setup: Setup, cells: Cells) -> None:
        super().check(setup, cells)
        needed = 2 * cells.leaf_count * tile_bytes(setup.planes)
        memory.require(needed, "the tiled engine", "use the engine 'auto'")
        if max(cells.bounds.size) > convert.MAX_SPAN:
            raise TooLargeError(
                "the tiled engine is limited to 10^18 a side: use the engine 'auto'"
            )

    @property
    def generation(self) -> int:
        grid = self._state.tiles.grid
        return self._state.start + grid.elapsed - grid.is_ahead

    def advance(self, limit: int) -> None:
        tiles, state = self._roomy_tiles(), self._state
        if limit > 2 and not tiles.grid.waiting:
            self._state = state._replace(start=state.start + limit - limit % 2)
        else:
            tiles.run(min(limit, _LONGEST_CALL), self.setup.threads, self._effort)

    def watch(
        self, limit: int, outlines: Sequence[tuple[int, int, int]], max_population: int
    ) -> NDArray[np.int64]:
        """Step as `advance` does, and return the population of each generation on the way.

        It stops at one that has too many cells, or whose (population, width, height) is among
        the one or two `outlines`.
        """
        return self._roomy_tiles().watch(limit, self._effort, outlines, max_population)

    def footprint(self, limit: int, origin: Point) -> tuple[NDArray[np.int64], NDArray[np.int64]]:
        """Step as `advance` does. Return the populations on the way, and every position that has
        held a cell, in the form that `points` has.
        """
        tiles = self._roomy_tiles()
        footprint = np.zeros_like(tiles.blocks[0])
        populations = tiles.watch(limit, self._effort, footprint=footprint)
        return populations, self._listed(footprint, origin)

    def points(self, origin: Point) -> NDArray[np.int64]:
        """The cells in any order, as three rows: x and y, counted from `origin`, and the states."""
        return self._listed(self._state.tiles.shown, origin)

    def _listed(self, blocks: NDArray[np.uint32], origin: Point) -> NDArray[np.int64]:
        tiles, x, y, _ = self._state
        found = tiles.cells_in(blocks)
        return (found + np.array([x - origin[0], y - origin[1], 0]) if len(found) else found).T

    def _roomy_tiles(self) -> Tiles:
        if self._state.tiles.is_full:
            self._state = self._state._replace(tiles=self._state.tiles.renewed())
        return self._state.tiles

    def fork(self) -> "TiledEngine":
        twin = copy(self)
        twin._state = self._state._replace(tiles=self._state.tiles.copy())
        return twin

    def population(self) -> int:
        return self._state.tiles.population()

    def bounds(self) -> Rect:
        tiles, x, y, _ = self._state
        bounds = tiles.bounds()
        return bounds.shift(x, y) if bounds.area else bounds

    def raster(self, area: Rect, zoom: int) -> Raster:
        grid = pixel_grid(area, zoom)
        covered = Rect(*(side << zoom for side in grid)).shift(-self._state.x, -self._state.y)
        if max(map(abs, covered)) >= _NATIVE_REACH or not grid.area:
            return super().raster(area, zoom)
        tiles, pixels = self._state.tiles, np.empty(grid.size[::-1], np.uint8)
        for band in Rect(0, 0, *grid.size).bands(_BAND_PIXELS // grid.width + 1):
            sums = np.zeros(band.size[::-1], np.int64)
            view = driver.View(left=covered.x, top=covered.y + (band.y << zoom), zoom=zoom)
            view.update(width=band.width, height=band.height, pixels=sums)
            driver.draw(tiles.grid, tiles.shown_buffer, view)
            pixels[band.y : band.bottom] = count_shades(sums, zoom) if zoom else sums
        return Raster(pixels, grid.x << zoom, grid.y << zoom, zoom)

    def workload(self) -> Workload:
        tiles = self._state.tiles
        count, busy = tiles.grid.tiles, tiles.grid.waiting
        places = tiles.places[min(1, count - 1) : count]
        width, height = ((int(np.ptp(places[axis])) + 1) * TILE for axis in ("column", "row"))
        return Workload(width, height, count, busy, changes=busy)

    def _load(self, cells: Cells, generation: int) -> None:
        area, planes = cells.leaf_grid(cells.bounds), self.setup.planes
        nodes, columns, rows = cells.nodes_in(area)
        placed = np.empty(len(nodes), driver.PlacedLeaf.dtype)
        # Tiles start at even coordinates, so that cells keep their parity within them.
        dx, dy = cells.x % 2, cells.y % 2
        placed["index"], placed["x"], placed["y"] = nodes, columns * LEAF + dx, rows * LEAF + dy
        leaves = np.ascontiguousarray(with_planes(cells.leaves, planes))
        tiles = Tiles(3 * len(nodes) // 2 + MIN_CAPACITY, planes, self._kernels[generation % 2])
        while len(placed):
            tiles = tiles.renewed() if tiles.is_full else tiles
            placed = placed[driver.paint(tiles.grid, leaves, placed[:_PAINT_BATCH]) :]
        x, y = cells.x + area.x * LEAF - dx, cells.y + area.y * LEAF - dy
        self._state = _State(tiles, x, y, generation)

    def _export(self) -> Cells:
        tiles, x, y, _ = self._state
        inside = tiles.shown[..., tiles.kernel.word_of_row[RIM:-RIM]]
        lines = inside >> np.uint32(RIM) & np.uint32((1 << TILE) - 1)
        is_filled = lines.any(axis=(1, 2))
        if not is_filled.any():
            return EMPTY
        lines, places = lines[is_filled], tiles.places[: tiles.grid.tiles]
        xs, ys = places["column"][is_filled] * TILE, places["row"][is_filled] * TILE
        # A tile lies across up to four leaves.
        pieces = np.zeros((len(lines), self.setup.planes, 2 * LEAF), np.uint64)
        for dy in range(0, LEAF, 4):
            pieces[ys % LEAF == dy, :, dy : dy + TILE] = lines[ys % LEAF == dy]
        pieces <<= (xs % LEAF).astype(np.uint64)[:, None, None]
        quarters = pieces.view(np.uint32).reshape(-1, self.setup.planes, 2, LEAF, 2)
        tile, down, across = np.nonzero(quarters.any(axis=(1, 3)))
        leaves = quarters[tile, :, down, :, across]
        return convert.from_pieces(
            leaves, xs[tile] // LEAF + across, ys[tile] // LEAF + down
        ).shift(x, y)
