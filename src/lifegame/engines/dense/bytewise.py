"""Stepping with a byte for each cell: wide neighbourhoods, large tables, and cells taken in turn.

The kernels know nothing of boards. They read through a map of the board with a rim round it, in
which each position holds the index of the cell that it leads to, or of one that is always dead.
"""

from functools import cached_property, lru_cache, partial

import numpy as np
from numpy.typing import NDArray

from lifegame.cells import bits
from lifegame.cells.bits import States, Words
from lifegame.compiler.kernels.running_sums import VECTOR_BYTES, Method
from lifegame.compiler.plan import KernelKind, plan_for
from lifegame.compiler.targets.native_kernels import lookup_kernel, sum_kernels
from lifegame.engines.profile import Setup
from lifegame.errors import TooLargeError
from lifegame.rules import Transition
from lifegame.rules.forms import Tree, taps_of
from lifegame.space.boards import Board
from lifegame.space.geometry import Rect, lies_in
from lifegame.util.addresses import Address, address_of
from lifegame.util.threads import in_parallel

_CALL_WORK = 1 << 27  # Reads of a neighbour in one call, between two chances for Ctrl-C.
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
    """The board with a rim round it. A rim position that finds no cell leads to a blank row, which
    is stored after the last row of cells.
    """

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
                is_cell = lies_in(Rect(0, 0, width, height), x, y)
                pairs = self.rim[filled : (filled := filled + len(numbers))]
                pairs[:, 0] = self.origin + ys * self.stride + xs
                pairs[:, 1] = np.where(is_cell, y * self.pitch + x, height * self.pitch)

    @cached_property
    def places(self) -> NDArray[np.int32]:
        """Each cell's own position."""
        return self._grid(self.origin, self.stride)

    @cached_property
    def where(self) -> NDArray[np.int32]:
        """The index of the cell that each position leads to."""
        where = np.empty(self.count, np.int32)
        where[self.places], where[self.rim[:, 0]] = self._grid(0, self.pitch), self.rim[:, 1]
        return where

    @cached_property
    def sums(self) -> Address:
        """Room for a running sum at each position."""
        return address_of(np.zeros(self.count + 2 * VECTOR_BYTES, np.int32))

    def _grid(self, first: int, stride: int) -> NDArray[np.int32]:
        columns, rows = (np.arange(size, dtype=np.int32) for size in self.size)
        return (first + stride * rows[:, None] + columns).reshape(-1)


class _LookupStep:
    """One generation, in which cells are looked up one at a time."""

    def __init__(self, transition: Transition) -> None:
        form, self._kernel = transition.form(), lookup_kernel(transition)
        if isinstance(form, Tree):
            self.taps = np.array([(*offset, 1) for offset in form.offsets], np.int64)
        else:
            self.taps = taps_of(form.weights)

    def step(self, source: States, target: States, board: _Map, threads: int) -> None:
        self.visit(board.places, source, target, board, threads)

    def visit(
        self, places: NDArray[np.int32], source: States, target: States, board: _Map, threads: int
    ) -> None:
        """Update the cells at these positions. With one thread, that is in the order given."""
        dx, dy, weights = self.taps.T
        taps = np.stack([dy * board.stride + dx, weights], axis=1)
        arrays = [address_of(array) for array in (source, target, board.where)]
        size = max(1, _PART_WORK // len(taps))

        def run(start: int) -> None:
            part = places[start : start + size]
            self._kernel(*arrays, address_of(part), len(part), address_of(taps), len(taps))

        in_parallel(run, range(0, len(places), size), threads)


class _SumStep:
    """One generation, in which neighbours are added up from running sums."""

    def __init__(self, transition: Transition) -> None:
        self._kernels = sum_kernels(transition)
        self.taps = self._kernels.method.taps
        self._distances = lru_cache(maxsize=1)(partial(_distances, self._kernels.method))

    def step(self, source: States, target: States, board: _Map, threads: int) -> None:
        prepare, apply, method = self._kernels
        (width, height), pitch, stride = board.size, board.pitch, board.stride
        offsets, lags = self._distances(stride)
        before, after, sums = address_of(source), address_of(target), board.sums
        first_sum = sums.at(board.origin * method.sum_bytes)
        rim = address_of(board.rim), len(board.rim)
        prepare(before, sums, first_sum, *rim, width, height, pitch, stride, board.count, lags)

        def run(y: int) -> None:
            cells = before.at(y * pitch), after.at(y * pitch)
            start = first_sum.at(y * stride * method.sum_bytes)
            apply(*cells, start, width, min(rows, height - y), pitch, stride, offsets)

        rows = max(1, 16 * _PART_WORK // (width * (len(self.taps) + 12) * method.sum_bytes))
        in_parallel(run, range(0, height, rows), threads)


def _distances(method: Method, stride: int) -> tuple[Address, Address]:
    """How far away each tap is among the sums, and each sum that a running sum is added to."""
    offsets = method.taps[:, 1] * stride + method.taps[:, 0]
    lags = np.array([dy * stride + dx for dx, dy in method.directions], np.int64)
    return address_of(offsets), address_of(lags)


class ByteStepper:
    """Steps a bitmap under a rule that has no circuit, or in an order that is not synchronous."""

    def __init__(self, setup: Setup) -> None:
        self._dynamics, self._threads = setup.dynamics, setup.threads
        plan = plan_for(setup.dynamics)
        kind = _SumStep if plan.kind is KernelKind.RUNNING_SUMS else _LookupStep
        self._phases: list[_SumStep | _LookupStep] = [kind(phase) for phase in plan.phases]
        self._map: _Map | None = None

    def advance(self, words: Words, width: int, generation: int, limit: int) -> tuple[Words, int]:
        dynamics, height = self._dynamics, len(words)
        if not (board := self._map) or board.size != (width, height):
            self._map = board = _Map(dynamics.board, width, height, dynamics.reach)
        cells = np.zeros((height + 1, board.pitch), np.uint8)
        cells[:height, :width] = bits.unpack(words, width)
        spare = np.zeros_like(cells)
        work = (cells.size + 4000) * (len(self._phases[0].taps) + 8)
        done = min(limit, max(1, _CALL_WORK // work))
        for now in range(generation, generation + done):
            phase = self._phases[now % len(self._phases)]
            if dynamics.is_synchronous:
                phase.step(cells, spare, board, self._threads)
                cells, spare = spare, cells
            else:
                assert isinstance(phase, _LookupStep)
                phase.visit(self._turns(board, now), cells, cells, board, threads=1)
        return bits.pack(cells[:height, :width], words.shape[1]), done

    def _turns(self, board: _Map, generation: int) -> NDArray[np.int32]:
        """The positions of the cells that can change, in the order in which they do."""
        width, height = board.size
        x, y, columns, rows = self._dynamics.board.interior or (0, 0, width, height)
        places = board.places.reshape(height, width)[y : y + rows, x : x + columns].ravel()
        return self._dynamics.order.arranged(places, generation)
