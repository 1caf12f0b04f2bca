"""Many boards of one size, stepped with the dense engine's kernel.

Small boards are sliced together: a word holds the same cell of 64 boards, so no part of a vector
is wasted however small they are. Large boards, and batches of a few, are stepped one by one.
"""

from dataclasses import replace

import numpy as np

from lifegame.cells import bits
from lifegame.cells.bits import States, Words
from lifegame.compiler.plan import KernelKind, plan_for
from lifegame.compiler.targets.native_kernels import RowKernel, row_kernel
from lifegame.engines.dense.sliced_buffer import buffer_for
from lifegame.engines.dense.steppers import seams_of, stepper_for
from lifegame.engines.profile import Setup
from lifegame.space.boards import Edges
from lifegame.util.threads import in_parallel

_LANES = 64
_MAX_SLICED_CELLS = 128 * 128
_MIN_SLICED_BOARDS = 16
_THREAD_UPDATES = 1 << 22


def advance(boards: States, setup: Setup, generations: int) -> States:
    """A new array [board, y, x] of the boards after so many generations."""
    count, height, width = boards.shape
    seams, result = seams_of(setup.dynamics), np.empty_like(boards, order="C")
    plan, abandoned = plan_for(setup.dynamics), False

    def run_sliced(start: int) -> None:
        kernel = row_kernel(plan, _LANES // 8)
        buffer = buffer_for(kernel, width, height, seams)
        cells, left = _slice(boards[start : start + _LANES], kernel), generations
        while left and not abandoned:
            done = min(left, buffer.generations_per_call)
            cells, left = buffer.step_sliced(cells, done), left - done
        result[start : start + _LANES] = _unslice(cells)[: count - start]

    def run_single(index: int) -> None:
        stepper = stepper_for(replace(setup, threads=1) if share_out else setup)
        words, generation = bits.pack(boards[index], setup.planes), 0
        while generation < generations and not abandoned:
            words, done = stepper.advance(words, width, generation, generations - generation)
            generation += done
        result[index] = bits.unpack(words, width)

    can_slice = plan.kind is KernelKind.CIRCUIT and setup.dynamics.edges is not Edges.FROZEN
    sliced = can_slice and count >= _MIN_SLICED_BOARDS and height * width <= _MAX_SLICED_CELLS
    run, group = (run_sliced, _LANES) if sliced else (run_single, 1)
    share_out = count > group and group * height * width * generations >= _THREAD_UPDATES
    try:
        in_parallel(run, range(0, count, group), setup.threads if share_out else 1)
    finally:
        abandoned = True  # After Ctrl-C, no thread may step on for ever.
    return result


def _slice(boards: States, kernel: RowKernel) -> Words:
    """Words [y, plane, x], whose bit b is from board b."""
    _, height, width = boards.shape
    lanes = np.zeros((8, 8, height, width), np.uint8)
    lanes.reshape(_LANES, height, width)[: len(boards)] = boards
    sliced = np.empty((height, kernel.planes, width, 8), np.uint8)
    for plane in range(kernel.planes):
        packed = np.bitwise_or.reduce((lanes >> plane & 1) << _BIT_OF_BYTE, axis=1)
        sliced[:, plane] = packed.transpose(1, 2, 0)
    return sliced.view(np.uint64)[..., 0]


def _unslice(words: Words) -> States:
    height, planes, width = words.shape
    packed = np.ascontiguousarray(words[..., None].view(np.uint8).transpose(1, 3, 0, 2))
    lanes = np.zeros((8, 8, height, width), np.uint8)
    for plane in range(planes):
        lanes |= (packed[plane, :, None] >> _BIT_OF_BYTE & 1) << plane
    return lanes.reshape(_LANES, height, width)


_BIT_OF_BYTE = np.arange(8, dtype=np.uint8)[:, None, None]
