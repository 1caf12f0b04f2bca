"""Keeping many generations of finite boards.

A call from Python costs more than a small board's generation. So such a board is stepped with a
byte for each cell, and each frame is copied out by native code.
"""

from dataclasses import replace

import numpy as np

from lifegame.cells.bits import States
from lifegame.compiler.plan import KernelKind, byte_plan_for, plan_for
from lifegame.engines.dense import batch
from lifegame.engines.profile import Setup

_CALL_NANOSECONDS = 100_000
_BYTE_NANOSECONDS = {KernelKind.RUNNING_SUMS: 0.3, KernelKind.LOOKUP: 5}
"""What a cell's generation takes with a byte for each, beyond what it takes in a batch."""


def record_frames(frames: States, setup: Setup, generation: int, step: int) -> None:
    """Fill the frames [t, board, y, x], which are `step` generations apart. The first is given."""
    count, boards, height, width = frames.shape
    if not _is_quicker_in_bytes(setup, count, boards, step * width * height):
        for index in range(count - 1):
            frames[index + 1] = batch.advance(frames[index], setup, step, generation + index * step)
        return
    from lifegame.engines.dense.bytewise import ByteBoards

    for board in range(boards):
        own = np.ascontiguousarray(frames[:, board])
        stepper = ByteBoards(replace(setup, first_cell=board * width * height), width, height)
        stepper.record(own, generation, step)
        if boards > 1:
            frames[:, board] = own


def _is_quicker_in_bytes(setup: Setup, count: int, boards: int, cells_for_frame: int) -> bool:
    dynamics = setup.dynamics
    if dynamics.chance:  # A batch would step each board alone in bytes anyway.
        return True
    if dynamics.lattice.has_blocks or cells_for_frame > _CALL_NANOSECONDS * 100:
        return False
    kind = byte_plan_for(dynamics).kind
    each = _BYTE_NANOSECONDS[kind] if plan_for(dynamics).kind is KernelKind.CIRCUIT else 0.1
    in_bytes = boards * (2 * _CALL_NANOSECONDS + count * cells_for_frame * each)
    return in_bytes < count * _CALL_NANOSECONDS
