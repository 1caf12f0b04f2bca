"""Stepping with a byte for each cell: wide neighbourhoods, large tables, and cells taken in turn.

These kernels know no boards either. They read through a map of the board with a rim round it, in
which each position holds the index of the cell that it leads to, or of one that is always dead.
"""

from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray

from lifegame.cells import bits
from lifegame.cells.bits import States, Words
from lifegame.compiler.kernels.lookups import visiting_kernel
from lifegame.compiler.kernels.wide import VECTOR_BYTES, wide_kernels
from lifegame.engines.base import Setup
from lifegame.errors import TooLargeError
from lifegame.rules import Transition
from lifegame.rules.forms import Tree, taps_of
from lifegame.space.boards import Board
from lifegame.space.geometry import Rect
from lifegame.util.threads import in_parallel

_CALL_WORK = 1 << 27  # Reads of a neighbour; so many take a moment.
_PART_WORK = 1 << 21
_FOLDED_AT_ONCE = 1 << 15


def working_bytes(setup: Setup, width: int, height: int) -> int:
    """The memory that a step takes, beside the bitmaps. On a thin board most of it is the rim's."""
    pitch, rim, stride = _layout(width, setup.dynamics.reach)
    cells, positions = width * height, (height + 2 * rim) * stride
    return 2 * pitch * (height + 1) + 18 * cells + 14 * (positions - cells)


def _layout(width: int, reach: int) -> tuple[int, int, int]:
    """The length of a row of cells, the width of the rim, and the length of a row of the map."""
    rim = reach + 2  # Running sums are read from before the rim.
    return width + -width % VECTOR_BYTES, rim, max(width + 2 * rim, VECTOR_BYTES + 1)


class _Map:
    """The row after the last row of cells is the dead one."""

    def __init__(self, board: Board, width: int, height: int, reach: int) -> None:
        self.size = width, height
        self.pitch, rim, self.stride = _layout(width, reach)
        self.origin, self.count = rim * self.stride + rim, (height + 2 * rim) * self.stride
        if max(self.count, self.pitch * (height + 1)) >= 1 << 31:
            raise TooLargeError("this rule or order is limited to 2^31 cells at a time")
        self.rim = np.empty((self.count - width * height, 2), np.int32)
        """Each position round the board, and the cell that it leads to."""
        ends = [Rect(-rim, top, self.stride, rim) for top in (-rim, height)]
        sides = [Rect(-rim, 0, rim, height), Rect(width, 0, self.stride - rim - width, height)]
        filled = 0
        for strip in ends + sides:
            for start in range(0, strip.area, _FOLDED_AT_ONCE):
                numbers = np.arange(start, min(start + _FOLDED_AT_ONCE, strip.area))
                xs, ys = strip.x + numbers % strip.width, strip.y + numbers // strip.width
                x, y = board.fold(xs, ys)
                is_cell = (x >= 0) & (x < width) & (y >= 0) & (y < height)
                pairs = self.rim[filled : (filled := filled + len(numbers))]
                pairs[:, 0] = self.origin + ys * self.stride + xs
                pairs[:, 1] = np.where(is_cell, y * self.pitch + x, height * self.pitch)

    @cached_property
    def places(self) -> NDArray[np.int32]:
        """Each cell's own position."""
        return self._grid(self.origin, self.stride)

    @cached_property
    def where(self) -> NDArray[np.int32]:
        where = np.empty(self.count, np.int32)
        where[self.places], where[self.rim[:, 0]] = self._grid(0, self.pitch), self.rim[:, 1]
        return where

    @cached_property
    def sums(self) -> NDArray[np.int32]:
        return np.zeros(self.count + 2 * VECTOR_BYTES, np.int32)

    def _grid(self, first: int, stride: int) -> NDArray[np.int32]:
        columns, rows = (np.arange(size, dtype=np.int32) for size in self.size)
        return (first + stride * rows[:, None] + columns).reshape(-1)


