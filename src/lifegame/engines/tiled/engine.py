"""The tiled engine, and its cells to and from trees."""

from copy import copy
from typing import NamedTuple

import numpy as np

from lifegame.cells import convert
from lifegame.cells.algebra import with_planes
from lifegame.cells.quadtree import EMPTY, LEAF, Cells
from lifegame.cells.raster import Raster, count_shades, pixel_grid
from lifegame.compiler.block_layout import RIM, TILE
from lifegame.compiler.plan import plan_for
from lifegame.compiler.targets.native_kernels import tile_kernel
from lifegame.engines.base import Setup, SparseEngine, Workload
from lifegame.engines.tiled import driver
from lifegame.engines.tiled.store import MIN_CAPACITY, Tiles, tile_bytes
from lifegame.errors import TooLargeError
from lifegame.space.geometry import Rect
from lifegame.util import memory

_EFFORT = 50_000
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


class TiledEngine(SparseEngine):
    name = "tiled"
    _state: _State

    def __init__(self, setup: Setup) -> None:
        super().__init__(setup)
        self._planes = setup.planes
        # A visit is two generations, so its first is always of the parity that was loaded.
        self._kernels = [tile_kernel(plan_for(setup.dynamics).starting_at(n)) for n in (0, 1)]
        self._row_places = self._kernels[0].word_of_row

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
        registers = self._state.tiles.registers
        return self._state.start + int(registers[driver.ELAPSED] - registers[driver.AHEAD])

    def advance(self, limit: int) -> None:
        state = self._state
        if state.tiles.is_full:
            self._state = state = state._replace(tiles=state.tiles.renewed())
        if limit > 2 and not state.tiles.registers[driver.WAITING]:
            self._state = state._replace(start=state.start + limit - limit % 2)
        else:
            driver.run(state.tiles.address, min(limit, _LONGEST_CALL), _EFFORT)

    def fork(self) -> "TiledEngine":
        twin = copy(self)
        twin._state = self._state._replace(tiles=self._state.tiles.copy())
        return twin

    def population(self) -> int:
        return self._measured()[0]

    def bounds(self) -> Rect:
        return self._measured()[1]

    def raster(self, area: Rect, zoom: int) -> Raster:
        grid = pixel_grid(area, zoom)
        covered = Rect(*(side << zoom for side in grid)).shift(-self._state.x, -self._state.y)
        if max(map(abs, covered)) >= _NATIVE_REACH or not grid.area:
            return super().raster(area, zoom)
        pixels = np.empty(grid.size[::-1], np.uint8)
        for band in Rect(0, 0, *grid.size).bands(_BAND_PIXELS // grid.width + 1):
            view = np.array([covered.x, covered.y + (band.y << zoom), *band.size], np.int64)
            sums = np.zeros(band.size[::-1], np.int64)
            driver.draw(*self._to_read(), view.ctypes.data, zoom, sums.ctypes.data)
            pixels[band.y : band.bottom] = count_shades(sums, zoom) if zoom else sums
        return Raster(pixels, grid.x << zoom, grid.y << zoom, zoom)

    def workload(self) -> Workload:
        tiles = self._state.tiles
        columns, rows = np.ptp(tiles.places[min(1, tiles.count - 1) : tiles.count], axis=0).tolist()
        busy = int(tiles.registers[driver.WAITING])
        return Workload((columns + 1) * TILE, (rows + 1) * TILE, tiles.count, busy, changes=busy)

    def _load(self, cells: Cells, generation: int) -> None:
        grid = cells.leaf_grid(cells.bounds)
        nodes, columns, rows = cells.nodes_in(grid)
        placed = np.stack([nodes, columns * LEAF, rows * LEAF], axis=1).astype(np.int64)
        leaves = np.ascontiguousarray(with_planes(cells.leaves, self._planes))
        kernel = self._kernels[generation % 2].run
        tiles = Tiles(3 * len(nodes) // 2 + MIN_CAPACITY, self._planes, kernel)
        while len(placed):
            tiles = tiles.renewed() if tiles.is_full else tiles
            arrays = self._row_places.ctypes.data, leaves.ctypes.data, placed.ctypes.data
            placed = placed[driver.paint(tiles.address, *arrays, min(len(placed), _PAINT_BATCH)) :]
        x, y = cells.x + grid.x * LEAF, cells.y + grid.y * LEAF
        self._state = _State(tiles, x, y, generation)

    def _to_read(self) -> tuple[int, int, int]:
        tiles = self._state.tiles
        return tiles.address, tiles.shown.ctypes.data, self._row_places.ctypes.data

    def _measured(self) -> tuple[int, Rect]:
        edges = np.array([1, 1, -1, -1], np.int64) * (2 * _NATIVE_REACH)
        population = driver.measure(*self._to_read(), edges.ctypes.data)
        left, top, right, bottom = edges.tolist()
        bounds = Rect.between(left, top, right + 1, bottom + 1)
        return population, bounds.shift(self._state.x, self._state.y) if population else bounds

    def _export(self) -> Cells:
        tiles, x, y, _ = self._state
        inside = tiles.shown[..., self._row_places[RIM:-RIM]]
        lines = inside >> np.uint32(RIM) & np.uint32((1 << TILE) - 1)
        is_filled = lines.any(axis=(1, 2))
        if not is_filled.any():
            return EMPTY
        lines, (xs, ys) = lines[is_filled], (tiles.places[: tiles.count][is_filled] * TILE).T
        # A tile lies across up to four leaves.
        pieces = np.zeros((len(lines), self._planes, 2 * LEAF), np.uint64)
        for dy in range(0, LEAF, 4):
            pieces[ys % LEAF == dy, :, dy : dy + TILE] = lines[ys % LEAF == dy]
        pieces <<= (xs % LEAF).astype(np.uint64)[:, None, None]
        quarters = pieces.view(np.uint32).reshape(-1, self._planes, 2, LEAF, 2)
        tile, down, across = np.nonzero(quarters.any(axis=(1, 3)))
        leaves = quarters[tile, :, down, :, across]
        return convert.from_pieces(
            leaves, xs[tile] // LEAF + across, ys[tile] // LEAF + down
        ).shift(x, y)
