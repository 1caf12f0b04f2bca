"""One worker's memory for the census's loop, and the help that the loop asks of Python."""

import threading

import numpy as np

from lifegame.analysis.identifying import Identifier
from lifegame.analysis.identity import Identity
from lifegame.analysis.objects import cluster_of
from lifegame.analysis.orbits import at_origin, moved
from lifegame.cells.quadtree import LEAF
from lifegame.compiler.block_layout import TILE
from lifegame.compiler.plan import plan_for
from lifegame.compiler.targets.native_kernels import tile_kernel
from lifegame.engines.tiled.store import Tiles
from lifegame.search.census import driver
from lifegame.search.census.soups import CensusSettings
from lifegame.search.census.tally import EXPLODES, KEPT_LONGEST, Tally
from lifegame.space.geometry import Point
from lifegame.worlds.world import World

_TILES, _EXPLODED_CELLS = 1 << 16, 30_000
_MAX_SHAPES, _POOL_WORDS, _RESULT_WORDS = driver.SLOTS // 2, 1 << 21, 1 << 17
_MAX_PERIOD = 400
_LAST_LOOK = 3000
"""The generations that `identify` is given for a soup that the loop has left undecided."""

_kept = threading.local()


def sift(settings: CensusSettings, numbers: range) -> Tally:
    """The tally of these soups. A thread keeps its worker, and all that it has learnt."""
    worker: CensusWorker | None = vars(_kept).pop(
        "worker", None
    )  # An interrupted one is not put back.
    worker = worker if worker and worker.settings == settings else CensusWorker(settings)
    tally = worker.sift(numbers)
    _kept.worker = worker
    return tally


def exact_lifespan(settings: CensusSettings, number: int, about: int) -> int:
    found = _followed(settings, number, about + 2 * driver.STRIDE)
    return about if found.lifespan is None else found.lifespan


def _followed(settings: CensusSettings, number: int, reached: int) -> Identity:
    world = World(settings.soup(number), engine="tiled")
    return Identifier(
        world, reached + min(_LAST_LOOK, max(settings.generations, 256)), skip=reached
    ).result()


