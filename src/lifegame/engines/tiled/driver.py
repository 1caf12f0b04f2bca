"""The tiled engine's driver.

The plane is cut into tiles of 28x28 cells, and only those with cells in or near them exist. A
*round* takes each waiting tile two generations on, in one call of the rule's kernel, and compares
it with what it was. A tile that differs wakes itself and the neighbours that the difference can
reach; any other sleeps. So still lifes and blinkers cost nothing.

Rounds read one of two buffers and write the other. A tile sleeps only once the two agree, so both
stay right while it does. A third buffer holds the generation in between, which repeats just as
well: for an odd generation, the engine goes one too far and looks there. Tile 0 is blank, and
stands for every tile that does not exist.
"""

from lifegame.compiler.block_layout import INSIDE, RIM, SIDE, TILE
from lifegame.engines.native import (
    Array,
    Driver,
    Record,
    Registers,
    UInt32,
    atomic_store,
    bit_count,
    highest_bit,
    lowest_bit,
)
from lifegame.engines.tiled.grid import (
    BETWEEN,
    Grid,
    blocks_of,
    cells_in_planes,
    has_room,
    slot_of,
    tile_at,
    wake,
)
from lifegame.engines.tiled.notes import Notes, is_blank, list_tile, note_tile, population_of
from lifegame.engines.tiled.rounds import (
    DISMISSED,
    Helpers,
    help_with_rounds,
    visit_alone,
    visit_with_helpers,
)

DRIVER = Driver("tiled")

_FAR = 1 << 62


class PlacedLeaf(Record):
    """One of a quadtree's leaves, and where its corner is."""

    index: int
    x: int
    y: int


class Extent(Registers):
    """The first and the last column and row that hold a cell."""

    left: int
    top: int
    right: int
    bottom: int


class View(Registers):
    """Pixels of 2^zoom cells a side, from the cell (left, top) on."""

    left: int
    top: int
    width: int
    height: int
    zoom: int
    pixels: Array[int]


@DRIVER.entry_point
def run(grid: Grid, generations: int, effort: int) -> int:
    """Go on by so many generations, or stop sooner: after `effort` visits, or for want of room."""
    goal, last_visit = _goal(grid, generations), grid.visits + effort
    while grid.elapsed < goal:
        visit_alone(grid, min(grid.waiting, grid.cursor + last_visit - grid.visits))
        if not _begin_next_round(grid, goal):
            break
    return 0


@DRIVER.entry_point
def run_with_helpers(grid: Grid, helpers: Helpers, generations: int, effort: int) -> int:
    """Do as `run` does, while each of the helpers runs `help_out`."""
    goal, last_visit = _goal(grid, generations), grid.visits + effort
    while grid.elapsed < goal:
        visit_with_helpers(grid, helpers, min(grid.waiting, grid.cursor + last_visit - grid.visits))
        if not _begin_next_round(grid, goal):
            break
    for index in range(len(helpers.tasks)):
        atomic_store(helpers.tasks[index].state, 0, DISMISSED)
    return 0


@DRIVER.entry_point
def help_out(grid: Grid, helpers: Helpers, index: int) -> int:
    help_with_rounds(grid, helpers.tasks[index])
    return 0


def _goal(grid: Grid, generations: int) -> int:
    goal = grid.elapsed - grid.is_ahead + generations
    grid.is_ahead = grid.elapsed > goal
    return goal


def _begin_next_round(grid: Grid, goal: int) -> bool:
    """False if this round is unfinished, or if the next would have nothing to do."""
    if grid.cursor < grid.waiting:
        return False
    grid.current, grid.cursor = 1 - grid.current, 0
    grid.waiting, grid.woken = grid.woken, 0
    grid.elapsed += 2
    grid.is_ahead = grid.elapsed > goal
    return grid.waiting > 0


