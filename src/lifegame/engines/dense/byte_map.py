"""Where cells lie in memory when each has a byte, and how the rim round them is filled.

The kernels know nothing of boards. The cells have a rim as wide as the rule's reach, and each
position in it leads to a cell, or to a blank row that is stored first. Several boards of one size
can be interleaved: each position then holds one byte of each, so that a vector is full however
small they are.
"""

from collections.abc import Iterator
from functools import cached_property
from math import gcd

import numpy as np
from numpy.typing import NDArray

from lifegame.cells.bits import Indices, States
from lifegame.compiler.row_layout import BLOCK_BYTES
from lifegame.compiler.sum_methods import SUM_STEP_BYTES
from lifegame.dynamics import Dynamics
from lifegame.engines.dense.comparison import pieces_of
from lifegame.errors import TooLargeError
from lifegame.space.boards.board import Coordinate
from lifegame.space.geometry import Rect, lies_in
from lifegame.util.addresses import Address, address_of

_FOLDED_AT_ONCE = 1 << 15


class ByteMap:
    """The layout of so many boards of one size. Making one allocates nothing."""

    def __init__(self, dynamics: Dynamics, width: int, height: int, boards: int = 1) -> None:
        self._board, self.area, self.boards = dynamics.board, Rect(0, 0, width, height), boards
        reach_x, reach_y = dynamics.reach, 0 if dynamics.lattice.is_line else dynamics.reach
        self._rimmed = Rect(-reach_x, -reach_y, width + 2 * reach_x, height + 2 * reach_y)
        # Running sums are made in whole vectors, each of which must follow from earlier ones.
        unit = SUM_STEP_BYTES // gcd(boards, SUM_STEP_BYTES)
        self._stride = max(-(-self._rimmed.width // unit), 2) * unit
        self.row_bytes = self._stride * boards
        self.size = (1 + self._rimmed.height) * self.row_bytes
        """The bytes of a buffer, with the blank row and the rim."""
        self.first = self._position(0, 0) * boards
        """Where the cell (0, 0) is."""

    def buffer_of(self, cells: States) -> States:
        """A new buffer that holds these cells [y, x, board]."""
        if self.size >= 1 << 31:
            raise TooLargeError("this rule or order is limited to 2^31 cells at a time")
        buffer = np.zeros(self.size + BLOCK_BYTES, np.uint8)
        self.cells_in(buffer)[:] = cells
        return buffer

    def cells_in(self, buffer: States) -> States:
        """A view of a buffer's cells, as [y, x, board]."""
        shape = self.area.height, self.area.width, self.boards
        return np.ndarray(shape, np.uint8, buffer, self.first, (self.row_bytes, self.boards, 1))

    def parts(self, size: int) -> list[tuple[int, int, int]]:
        """The cells in parts of about this size: the start, row length and rows of each."""
        height, count = self.area.height, self.area.width * self.boards
        if count + -count % BLOCK_BYTES < self.row_bytes <= size:
            rows = size // self.row_bytes
            tops = range(0, height, rows)
            return [(self.first + y * self.row_bytes, count, min(rows, height - y)) for y in tops]
        # Otherwise it is quicker to take the rim between the rows too, as if all were one row.
        stop, size = self.first + (height - 1) * self.row_bytes + count, size + -size % BLOCK_BYTES
        return [(start, min(size, stop - start), 1) for start in range(self.first, stop, size)]

    def distances(self, offsets: Indices) -> NDArray[np.int64]:
        """How many bytes away the cells at these rows of (dx, dy) are."""
        return (offsets[:, 1] * self._stride + offsets[:, 0]).astype(np.int64) * self.boards

    @cached_property
    def rim_runs(self) -> Address:
        """The runs of positions to copy, to fill the rim."""
        return address_of(np.concatenate([_runs(*pairs) for pairs in self._rim()]))

    @cached_property
    def frozen_runs(self) -> Address | None:
        """The runs of cells that never change, to copy from one generation to the next."""
        strips = _strips_between(self.area, self.interior)
        places = [self._position(xs, ys) for xs, ys in _positions_in(strips)]
        runs = [_runs(each, each) for each in places]
        return address_of(np.concatenate(runs)) if runs else None

    @cached_property
    def where(self) -> Address:
        """For each byte of a buffer, the index of the one that it leads to."""
        where = np.arange(self.size, dtype=np.int32).reshape(-1, self.boards)
        for places, cells in self._rim():
            where[places] = where[cells]
        return address_of(where)

    @cached_property
    def places(self) -> NDArray[np.uint32]:
        """The indices [cell, board] of the cells that can change, row by row."""
        x, y, width, height = self.interior
        rows = (self._position(x, y) + self._stride * np.arange(height)) * self.boards
        places = rows.astype(np.uint32)[:, None] + np.arange(width * self.boards, dtype=np.uint32)
        return np.reshape(places, (-1, self.boards))

    @cached_property
    def odd_cells(self) -> States:
        """A buffer that has 255 for each cell whose x + y is odd, and 0 elsewhere."""
        ys, xs, _ = np.ogrid[: self.area.height, : self.area.width, :1]
        return self.buffer_of((xs & 1 != ys & 1) * np.uint8(255))

    def numbers(self, first: int) -> Address:
        """For each byte of a buffer of one board, its cell's number. They count row by row."""
        ys, xs = np.ogrid[: self.area.height, : self.area.width]
        numbers = np.zeros(self.size, np.uint32)
        numbers[self._position(xs, ys)] = (first + ys * self.area.width + xs) % 2**32
        return address_of(numbers)

    @cached_property
    def pieces(self) -> Address:
        """The cells, as pieces to compare."""
        starts = self.first + self.row_bytes * np.arange(self.area.height)
        return pieces_of(starts, self.area.width * self.boards)

    @property
    def interior(self) -> Rect:
        """The cells that can change."""
        return self.area if self._board.interior is None else self._board.interior

    def _position(self, x: Coordinate, y: Coordinate) -> Coordinate:
        return (1 + y - self._rimmed.y) * self._stride + x - self._rimmed.x

    def _rim(self) -> Iterator[tuple[Indices, Indices]]:
        """The positions of the rim, and those that they lead to, in batches."""
        for xs, ys in _positions_in(_strips_between(self._rimmed, self.area)):
            x, y = self._board.fold(xs, ys)
            is_cell, blank = lies_in(self.area, x, y), xs - self._rimmed.x
            yield self._position(xs, ys), np.where(is_cell, self._position(x, y), blank)


def _strips_between(outer: Rect, inner: Rect) -> list[Rect]:
    """The part of a rectangle that lies outside another within it."""
    if not inner.area:
        return [outer]
    return [
        Rect.between(outer.x, outer.y, outer.right, inner.y),
        Rect.between(outer.x, inner.bottom, outer.right, outer.bottom),
        Rect.between(outer.x, inner.y, inner.x, inner.bottom),
        Rect.between(inner.right, inner.y, outer.right, inner.bottom),
    ]


def _positions_in(strips: list[Rect]) -> Iterator[tuple[Indices, Indices]]:
    """The x and the y of each position, in batches."""
    lefts, tops, widths, heights = np.array(strips).T
    ends = np.cumsum(widths * heights)
    for start in range(0, ends[-1], _FOLDED_AT_ONCE):
        numbers = np.arange(start, min(start + _FOLDED_AT_ONCE, ends[-1]))
        strip = ends.searchsorted(numbers, side="right")
        ys, xs = np.divmod(numbers - (ends - widths * heights)[strip], widths[strip])
        yield lefts[strip] + xs, tops[strip] + ys


def _runs(targets: Indices, sources: Indices) -> NDArray[np.int32]:
    """Pairs of positions as rows of (target, source, length), joined where both are consecutive."""
    is_start = np.ones(len(targets) + 1, np.bool_)
    is_start[1:-1] = (targets[1:] != targets[:-1] + 1) | (sources[1:] != sources[:-1] + 1)
    edges = np.flatnonzero(is_start)
    runs = np.empty((len(edges) - 1, 3), np.int32)
    runs.T[:] = targets[edges[:-1]], sources[edges[:-1]], edges[1:] - edges[:-1]
    return runs
