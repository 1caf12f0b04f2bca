"""The kernel that copies runs of cells, as from the edges of a board to the rim round it.

    kernel(target, source, runs, run_count, cell_bytes)

A run is three 32-bit numbers, in cells: its place in the target and in the source, and its length.
"""

from llvmlite import ir

from lifegame.compiler.kernels.writer import I8, I32, I64, POINTER, Function, Value
from lifegame.compiler.row_layout import BLOCK_BYTES


def write_kernel() -> Function:
    code = Function(POINTER, POINTER, POINTER, I64, I64)
    target, source, runs, run_count, cell_bytes = code.arguments
    with code.loop(run_count) as run:
        to, start, length = (
            runs.entry(run.index * 3 + field, I32) * cell_bytes for field in range(3)
        )
        _write_run(code, target.at(to), source.at(start), length)
    code.finish()
    return code


def write_recording_kernel() -> Function:
    """kernel(cells, rows, width, row_bytes, step, state) copies the cells in every `step` calls.

    `state` is two words: where the next frame goes, and how many calls are left until it.
    """
    code = Function(POINTER, I64, I64, I64, I64, POINTER)
    cells, rows, width, row_bytes, step, state = code.arguments
    state.at(8).store(left := state.at(8).load(I64) - 1)
    with code.when(left.compare("==", 0)):
        frame = state.load(POINTER)
        with code.loop(rows) as row:
            _write_run(code, frame.at(row.index * width), cells.at(row.index * row_bytes), width)
        state.store(frame.at(rows * width))
        state.at(8).store(step)
    code.finish()
    return code


def _write_run(code: Function, target: Value, source: Value, length: Value) -> None:
    """A run is copied in the largest units that fit in it."""
    for unit, too_long in ((1, 4), (4, 16), (16, 1 << 62)):
        with code.when(length.compare(">=", unit) & length.compare("<", too_long)):
            _write_copy(code, target, source, length, unit)


def _write_copy(code: Function, target: Value, source: Value, length: Value, unit: int) -> None:
    kind = {1: I8, 4: I32}.get(unit) or ir.VectorType(I8, unit)
    with code.loop(length, step=unit) as each:
        place = each.index.minimum(length - unit)  # The last unit overlaps the one before it.
        target.at(place).store(source.at(place).load(kind))


def write_merging_kernel() -> Function:
    """kernel(target, source, mask, size) copies the bits that are set in the mask."""
    code, block = Function(POINTER, POINTER, POINTER, I64), ir.VectorType(I8, BLOCK_BYTES)
    *arrays, size = code.arguments
    with code.loop(size, step=BLOCK_BYTES) as each:
        old, new, mask = (array.at(each.index).load(block) for array in arrays)
        arrays[0].at(each.index).store(old & ~mask | new & mask)
    code.finish()
    return code
