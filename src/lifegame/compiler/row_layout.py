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
CALL_ARGUMENTS = 10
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
