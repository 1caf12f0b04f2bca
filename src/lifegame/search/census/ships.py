"""The part of the census's driver that takes lone spaceships off the grid, and puts them back.

Escaping gliders would take up nearly half of the stepping. A ship that nothing can reach before the
next sample is *lifted*: its cells are erased, and only its shape and its course are kept. It is put
back, where it would be by then, as soon as any cell is near enough to reach it, and for every
proof. So the soup evolves exactly as it would have.
"""

from lifegame.analysis.moving_boxes import time_within
from lifegame.compiler.block_layout import RIM, TILE
from lifegame.engines.native import bit_count, highest_bit, lowest_bit
from lifegame.engines.tiled.grid import (
    BETWEEN,
    LINKS,
    SPARE_TILES,
    Grid,
    blocks_of,
    row_of,
    slot_of,
    tile_at,
    wake,
)
from lifegame.search.census.proof import shape_with
from lifegame.search.census.workspace import NEAR, SHIP, STRIDE, Ship, Workspace

_REACH = STRIDE - 1 + NEAR
"""How far away a cell can be, and yet disturb a ship before the next sample."""
_TILE_COLUMNS = (1 << TILE) - 1
_TRAIL_WIDTH = 3
"""The most tiles that a ship makes as it enters a new column or row of them."""


def lift_ship_in(work: Workspace, tile: int) -> None:
    """Lift the tile's cells, if they are a known ship with a clear course."""
    if work.keeps_ships or work.ship_count == len(work.ships):
        return
    grid = work.grid
    last, now = blocks_of(grid, BETWEEN, tile, 1), blocks_of(grid, grid.current, tile, 1)
    rows = columns = 0
    for row in range(TILE):
        cells = row_of(grid, last, 0, row) | row_of(grid, now, 0, row)
        rows |= int(cells != 0) << row
        columns |= cells
    left, top = lowest_bit(columns), lowest_bit(rows)
    key = work.key[: 2 * (highest_bit(rows) - top + 1)]
    for row in range(len(key) // 2):
        key[2 * row] = row_of(grid, last, 0, top + row) >> left
        key[2 * row + 1] = row_of(grid, now, 0, top + row) >> left
    ship = work.ships[work.ship_count]
    ship.shape = shape_with(work, key)
    shape = work.shapes[ship.shape]
    if shape.kind != SHIP:
        return
    x = TILE * grid.places[tile].column + left - work.samples * shape.step_x
    y = TILE * grid.places[tile].row + top - work.samples * shape.step_y
    ship.x, ship.left, ship.right, ship.dx = x, shape.left + x, shape.right + x, shape.dx
    ship.y, ship.top, ship.bottom, ship.dy = y, shape.top + y, shape.bottom + y, shape.dy
    if _cells_in_reach(work, ship) == shape.population and not _meets_another(work, ship):
        _toggle(work, ship)
        work.ship_count += 1


def put_back_ships(work: Workspace, all_of_them: bool) -> None:
    """Put back each ship that a cell could reach before the next sample, or all of them."""
    index = 0
    while index < work.ship_count:
        ship = work.ships[index]
        if all_of_them or _cells_in_reach(work, ship):
            _toggle(work, ship)
            work.ship_count -= 1
            _copy(work.ships[work.ship_count], ship)
            index = 0  # Its own cells may be in reach of an earlier ship.
        else:
            index += 1


def fly_ships(work: Workspace) -> int:
    """Note that the lifted ships have flown on to a new sample, and return their activity."""
    activity = 0
    for index in range(work.ship_count):
        shape = work.shapes[work.ships[index].shape]
        work.ship_travel += abs(shape.step_x) + abs(shape.step_y)
        activity += shape.activity
    return activity


def population_of_ships(work: Workspace) -> int:
    population = 0
    for index in range(work.ship_count):
        population += work.shapes[work.ships[index].shape].population
    return population


def trails_would_fill_grid(work: Workspace) -> bool:
    """Whether the grid could be full by now, with the tiles that lifted ships have not made."""
    trails = _TRAIL_WIDTH * work.ship_travel // TILE
    # Before the next sample, each ship may be lifted and put back, which can make tiles too.
    spare = SPARE_TILES + 2 * LINKS * len(work.ships)
    return not work.keeps_ships and work.grid.tiles + trails + spare >= work.grid.capacity


def _meets_another(work: Workspace, ship: Ship) -> bool:
    """Whether it will ever come near a ship that is already lifted."""
    for index in range(work.ship_count):
        start, end = time_within(ship, work.ships[index], NEAR)
        if max(start, STRIDE * work.samples) <= end:
            return True
    return False


def _cells_in_reach(work: Workspace, ship: Ship) -> int:
    """How many cells on the grid could disturb the ship before the next sample, or are its own."""
    shape = work.shapes[ship.shape]
    x, y = ship.x + work.samples * shape.step_x, ship.y + work.samples * shape.step_y
    return _population_between(
        work.grid,
        x + int(shape.left) + min(shape.step_x, 0) - _REACH,
        y + int(shape.top) + min(shape.step_y, 0) - _REACH,
        x + int(shape.right) + max(shape.step_x, 0) + _REACH,
        y + int(shape.bottom) + max(shape.step_y, 0) + _REACH,
    )


def _population_between(grid: Grid, left: int, top: int, right: int, bottom: int) -> int:
    """The cells in a rectangle, whose last column and row are included."""
    population = 0
    for row in range(top // TILE, bottom // TILE + 1):
        for column in range(left // TILE, right // TILE + 1):
            tile = grid.slots[slot_of(grid, column, row)]
            if tile:
                block, x, y = blocks_of(grid, grid.current, tile, 1), TILE * column, TILE * row
                columns = (2 << min(right - x, TILE)) - (1 << max(left - x, 0))
                for line in range(max(top - y, 0), min(bottom - y + 1, TILE)):
                    population += bit_count(row_of(grid, block, 0, line) & columns)
    return population


def _toggle(work: Workspace, ship: Ship) -> None:
    """Erase or draw the ship in this generation and the last, and wake the tiles near it."""
    grid, shape = work.grid, work.shapes[ship.shape]
    key = work.shape_keys[shape.key_start : shape.key_start + shape.key_length]
    left, top = ship.x + work.samples * shape.step_x, ship.y + work.samples * shape.step_y
    right, bottom = left + shape.width - 1, top + shape.height - 1
    for row in range((top - RIM) // TILE, (bottom + RIM) // TILE + 1):
        for column in range((left - RIM) // TILE, (right + RIM) // TILE + 1):
            tile, x, y = tile_at(grid, column, row), left - TILE * column, top - TILE * row
            grid.waiting = wake(grid, tile, grid.current, grid.waiting)
            for index in range(2 * max(-y, 0), min(len(key), 2 * (TILE - y))):
                block = blocks_of(grid, grid.current if index & 1 else BETWEEN, tile, 1)
                cells = (key[index] << x if x >= 0 else key[index] >> -x) & _TILE_COLUMNS
                block[grid.word_of_row[y + index // 2 + RIM]] ^= cells << RIM


def _copy(source: Ship, target: Ship) -> None:
    target.shape, target.x, target.y = source.shape, source.x, source.y
    target.left, target.right, target.dx = source.left, source.right, source.dx
    target.top, target.bottom, target.dy = source.top, source.bottom, source.dy
