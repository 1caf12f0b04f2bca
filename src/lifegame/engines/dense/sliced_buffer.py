"""The row kernel's working memory: buffers of sliced cells, and how cells get in and out."""

import threading
from abc import ABC, abstractmethod
from collections.abc import Sequence
from functools import lru_cache
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from lifegame.cells.bits import Words, words_for
from lifegame.compiler.row_layout import LAYERS, SPARE_ROWS, Stitch
from lifegame.compiler.targets.native_kernels import RowKernel, slicing_kernels, stitch_kernel
from lifegame.engines.dense import calls
from lifegame.engines.dense.calls import Call, Stage
from lifegame.engines.dense.comparison import ALL_BITS, Comparer, Comparison, pieces_of
from lifegame.engines.dense.stitches import Layout, Seams, frozen_stitches, ring_stitches
from lifegame.util import clock
from lifegame.util.addresses import Address, address_of

_CALL_BYTES = 1 << 27  # The most that one native call steps, between two chances for Ctrl-C.
_KEPT_BYTES = 1 << 25
_ALIGNMENT = 64
_NARROW, _TALL_ROWS = 256, 1 << 14

Parts = Sequence[NDArray[Any]]
"""Rows of cells, in pieces that are stacked."""


class Watched(NamedTuple):
    """What one buffer does for a comparison: it compares these rows with this landmark."""

    comparison: Comparison
    landmark: Parts
    rows: range


class _Buffers(NamedTuple):
    """Two buffers that are stepped in turn, and perhaps a landmark's, from the cell (0, 0) on."""

    arrays: NDArray[Any]
    addresses: list[Address]


