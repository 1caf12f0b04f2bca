"""The tiled engine's inner loop, compiled by Numba.

The plane is cut into tiles of 28x28 cells, and only those with cells in or near them exist. A
*round* takes each waiting tile two generations on, in one call of the rule's kernel, and compares
it with what it was. A tile that differs wakes itself and the neighbours that the difference can
reach; any other sleeps. So still lifes and blinkers cost nothing.

Rounds read one of two buffers and write the other. A tile sleeps only once the two agree, so both
stay right while it does. A third buffer holds the generation in between, which repeats just as
well: for an odd generation, the engine goes one too far and looks there. Tile 0 is blank, and
stands for every tile that does not exist.
"""

from typing import NamedTuple

from lifegame.engines.native import (
    Pointer,
    bit_count,
    call,
    entry_point,
    helper,
    int32s,
    int64s,
    lowest_bit,
)

TILE, RIM, LINKS = 28, 2, 9
# The registers: what a call changes, then what it only reads.
TILES, ELAPSED, AHEAD, CURRENT, CURSOR, WAITING, WAITING_NEXT, VISITS = range(8)
CAPACITY, BLOCK_BYTES, KERNEL, TABLES, BLOCKS, LINK_TABLE, PLACES, FLAGS, QUEUES, SLOTS = range(
    8, 18
)
REGISTERS = 18
ROOM = 16
"""More tiles than one visit or one painted leaf can make."""


class Grid(NamedTuple):
    registers: Pointer
    capacity: int
    links: Pointer
    places: Pointer
    flags: Pointer
    """Bit b is set while the tile is in queue b."""
    queues: Pointer
    slots: Pointer
    """A hash table from places to tiles, twice as long as the capacity."""


@helper
def open_grid(address: int) -> Grid:
    r = int64s(address)
    tables = int32s(r[LINK_TABLE]), int64s(r[PLACES]), int32s(r[FLAGS]), int32s(r[QUEUES])
    return Grid(r, r[CAPACITY], *tables, int32s(r[SLOTS]))


@helper
def slot_of(grid: Grid, column: int, row: int) -> int:
    """The slot that holds the tile at this place, or the free one that would."""
    code = (column * 0x2545F4914F6CDD1D ^ row) * 0x5851F42D4C957F2D
    slot: int = (code >> 32 & 0xFFFFFFFF) * grid.capacity >> 31
    while grid.slots[slot]:
        tile = grid.slots[slot]
        if grid.places[2 * tile] == column and grid.places[2 * tile + 1] == row:
            break
        slot = slot + 1 if slot + 1 < 2 * grid.capacity else 0
    return slot


