"""Comparing each generation of a step with an earlier one, cell for cell, in native code."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from lifegame.cells.bits import Words
from lifegame.compiler.row_layout import PIECE_BYTES
from lifegame.compiler.targets.native_kernels import comparing_kernel
from lifegame.engines.dense.calls import Call
from lifegame.util import clock
from lifegame.util.addresses import Address, address_of

ALL_BITS = (1 << 64) - 1


class Comparison:
    """Given to one call of a stepper, it finds when each board has the cells of a landmark.

    The landmark is in the same form as the cells that are stepped. Of the boards that are stepped
    together, only those that are `wanted` are looked at.
    """

    def __init__(self, landmark: NDArray[Any], wanted: Sequence[int] = (0,)) -> None:
        self.landmark, self._wanted = landmark, list(wanted)

    def first_matches(self) -> dict[int, int]:
        """For each board that equalled the landmark, after how many generations it first did."""
        candidates = np.flatnonzero(self._differences != ALL_BITS)
        is_equal = self._differences[candidates] & self._board_bits[:, None] == 0
        return {
            self._wanted[row]: 1 + int(candidates[is_equal[row].argmax()])
            for row in np.flatnonzero(is_equal.any(axis=1)).tolist()
        }

    def begin(self, generations: int, board_bits: Sequence[int] = (ALL_BITS,)) -> None:
        """The stepper tells how far it will go, and which bits of a word are each board's."""
        self._board_bits = np.array(board_bits, np.uint64)[self._wanted]
        others = ~np.bitwise_or.reduce(self._board_bits)
        self._differences: Words = np.full(generations, others)
        # One board differs if any bit does. Several are sure to if all bits do: that is -1.
        self._enough = 1 if len(board_bits) == 1 else -1

    @property
    def is_decided(self) -> bool:
        """Whether the bands of one board that have been stepped differ in every generation."""
        return bool(self._differences.all())

    def calls(
        self, buffers: Sequence[Address], landmark: Address, pieces: Address, by_bytes: bool = False
    ) -> list[Call]:
        """For each buffer, the call that compares it as the next generation."""
        with clock.paused():
            kernel = comparing_kernel(by_bytes)
        results = address_of(self._differences), address_of(np.zeros(2, np.int64))
        shared = landmark, pieces, len(pieces.owner), self._enough, *results
        return [Call(kernel, (buffer, *shared)) for buffer in buffers]


def pieces_of(starts: NDArray[np.int64], length: int, bits: Words | int = ALL_BITS) -> Address:
    """The list of what to compare: so many bytes from each start, and these bits of their words."""
    columns = np.arange(0, length, PIECE_BYTES)
    pieces = np.empty((len(starts), len(columns), 3), np.uint64)
    pieces[..., 0] = starts[:, None] + columns
    pieces[..., 1] = np.minimum(length - columns, PIECE_BYTES)
    pieces[..., 2] = np.asarray(bits, np.uint64).reshape(-1, 1)
    return address_of(pieces.reshape(-1, 3))
