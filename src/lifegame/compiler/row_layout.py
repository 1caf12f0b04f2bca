"""How the dense engine's kernels expect memory to be laid out. The engine relies on it too."""

from typing import NamedTuple

LAYERS = 8
"""The bits of a sliced byte."""
TURN_ROWS = 3
"""The row kernel steps so many rows in each turn of its loop."""
SPARE_ROWS = TURN_ROWS + 1
"""The rows that a buffer of sliced cells needs above its cells, and below."""
BLOCK_BYTES = 64
"""The kernels that add up or compare cells take so many bytes at once, even past a row's end."""
PIECE_BYTES = 256
"""The most that is compared between two looks at the result."""
MIRRORED_PLACE = 1 << 31
"""The bit of a position that makes the look-up kernel take its second list of taps."""
CALL_ARGUMENTS = 13
"""The most arguments of a kernel in a list of calls, with the address of its tables."""


class Stitch(NamedTuple):
    """`target = target & keep | rotate_left(source, rotation) & take`, on so many words.

    The addresses are in bytes from the cell (0, 0), and each advances by its own step.
    """

    target: int
    source: int
    words: int
    target_step: int
    source_step: int
    rotation: int
    keep: int
    take: int


class ComparisonState(NamedTuple):
    """What the kernel that compares generations with a landmark works from, as 64-bit words."""

    kernel: int
    """Its own address and that of its tables, for the row kernel to call it by."""
    tables: int
    landmark: int
    pieces: int
    """Each is an offset, a length of up to `PIECE_BYTES`, and the bits of its words that count."""
    piece_count: int
    first_board_bits: int
    next_result: int
    """Each generation has a word, in which the bits of each board that differs are set."""
    first_piece: int = 0
    witness: int = 0
    """The offset of a word that differed, its bits that count, and their values in the landmark."""
    witness_bits: int = 0
    witness_value: int = 0