class _Visiting:
    def __init__(self, transition: Transition) -> None:
        form, self._kernel = transition.form(), visiting_kernel(transition)
        if isinstance(form, Tree):
            self.taps = np.array([(*offset, 1) for offset in form.offsets], np.int64)
        else:
            self.taps = taps_of(form.weights)

    def step(
        self, source: States, target: States, where: _Map, places: NDArray[Any], threads: int
    ) -> None:
        dx, dy, weights = self.taps.T
        taps = np.stack([dy * where.stride + dx, weights], axis=1)
        # Made here, once: two threads that each made it would free each other's.
        size, cells = max(1, _PART_WORK // len(taps)), where.where

        def run(start: int) -> None:
            part = places[start : start + size]
            arrays = (array.ctypes.data for array in (source, target, cells, part))
            self._kernel(*arrays, len(part), taps.ctypes.data, len(taps))

        in_parallel(run, range(0, len(places), size), threads)


class _Summing:
    def __init__(self, transition: Transition) -> None:
        self._kernels = wide_kernels(transition)
        self.taps = self._kernels.plan.taps

    def step(self, source: States, target: States, where: _Map, threads: int) -> None:
        prepare, apply, plan, sum_bytes = self._kernels
        (width, height), pitch, stride = where.size, where.pitch, where.stride
        offsets = self.taps[:, 1] * stride + self.taps[:, 0]
        lags = np.array([dy * stride + dx for dx, dy in plan.directions], np.int64)
        cells, sums, rim = (
            source.ctypes.data,
            where.sums.ctypes.data,
            (where.rim.ctypes.data, len(where.rim)),
        )
        first = sums + where.origin * sum_bytes
        prepare(
            cells, sums, first, *rim, width, height, pitch, stride, where.count, lags.ctypes.data
        )

        def run(y: int) -> None:
            ends = (array.ctypes.data + y * pitch for array in (source, target))
            start = where.sums.ctypes.data + (where.origin + y * stride) * sum_bytes
            apply(*ends, start, width, min(rows, height - y), pitch, stride, offsets.ctypes.data)

        rows = max(1, 16 * _PART_WORK // (width * (len(offsets) + 12) * sum_bytes))
        in_parallel(run, range(0, height, rows), threads)


class ByteStepper:
    def __init__(self, setup: Setup) -> None:
        self._setup = setup
        self._phases = [self._stepper(phase) for phase in setup.dynamics.schedule.phases]
        self._map: _Map | None = None

    def advance(self, words: Words, width: int, generation: int, limit: int) -> tuple[Words, int]:
        setup, height = self._setup, len(words)
        if not (where := self._map) or where.size != (width, height):
            self._map = where = _Map(setup.dynamics.board, width, height, setup.dynamics.reach)
        cells = np.zeros((height + 1, where.pitch), np.uint8)
        cells[:height, :width] = bits.unpack(words, width)
        spare = np.zeros_like(cells)
        done = min(
            limit, max(1, _CALL_WORK // ((cells.size + 4000) * (len(self._phases[0].taps) + 8)))
        )
        for now in range(generation, generation + done):
            phase = self._phases[now % len(self._phases)]
            if isinstance(phase, _Summing):
                phase.step(cells, spare, where, setup.threads)
            elif setup.dynamics.is_synchronous:
                phase.step(cells, spare, where, where.places, setup.threads)
            else:
                phase.step(cells, cells, where, self._turns(where, now), threads=1)
                continue
            cells, spare = spare, cells
        return bits.pack(cells[:height, :width], words.shape[1]), done

    def _stepper(self, transition: Transition) -> _Visiting | _Summing:
        form = transition.form()
        if isinstance(form, Tree) or not self._setup.dynamics.is_synchronous:
            return _Visiting(transition)
        return _Summing(transition)

    def _turns(self, where: _Map, generation: int) -> NDArray[np.int32]:
        board, (width, height) = self._setup.dynamics.board, where.size
        x, y, columns, rows = board.interior or (0, 0, width, height)
        places = where.places.reshape(height, width)[y : y + rows, x : x + columns].ravel()
        return self._setup.dynamics.order.arranged(places, generation)
