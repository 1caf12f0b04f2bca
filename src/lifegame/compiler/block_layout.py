"""How a block of 32x32 cells lies in memory. The block kernels and the drivers both rely on it."""

SIDE = 32
RIM = 2
"""A tile's outer rows and columns, which it borrows from its neighbours."""
TILE = SIDE - 2 * RIM
PLANE_BYTES = 4 * SIDE
INSIDE = (1 << TILE) - 1 << RIM
"""The bits of a row that are the tile's own cells."""
DIRECTIONS = tuple((dx, dy) for dy in (-1, 0, 1) for dx in (-1, 0, 1))
"""A tile's neighbours and itself, in the order of its links and of the bits that wake them."""
BYTE_LEAF_SIDE = 4
"""The side of HashLife's leaves for a rule that is looked up."""


def row_order(vector_bytes: int) -> tuple[int, ...]:
    """The row that each word of a plane holds: with n vectors a plane, row r is in vector r % n."""
    count = PLANE_BYTES // vector_bytes
    return tuple(row for first in range(count) for row in range(first, SIDE, count))
