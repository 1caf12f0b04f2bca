"""Kernels that turn a bitmap into sliced cells and back.

The bitmap is cut into eight layers of equal height, and bit k of each sliced byte is a cell of
layer k. That is a transposition of 8x8 blocks of bits, followed by an interleaving of bytes.

    kernel(bitmap, sliced, line_bytes, bitmap_line_bytes, lines)

A line of the bitmap is a whole number of vectors long, and a layer has so many `lines`.
"""

from llvmlite import ir

from lifegame.compiler.kernels.writer import I8, I64, POINTER, Function, Value
from lifegame.compiler.row_layout import LAYERS


def write_kernel(vector_bytes: int, to_sliced: bool) -> Function:
    code = Function(POINTER, POINTER, I64, I64, I64)
    bitmap, sliced, line_bytes, bitmap_line_bytes, lines = code.arguments
    vector = ir.VectorType(I8, vector_bytes)
    layer_bytes = lines * bitmap_line_bytes
    with code.loop(lines) as line, code.loop(bitmap_line_bytes, step=vector_bytes) as column:
        start = bitmap.at(line.index * bitmap_line_bytes + column.index)
        layers = [start.at(layer_bytes * layer) for layer in range(LAYERS)]
        start = sliced.at(line.index * line_bytes + column.index * LAYERS)
        cells = [start.at(vector_bytes * part) for part in range(LAYERS)]
        values = [address.load(vector) for address in (layers if to_sliced else cells)]
        values = _zipped(_transposed(values)) if to_sliced else _transposed(_unzipped(values))
        for address, value in zip(cells if to_sliced else layers, values, strict=True):
            address.store(value)
    code.finish()
    return code


def _transposed(values: list[Value]) -> list[Value]:
    """In every byte, bit j of vector k trades places with bit k of vector j."""
    values = list(values)
    for distance, mask in ((4, 0x0F), (2, 0x33), (1, 0x55)):
        for low in (index for index in range(LAYERS) if not index & distance):
            a, b = values[low], values[low + distance]
            values[low] = a & mask | (b << distance) & (mask ^ 0xFF)
            values[low + distance] = (a >> distance) & mask | b & (mask ^ 0xFF)
    return values


def _zipped(values: list[Value]) -> list[Value]:
    """The vectors' bytes in turn: the first of each, then the second of each, and so on."""
    size = values[0].lanes
    order = [index // 2 + index % 2 * size for index in range(2 * size)]
    for _ in range(3):
        pairs = zip(values[:4], values[4:], strict=True)
        values = [a.shuffle(b, half) for a, b in pairs for half in (order[:size], order[size:])]
    return values


def _unzipped(values: list[Value]) -> list[Value]:
    size = values[0].lanes
    for _ in range(3):
        pairs = list(zip(values[::2], values[1::2], strict=True))
        values = [a.shuffle(b, range(odd, 2 * size, 2)) for odd in (0, 1) for a, b in pairs]
    return values