class CensusWorker:
    def __init__(self, settings: CensusSettings) -> None:
        self.settings, self._kernel = (
            settings,
            tile_kernel(plan_for(settings.dynamics)),
        )
        self._tiles = Tiles(_TILES, 1, self._kernel.run)
        _, height, width = settings.arrays(range(1)).shape
        self._grid = rows, columns = -(-height // LEAF), -(-width // LEAF)
        corner = max(TILE - width, 0) // 2  # A small soup starts in the middle of one tile.
        ys, xs = np.divmod(np.arange(rows * columns), columns)
        sizes = {
            driver.HISTORY: settings.generations // driver.STRIDE + 2,
            driver.UNSEEN: TILE * _TILES,
            driver.CELLS: 3 * driver.MAX_CELLS,
            driver.CLUSTERS: 4 * driver.MAX_CLUSTERS,
            driver.PATHS: 6 * driver.MAX_CLUSTERS,
            driver.KEY: 2 * driver.MAX_SIDE + 1,
            driver.TABLE: driver.SLOTS // 2,
            driver.POOL: _POOL_WORDS,
            driver.RESULTS: _RESULT_WORDS,
        }
        self._arrays = {register: np.zeros(size, np.int64) for register, size in sizes.items()} | {
            driver.GRID: self._tiles.registers,
            driver.ROW_PLACES: self._kernel.word_of_row,
            driver.PLACED: np.stack(
                [np.arange(len(xs)), *np.add([xs * LEAF, ys * LEAF], corner)], 1
            ),
        }
        self._registers = np.zeros(driver.REGISTERS, np.int64)
        limits = rows * columns, settings.generations, _EXPLODED_CELLS + width * height
        self._registers[driver.LEAVES_PER_SOUP : driver.GRID] = limits
        self._codes: list[tuple[str, ...]] = []
        """The objects of each shape in the pool."""
        self._pool_end = 1

    def sift(self, numbers: range) -> Tally:
        tally, registers = Tally(len(numbers)), self._registers
        if self.settings.dynamics.schedule.first_step:  # Its first step is not the kernel's.
            lifespans = [self._count(n, _followed(self.settings, n, 0), tally) for n in numbers]
        else:
            self._load(numbers)
            while outcome := driver.sift(registers.ctypes.data, _RESULT_WORDS):
                self._help(outcome, numbers, tally)
            self._collect(numbers, tally)
            lifespans = self._arrays[driver.LIFESPANS].tolist()
        longest = np.argsort(np.negative(lifespans), kind="stable")[:KEPT_LONGEST].tolist()
        tally.rank([(numbers[soup], lifespans[soup]) for soup in longest if lifespans[soup] >= 0])
        return tally

    def _load(self, numbers: range) -> None:
        soups, (rows, columns) = self.settings.arrays(numbers), self._grid
        padded = np.zeros((len(numbers), rows * LEAF, columns * LEAF), np.uint8)
        padded[:, : soups.shape[1], : soups.shape[2]] = soups
        words = np.packbits(padded, axis=2, bitorder="little").view(np.uint32)
        leaves = words.reshape(-1, rows, LEAF, columns).swapaxes(2, 3)
        self._arrays[driver.LEAVES] = np.ascontiguousarray(leaves)
        self._arrays[driver.LIFESPANS] = np.zeros(len(numbers), np.int64)
        for register, array in self._arrays.items():
            self._registers[register] = array.ctypes.data
        self._registers[: driver.SOUPS + 1] = *[0] * driver.SOUPS, len(numbers)

    def _help(self, outcome: int, numbers: range, tally: Tally) -> None:
        registers, soup = self._registers, int(self._registers[driver.SOUP])
        if outcome == driver.PAUSED:
            self._collect(numbers, tally)
        elif outcome == driver.NEW_SHAPE and self._has_room():
            self._learn()
        elif outcome == driver.NEW_SHAPE:
            self._collect(numbers, tally)
            self._arrays[driver.TABLE][:], self._codes, self._pool_end = 0, [], 1
        elif outcome == driver.EXPLODED:
            tally.unsettled[numbers[soup]] = EXPLODES
            self._end_soup(-1)
        else:
            notes = int(registers[driver.NOTES])
            found = _followed(self.settings, numbers[soup], driver.STRIDE * notes)
            if outcome == driver.UNDECIDED and found.kind == "undecided":
                registers[driver.FAILURES] = -notes  # It only looked settled, and goes on.
            else:
                self._end_soup(self._count(numbers[soup], found, tally))

    def _end_soup(self, lifespan: int) -> None:
        soup = self._registers[driver.SOUP]
        self._arrays[driver.LIFESPANS][soup] = lifespan
        self._registers[[driver.SOUP, driver.IS_PAINTED]] = soup + 1, 0

    def _has_room(self) -> bool:
        words = driver.SHAPE_KEY + len(self._arrays[driver.KEY])
        return len(self._codes) < _MAX_SHAPES and self._pool_end + words <= _POOL_WORDS

    def _learn(self) -> None:
        """Explain the shape whose key the loop has left: the rows of two generations, in turn."""
        key = self._arrays[driver.KEY][: self._arrays[driver.KEY][0] + 1]
        before, cells = _cells_of(key[1::2].tolist()), _cells_of(key[2::2].tolist())
        kind, path, codes = driver.RESTLESS, (0.0,) * 6, tuple[str, ...]()
        shape, x, y = at_origin(cells or before)
        if cells and (cluster := cluster_of(shape, self.settings.rule.transition, _MAX_PERIOD)):
            orbit, path = cluster.orbit, cluster.path.shift(x, y)
            is_calm = orbit.period <= 2 and not (orbit.dx or orbit.dy)
            is_calm &= moved(orbit.at(-1), x, y) == before
            kind, codes = (
                driver.CALM if is_calm else driver.ROAMING,
                tuple(o.code for o in cluster.objects),
            )
        record = np.concatenate([np.array(path).view(np.int64), [kind, len(self._codes)], key])
        self._arrays[driver.POOL][self._pool_end :][: len(record)] = record
        self._arrays[driver.TABLE].view(np.int32)[self._registers[driver.SLOT]] = self._pool_end
        self._pool_end += len(record)
        self._codes.append(codes)

    def _collect(self, numbers: range, tally: Tally) -> None:
        results = self._arrays[driver.RESULTS][: self._registers[driver.FOUND]]
        shapes, first, counts = np.unique(
            results & 0xFFFFFFFF, return_index=True, return_counts=True
        )
        for shape, soup, count in zip(
            *(a.tolist() for a in (shapes, results[first] >> 32, counts)), strict=True
        ):
            for code in self._codes[shape]:
                tally.count(code, count, numbers[soup])
        self._registers[driver.FOUND] = 0

    def _count(self, number: int, found: Identity, tally: Tally) -> int:
        """Count a soup that was identified. It gives the lifespan, or -1 if there is none."""
        is_late = found.lifespan is not None and found.lifespan > self.settings.generations
        if found.objects is None or found.lifespan is None or is_late:
            limit = f", past the limit of {self.settings.generations:,}"
            tally.unsettled[number] = found.headline + (limit if is_late else "")
            return -1
        for code, count in found.objects.items():
            tally.count(code, count, number)
        return found.lifespan


def _cells_of(rows: list[int]) -> dict[Point, int]:
    return {
        (x, y): 1 for y, row in enumerate(rows) for x in range(row.bit_length()) if row >> x & 1
    }
