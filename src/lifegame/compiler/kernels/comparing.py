"""The kernel that tells which boards differ from a landmark, which is a buffer of the same layout.

    kernel(cells, state)

`state` is a `ComparisonState`, which each call moves on to the next generation. Cells that differ
once usually go on differing. So a scan begins at the piece that last showed a difference, and ends
when every board has shown one. For a single board, the word that differed is kept as a *witness*:
while that differs, nothing else is read.
"""

import numpy as np
from llvmlite import ir

from lifegame.compiler.kernels.writer import I8, I64, POINTER, Function, Value
from lifegame.compiler.row_layout import BLOCK_BYTES, PIECE_BYTES, ComparisonState

_BLOCK = ir.VectorType(I64, BLOCK_BYTES // 8)
_ALL_BITS = -1


def write_kernel(by_bytes: bool) -> Function:
    """With `by_bytes`, bit n of a difference stands for byte n of a block, and not for bit n."""
    code = Function(POINTER, POINTER)
    cells, state = code.arguments
    with code.when(_witness_differs(code, cells, state)):
        code.finish()
    result, landmark = _next_result(state), _field(state, "landmark").load(POINTER)
    pieces, count = _field(state, "pieces").load(POINTER), _field(state, "piece_count").load(I64)
    board_bits = _field(state, "first_board_bits").load(I64)
    with code.loop(count, carried=[_field(state, "first_piece").load(I64)]) as each:
        with code.when(result.load(I64).compare("==", _ALL_BITS)):
            code.finish()
        piece = each.carried[0]
        offset, length, bits = (pieces.entry(piece * 3 + field, I64) for field in range(3))
        mask = _mask_for(code, length)
        block = _differing_bits(code, cells.at(offset), landmark.at(offset), mask, length)
        found = (_differing_bytes(block) if by_bytes else _in_one_word(block)) & bits
        # Another thread, which has another band of a single board, may set this word too.
        with code.when((found & ~result.load(I64)).compare("!=", 0)):
            result.store(result.load(I64) | _whole_boards(found, board_bits))
            _field(state, "first_piece").store(piece)
            with code.when(board_bits.compare("==", _ALL_BITS)), code.loop(length, step=8) as word:
                _try_witness(code, cells, state, offset + word.index, mask.at(word.index), bits)
        each.carried = [(piece + 1).compare("<", count).select(piece + 1, piece.like(0))]
    code.finish()
    return code


def write_comparison(code: Function, cells: Value, state: Value) -> None:
    """Within another kernel, do what this one does. It is called only if the witness is equal."""
    with code.when(~_witness_differs(code, cells, state)):
        _field(state, "kernel").load(I64).call([cells, state, _field(state, "tables").load(I64)])


def _witness_differs(code: Function, cells: Value, state: Value) -> Value:
    """Whether the witness differs. If it does, that is this generation's result."""
    offset, bits, expected = (
        _field(state, name).load(I64) for name in ("witness", "witness_bits", "witness_value")
    )
    differs = (cells.at(offset).load(I64) & bits).compare("!=", expected)
    with code.when(differs):
        _next_result(state).store(code.constant(_ALL_BITS))
    return differs


def _try_witness(
    code: Function, cells: Value, state: Value, offset: Value, mask: Value, bits: Value
) -> None:
    """Make this word the witness, and return, if it differs."""
    bits &= mask.load(I64)
    expected = _field(state, "landmark").load(POINTER).at(offset).load(I64) & bits
    with code.when((cells.at(offset).load(I64) & bits).compare("!=", expected)):
        _field(state, "witness").store(offset)
        _field(state, "witness_bits").store(bits)
        _field(state, "witness_value").store(expected)
        code.finish()


def _next_result(state: Value) -> Value:
    """The address of this generation's result. The state moves on past it."""
    result = _field(state, "next_result").load(POINTER)
    _field(state, "next_result").store(result.at(8))
    return result


def _field(state: Value, name: str) -> Value:
    return state.at(8 * ComparisonState._fields.index(name))


def _mask_for(code: Function, length: Value) -> Value:
    """The address of so many bytes of ones, followed by a block of zeros."""
    ones_then_zeros = np.repeat(np.array([0xFF, 0], np.uint8), [PIECE_BYTES, BLOCK_BYTES])
    return code.table(ones_then_zeros).at(length.like(PIECE_BYTES) - length)


def _differing_bits(code: Function, a: Value, b: Value, mask: Value, length: Value) -> Value:
    """The OR of the differences between the blocks of a piece."""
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


def _whole_boards(found: Value, first_board_bits: Value) -> Value:
    """All the bits of each board that has any in `found`.

    Bit n and bit n ^ distance belong to one board wherever bit 0 and bit `distance` do.
    """
    for distance in (1, 2, 4, 8, 16, 32):
        lower = sum(1 << bit for bit in range(64) if not bit & distance)
        swapped = (found & lower) << distance | (found >> distance) & lower
        is_shared = (first_board_bits & 1 << distance).compare("!=", 0)
        found = is_shared.select(found | swapped, found)
    return found
