"""Ways to step several boards of one size together, so that vectors are full and calls are few.

Under a circuit each bit of a cell is another board, or a layer of one. Under any other kernel each
board has a byte of every position.
"""

from collections.abc import Callable, Iterator, Sequence
from functools import lru_cache, partial
from typing import Any, NamedTuple, Protocol

import numpy as np
from numpy.typing import NDArray

from lifegame.cells import bits
from lifegame.cells.bits import States, Words
from lifegame.compiler.plan import KernelKind, plan_for
from lifegame.compiler.row_layout import LAYERS, TURN_ROWS
from lifegame.compiler.targets.native_kernels import RowKernel, lifelike_kernel, row_kernel
from lifegame.engines.dense.comparison import ALL_BITS, Comparison
from lifegame.engines.dense.sliced_buffer import BitmapBuffer, BoardsBuffer, SlicedBuffer, Watched
from lifegame.engines.dense.steppers import stepper_for
from lifegame.engines.dense.stitches import seams_of
from lifegame.engines.profile import Setup
from lifegame.util.addresses import address_of

RULES_AT_ONCE = 64
MAX_COMPARED_BOARDS = 64
"""The most boards of a group in which cycles can be found."""
_MAX_GROUP_BYTES = 1 << 19  # Two buffers of this size stay in the second-level cache.
_VECTOR_BYTES = 32
_BIT_VALUES = 1 << np.arange(8, dtype=np.uint8)


class Group(Protocol):
    """Steps a fixed number of boards, which it holds in a form of its own."""

    def packed(self, boards: States) -> NDArray[Any]:
        """These boards [board, y, x], of which there may be too few, in its form."""

    def unpacked(self, cells: NDArray[Any]) -> States:
        """All the boards, as [board, y, x]."""

    def advance(
        self, cells: NDArray[Any], generation: int, limit: int, comparison: Comparison | None
    ) -> tuple[NDArray[Any], int]:
        """New cells, up to `limit` generations later, and how many. It never takes long."""


class Grouping(NamedTuple):
    """One size of group for some boards."""

    size: int
    work: float
    """About how many nanoseconds a generation of the group takes."""
    make: Callable[[Setup, int], Group]


def groupings(setup: Setup, boards: int) -> Iterator[Grouping]:
    """The sizes of group that might suit so many boards, from 1 upwards."""
    choices: list[tuple[int, Callable[[Setup, int], Group]]] = [(1, OneBoard)]
    if setup.dynamics.chance:
        yield Grouping(1, 3 * _byte_work(setup, 1), _ByteGroup)
        return
    if plan_for(setup.dynamics).kind is KernelKind.CIRCUIT:
        choices += [(size, _FewBoards) for size in (2, 4, 8)]
        choices += [(size, _ManyBoards) for size in (16, 32, 64, 512)]
        work, cell_bits = _circuit_work, setup.planes
    else:
        choices += [(2**power, _ByteGroup) for power in range(1, 9)]
        work, cell_bits = _byte_work, 16  # A cell and its sum.
    board_bits = setup.dynamics.board.width * setup.dynamics.board.height * cell_bits
    for size, kind in choices:
        if size > 1 and size * board_bits > 8 * _MAX_GROUP_BYTES:
            return
        yield Grouping(size, work(setup, size), kind)
        if size >= boards:
            return


