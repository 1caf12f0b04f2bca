"""The tiled engine's memory, and its cells to and from trees."""

from copy import copy
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from lifegame import memory
from lifegame.cells import bits, convert
from lifegame.cells.algebra import with_planes
from lifegame.cells.quadtree import EMPTY, LEAF, Cells
from lifegame.cells.raster import Raster, count_shades, pixel_grid
from lifegame.compiler.llvm.blocks import PLANE_BYTES, RIM, TILE, tile_kernel
from lifegame.engines.base import Setup, SparseEngine, Workload
from lifegame.engines.tiled import driver
from lifegame.errors import TooLargeError
from lifegame.geometry import Rect

_EFFORT = 50_000
_LONGEST_CALL = 1 << 40
_MIN_CAPACITY = 512
_PAINT_BATCH = 1 << 16
_BETWEEN = 2
_NATIVE_REACH = 1 << 61
_BAND_PIXELS = 1 << 22


class _Tiles:
    """The arrays that the driver works in."""

    def __init__(self, capacity: int, planes: int, kernel: int) -> None:
        memory.require(capacity * _tile_bytes(planes), "the tiled engine", "use the engine 'auto'")
        self.kernel = kernel
        self.blocks = np.zeros((3, capacity, planes, 32), np.uint32)
        self.links = np.zeros((capacity, driver.LINKS), np.uint32)
        self.places = np.zeros((capacity, 2), np.int64)
        self.flags = np.zeros(capacity, np.uint32)
        self.queues = np.zeros((2, capacity), np.uint32)
        self._slots = np.zeros(2 * capacity, np.uint32)
        arrays = self.blocks, self.links, self.places, self.flags, self.queues, self._slots
        self.registers = np.zeros(driver.REGISTERS, np.int64)
        self.registers[driver.TILES] = 1
        addresses = [array.ctypes.data for array in arrays]
        self.registers[driver.CAPACITY :] = capacity, planes * PLANE_BYTES, kernel, *addresses
        self.address: int = self.registers.ctypes.data

    @property
    def count(self) -> int:
        return int(self.registers[driver.TILES])

    @property
    def is_full(self) -> bool:
        return self.count + driver.ROOM >= len(self.flags)

    @property
    def shown(self) -> NDArray[np.uint32]:
        """The blocks at the world's generation."""
        buffer = _BETWEEN if self.registers[driver.AHEAD] else self.registers[driver.CURRENT]
        return self.blocks[buffer, : self.count]

    def copy(self) -> "_Tiles":
        twin, count = _Tiles(len(self.flags), self.blocks.shape[2], self.kernel), self.count
        twin.blocks[:, :count] = self.blocks[:, :count]
        for name in ("links", "places", "flags", "queues", "_slots"):
            np.copyto(getattr(twin, name), getattr(self, name))
        twin.registers[: driver.CAPACITY] = self.registers[: driver.CAPACITY]
        return twin

    def renewed(self) -> "_Tiles":
        """A roomier copy, without the blank and sleeping tiles that gliders leave behind."""
        count, planes = self.count, self.blocks.shape[2]
        is_needed = self.flags[:count] != 0
        for buffer in self.blocks:
            is_needed |= buffer[:count].any(axis=(1, 2))
        kept = np.flatnonzero(is_needed)
        kept = np.concatenate([[0], kept[np.lexsort(self.places[kept].T)]])  # Neighbours lie near.
        size = len(kept)
        number = np.zeros(len(self.flags), np.uint32)
        number[kept] = np.arange(size)
        new = _Tiles(2 * size + _MIN_CAPACITY, planes, self.kernel)
        for source, target in zip(self.blocks, new.blocks, strict=True):
            np.take(source, kept, axis=0, out=target[:size], mode="clip")
        new.links[:size] = number[self.links[kept]]
        new.places[:size], new.flags[:size] = self.places[kept], self.flags[kept]
        new.registers[: driver.CAPACITY] = self.registers[: driver.CAPACITY]
        current, cursor = self.registers[[driver.CURRENT, driver.CURSOR]]
        waiting = self.queues[current, cursor : self.registers[driver.WAITING]]
        woken = self.queues[1 - current, : self.registers[driver.WAITING_NEXT]]
        new.queues[current, : len(waiting)] = number[waiting]
        new.queues[1 - current, : len(woken)] = number[woken]
        new.registers[[driver.TILES, driver.CURSOR, driver.WAITING]] = size, 0, len(waiting)
        driver.index_tiles(new.address)
        return new


class _State(NamedTuple):
    tiles: _Tiles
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
        self._planes = bits.planes_for(setup.transition.states)
        # A visit is two generations, so its first is always of the parity that was loaded.
        self._kernels = [tile_kernel(setup.phases), tile_kernel(setup.phases[::-1])]
        self._row_places = np.argsort(self._kernels[0].rows).astype(np.int64)

    @classmethod
    def check(cls, setup: Setup, cells: Cells) -> None:
        super().check(setup, cells)
        needed = 2 * cells.leaf_count * _tile_bytes(bits.planes_for(setup.transition.states))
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
        kernel = self._kernels[generation % 2].run.address
        tiles = _Tiles(3 * len(nodes) // 2 + _MIN_CAPACITY, self._planes, kernel)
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


def _tile_bytes(planes: int) -> int:
    return 3 * planes * PLANE_BYTES + 80
