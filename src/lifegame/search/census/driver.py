"""The census's inner loop, compiled by Numba: one soup after another on the tiled engine's grid.

Every 12 generations it notes how the cells differ from two generations before. Once those notes
repeat, it tries to prove the soup settled, as `analysis/ash.py` does, but from memory: the cells
are cut into clusters, and each is looked up among the *shapes* that Python has explained.
The loop returns to Python for a shape that is new, and for a soup that it cannot decide. Nothing it
concludes depends on which shapes it already knew, so every worker counts alike.

Numba's cache notices edits only to this file: touch it after editing what it imports.
"""

from collections.abc import Iterator
from typing import NamedTuple

from lifegame.analysis.trajectories import meeting
from lifegame.engines.native import (
    Pointer,
    bit_count,
    entry_point,
    float64s,
    helper,
    int32s,
    int64s,
    lowest_bit,
)
from lifegame.engines.tiled import driver as tiled
from lifegame.engines.tiled.driver import LINKS, RIM, TILE, Grid

# The registers: the state of the work, then its limits, then the addresses of the arrays.
SOUP, IS_PAINTED, NOTES, FAILURES, FOUND, LIFESPAN, SLOT = range(7)
SOUPS, LEAVES_PER_SOUP, MAX_GENERATIONS, MAX_POPULATION = range(7, 11)
GRID, ROW_PLACES, LEAVES, PLACED, HISTORY, UNSEEN, CELLS, CLUSTERS = range(11, 19)
PATHS, KEY, TABLE, POOL, RESULTS, LIFESPANS = range(19, 25)
REGISTERS = 25
# Why it returns.
DONE, PAUSED, NEW_SHAPE, UNDECIDED, GIVEN_UP, EXPLODED, NOT_YET = range(7)
# A shape in the pool: its path as six floats, its kind, its number, then its key.
KIND, NUMBER, SHAPE_KEY = range(6, 9)
RESTLESS, CALM, ROAMING = range(3)
"""It does not repeat; it keeps to the cells of its two generations; it needs its whole path."""
MAX_CELLS, MAX_CLUSTERS, MAX_SIDE, SLOTS = 1 << 18, 1 << 14, 62, 1 << 17
STRIDE = 12
_FIRST, _STOP, _GROUP, _SHAPE, _CLUSTER_WORDS = range(5)
_MAX_LAG, _RETRY, _PATIENCE, _WEIGHING, _EFFORT = 80, 4, 8, 32, 1 << 20
_FAR = 1 << 60
_meeting = helper(meeting)


class Ash(NamedTuple):
    cells: Pointer
    """Each is x, y, and a bit each for being alive in the last generation and in this one."""
    clusters: Pointer
    paths: Pointer
    size: int


@helper
def _clear(grid: Grid) -> None:
    r = grid.registers
    for tile in range(r[tiled.TILES] - 1, 0, -1):  # Last first, so that each is still found.
        grid.slots[tiled.slot_of(grid, grid.places[2 * tile], grid.places[2 * tile + 1])] = 0
        grid.flags[tile] = 0
    for buffer in range(3):
        words = _block(grid, buffer, 0)
        for index in range(16 * r[tiled.TILES]):
            words[index] = 0
    for register in range(tiled.CAPACITY):
        r[register] = register == tiled.TILES


@helper
def _block(grid: Grid, buffer: int, tile: int) -> Pointer:
    return int64s(grid.registers[tiled.BLOCKS] + 128 * (buffer * grid.capacity + tile))


@helper
def _note(grid: Grid) -> int:
    """The cells that have come and gone in two generations. Only waiting tiles have any."""
    current, came, gone = grid.registers[tiled.CURRENT], 0, 0
    for index in range(grid.registers[tiled.WAITING]):
        tile = grid.queues[current * grid.capacity + index]
        new, old = _block(grid, current, tile), _block(grid, 1 - current, tile)
        for word in range(16):
            came += bit_count(new[word] & ~old[word])
            gone += bit_count(old[word] & ~new[word])
    return came << 32 | gone


@helper
def _population(grid: Grid) -> int:
    words, total = _block(grid, grid.registers[tiled.CURRENT], 0), 0
    for index in range(16 * grid.registers[tiled.TILES]):
        total += bit_count(words[index])
    return total


