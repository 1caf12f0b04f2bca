"""The tiles in native memory, and how a driver finds, makes and wakes one."""

from lifegame.compiler.block_layout import DIRECTIONS, RIM, SIDE, TILE
from lifegame.engines.native import Array, Constant, Kernel, Record, Registers, UInt32

LINKS = len(DIRECTIONS)
BETWEEN = 2
"""The buffer that holds the odd generation between two rounds."""
SPARE_TILES = 16
"""More tiles than one visit or one painted leaf can make."""


class Place(Record):
    """Where a tile is, counted in tiles."""

    column: int
    row: int


class Grid(Registers):
    """All the tiles, and how far the current round has come."""

    tiles: int
    """How many exist, counting tile 0."""
    elapsed: int
    """The generations of all the finished rounds."""
    is_ahead: int
    """1 if the last round went one generation further than was wanted."""
    current: int
    """The buffer and the queue that this round reads, 0 or 1. It writes the other."""
    cursor: int
    """How many tiles of this round's queue have been stepped."""
    waiting: int
    """The length of this round's queue."""
    woken: int
    """The length of the next round's queue so far."""
    visits: int
    """How many times any tile has been stepped."""

    capacity: Constant
    planes: Constant
    spread: Constant
    """How many columns to each side a change can reach in a round."""
    kernel: Kernel
    word_of_row: Array[int]
    blocks: Array[UInt32]
    """The cells, as [buffer, tile, plane, word]."""
    links: Array[UInt32]
    """Each tile's neighbours, as [tile, direction]."""
    places: Array[Place]
    queues: Array[UInt32]
    """The tiles that are waiting, as [queue, position]."""
    queued: Array[UInt32]
    """For each tile, bit q is set while it is in queue q."""
    answers: Array[int]
    """For each position in this round's queue, a bit for each direction that its tile reached."""
    slots: Array[UInt32]
    """A hash table from places to tiles, twice as long as the capacity."""


def blocks_of(grid: Grid, buffer: int, tile: int, count: int) -> Array[UInt32]:
    """The words of so many tiles in one buffer, from this tile on."""
    words = SIDE * grid.planes
    start = (buffer * grid.capacity + tile) * words
    return grid.blocks[start : start + count * words]


def row_of(grid: Grid, block: Array[UInt32], plane: int, row: int) -> int:
    """One row of a tile's own cells, with the leftmost in bit 0."""
    return block[SIDE * plane + grid.word_of_row[row + RIM]] >> RIM & (1 << TILE) - 1


def cells_in_planes(grid: Grid, block: Array[UInt32], row: int, first: int, stop: int) -> int:
    """The cells of a tile's row that have a bit in any of these planes."""
    cells = 0
    for plane in range(first, stop):
        cells |= row_of(grid, block, plane, row)
    return cells


def has_room(grid: Grid) -> bool:
    return grid.tiles + SPARE_TILES < grid.capacity


def slot_of(grid: Grid, column: int, row: int) -> int:
    """The slot that holds the tile at this place, or the free one that would."""
    code = (column * 0x2545F4914F6CDD1D ^ row) * 0x5851F42D4C957F2D
    slot = (code >> 32 & 0xFFFFFFFF) * grid.capacity >> 31
    while grid.slots[slot]:
        place = grid.places[grid.slots[slot]]
        if place.column == column and place.row == row:
            break
        slot = slot + 1 if slot + 1 < 2 * grid.capacity else 0
    return slot


def tile_at(grid: Grid, column: int, row: int) -> int:
    """The tile at this place, which is made and linked to its neighbours if it is new."""
    slot = slot_of(grid, column, row)
    if not grid.slots[slot]:
        tile = grid.tiles
        grid.tiles += 1
        grid.slots[slot] = tile
        grid.places[tile].column, grid.places[tile].row = column, row
        for link in range(LINKS):
            other = grid.slots[slot_of(grid, column + link % 3 - 1, row + link // 3 - 1)]
            grid.links[LINKS * tile + link] = other
            if other:
                grid.links[LINKS * other + LINKS - 1 - link] = tile
    return grid.slots[slot]


def wake(grid: Grid, tile: int, queue: int, length: int) -> int:
    """Put the tile in a queue of this length, unless it is there, and return the new length.

    It has no branch, since the processor could not predict one.
    """
    grid.queues[queue * grid.capacity + length] = tile
    is_new = ~(grid.queued[tile] >> queue) & 1
    grid.queued[tile] |= 1 << queue
    return length + is_new


def clear(grid: Grid) -> None:
    """Remove every tile, and go back to generation 0."""
    for tile in range(grid.tiles - 1, 0, -1):  # Last first, so that each is still found.
        grid.slots[slot_of(grid, grid.places[tile].column, grid.places[tile].row)] = 0
        grid.queued[tile] = 0
    for buffer in range(3):
        words = blocks_of(grid, buffer, 0, grid.tiles)
        for index in range(len(words)):
            words[index] = 0
    grid.tiles = 1
    grid.elapsed = grid.is_ahead = grid.visits = 0
    grid.current = grid.cursor = grid.waiting = grid.woken = 0
