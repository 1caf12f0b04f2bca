"""The kernel that tells which boards differ between two buffers of one layout.

    kernel(cells, landmark, pieces, piece_count, enough, differences, progress)

Each of the `pieces` is an offset, a length of up to `PIECE_BYTES`, and the bits of each word that
count. Differing bits are ORed into one word of `differences`, until that is at least `enough`.

`progress` holds two numbers: which word that is, which each call moves on by one, and the piece to
begin with. That is the last piece at which a call had seen enough. Cells that differ once usually
go on differing, so most calls look at just that piece, however large the board is.
"""

import numpy as np
from llvmlite import ir

from lifegame.compiler.kernels.writer import I8, I64, POINTER, Function, Value
from lifegame.compiler.row_layout import BLOCK_BYTES, PIECE_BYTES

_BLOCK = ir.VectorType(I64, BLOCK_BYTES // 8)


def write_kernel(by_bytes: bool) -> Function:
    """With `by_bytes`, bit n of a difference stands for byte n of a block, and not for bit n."""
    code = Function(POINTER, POINTER, POINTER, I64, I64, POINTER, POINTER)
    cells, landmark, pieces, piece_count, enough, differences, progress = code.arguments
    turn, first = progress.load(I64), progress.at(8).load(I64)
    progress.store(turn + 1)
    result = differences.at(turn * 8)
    with code.loop(piece_count, carried=[first]) as each:
        with code.when(result.load(I64).compare(">=", enough, signed=False)):
            code.finish()
        piece = each.carried[0]
        offset, length, bits = (pieces.entry(piece * 3 + field, I64) for field in range(3))
        block = _differing_bits(code, cells.at(offset), landmark.at(offset), length)
        found = (_differing_bytes(block) if by_bytes else _in_one_word(block)) & bits
        # Another thread, which has another band of the board, may be writing this word too.
        with code.when(found.compare("!=", 0)):
            result.store(result.load(I64) | found)
            progress.at(8).store(piece)
        each.carried = [(piece + 1).compare("<", piece_count).select(piece + 1, piece.like(0))]
    code.finish()
    return code


def _differing_bits(code: Function, a: Value, b: Value, length: Value) -> Value:
    """The OR of the differences between the blocks of a piece."""
    ones_then_zeros = np.repeat(np.array([0xFF, 0], np.uint8), [PIECE_BYTES, BLOCK_BYTES])
    mask = code.table(ones_then_zeros).at(length.like(PIECE_BYTES) - length)
    with code.loop(length, step=BLOCK_BYTES, carried=[code.constant(0, _BLOCK)]) as each:
        left, right, counts = (start.at(each.index).load(_BLOCK) for start in (a, b, mask))
        each.carried = [each.carried[0] | (left ^ right) & counts]
    return each.carried[0]


def _differing_bytes(block: Value) -> Value:
    return block.bits_as(ir.VectorType(I8, BLOCK_BYTES)).compare("!=", 0).bits_as(I64)


def _in_one_word(words: Value) -> Value:
    while (half := words.lanes // 2) > 1:
        words = words.shuffle(words, range(half)) | words.shuffle(words, range(half, 2 * half))
    return words.lane(0) | words.lane(1)