@DRIVER.entry_point
def paint(grid: Grid, leaves: Array[UInt32], placed: Array[PlacedLeaf]) -> int:
    """Copy leaves to a new grid and wake all that they can reach. Return how many had room."""
    words, spread = SIDE * grid.planes, grid.spread
    for index in range(len(placed)):
        if not has_room(grid):
            return index
        entry = placed[index]
        leaf, x, y = leaves[entry.index * words : (entry.index + 1) * words], entry.x, entry.y
        for row in range((y - RIM) // TILE, (y + SIDE - 1 + RIM) // TILE + 1):
            for column in range((x - spread) // TILE, (x + SIDE - 1 + spread) // TILE + 1):
                _paint_tile(grid, column, row, leaf, x, y)
    return len(placed)


def _paint_tile(grid: Grid, column: int, row: int, leaf: Array[UInt32], x: int, y: int) -> None:
    """Give a tile its part of the leaf at (x, y). Cells that are near it only wake it."""
    dx, dy = x - (column * TILE - grid.spread), y - (row * TILE - RIM)
    tile, near = 0, (1 << TILE + 2 * grid.spread) - 1
    for word in range(len(leaf)):
        plane, line = word // SIDE, word % SIDE + dy
        cells = (leaf[word] << dx if dx >= 0 else leaf[word] >> -dx) & near
        if cells and 0 <= line < SIDE:
            tile = tile or tile_at(grid, column, row)
            if RIM <= line < RIM + TILE:
                block = blocks_of(grid, 0, tile, 1)
                block[SIDE * plane + grid.word_of_row[line]] |= cells >> grid.spread - RIM & INSIDE
    if tile:
        grid.waiting = wake(grid, tile, 0, grid.waiting)


@DRIVER.entry_point
def index_tiles(grid: Grid) -> int:
    """Enter every tile in an empty hash table."""
    for tile in range(1, grid.tiles):
        grid.slots[slot_of(grid, grid.places[tile].column, grid.places[tile].row)] = tile
    return 0


@DRIVER.entry_point
def count_cells(grid: Grid, buffer: int) -> int:
    population = 0
    for tile in range(1, grid.tiles):
        block = blocks_of(grid, buffer, tile, 1)
        population += 0 if is_blank(block) else population_of(grid, block)
    return population


@DRIVER.entry_point
def measure(grid: Grid, buffer: int, extent: Extent) -> int:
    """Set the extent. With no cells, its right is less than its left."""
    left, top, right, bottom = _FAR, _FAR, -_FAR, -_FAR
    for tile in range(1, grid.tiles):
        x, y = grid.places[tile].column * TILE, grid.places[tile].row * TILE
        block = blocks_of(grid, buffer, tile, 1)
        if (left <= x <= right - TILE and top <= y <= bottom - TILE) or is_blank(block):
            continue
        rows = columns = 0
        for row in range(TILE):
            cells = cells_in_planes(grid, block, row, 0, grid.planes)
            rows |= int(cells != 0) << row
            columns |= cells
        if rows:
            left, right = min(left, x + lowest_bit(columns)), max(right, x + highest_bit(columns))
            top, bottom = min(top, y + lowest_bit(rows)), max(bottom, y + highest_bit(rows))
    extent.left, extent.top, extent.right, extent.bottom = left, top, right, bottom
    return 0


@DRIVER.entry_point
def draw(grid: Grid, buffer: int, view: View) -> int:
    """Add each cell to its pixel: its state at zoom 0, and 1 further out."""
    zoom, width, height, planes = view.zoom, view.width, view.height, grid.planes
    for tile in range(1, grid.tiles):
        x, y = grid.places[tile].column * TILE - view.left, grid.places[tile].row * TILE - view.top
        if x <= -TILE or y <= -TILE or x >> zoom >= width or y >> zoom >= height:
            continue
        block = blocks_of(grid, buffer, tile, 1)
        if is_blank(block):
            continue
        for plane in range(1 if zoom else planes):
            for row in range(max(0, -y), min(TILE, (height << zoom) - y)):
                cells = cells_in_planes(grid, block, row, plane, planes if zoom else plane + 1)
                while cells:
                    column = x + lowest_bit(cells) >> zoom
                    within = cells & (1 << min((column + 1 << zoom) - x, TILE)) - 1
                    cells ^= within
                    if 0 <= column < width:
                        pixel = (y + row >> zoom) * width + column
                        view.pixels[pixel] += bit_count(within) << plane
    return 0


@DRIVER.entry_point
def watch(grid: Grid, notes: Notes, extent: Extent, generations: int, effort: int) -> int:
    """Go on by so many generations, and take notes of each. Return how many it did.

    It stops sooner for the same reasons as `run`, and for those in `notes`.
    """
    last_visit, stepped = grid.visits + effort, grid.queues[:0]
    population = last_population = 0
    for place in range(2 * grid.tiles):
        notes.counts[place] = 0
    for index in range(generations):
        generation = grid.elapsed - grid.is_ahead
        if not grid.is_ahead:
            stepped = grid.queues[grid.current * grid.capacity :][: grid.waiting]
        run(grid, 1, last_visit - grid.visits)
        if grid.elapsed - grid.is_ahead == generation:
            return index
        # Only the tiles that were stepped differ from two generations ago.
        population, last_population = last_population, population
        buffer = BETWEEN if grid.is_ahead else grid.current
        for each in range(grid.tiles if index < 2 else len(stepped)):
            population += note_tile(grid, notes, buffer, each if index < 2 else stepped[each])
        notes.populations[index] = population
        if population > notes.max_population:
            return index + 1
        for each in range(notes.outline_count):
            outline = notes.outlines[each]
            if population == outline.population:
                last_visit -= grid.tiles
                measure(grid, buffer, extent)
                width, height = extent.right - extent.left + 1, extent.bottom - extent.top + 1
                if not population or (width == outline.width and height == outline.height):
                    return index + 1
    return generations


@DRIVER.entry_point
def list_cells(grid: Grid, blocks: Array[UInt32], found: Array[int]) -> int:
    """Write the x, y and state of a buffer's cells, as far as there is room. Return how many."""
    count, words = 0, SIDE * grid.planes
    for tile in range(1, grid.tiles):
        count = list_tile(grid, tile, blocks[tile * words : (tile + 1) * words], found, count)
    return count
