"""A round of the tiled engine, on one thread or on several.

A visit to a tile has two parts. *Stepping* it reads one buffer and writes only the tile's own place
in the others, so any thread can do that, and doing it twice does no harm. *Waking* the tiles that
its changes reach alters the queues and the grid, and is left to the main thread.

A round may last only microseconds, too short for a thread to sleep. So each *helper* watches for
the part of the queue that is posted to it, and the main thread watches for each tile's answer.
Neither watches for long: a thread that the system has set aside must not hold up the other.
"""

from typing import Annotated

from lifegame.engines.native import (
    Array,
    Record,
    Registers,
    atomic_load,
    atomic_store,
    call,
    compare_and_swap,
    lowest_bit,
)
from lifegame.engines.tiled.grid import BETWEEN, LINKS, Grid, blocks_of, has_room, tile_at, wake

LEAST_TILES_PER_THREAD = 12
_WHOLE = 256
FIRST_EXTRA = _WHOLE // 7  # Under Life, waking takes about a seventh as long as stepping.
_SERIAL_BATCH = 256
_PATIENCE = 1 << 20
"""The looks that a thread takes before it gives up: under a millisecond."""
_IDLE, _POSTED, DISMISSED = 0, 1, 2


class Task(Record):
    """A helper's part of the queues."""

    state: Annotated[Array[int], 1]
    first: int
    stop: int
    stamp: int
    padding: Annotated[Array[int], 12]
    """No two tasks share a cache line."""


class Helpers(Registers):
    """The threads that step tiles beside the main one."""

    stamp: int
    """It marks the answers of one batch, since those of earlier ones are not erased."""
    extra: int
    """How much more than an equal share each helper steps, in parts of `_WHOLE`. The main thread
    has all the waking to do, so this grows until it has to wait for answers.
    """
    tasks: Array[Task]


def visit_alone(grid: Grid, stop: int) -> None:
    """Visit the waiting tiles up to this position, as far as there is room."""
    queue = grid.current * grid.capacity
    while grid.cursor < stop and has_room(grid):
        end = min(stop, grid.cursor + _SERIAL_BATCH)
        _step_tiles(grid, queue + grid.cursor, queue + end, 0)
        _wake_from_tiles(grid, end, 0)


def visit_with_helpers(grid: Grid, helpers: Helpers, stop: int) -> None:
    """Do as `visit_alone`, but stop short if a helper is too slow to answer."""
    queue, count = grid.current * grid.capacity, stop - grid.cursor
    threads = max(1, min(1 + len(helpers.tasks), count // LEAST_TILES_PER_THREAD))
    share = count * (_WHOLE + helpers.extra) // (_WHOLE * threads)
    share = min(share, count // max(1, threads - 1))
    own_stop = stop - share * (threads - 1)
    helpers.stamp += 1 << LINKS
    for index in range(threads - 1):
        task = helpers.tasks[index]
        task.first, task.stamp = queue + own_stop + share * index, helpers.stamp
        task.stop = task.first + share
        atomic_store(task.state, 0, _POSTED)
    waits = 0
    for thread in range(threads):
        end = own_stop + share * thread
        # The main thread steps its own part, and takes back a task that its helper has not begun.
        if thread == 0 or compare_and_swap(helpers.tasks[thread - 1].state, 0, _POSTED, _IDLE):
            _step_tiles(grid, queue + grid.cursor, queue + end, helpers.stamp)
        waits += _wake_from_tiles(grid, end, helpers.stamp)
        if grid.cursor < end:
            break
    if threads > 1:
        helpers.extra = max(-_WHOLE // 2, min(helpers.extra + (-1 if waits else 1), _WHOLE // 2))


def help_with_rounds(grid: Grid, task: Task) -> None:
    """Do each task that is posted, until there are no more."""
    looks = 0
    while looks < _PATIENCE:
        state, looks = atomic_load(task.state, 0), looks + 1
        if state == DISMISSED:
            return
        if state == _POSTED and compare_and_swap(task.state, 0, _POSTED, _IDLE):
            _step_tiles(grid, task.first, task.stop, task.stamp)
            looks = 0


def _step_tiles(grid: Grid, first: int, stop: int, stamp: int) -> None:
    """Step the tiles at these places in the queues, and note which directions each reaches."""
    current = int(first >= grid.capacity)
    source = blocks_of(grid, current, 0, grid.capacity)
    for place in range(first, stop):
        tile = grid.queues[place]
        links = grid.links[LINKS * tile : LINKS * (tile + 1)]
        target, between = blocks_of(grid, 1 - current, tile, 1), blocks_of(grid, BETWEEN, tile, 1)
        reached = call(grid.kernel, (source, links, target, between))
        atomic_store(grid.answers, place - current * grid.capacity, stamp | reached)


def _wake_from_tiles(grid: Grid, stop: int, stamp: int) -> int:
    """Move the cursor towards `stop`, and wake whatever each tile on the way has reached.

    It returns how many times an answer was not there yet.
    """
    current, cursor, woken, waits = grid.current, grid.cursor, grid.woken, 0
    while cursor < stop and waits < _PATIENCE and has_room(grid):
        reached = atomic_load(grid.answers, cursor) ^ stamp
        if reached >> LINKS:
            waits += 1
            continue
        tile = grid.queues[current * grid.capacity + cursor]
        cursor += 1
        grid.queued[tile] &= ~(1 << current)
        while reached:
            link = lowest_bit(reached)
            reached &= reached - 1
            other = grid.links[LINKS * tile + link]
            if not other:
                place = grid.places[tile]
                other = tile_at(grid, place.column + link % 3 - 1, place.row + link // 3 - 1)
            woken = wake(grid, other, 1 - current, woken)
    grid.visits += cursor - grid.cursor
    grid.cursor, grid.woken = cursor, woken
    return waits