@helper
def _tile_at(grid: Grid, column: int, row: int) -> int:
    """The tile at this place, which is made and linked to its neighbours if it is new."""
    slot = slot_of(grid, column, row)
    if not grid.slots[slot]:
        tile = grid.registers[TILES]
        grid.registers[TILES] += 1
        grid.slots[slot], grid.places[2 * tile], grid.places[2 * tile + 1] = tile, column, row
        for link in range(LINKS):
            other = grid.slots[slot_of(grid, column + link % 3 - 1, row + link // 3 - 1)]
            grid.links[LINKS * tile + link] = other
            if other:
                grid.links[LINKS * other + LINKS - 1 - link] = tile
    return int(grid.slots[slot])


@helper
def _wake(grid: Grid, tile: int, queue: int, length: int) -> int:
    """Put the tile in the queue unless it is there, with no branch to mispredict."""
    grid.queues[queue * grid.capacity + length] = tile
    is_new: int = ~(grid.flags[tile] >> queue) & 1
    grid.flags[tile] |= 1 << queue
    return length + is_new


@entry_point
def run(registers: int, generations: int, effort: int) -> int:
    """Go on by so many generations, or stop sooner: after `effort` visits, or for want of room."""
    grid = open_grid(registers)
    r, size, kernel = grid.registers, grid.registers[BLOCK_BYTES], grid.registers[KERNEL]
    goal = r[ELAPSED] - r[AHEAD] + generations
    r[AHEAD] = 0
    while r[ELAPSED] < goal:
        current, cursor, waiting, woken = r[CURRENT], r[CURSOR], r[WAITING], r[WAITING_NEXT]
        source = r[BLOCKS] + current * grid.capacity * size
        target = r[BLOCKS] + (1 - current) * grid.capacity * size
        between = r[BLOCKS] + 2 * grid.capacity * size
        stop = min(waiting, cursor + effort)
        while cursor < stop and r[TILES] + ROOM < grid.capacity:
            tile = grid.queues[current * grid.capacity + cursor]
            cursor += 1
            grid.flags[tile] &= ~(1 << current)
            links = r[LINK_TABLE] + 4 * LINKS * tile
            reached = call(
                kernel, (source, links, target + tile * size, between + tile * size, r[TABLES])
            )
            while reached:
                link = lowest_bit(reached)
                reached &= reached - 1
                other = grid.links[LINKS * tile + link]
                if not other:
                    column, row = grid.places[2 * tile], grid.places[2 * tile + 1]
                    other = _tile_at(grid, column + link % 3 - 1, row + link // 3 - 1)
                woken = _wake(grid, other, 1 - current, woken)
        effort -= cursor - r[CURSOR]
        r[VISITS] += cursor - r[CURSOR]
        if cursor < waiting:
            r[CURSOR], r[WAITING_NEXT] = cursor, woken
            return 0
        r[CURRENT], r[CURSOR], r[WAITING], r[WAITING_NEXT] = 1 - current, 0, woken, 0
        r[ELAPSED] += 2
        if not woken:
            break
    r[AHEAD] = r[ELAPSED] > goal
    return 0


@entry_point
def paint(registers: int, row_places: int, leaves: int, placed: int, count: int) -> int:
    """Copy leaves to a new grid and wake all that they can reach; return how many had room.

    Each of `placed` is a leaf's index and its corner's x and y. `row_places` tells where in a
    stored plane each row is.
    """
    grid = open_grid(registers)
    r, size = grid.registers, grid.registers[BLOCK_BYTES]
    for index in range(count):
        if r[TILES] + ROOM >= grid.capacity:
            return index
        entry = int64s(placed + 24 * index)
        leaf, x, y = int32s(leaves + entry[0] * size), entry[1], entry[2]
        for row in range((y - RIM) // TILE, (y + 31 + RIM) // TILE + 1):
            for column in range((x - RIM) // TILE, (x + 31 + RIM) // TILE + 1):
                dx, dy = x - (column * TILE - RIM), y - (row * TILE - RIM)
                tile = 0
                for word in range(size // 4):
                    line = word % 32 + dy
                    cells = leaf[word] & 0xFFFFFFFF
                    cells = (cells << dx if dx >= 0 else cells >> -dx) & 0xFFFFFFFF
                    if cells and 0 <= line < 32:
                        tile = tile or _tile_at(grid, column, row)
                        if RIM <= line < RIM + TILE:
                            block = int32s(r[BLOCKS] + tile * size)
                            block[word - word % 32 + int64s(row_places)[line]] |= cells & 0x3FFFFFFC
                if tile:
                    r[WAITING] = _wake(grid, tile, 0, r[WAITING])
    return count


@entry_point
def index_tiles(registers: int) -> int:
    """Enter every tile in an empty hash table."""
    grid = open_grid(registers)
    for tile in range(1, grid.registers[TILES]):
        grid.slots[slot_of(grid, grid.places[2 * tile], grid.places[2 * tile + 1])] = tile
    return 0


@helper
def _line(block: Pointer, row_places: int, row: int, first: int, last: int) -> int:
    """The cells of a tile's row that have a bit in one of these planes."""
    cells = 0
    for plane in range(first, last):
        cells |= block[32 * plane + int64s(row_places)[row + RIM]]
    return cells >> RIM & (1 << TILE) - 1


@entry_point
def measure(registers: int, blocks: int, row_places: int, edges: int) -> int:
    """The population. The first and last column and row that hold a cell go to `edges`."""
    grid, population, found = open_grid(registers), 0, int64s(edges)
    size = grid.registers[BLOCK_BYTES]
    for tile in range(1, grid.registers[TILES]):
        rows = columns = 0
        for row in range(TILE):
            cells = _line(int32s(blocks + tile * size), row_places, row, 0, size // 128)
            population += bit_count(cells)
            rows |= int(cells != 0) << row
            columns |= cells
        for axis in range(2 if rows else 0):
            filled, start = rows if axis else columns, grid.places[2 * tile + axis] * TILE
            found[axis] = min(found[axis], start + lowest_bit(filled))
            if start + TILE > found[2 + axis]:
                while filled & filled - 1:
                    filled &= filled - 1
                found[2 + axis] = max(found[2 + axis], start + lowest_bit(filled))
    return population


@entry_point
def draw(registers: int, blocks: int, row_places: int, view: int, zoom: int, pixels: int) -> int:
    """Add each cell to its pixel: its state at zoom 0, and 1 further out.

    `view` holds the first cell's x and y, and the pixels across and down.
    """
    grid, sums = open_grid(registers), int64s(pixels)
    left, top, width, height = int64s(view)[0], int64s(view)[1], int64s(view)[2], int64s(view)[3]
    size = grid.registers[BLOCK_BYTES]
    planes = size // 128
    for tile in range(1, grid.registers[TILES]):
        x, y = grid.places[2 * tile] * TILE - left, grid.places[2 * tile + 1] * TILE - top
        if x <= -TILE or y <= -TILE or x >> zoom >= width or y >> zoom >= height:
            continue
        block = int32s(blocks + tile * size)
        for plane in range(1 if zoom else planes):
            for row in range(max(0, -y), min(TILE, (height << zoom) - y)):
                cells = _line(block, row_places, row, plane, planes if zoom else plane + 1)
                while cells:
                    column = x + lowest_bit(cells) >> zoom
                    within = cells & (1 << min((column + 1 << zoom) - x, TILE)) - 1
                    cells ^= within
                    if 0 <= column < width:
                        sums[(y + row >> zoom) * width + column] += bit_count(within) << plane
    return 0
