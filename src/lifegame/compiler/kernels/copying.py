"""The kernel that copies runs of cells, as from the edges of a board to the rim round it.

    kernel(target, source, runs, run_count, cell_bytes)

A run is three 32-bit numbers, in cells: its place in the target and in the source, and its length.
"""

from llvmlite import ir

from lifegame.compiler.kernels.writer import I8, I32, I64, POINTER, Function, Value


def write_kernel() -> Function:
    code = Function(POINTER, POINTER, POINTER, I64, I64)
    target, source, runs, run_count, cell_bytes = code.arguments
    with code.loop(run_count) as run:
        to, start, length = (
            runs.entry(run.index * 3 + field, I32) * cell_bytes for field in range(3)
        )
        # Each run is copied in the largest units that fit in it.
        for unit, too_long in ((1, 4), (4, 16), (16, 1 << 62)):
            with code.when(length.compare(">=", unit) & length.compare("<", too_long)):
                _write_copy(code, target.at(to), source.at(start), length, unit)
    code.finish()
    return code


def _write_copy(code: Function, target: Value, source: Value, length: Value, unit: int) -> None:
    kind = {1: I8, 4: I32}.get(unit) or ir.VectorType(I8, unit)
    with code.loop(length, step=unit) as each:
        place = each.index.minimum(length - unit)  # The last unit overlaps the one before it.
        target.at(place).store(source.at(place).load(kind))