@helper
def _repeating(history: Pointer, notes: int) -> int:
    """For how many of the latest notes they have been repeating, if that is long enough to tell."""
    for lag in range(1, min(_MAX_LAG, notes // 2) + 1):
        matches = 0
        while matches + lag < notes and (
            history[notes - 1 - matches] == history[notes - 1 - matches - lag]
        ):
            matches += 1
        if matches >= max(lag, 3):
            return matches + lag
    return 0


@helper
def _gather(r: Pointer, grid: Grid) -> int:
    """Cut the cells of two generations into clusters, more than two cells apart; -1 if too many."""
    unseen, cells, clusters = int64s(r[UNSEEN]), int64s(r[CELLS]), int64s(r[CLUSTERS])
    size, rows, tiles = 128 * grid.capacity, int64s(r[ROW_PLACES]), grid.registers[tiled.TILES]
    now = int32s(grid.registers[tiled.BLOCKS] + size * grid.registers[tiled.CURRENT])
    last = int32s(grid.registers[tiled.BLOCKS] + 2 * size)
    population = count = found = 0
    for word in range(TILE, TILE * tiles):
        at = 32 * (word // TILE) + rows[word % TILE + RIM]
        unseen[word] = (now[at] | last[at]) >> RIM & (1 << TILE) - 1
        population += bit_count(unseen[word])
    if population > MAX_CELLS:
        return -1
    for word in range(TILE, TILE * tiles):
        while unseen[word]:
            if count == MAX_CLUSTERS:
                return -1
            first = found
            cells[3 * found], cells[3 * found + 1] = lowest_bit(unseen[word]), word
            unseen[word] &= unseen[word] - 1
            found += 1
            cell = first
            while cell < found:
                x, tile, y = (
                    cells[3 * cell],
                    cells[3 * cell + 1] // TILE,
                    cells[3 * cell + 1] % TILE,
                )
                found = _take_near(grid, unseen, cells, found, tile, x, y)
                at = 32 * tile + rows[y + RIM]
                cells[3 * cell] = TILE * grid.places[2 * tile] + x
                cells[3 * cell + 1] = TILE * grid.places[2 * tile + 1] + y
                cells[3 * cell + 2] = (last[at] >> x + RIM & 1) | (now[at] >> x + RIM & 1) << 1
                cell += 1
            own = _CLUSTER_WORDS * count
            clusters[own + _FIRST], clusters[own + _STOP] = first, found
            clusters[own + _GROUP] = count
            count += 1
    return count


@helper
def _take_near(
    grid: Grid, unseen: Pointer, cells: Pointer, found: int, tile: int, x: int, y: int
) -> int:
    """Add the unseen cells within two of this one, each as its x in its tile and its word."""
    for across in range(-1 if x < 2 else 0, 2 if x >= TILE - 2 else 1):
        shift = x - 2 - TILE * across
        near = 31 << shift if shift >= 0 else 31 >> -shift
        for row in range(y - 2, y + 3):
            down = int(row >= TILE) - int(row < 0)
            word = TILE * grid.links[LINKS * tile + 4 + 3 * down + across] + row - TILE * down
            taken = unseen[word] & near
            unseen[word] ^= taken
            while taken:
                cells[3 * found], cells[3 * found + 1] = lowest_bit(taken), word
                taken &= taken - 1
                found += 1
    return found


@helper
def _members(ash: Ash, group: int, stop: int) -> Iterator[int]:
    """Where each cell of a group is. Its clusters all come before `stop`."""
    for own in range(_CLUSTER_WORDS * group, _CLUSTER_WORDS * stop, _CLUSTER_WORDS):
        if ash.clusters[own + _GROUP] == group:
            for cell in range(ash.clusters[own + _FIRST], ash.clusters[own + _STOP]):
                yield 3 * cell


@helper
def _look_up(r: Pointer, ash: Ash, group: int, stop: int) -> int:
    """Find the shape of a group of clusters, and place its path."""
    cells, clusters, key = ash.cells, ash.clusters, int64s(r[KEY])
    left, top, right, bottom = _FAR, _FAR, -_FAR, -_FAR
    for cell in _members(ash, group, stop):
        left, right = min(left, cells[cell]), max(right, cells[cell])
        top, bottom = min(top, cells[cell + 1]), max(bottom, cells[cell + 1])
    if max(right - left, bottom - top) >= MAX_SIDE:
        return UNDECIDED
    key[0] = 2 * (bottom - top + 1)
    for word in range(key[0]):
        key[1 + word] = 0
    for cell in _members(ash, group, stop):
        x, y = cells[cell] - left, cells[cell + 1] - top
        key[1 + 2 * y] |= (cells[cell + 2] & 1) << x
        key[2 + 2 * y] |= (cells[cell + 2] >> 1) << x
    shape = _find(r, key)
    if not shape:
        return NEW_SHAPE
    clusters[_CLUSTER_WORDS * group + _SHAPE] = shape
    for side in range(6):
        offset = 0 if side >= 4 else top if side % 2 else left
        ash.paths[6 * group + side] = float64s(r[POOL])[shape + side] + offset
    return UNDECIDED if int64s(r[POOL])[shape + KIND] == RESTLESS else DONE


@helper
def _find(r: Pointer, key: Pointer) -> int:
    """Where the shape with these cells is in the pool; or 0, with its free slot in SLOT."""
    table, pool, code = int32s(r[TABLE]), int64s(r[POOL]), 0
    for word in range(key[0] + 1):
        code = (code ^ key[word]) * 0x2545F4914F6CDD1D
        code ^= code >> 29
    slot = code >> 20 & SLOTS - 1
    while table[slot]:
        word = 0
        while word <= key[0] and pool[table[slot] + SHAPE_KEY + word] == key[word]:
            word += 1
        if word > key[0]:
            return int(table[slot])
        slot = slot + 1 & SLOTS - 1
    r[SLOT] = slot
    return 0


@helper
def _prove(r: Pointer, grid: Grid) -> int:
    count = _gather(r, grid)
    if count < 0:
        return UNDECIDED
    ash = Ash(int64s(r[CELLS]), int64s(r[CLUSTERS]), float64s(r[PATHS]), count)
    clusters, pool = ash.clusters, int64s(r[POOL])
    for group in range(count):
        outcome = _look_up(r, ash, group, group + 1)
        if outcome != DONE:
            return outcome
    group = 0
    while group < count:
        other = _met_by(r, ash, group)
        if other < 0:
            group += 1
            continue
        one, two = float64s(r[PATHS] + 48 * group), float64s(r[PATHS] + 48 * other)
        if one[4] != two[4] or one[5] != two[5]:
            return NOT_YET
        # They keep pace, and may touch: from here on they are one shape.
        for member in range(_GROUP, _CLUSTER_WORDS * count, _CLUSTER_WORDS):
            if clusters[member] == max(group, other):
                clusters[member] = min(group, other)
        outcome = _look_up(r, ash, min(group, other), count)
        if outcome != DONE:
            return outcome
        group = 0
    for group in range(count):
        if clusters[_CLUSTER_WORDS * group + _GROUP] == group:
            shape = clusters[_CLUSTER_WORDS * group + _SHAPE]
            int64s(r[RESULTS])[r[FOUND]] = r[SOUP] << 32 | pool[shape + NUMBER]
            r[FOUND] += 1
    return DONE


@helper
def _met_by(r: Pointer, ash: Ash, group: int) -> int:
    """Another group that this one may come near, or -1."""
    own = _CLUSTER_WORDS * group
    is_calm = int64s(r[POOL])[ash.clusters[own + _SHAPE] + KIND] == CALM
    if ash.clusters[own + _GROUP] == group and not is_calm:
        for other in range(ash.size):
            is_group = other != group and ash.clusters[_CLUSTER_WORDS * other + _GROUP] == other
            paths = float64s(r[PATHS] + 48 * group), float64s(r[PATHS] + 48 * other)
            if is_group:
                start, end = _meeting(paths[0], paths[1], 2)
                if max(start, 0.0) <= end:
                    return other
    return -1


@helper
def _settle(r: Pointer, grid: Grid) -> int:
    """Go on with the soup on the grid. It may be called again after it has returned."""
    history, registers, began = int64s(r[HISTORY]), grid.registers, grid.registers[tiled.VISITS]
    while registers[tiled.VISITS] < began + _EFFORT:
        is_still = r[NOTES] and not registers[tiled.WAITING]
        repeating = 1 if is_still else _repeating(history, r[NOTES])
        r[LIFESPAN] = STRIDE * (r[NOTES] - repeating)
        if is_still or (repeating and repeating % _RETRY == 0):
            outcome = _prove(r, grid)
            r[FAILURES] += outcome == UNDECIDED
            if outcome in (DONE, NEW_SHAPE) or r[FAILURES] >= _PATIENCE:
                return outcome
        if is_still or STRIDE * r[NOTES] >= r[MAX_GENERATIONS]:
            return GIVEN_UP
        tiled.run(r[GRID], STRIDE, 1 << 60)
        r[NOTES] += 1
        if r[NOTES] % _WEIGHING == 0 and _population(grid) > r[MAX_POPULATION]:
            return EXPLODED
        if registers[tiled.TILES] + tiled.ROOM >= grid.capacity:
            return GIVEN_UP
        history[r[NOTES] - 1] = _note(grid)
    return PAUSED


@entry_point
def sift(registers: int, room: int) -> int:
    """Settle soups until they are done, Python is needed, or the results near `room`."""
    r = int64s(registers)
    grid, effort = tiled.open_grid(r[GRID]), _EFFORT
    while r[SOUP] < r[SOUPS]:
        if effort < 0 or r[FOUND] + MAX_CLUSTERS > room:
            return PAUSED
        if not r[IS_PAINTED]:
            _clear(grid)
            leaves = r[LEAVES] + 128 * r[LEAVES_PER_SOUP] * r[SOUP]
            tiled.paint(r[GRID], r[ROW_PLACES], leaves, r[PLACED], r[LEAVES_PER_SOUP])
            r[IS_PAINTED], r[NOTES], r[FAILURES] = 1, 0, 0
        outcome = _settle(r, grid)
        if outcome != DONE:
            return outcome
        int64s(r[LIFESPANS])[r[SOUP]] = r[LIFESPAN]
        effort -= grid.registers[tiled.VISITS]
        r[SOUP] += 1
        r[IS_PAINTED] = 0
    return DONE
