"""What the driver notes of each generation, for analysis that must look at every one."""

import numpy as np

from lifegame.compiler.block_layout import INSIDE, RIM, SIDE, TILE
from lifegame.engines.native import Array, Record, Registers, UInt32, bit_count, lowest_bit, view
from lifegame.engines.tiled.grid import Grid, blocks_of, cells_in_planes, row_of


class Outline(Record):
    """A generation's population, and the size of its bounds."""

    population: int
    width: int
    height: int


class Notes(Registers):
    """What the driver's `watch` records, and at which generations it stops."""

    max_population: int
    outline_count: int
    outlines: Array[Outline]
    """It stops at a generation that has one of these."""
    populations: Array[int]
    counts: Array[UInt32]
    """Each tile's population, as [tile, is_ahead]. It is 0 for a tile that does not exist yet."""
    footprint: Array[UInt32]
    """A buffer to which the cells of every generation are added, unless its length is 0."""


def note_tile(grid: Grid, notes: Notes, buffer: int, tile: int) -> int:
    """Count a tile's cells and add them to the footprint. Return how many it has gained."""
    block, place = blocks_of(grid, buffer, tile, 1), 2 * tile + grid.is_ahead
    if len(notes.footprint):
        for word in range(len(block)):
            notes.footprint[tile * len(block) + word] |= block[word]
    count = population_of(grid, block)
    gain, notes.counts[place] = count - notes.counts[place], count
    return gain


def is_blank(block: Array[UInt32]) -> bool:
    """A quick test, since gliders leave many blank tiles behind."""
    pairs, anything = view(block, np.int64), 0
    for pair in range(len(pairs)):
        anything |= pairs[pair]
    return not anything


def population_of(grid: Grid, block: Array[UInt32]) -> int:
    count = 0
    if grid.planes > 1:
        for row in range(TILE):
            count += bit_count(cells_in_planes(grid, block, row, 0, grid.planes))
        return count
    # It is quicker to count all the rows, two at a time, and then take away those of the rim.
    pairs = view(block, np.int64)
    for pair in range(SIDE // 2):
        count += bit_count(pairs[pair] & (INSIDE << 32 | INSIDE))
    for row in range(RIM):
        count -= bit_count(row_of(grid, block, 0, row - RIM))
        count -= bit_count(row_of(grid, block, 0, row + TILE))
    return count


def list_tile(grid: Grid, tile: int, block: Array[UInt32], found: Array[int], count: int) -> int:
    """Add the x, y and state of a block's cells to a list of so many. Return the new count.

    Cells for which the list has no room are only counted.
    """
    for row in range(TILE):
        cells = cells_in_planes(grid, block, row, 0, grid.planes)
        while cells:
            column, state = lowest_bit(cells), 0
            cells &= cells - 1
            for plane in range(grid.planes):
                state |= (row_of(grid, block, plane, row) >> column & 1) << plane
            if 3 * count < len(found):
                found[3 * count] = grid.places[tile].column * TILE + column
                found[3 * count + 1] = grid.places[tile].row * TILE + row
                found[3 * count + 2] = state
            count += 1
    return count