class SlicedBuffer(ABC):
    """How boards of one size are laid out for the row kernel, and stepped there."""

    _dtype: type[np.unsignedinteger[Any]] = np.uint8

    def __init__(self, kernel: RowKernel, layout: Layout, seams: Seams) -> None:
        self._kernel, self._layout = kernel, layout
        self._buffer_bytes = (layout.rows + 2 * SPARE_ROWS) * layout.row_bytes
        self.generations_per_call = max(1, _CALL_BYTES // ((layout.rows + 2) * layout.row_bytes))
        shape = layout.line_bytes, _vectors(kernel, layout.width), layout.rows
        stitches = _listed(ring_stitches(layout, seams))
        self._arguments = *shape, *stitches, _as_signed(layout.odd_layers(seams.starts_odd))
        frozen = [] if seams.interior is None else frozen_stitches(layout, seams.interior)
        self._frozen = _listed(frozen) if frozen else None

    def step(
        self,
        parts: Parts,
        phase: int,
        generations: int,
        watched: Watched | None = None,
        parameters: int = 0,
    ) -> NDArray[Any]:
        """The cells, stepped. They may lie in memory that this thread's next step will reuse."""
        buffers = _scratch.buffers(self, 3 if watched else 2)
        if self._kernel.has_shortcut:  # What was left in the padding could pass for rare states.
            buffers.addresses[0].owner[: 2 * self._buffer_bytes] = 0
        comparer = None
        if watched:
            self._put(watched.landmark, buffers, 2)
            pieces = _pieces(self._layout, watched.rows)
            comparer = watched.comparison.comparer(buffers.addresses[2], pieces)
        self._put(parts, buffers, 0)
        even, odd = buffers.addresses[:2]
        if self._frozen:
            turns = (even, odd, phase), (odd, even, (phase + 1) % self._kernel.phases)
            calls.run(
                [self._frozen_stages(*turn, comparer, parameters) for turn in turns], generations
            )
        else:
            state = comparer.state if comparer else 0
            self._kernel.run(even, odd, *self._arguments, generations, phase, state, parameters)
        return self._taken(buffers, generations % 2)

    @property
    def board_bits(self) -> list[int]:
        """The bits of a word that hold each board."""
        layers, cell_bits = self._layout.layers, 8 * self._layout.cell_bytes
        first = ALL_BITS // ((1 << cell_bits) - 1) * ((1 << layers) - 1)
        return [first << start for start in range(0, cell_bits, layers)]

    def lay_out(self, count: int) -> _Buffers:
        """So many buffers, in this thread's scratch memory."""
        address = _scratch.take(count * self._buffer_bytes)
        starts = range(SPARE_ROWS * self._layout.row_bytes, len(address.owner), self._buffer_bytes)
        shape, strides = self._view()
        arrays: NDArray[Any] = np.ndarray(
            (count, *shape), self._dtype, address.owner, starts[0], (self._buffer_bytes, *strides)
        )
        return _Buffers(arrays, [address.at(start) for start in starts[:count]])

    def _view(self) -> tuple[tuple[int, ...], tuple[int, ...]]:
        """The shape and the strides in which `_put` and `_taken` see a buffer."""
        layout = self._layout
        shape = layout.rows, layout.planes, layout.width * layout.cell_bytes
        return shape, (layout.row_bytes, layout.line_bytes, 1)

    @abstractmethod
    def _put(self, parts: Parts, buffers: _Buffers, index: int) -> None:
        """Slice the cells into this buffer. Buffer 1 is free to use."""

    @abstractmethod
    def _taken(self, buffers: _Buffers, index: int) -> NDArray[Any]:
        """The cells of buffer 0 or 1. The other is free to use."""

    def _frozen_stages(
        self,
        source: Address,
        target: Address,
        phase: int,
        comparer: Comparer | None,
        parameters: int,
    ) -> list[Stage]:
        """A generation, after which the frozen cells are put back."""
        assert self._frozen
        with clock.paused():
            put_back = Call(stitch_kernel(), (target, source, *self._frozen))
        step = Call(self._kernel.run, (source, target, *self._arguments, 1, phase, 0, parameters))
        return [[step], [put_back], *([[comparer.call(target)]] if comparer else [])]


class BitmapBuffer(SlicedBuffer):
    """It takes a bitmap, whose eight slabs become the layers.

    The bitmap can hold 2, 4 or 8 boards, each of which is padded to a whole number of layers. In
    a result, the padding and the bits past a row's end may hold anything.
    """

    _dtype = np.uint64

    def __init__(
        self, kernel: RowKernel, width: int, height: int, seams: Seams, boards: int = 1
    ) -> None:
        self._bitmap_line_bytes = -(-_vectors(kernel, width) // LAYERS) * kernel.vector_bytes
        # The padding holds the ring's cells, past each end. It also keeps a line's length from
        # being a power of two, at which a column would fall into one set of the cache.
        line_bytes = LAYERS * self._bitmap_line_bytes + _ALIGNMENT
        layout = Layout(width, height, LAYERS // boards, kernel.planes, 1, line_bytes)
        super().__init__(kernel, layout, seams)
        self.bitmap_rows = height if boards == 1 else LAYERS * layout.rows
        self._slicing = line_bytes, self._bitmap_line_bytes, layout.rows * layout.planes

    def _view(self) -> tuple[tuple[int, ...], tuple[int, ...]]:
        planes, line_bytes = self._layout.planes, self._bitmap_line_bytes
        shape = self.bitmap_rows, planes, words_for(self._layout.width)
        return shape, (line_bytes * planes, line_bytes, 8)

    def _put(self, parts: Parts, buffers: _Buffers, index: int) -> None:
        np.concatenate(parts, out=buffers.arrays[1])
        slicing_kernels()[0](buffers.addresses[1], buffers.addresses[index], *self._slicing)

    def _taken(self, buffers: _Buffers, index: int) -> Words:
        slicing_kernels()[1](buffers.addresses[1 - index], buffers.addresses[index], *self._slicing)
        return buffers.arrays[1 - index]  # type: ignore[no-any-return]


class _NarrowBuffer(SlicedBuffer):
    """It takes the bitmap of a tall and narrow board, which NumPy slices into lines as short.

    The slicing kernels fill lines of several hundred cells, however narrow the board is.
    """

    def __init__(self, kernel: RowKernel, width: int, height: int, seams: Seams) -> None:
        line_bytes = _vectors(kernel, width) * kernel.vector_bytes + 8
        super().__init__(kernel, Layout(width, height, LAYERS, kernel.planes, 1, line_bytes), seams)

    def _put(self, parts: Parts, buffers: _Buffers, index: int) -> None:
        (bitmap,), cells, width = parts, buffers.arrays[index], self._layout.width
        cells[:] = 0
        for layer, top in enumerate(self._layout.tops):
            slab = bitmap[top : top + len(cells)].view(np.uint8)
            cells[: len(slab)] |= np.unpackbits(slab, -1, width, bitorder="little") << layer

    def _taken(self, buffers: _Buffers, index: int) -> Words:
        cells, (width, height) = buffers.arrays[index], self._layout[:2]
        bitmap = np.zeros((height, self._layout.planes, words_for(width)), np.uint64)
        for layer, top in enumerate(self._layout.tops):
            slab = bitmap[top : top + len(cells)].view(np.uint8)[..., : -(-width // 8)]
            slab[:] = np.packbits(cells[: len(slab)] & 1 << layer, axis=-1, bitorder="little")
        return bitmap


class BoardsBuffer(SlicedBuffer):
    """It takes cells that are sliced already, as bytes [y, plane, x], with a bit for each board."""

    def __init__(self, kernel: RowKernel, width: int, height: int, seams: Seams) -> None:
        padding = max(_ALIGNMENT, 2 * seams.sideways * kernel.cell_bytes)
        line_bytes = _vectors(kernel, width) * kernel.vector_bytes + padding
        layout = Layout(width, height, 1, kernel.planes, kernel.cell_bytes, line_bytes)
        super().__init__(kernel, layout, seams)

    def _put(self, parts: Parts, buffers: _Buffers, index: int) -> None:
        np.concatenate(parts, out=buffers.arrays[index])

    def _taken(self, buffers: _Buffers, index: int) -> NDArray[np.uint8]:
        return buffers.arrays[index]  # type: ignore[no-any-return]


@lru_cache(maxsize=64)
def buffer_for(kernel: RowKernel, width: int, height: int, seams: Seams) -> SlicedBuffer:
    """The buffer for one bitmap."""
    is_whole = seams.folded or seams.interior is not None  # It is not cut into bands.
    is_narrow = is_whole and width <= _NARROW and height > _TALL_ROWS
    return (_NarrowBuffer if is_narrow else BitmapBuffer)(kernel, width, height, seams)


def _vectors(kernel: RowKernel, width: int) -> int:
    return -(-width * kernel.cell_bytes // kernel.vector_bytes)


def _as_signed(word: int) -> int:
    return word - (word >> 63 << 64)


def _listed(stitches: list[Stitch]) -> tuple[Address, int]:
    fields = [field & ALL_BITS for stitch in stitches for field in stitch]
    return address_of(np.array(fields, np.uint64)), len(stitches)


@lru_cache(maxsize=8)
def _pieces(layout: Layout, rows: range) -> Address:
    """These rows of each board, as pieces to compare."""
    bits = np.zeros((layout.rows, layout.planes), np.uint64)
    for layer, top in enumerate(layout.tops):
        bits[max(rows.start - top, 0) : max(rows.stop - top, 0)] |= layout.layer_bits(layer)
    starts = np.arange(bits.size) * layout.line_bytes
    return pieces_of(starts, layout.width * layout.cell_bytes, bits)


class _Scratch(threading.local):
    """Aligned memory. Keeping it spares a page fault for every 4 kB of every pass."""

    kept = address_of(np.empty(0, np.uint8))
    latest: tuple[SlicedBuffer, int, _Buffers] | None = None
    """The buffers last laid out in it. On a small board, doing that again is a tenth of a step."""

    def buffers(self, owner: SlicedBuffer, count: int) -> _Buffers:
        if self.latest and self.latest[0] is owner and self.latest[1] == count:
            return self.latest[2]
        buffers = owner.lay_out(count)
        is_kept = buffers.addresses[0].owner is self.kept.owner
        self.latest = (owner, count, buffers) if is_kept else None
        return buffers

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
