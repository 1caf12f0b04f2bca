"""Which kernel steps the dense engine's bitmap, for a given rule, board and order."""

from typing import Protocol

import numpy as np

from lifegame.cells import bits
from lifegame.cells.bits import Words
from lifegame.compiler.kernels.rows import row_kernel
from lifegame.compiler.kernels.slicing import slicing_kernels
from lifegame.compiler.lowering import circuit_for
from lifegame.engines.base import Setup
from lifegame.engines.dense import bands
from lifegame.engines.dense.sliced_buffer import Edges
from lifegame.space.boards import Plane
from lifegame.space.boards.box import Box, Channel
from lifegame.space.boards.fixed import Fixed
from lifegame.space.boards.torus import Torus, Tube
from lifegame.util import clock


class Stepper(Protocol):
    def advance(self, words: Words, width: int, generation: int, limit: int) -> tuple[Words, int]:
        """A new bitmap, a moment's work and at most `limit` generations later, and how many."""


def stepper_for(setup: Setup) -> Stepper:
    with clock.paused():
        if is_circuit(setup):
            stepper: Stepper = _CircuitStepper(setup)
        else:
            from lifegame.engines.dense.bytewise import ByteStepper

            stepper = ByteStepper(setup)
    return _FixedRim(stepper, setup.board) if isinstance(setup.board, Fixed) else stepper


def is_circuit(setup: Setup) -> bool:
    return setup.order.is_synchronous and all(map(circuit_for, setup.phases))


def working_bytes(setup: Setup, width: int, height: int) -> int:
    """The memory that a step takes, with the bitmap before it and the one after."""
    row_bytes = 8 * bits.words_for(width) * bits.planes_for(setup.transition.states)
    if is_circuit(setup):
        copies = 2 + (width <= 64)  # There, a word for each row, as in counting, is a copy too.
        if edges_of(setup).seams or isinstance(setup.board, Fixed):
            copies *= 3
        return row_bytes * (copies * height + 200 * min(setup.threads, 1 + height // 8))
    from lifegame.engines.dense import bytewise

    return 2 * row_bytes * height + bytewise.working_bytes(setup, width, height)


def edges_of(setup: Setup) -> Edges:
    board = setup.board
    if isinstance(board, Tube) or (
        isinstance(board, Torus) and not (board.shift_x or board.shift_y)
    ):
        return Edges(wrap_x=bool(board.width), wrap_y=bool(board.height))
    return Edges() if isinstance(board, Plane | Box | Channel | Fixed) else Edges(seams=board)


class _CircuitStepper:
    def __init__(self, setup: Setup) -> None:
        self._kernel, self._edges, self._threads = (
            row_kernel(setup.phases),
            edges_of(setup),
            setup.threads,
        )
        slicing_kernels()

    def advance(self, words: Words, width: int, generation: int, limit: int) -> tuple[Words, int]:
        phase = generation % self._kernel.phases
        return bands.advance(self._kernel, words, width, self._edges, phase, limit, self._threads)


class _FixedRim:
    """A box whose outermost cells are put back after each generation."""

    def __init__(self, stepper: Stepper, board: Fixed) -> None:
        self._stepper = stepper
        x, y, width, height = board.interior
        columns = np.zeros((1, board.width), np.uint8)
        columns[0, x : x + width] = 1
        self._rows, self._columns = slice(y, y + height), bits.pack(columns, 1)

    def advance(self, words: Words, width: int, generation: int, limit: int) -> tuple[Words, int]:
        stepped, result = self._stepper.advance(words, width, generation, 1)[0], words.copy()
        result[self._rows] ^= (stepped ^ words)[self._rows] & self._columns
        return result, 1
