"""The tiled engine's memory: making a grid, copying it, and making it roomier."""

from collections.abc import Sequence
from functools import cached_property
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import NDArray

from lifegame.compiler.block_layout import PLANE_BYTES, RIM, SIDE
from lifegame.engines.native import isolated_zeros
from lifegame.engines.tiled import driver
from lifegame.engines.tiled.grid import BETWEEN, LINKS, Grid, Place, has_room
from lifegame.engines.tiled.notes import Notes, Outline
from lifegame.engines.tiled.profile import MAX_THREADS
from lifegame.engines.tiled.rounds import FIRST_EXTRA, LEAST_TILES_PER_THREAD, Helpers, Task
from lifegame.space.geometry import Rect
from lifegame.util import memory
from lifegame.util.threads import with_helpers

if TYPE_CHECKING:
    from lifegame.compiler.targets.native_kernels import TileKernel

MIN_CAPACITY = 512
_EFFORT = 50_000
"""The visits that one thread makes in a call, with Life's kernel."""
_LEAST_SHARED_VISITS = 10_000
_LONGEST_WATCH, _MAX_OUTLINES, _USUAL_CELLS = 4096, 2, 1024
_NO_FOOTPRINT = np.zeros(0, np.uint32)


class Tiles:
    """A `Grid` for the driver, and its arrays as NumPy sees them."""

    def __init__(self, capacity: int, planes: int, kernel: "TileKernel") -> None:
        memory.require(capacity * tile_bytes(planes), "the tiled engine", "use the engine 'auto'")
        self.kernel, self._extent = kernel, driver.Extent()
        self.blocks = np.zeros((3, capacity, planes, SIDE), np.uint32)
        self.links = np.zeros((capacity, LINKS), np.uint32)
        self.places = np.zeros(capacity, Place.dtype)
        self.queues = np.zeros((2, capacity), np.uint32)
        self.queued = np.zeros(capacity, np.uint32)
        self.slots = np.zeros(2 * capacity, np.uint32)
        self.grid = Grid(
            tiles=1,
            capacity=capacity,
            planes=planes,
            spread=RIM * kernel.sideways,
            kernel=kernel.run,
            word_of_row=kernel.word_of_row,
            blocks=self.blocks,
            links=self.links,
            places=self.places,
            queues=self.queues,
            queued=self.queued,
            answers=np.zeros(capacity, np.int64),
            slots=self.slots,
        )
        self._helpers = Helpers(extra=FIRST_EXTRA)

    @property
    def is_full(self) -> bool:
        return not has_room(self.grid)

    @property
    def shown_buffer(self) -> int:
        """The buffer that holds the world's generation."""
        return BETWEEN if self.grid.is_ahead else self.grid.current

    @property
    def shown(self) -> NDArray[np.uint32]:
        """The blocks at the world's generation."""
        return self.blocks[self.shown_buffer, : self.grid.tiles]

    def run(self, generations: int, threads: int, kernel_effort: float) -> None:
        """Go on by so many generations, or for some milliseconds."""
        grid, helpers, visits = self.grid, self._helpers, int(_EFFORT / kernel_effort)
        threads = min(threads, MAX_THREADS, grid.waiting // LEAST_TILES_PER_THREAD)
        if threads < 2 or grid.waiting * generations * kernel_effort < 2 * _LEAST_SHARED_VISITS:
            driver.run(grid, generations, visits // 4 + 1)
            return

        def work(thread: int) -> None:
            if thread:
                driver.help_out(grid, helpers, thread - 1)
            else:
                driver.run_with_helpers(grid, helpers, generations, visits * threads)

        helpers.update(tasks=isolated_zeros(threads - 1, Task.dtype))
        with_helpers(work, threads)

    def population(self) -> int:
        return driver.count_cells(self.grid, self.shown_buffer)

    def bounds(self) -> Rect:
        """Counted from the corner of the tile (0, 0)."""
        driver.measure(self.grid, self.shown_buffer, extent := self._extent)
        return Rect.between(extent.left, extent.top, extent.right + 1, extent.bottom + 1)

    def watch(
        self,
        limit: int,
        kernel_effort: float,
        outlines: Sequence[tuple[int, int, int]] = (),
        max_population: int = 1 << 62,
        footprint: NDArray[np.uint32] = _NO_FOOTPRINT,
    ) -> NDArray[np.int64]:
        """Run the driver's `watch`, and return the populations that it has noted."""
        notes, populations, wanted = self._notes
        wanted[: len(outlines)] = [tuple(each) for each in outlines]
        notes.update(max_population=max_population, outline_count=len(outlines))
        if notes.footprint is not footprint:  # type: ignore[comparison-overlap]
            notes.update(footprint=footprint)
        limit, visits = min(limit, len(populations)), int(_EFFORT / kernel_effort) // 4 + 1
        done = driver.watch(self.grid, notes, self._extent, limit, visits)
        return populations[:done].copy()

    @cached_property
    def _notes(self) -> tuple[Notes, NDArray[np.int64], NDArray[Any]]:
        """The registers for `watch`, with their populations and their outlines."""
        populations = np.empty(_LONGEST_WATCH, np.int64)
        outlines = np.empty(_MAX_OUTLINES, Outline.dtype)
        notes = Notes(
            outlines=outlines,
            populations=populations,
            counts=np.zeros(2 * self.grid.capacity, np.uint32),
            footprint=_NO_FOOTPRINT,
        )
        return notes, populations, outlines

    def cells_in(self, blocks: NDArray[np.uint32]) -> NDArray[np.int64]:
        """The (x, y, state) of each cell in a buffer, counted as in `bounds`."""
        found = np.empty((_USUAL_CELLS, 3), np.int64)
        if (count := driver.list_cells(self.grid, blocks, found)) > len(found):
            driver.list_cells(self.grid, blocks, found := np.empty((count, 3), np.int64))
        return found[:count]

    def copy(self) -> "Tiles":
        grid = self.grid
        twin = Tiles(grid.capacity, grid.planes, self.kernel)
        twin.blocks[:, : grid.tiles] = self.blocks[:, : grid.tiles]
        for name in ("links", "places", "queues", "queued", "slots"):
            np.copyto(getattr(twin, name), getattr(self, name))
        twin.grid.update(**grid.counters())
        return twin

    def renewed(self) -> "Tiles":
        """A roomier copy, without the blank and sleeping tiles that gliders leave behind."""
        grid, kept = self.grid, self._needed_tiles()
        size = len(kept)
        new_number = np.zeros(grid.capacity, np.uint32)
        new_number[kept] = np.arange(size)
        new = Tiles(2 * size + 4 * MIN_CAPACITY, grid.planes, self.kernel)
        for source, target in zip(self.blocks, new.blocks, strict=True):
            np.take(source, kept, axis=0, out=target[:size], mode="clip")
        new.links[:size] = new_number[self.links[kept]]
        new.places[:size], new.queued[:size] = self.places.take(kept), self.queued[kept]
        waiting = self.queues[grid.current, grid.cursor : grid.waiting]
        woken = self.queues[1 - grid.current, : grid.woken]
        new.queues[grid.current, : len(waiting)] = new_number[waiting]
        new.queues[1 - grid.current, : len(woken)] = new_number[woken]
        new.grid.update(**grid.counters() | {"tiles": size, "cursor": 0, "waiting": len(waiting)})
        driver.index_tiles(new.grid)
        return new

    def _needed_tiles(self) -> NDArray[np.intp]:
        """Tile 0, and then in reading order each that has cells or is awake."""
        count = self.grid.tiles
        is_needed = self.queued[:count] != 0
        cells = np.bitwise_or.reduce(self.blocks[:, :count].reshape(3, count, -1).view(np.uint64))
        is_needed |= cells.any(axis=1)
        needed = np.flatnonzero(is_needed)
        places = self.places.take(needed)  # Neighbours that lie near in memory are read sooner.
        return np.concatenate([[0], needed[np.lexsort([places["column"], places["row"]])]])


def tile_bytes(planes: int) -> int:
    """The memory for one tile, with its share of the tables."""
    return 3 * planes * PLANE_BYTES + 88
