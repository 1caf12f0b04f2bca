"""The row kernel's working memory: a rectangle of sliced cells, and the stitches round it."""

import threading
from collections import defaultdict
from collections.abc import Iterator
from functools import lru_cache
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from lifegame.cells.bits import Indices, Words, words_for
from lifegame.compiler.row_layout import LAYERS, SPARE_ROWS, Stitch
from lifegame.compiler.targets.native_kernels import RowKernel, slicing_kernels
from lifegame.space.boards import Board
from lifegame.space.geometry import Rect, lies_in
from lifegame.util.addresses import Address, address_of

_CALL_BYTES = 1 << 27  # The most that one native call steps, between two chances for Ctrl-C.
_KEPT_BYTES = 1 << 25
_ALIGNMENT = 64
_NARROW, _TALL_ROWS = 256, 1 << 14
_SEAM_CELLS = 1 << 14  # So many cells of an edge are folded at a time.
_ALL = (1 << 64) - 1

_Addresses = tuple[Address, Address]


class Seams(NamedTuple):
    """Which pairs of opposite edges are joined. The others are dead."""

    wrap_x: bool = False
    wrap_y: bool = False
    is_cut: bool = False
    """It does not matter what lies above and below, as for a band of a larger field."""
    folded: Board | None = None
    """A board whose edges are joined in some other way, and so are stitched by its `fold`."""


