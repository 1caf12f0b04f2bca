"""The kernel that calls other kernels from a list, so that Python is not needed between them.

    kernel(calls, length, count)

It makes `count` calls, and starts the list again after each `length`. An entry is a kernel's
address and `CALL_ARGUMENTS` numbers. A kernel that takes fewer never looks at the rest.
"""

from lifegame.compiler.kernels.writer import I64, POINTER, Function
from lifegame.compiler.row_layout import CALL_ARGUMENTS


def write_kernel() -> Function:
    code = Function(POINTER, I64, I64)
    calls, length, count = code.arguments
    with code.loop(count, carried=[code.constant(0)]) as each:
        entry = calls.at(each.carried[0] * (8 * (1 + CALL_ARGUMENTS)))
        entry.load(I64).call([entry.at(8 + 8 * index).load(I64) for index in range(CALL_ARGUMENTS)])
        following = each.carried[0] + 1
        each.carried = [following.compare("<", length).select(following, following.like(0))]
    code.finish()
    return code
