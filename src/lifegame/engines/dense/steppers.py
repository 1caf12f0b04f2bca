"""How the dense engine steps its bitmap, for each kind of kernel and of edges."""

from typing import Protocol

import numpy as np

from lifegame.cells import bits
from lifegame.cells.bits import Words
from lifegame.compiler.plan import KernelKind, plan_for
from lifegame.compiler.targets.native_kernels import row_kernel, slicing_kernels
from lifegame.dynamics import Dynamics
from lifegame.engines.dense import bands
from lifegame.engines.dense.sliced_buffer import Seams
from lifegame.engines.profile import Setup
from lifegame.space.boards import Board, Edges
from lifegame.util import clock


class Stepper(Protocol):
    """Anything that steps a bitmap without changing it."""

    def advance(self, words: Words, width: int, generation: int, limit: int) -> tuple[Words, int]:
        """A new bitmap, up to `limit` generations later, and how many. It never takes long."""


def stepper_for(setup: Setup) -> Stepper:
    dynamics = setup.dynamics
    with clock.paused():
        if plan_for(dynamics).kind is KernelKind.CIRCUIT:
            stepper: Stepper = _CircuitStepper(setup)
        else:
            from lifegame.engines.dense.bytewise import ByteStepper

            stepper = ByteStepper(setup)
    return _FrozenRim(stepper, dynamics.board) if dynamics.edges is Edges.FROZEN else stepper


def working_bytes(setup: Setup, width: int, height: int) -> int:
    """The memory that a step takes, with the bitmap before it and the one after."""
    row_bytes = 8 * bits.words_for(width) * setup.planes
    if plan_for(setup.dynamics).kind is not KernelKind.CIRCUIT:
        from lifegame.engines.dense import bytewise

        return 2 * row_bytes * height + bytewise.working_bytes(setup, width, height)
    # Counting takes a word for each row, which on a narrow board is as much as a third copy.
    copies = 3 if width <= 64 else 2
    if setup.dynamics.edges in (Edges.FOLDED, Edges.FROZEN):
        copies *= 3
    return row_bytes * (copies * height + 200 * min(setup.threads, 1 + height // 8))


def seams_of(dynamics: Dynamics) -> Seams:
    board = dynamics.board
    if dynamics.edges is Edges.WRAPPED:
        return Seams(wrap_x=board.width > 0, wrap_y=board.height > 0)
    return Seams(folded=board) if dynamics.edges is Edges.FOLDED else Seams()


class _CircuitStepper:
    def __init__(self, setup: Setup) -> None:
        self._kernel = row_kernel(plan_for(setup.dynamics))
        self._seams, self._threads = seams_of(setup.dynamics), setup.threads
        slicing_kernels()  # They are compiled now, while the clock is paused.

    def advance(self, words: Words, width: int, generation: int, limit: int) -> tuple[Words, int]:
        phase = generation % self._kernel.phases
        return bands.advance(self._kernel, words, width, self._seams, phase, limit, self._threads)


class _FrozenRim:
    """A box whose outermost cells are put back after each generation."""

    def __init__(self, stepper: Stepper, board: Board) -> None:
        assert board.interior is not None
        self._stepper = stepper
        x, y, width, height = board.interior
        columns = np.zeros((1, board.width), np.uint8)
        columns[0, x : x + width] = 1
        self._rows, self._columns = slice(y, y + height), bits.pack(columns, 1)

    def advance(self, words: Words, width: int, generation: int, limit: int) -> tuple[Words, int]:
        stepped, result = self._stepper.advance(words, width, generation, 1)[0], words.copy()
        result[self._rows] ^= (stepped ^ words)[self._rows] & self._columns
        return result, 1
