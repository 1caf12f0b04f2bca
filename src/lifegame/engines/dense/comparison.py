"""Comparing each generation of a step with an earlier one, cell for cell, in native code."""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from lifegame.cells.bits import Words
from lifegame.compiler.row_layout import PIECE_BYTES, ComparisonState
from lifegame.compiler.targets.native import NativeFunction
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

    def first_matches(self, period: int = 1, elapsed: int = 0) -> dict[int, int]:
        """For each board that equalled the landmark, after how many generations it first did.

        A match counts only at a multiple of `period` after the landmark, which was `elapsed`
        generations old when the step began.
        """
        if self.is_decided:
            return {}
        candidates = np.flatnonzero(self._results != ALL_BITS)
        candidates = candidates[(candidates + 1 + elapsed % period) % period == 0]
        results, firsts = np.unique(self._results[candidates], return_index=True)
        matches: dict[int, int] = {}
        for first, result in sorted(
            zip(candidates[firsts].tolist(), results.tolist(), strict=True)
        ):
            for board in self._wanted:
                if not result & self._board_bits[board]:
                    matches.setdefault(board, first + 1)
        return matches

    def all_matches(self) -> dict[int, NDArray[np.intp]]:
        """For each board that equalled the landmark, after how many generations it did."""
        always_differ = int(np.bitwise_and.reduce(self._results))
        return {
            board: np.flatnonzero(self._results & np.uint64(self._board_bits[board]) == 0) + 1
            for board in self._wanted
            if self._board_bits[board] & ~always_differ
        }

    def begin(self, generations: int, board_bits: Sequence[int] = (ALL_BITS,)) -> None:
        """The stepper tells how far it will go, and which bits of a word are each board's."""
        self._board_bits = board_bits
        unwanted = ALL_BITS - sum(board_bits[board] for board in self._wanted)
        self._results: Words = np.full(generations, unwanted, np.uint64)
        """For each generation, the bits that differ from the landmark's or are not wanted."""

    @property
    def is_decided(self) -> bool:
        """Whether every board has been seen to differ in every generation."""
        return int(self._results.min()) == ALL_BITS

    def comparer(self, landmark: Address, pieces: Address, by_bytes: bool = False) -> "Comparer":
        """What compares one buffer's generations, in turn, with a landmark of the same layout."""
        with clock.paused():
            kernel = comparing_kernel(by_bytes)
        arrays = landmark, pieces, address_of(self._results)
        state = ComparisonState(
            kernel.address,
            kernel.tables,
            landmark,
            pieces,
            len(pieces.owner),
            self._board_bits[0],
            arrays[2],
        )
        return Comparer(kernel, address_of(np.array(state, np.uint64)), arrays)


class Comparer(NamedTuple):
    """The comparing kernel with its state. It must be held while either is used."""

    kernel: NativeFunction
    state: Address
    arrays: tuple[Address, ...]
    """Those that the state refers to."""

    def call(self, cells: Address) -> Call:
        return Call(self.kernel, (cells, self.state))


def pieces_of(starts: NDArray[np.int64], length: int, bits: Words | int = ALL_BITS) -> Address:
    """The list of what to compare: so many bytes from each start, and these bits of their words."""
    columns = np.arange(0, length, PIECE_BYTES)
    pieces = np.empty((len(starts), len(columns), 3), np.uint64)
    pieces[..., 0] = starts[:, None] + columns
    pieces[..., 1] = np.minimum(length - columns, PIECE_BYTES)
    pieces[..., 2] = np.asarray(bits, np.uint64).reshape(-1, 1)
    return address_of(pieces.reshape(-1, 3))