def _circuit_work(setup: Setup, size: int) -> float:
    board, is_line = setup.dynamics.board, setup.dynamics.lattice.is_line
    cell_bytes, rows = -(-size // LAYERS), -(-board.height * min(size, LAYERS) // LAYERS)
    if not is_line:  # The rows above and below are stitched, and read.
        rows += -rows % TURN_ROWS + 3
    vectors = -(-board.width * cell_bytes // _VECTOR_BYTES)
    stitches = -(-cell_bytes // 8) * setup.planes
    vector_work = (1.25 if is_line else 4) * plan_for(setup.dynamics).effort
    return 8 + rows * (vectors * vector_work + stitches)


def _byte_work(setup: Setup, size: int) -> float:
    board, reach = setup.dynamics.board, setup.dynamics.reach
    if plan_for(setup.dynamics).kind is KernelKind.LOOKUP:
        return 20 + size * board.width * board.height * 5
    return 20 + board.height * (max(size * (board.width + 2 * reach), 32) * 0.25 + 5)


class OneBoard:
    """A board as a bitmap, which is stepped as a world's is."""

    def __init__(self, setup: Setup, size: int) -> None:
        assert size == 1
        self._planes, self._width = setup.planes, setup.dynamics.board.width
        self.advance = partial(stepper_for(setup).advance, self._width)

    def packed(self, boards: States) -> Words:
        return bits.pack(boards[0], self._planes)

    def unpacked(self, cells: Words) -> States:
        return bits.unpack(cells, self._width)[None]


class _SlicedGroup:
    _buffer: SlicedBuffer
    _parameters = 0

    def __init__(self, setup: Setup, size: int) -> None:
        self._size, self._planes = size, setup.planes
        self._phases = setup.dynamics.schedule.period
        self._width, self._height = setup.dynamics.board.width, setup.dynamics.board.height

    def advance(
        self, cells: NDArray[Any], generation: int, limit: int, comparison: Comparison | None
    ) -> tuple[NDArray[Any], int]:
        done, watched = min(limit, self._buffer.generations_per_call), None
        if comparison:
            comparison.begin(done, self._buffer.board_bits)
            watched = Watched(comparison, [comparison.landmark], range(self._height))
        phase = generation % self._phases
        return self._buffer.step([cells], phase, done, watched, self._parameters).copy(), done


class _FewBoards(_SlicedGroup):
    """Boards in one bitmap, which share out the eight layers."""

    def __init__(self, setup: Setup, size: int) -> None:
        super().__init__(setup, size)
        kernel, seams = row_kernel(plan_for(setup.dynamics)), seams_of(setup.dynamics)
        self._buffer = buffer = _few_buffer(kernel, self._width, self._height, seams, size)
        self._padded_shape = size, buffer.bitmap_rows // size, self._width

    def packed(self, boards: States) -> Words:
        padded = np.zeros(self._padded_shape, np.uint8)
        padded[: len(boards), : self._height] = boards
        return bits.pack(padded.reshape(-1, self._width), self._planes)

    def unpacked(self, cells: Words) -> States:
        return bits.unpack(cells, self._width).reshape(self._padded_shape)[:, : self._height]


class _ManyBoards(_SlicedGroup):
    """Boards as sliced cells of several bytes, with a bit for each board."""

    def __init__(self, setup: Setup, size: int, kernel: RowKernel | None = None) -> None:
        super().__init__(setup, size)
        kernel = kernel or row_kernel(plan_for(setup.dynamics), size // 8)
        self._buffer = _many_buffer(kernel, self._width, self._height, seams_of(setup.dynamics))

    def packed(self, boards: States) -> States:
        if missing := self._size - len(boards):
            boards = np.concatenate([boards, np.zeros((missing, *boards.shape[1:]), np.uint8)])
        by_byte = boards.reshape(-1, 8, self._height * self._width)
        cells = np.empty((self._height, self._planes, self._width, len(by_byte)), np.uint8)
        for plane in range(self._planes):
            is_set = by_byte if self._planes == 1 else by_byte >> plane & 1
            packed = np.einsum("abc,b->ac", is_set, _BIT_VALUES)
            cells[:, plane] = packed.T.reshape(self._height, self._width, -1)
        return cells.reshape(self._height, self._planes, -1)

    def unpacked(self, cells: States) -> States:
        by_plane = cells.reshape(self._height, self._planes, self._width, -1).transpose(1, 3, 0, 2)
        planes = np.ascontiguousarray(by_plane).reshape(self._planes, self._size // 8, 1, -1)
        boards, *higher = ((each & _BIT_VALUES[:, None] != 0).view(np.uint8) for each in planes)
        for plane, is_set in enumerate(higher, start=1):
            boards += is_set * (1 << plane)
        return boards.reshape(-1, self._height, self._width)  # type: ignore[no-any-return]


class ManyRules(_ManyBoards):
    """Boards that each have a Life-like rule of their own, which is given by its bits."""

    def __init__(self, setup: Setup, rules: Sequence[int]) -> None:
        from lifegame.compiler.lifelike import RULE_BITS

        super().__init__(setup, RULES_AT_ONCE, lifelike_kernel())
        words = [
            sum((rule >> bit & 1) << n for n, rule in enumerate(rules)) for bit in range(RULE_BITS)
        ]
        self._parameters = address_of(np.array(words, np.uint64))

    def repeated(self, states: States) -> States:
        """The cells in which every board has these states [y, x]."""
        return (states[:, None] * np.uint64(ALL_BITS)).view(np.uint8)


class _ByteGroup:
    """Boards as states [y, x, board]."""

    def __init__(self, setup: Setup, size: int) -> None:
        from lifegame.engines.dense.bytewise import ByteBoards

        board = setup.dynamics.board
        self._shape = board.height, board.width, size
        self.advance = ByteBoards(setup, board.width, board.height, size).advance

    def packed(self, boards: States) -> States:
        cells = np.zeros(self._shape, np.uint8)
        cells[..., : len(boards)] = boards.transpose(1, 2, 0)
        return cells

    def unpacked(self, cells: States) -> States:
        return cells.transpose(2, 0, 1)


_few_buffer = lru_cache(maxsize=16)(BitmapBuffer)
_many_buffer = lru_cache(maxsize=16)(BoardsBuffer)