class SlicedBuffer:
    """How a field of one size is laid out for the row kernel, and stepped there.

    With cells of a byte, the layers are eight slabs of one field; with cells of a word, they are 64
    separate boards.

    A result lies in memory that the same thread's next step will reuse.
    """

    def __init__(self, kernel: RowKernel, width: int, height: int, seams: Seams) -> None:
        self._kernel, self._width, self._height, self._seams = kernel, width, height, seams
        self._layers = LAYERS if kernel.cell_bytes == 1 else 1
        self._rows = -(-height // self._layers)
        self._vectors = -(-width * kernel.cell_bytes // kernel.vector_bytes)
        self._bitmap_line_bytes = -(-self._vectors // LAYERS) * kernel.vector_bytes
        # The padding holds the cells at x = width and x = -1. It also keeps a line's length from
        # being a power of two, at which a column would fall into one set of the cache.
        self._line_bytes = LAYERS * self._bitmap_line_bytes + _ALIGNMENT
        # The slicing kernels fill lines of several hundred cells, however narrow the field is.
        self._is_narrow = bool(seams.folded) and width <= _NARROW and height > _TALL_ROWS
        if self._is_narrow:
            self._line_bytes = self._vectors * kernel.vector_bytes + 8
        self._row_bytes = self._line_bytes * kernel.planes
        self._buffer_bytes = (self._rows + 2 * SPARE_ROWS) * self._row_bytes
        runs = self._row_stitches()
        runs += self._seam_stitches(seams.folded) if seams.folded else self._column_stitches()
        stitches = np.array([[field & _ALL for field in each] for each in runs], np.uint64)
        self._stitch_list = address_of(stitches), len(stitches)

    @property
    def generations_per_call(self) -> int:
        return max(1, _CALL_BYTES // self._buffer_bytes)

    def step_bitmap(self, parts: list[Words], phase: int, generations: int) -> Words:
        """The parts of a bitmap, stacked and stepped. Bits past a row's end may hold anything."""
        if self._is_narrow:
            return self._step_narrow(*parts, phase=phase, generations=generations)
        to_sliced, from_sliced = slicing_kernels()
        planes = self._kernel.planes
        shape = self._height, planes, words_for(self._width)
        bitmaps, addresses = self._buffers(shape, self._bitmap_line_bytes)
        layout = self._line_bytes, self._bitmap_line_bytes, self._rows * planes
        np.concatenate(parts, out=bitmaps[1])
        to_sliced(addresses[1], addresses[0], *layout)
        last = self._run(addresses, phase, generations)
        from_sliced(addresses[1 - last], addresses[last], *layout)
        return bitmaps[1 - last]  # type: ignore[no-any-return]

    def step_sliced(self, cells: Words, generations: int) -> Words:
        """The cells [y, plane, x] of 64 boards, stepped."""
        fields, addresses = self._buffers(cells.shape, self._line_bytes)
        fields[0] = cells
        return fields[self._run(addresses, 0, generations)]  # type: ignore[no-any-return]

    def _step_narrow(self, bitmap: Words, *, phase: int, generations: int) -> Words:
        """A whole board that is narrow, sliced by NumPy into lines that are as short."""
        shape = self._rows, self._kernel.planes, -(-self._width // 8)
        fields, addresses = self._buffers(shape, self._line_bytes)
        cells, tops = fields.view(np.uint8), range(0, self._height, self._rows)
        cells[0] = 0
        for layer, top in enumerate(tops):
            slab = bitmap[top : top + self._rows].view(np.uint8)[..., : shape[2]]
            cells[0, : len(slab)] |= np.unpackbits(slab, axis=-1, bitorder="little") << layer
        stepped, result = cells[self._run(addresses, phase, generations)], np.zeros_like(bitmap)
        for layer, top in enumerate(tops):
            slab = result[top : top + self._rows].view(np.uint8)[..., : shape[2]]
            slab[:] = np.packbits(stepped[: len(slab)] & 1 << layer, axis=-1, bitorder="little")
        return result

    def _buffers(self, shape: tuple[int, ...], line_bytes: int) -> tuple[Words, _Addresses]:
        """Both buffers from the cell (0, 0) on, as arrays of this shape and as addresses."""
        request = self, shape, line_bytes
        if _scratch.latest and _scratch.latest[0] == request:
            return _scratch.latest[1]
        address = _scratch.take(2 * self._buffer_bytes)
        margin = SPARE_ROWS * self._row_bytes
        strides = self._buffer_bytes, line_bytes * shape[1], line_bytes, 8
        arrays: Words = np.ndarray((2, *shape), np.uint64, address.owner, margin, strides)
        buffers = arrays, (address.at(margin), address.at(margin + self._buffer_bytes))
        _scratch.latest = (request, buffers) if address is _scratch.kept else None
        return buffers

    def _run(self, addresses: _Addresses, phase: int, generations: int) -> int:
        """Step from the first buffer, and tell which one holds the result."""
        shape = self._line_bytes, self._vectors, self._rows
        self._kernel.run(*addresses, *shape, *self._stitch_list, generations, phase)
        return generations % 2

    def _row_stitches(self) -> list[Stitch]:
        """Give each layer the row above it and the row below it."""
        masks: dict[tuple[int, int, int, bool], int] = defaultdict(int)
        for layer, top in enumerate(range(0, self._height, self._rows)):
            for y in (top - 1, min(top + self._rows, self._height)):
                if (self._seams.is_cut or self._seams.folded) and not 0 <= y < self._height:
                    continue
                source_layer, source_row = divmod(y % self._height, self._rows)
                is_live = self._seams.wrap_y or 0 <= y < self._height
                bits = _ALL // 0xFF << layer if self._layers > 1 else _ALL
                masks[y - top, source_row, (layer - source_layer) % 64, is_live] |= bits
        size = self._row_bytes
        return [
            Stitch(row * size, source * size, size // 8, 8, 8, rotation, ~mask, mask * is_live)
            for (row, source, rotation, is_live), mask in masks.items()
        ]

    def _column_stitches(self) -> list[Stitch]:
        """These come after the rows, and so fill the corners too."""
        cell, top = self._kernel.cell_bytes, -self._row_bytes
        mask = (1 << 8 * cell) - 1
        run = (self._rows + 2) * self._kernel.planes, self._line_bytes, self._line_bytes, 0
        return [
            Stitch(
                top + x * cell, top + x % self._width * cell, *run, ~mask, mask * self._seams.wrap_x
            )
            for x in (-1, self._width)
        ]

    def _seam_stitches(self, board: Board) -> Iterator[Stitch]:
        """Fill the ring round the board, in each layer that lies next to it."""
        width, height = self._width, self._height
        for layer, top in enumerate(range(0, height, self._rows)):
            rows = range(max(top - 1, 0), min(top + self._rows + 1, height))
            for start in range(0, len(rows), _SEAM_CELLS):
                ys = np.arange(rows[start], min(rows[start] + _SEAM_CELLS, rows.stop))
                for x in (-1, width):
                    yield from self._edge_stitches(board, layer, np.full_like(ys, x), ys)
            for y in (y for y in (-1, height) if top - 1 <= y <= top + self._rows):
                for start in range(-1, width + 1, _SEAM_CELLS):
                    xs = np.arange(start, min(start + _SEAM_CELLS, width + 1))
                    yield from self._edge_stitches(board, layer, xs, np.full_like(xs, y))

    def _edge_stitches(
        self, board: Board, layer: int, xs: Indices, ys: Indices
    ) -> Iterator[Stitch]:
        """For cells in a line, one stitch for each stretch that comes from evenly spaced cells."""
        cell, mask = self._kernel.cell_bytes, 1 << layer if self._layers > 1 else _ALL
        from_x, from_y = board.fold(xs, ys)
        # A position that leads off the board is dead: its stitch reads (0, 0) and takes nothing.
        is_cell = lies_in(Rect(0, 0, self._width, self._height), from_x, from_y)
        from_x, from_y = from_x * is_cell, from_y * is_cell
        targets = (ys - layer * self._rows) * self._row_bytes + xs * cell
        sources = from_y % self._rows * self._row_bytes + from_x * cell
        rotations = (layer - from_y // self._rows) % 64
        target_step, source_step = (_usual_step(places) for places in (targets, sources))
        is_break = (np.diff(sources) != source_step) | (np.diff(rotations) != 0) | np.diff(is_cell)
        for first, stop in pairwise([0, *(np.flatnonzero(is_break) + 1).tolist(), len(xs)]):
            take = mask if is_cell[first] else 0
            run = stop - first, target_step, source_step, int(rotations[first]), ~mask, take
            for plane in range(0, self._row_bytes, self._line_bytes):
                yield Stitch(int(targets[first]) + plane, int(sources[first]) + plane, *run)


def _usual_step(places: Indices) -> int:
    steps = np.sort(np.diff(places))
    return int(steps[len(steps) // 2]) if len(steps) else 0


buffer_for = lru_cache(maxsize=64)(SlicedBuffer)


class _Scratch(threading.local):
    """Aligned memory. Keeping it spares a page fault for every 4 kB of every pass."""

    kept = address_of(np.empty(0, np.uint8))
    latest: tuple[object, tuple[Words, _Addresses]] | None = None
    """The buffers last laid out in it. On a small board, doing that again is a tenth of a step."""

    def take(self, size: int) -> Address:
        """The address of at least so many bytes."""
        if len(self.kept.owner) >= size:
            return self.kept
        memory = np.empty(size + size // 4 + _ALIGNMENT, np.uint8)
        address = address_of(memory[-address_of(memory) % _ALIGNMENT :])
        if size <= _KEPT_BYTES:
            self.kept = address
        return address


_scratch = _Scratch()
