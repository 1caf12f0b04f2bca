"""The census's driver: one soup after another on the tiled engine's grid.

Every 12 generations it samples the soup's *activity*: how its cells differ from two generations
before. Once the samples repeat, it tries to prove the soup settled, in `proof.py`. It returns to
Python for a shape that is new, for a soup that it cannot decide, and for one that may hold a
replicator. Lone spaceships are not stepped: `ships.py` tells how. Nothing that it concludes depends
on which shapes it already knew, so every worker counts alike.
"""

import numpy as np

from lifegame.compiler.block_layout import SIDE, TILE
from lifegame.engines.native import Array, Driver, bit_count, view
from lifegame.engines.tiled.driver import paint, run
from lifegame.engines.tiled.grid import Grid, blocks_of, clear, has_room
from lifegame.search.census.proof import prove_settled
from lifegame.search.census.ships import (
    fly_ships,
    lift_ship_in,
    population_of_ships,
    put_back_ships,
    trails_would_fill_grid,
)
from lifegame.search.census.workspace import (
    DONE,
    EXPLODED,
    GIVEN_UP,
    MAX_CLUSTERS,
    NEW_SHAPE,
    PAUSED,
    SAMPLES_BETWEEN_COUNTS,
    SPREADING,
    STRIDE,
    UNDECIDED,
    Workspace,
    activity_of,
)

DRIVER = Driver("census")

_MAX_LAG = 80
_SAMPLES_BETWEEN_PROOFS = 4
_MAX_FAILURES = 8
_MOST_SHIP_BIRTHS = 12
"""A tile is searched for a ship if as many cells have gone as come, and no more than this."""
_NEAR_TILES, _GENERATIONS_PER_CELL = 3, 16
"""A soup's chaos usually stays within so many tiles, and spreads more slowly than this."""
_EFFORT = 1 << 20
"""The visits to tiles after which it returns, so that Ctrl-C is seen."""


@DRIVER.entry_point
def settle_soups(work: Workspace) -> int:
    """Go on with the batch until it is done or Python is needed, and return which."""
    grid, effort, soup_words = work.grid, _EFFORT, SIDE * len(work.placed)
    while work.soup < len(work.lifespans):
        if effort < 0 or work.sighting_count + MAX_CLUSTERS > len(work.sightings):
            return PAUSED
        if not work.is_painted:
            clear(grid)
            paint(grid, work.leaves[soup_words * work.soup :], work.placed)
            work.is_painted, work.samples, work.failures = 1, 0, 0
            work.ship_count = work.ship_travel = 0
        outcome = _settle(work, grid)
        if outcome != DONE:
            return outcome
        work.lifespans[work.soup] = work.lifespan
        effort -= grid.visits
        work.soup += 1
        work.is_painted = work.keeps_ships = work.has_spread = 0
    return DONE


def _settle(work: Workspace, grid: Grid) -> int:
    """Go on with the soup on the grid. It may be called again after it has returned."""
    last_visit = grid.visits + _EFFORT
    while grid.visits < last_visit:
        is_still = work.samples > 0 and grid.waiting == 0 and work.ship_count == 0
        repeating = 1 if is_still else _repeating(work.activity[: work.samples])
        work.lifespan = STRIDE * (work.samples - repeating)
        is_proof_due = is_still or (repeating > 0 and repeating % _SAMPLES_BETWEEN_PROOFS == 0)
        put_back_ships(work, is_proof_due)
        if is_proof_due:
            outcome = prove_settled(work)
            if outcome == UNDECIDED:
                work.failures += 1
            if outcome in (DONE, NEW_SHAPE) or work.failures >= _MAX_FAILURES:
                return outcome
        if is_still or STRIDE * work.samples >= work.max_generations:
            return GIVEN_UP
        run(grid, STRIDE, 1 << 60)
        work.samples += 1
        if trails_would_fill_grid(work):
            # Where a soup is given up must not depend on which ships were lifted: start it again.
            work.is_painted, work.keeps_ships = 0, 1
            return PAUSED
        if work.samples % SAMPLES_BETWEEN_COUNTS == 0 and _population(work) > work.max_population:
            return EXPLODED
        if not has_room(grid):
            return GIVEN_UP
        if _take_sample(work, grid) >= work.spreading_births and not work.has_spread:
            work.has_spread = 1
            return SPREADING
    return PAUSED


def _take_sample(work: Workspace, grid: Grid) -> int:
    """Record the activity, which only ships and waiting tiles have, and lift any lone ships.

    Return how many cells were born further from the start than a soup's chaos usually gets.
    """
    total, came_far = fly_ships(work), 0
    far = (work.soup_side + STRIDE * work.samples // _GENERATIONS_PER_CELL) // TILE + _NEAR_TILES
    for index in range(grid.waiting):
        tile = grid.queues[grid.current * grid.capacity + index]
        new = view(blocks_of(grid, grid.current, tile, 1), np.int64)
        old = view(blocks_of(grid, 1 - grid.current, tile, 1), np.int64)
        came = gone = 0
        for word in range(SIDE // 2):
            came += bit_count(new[word] & ~old[word])
            gone += bit_count(old[word] & ~new[word])
        total += activity_of(came, gone)
        if max(abs(grid.places[tile].column), abs(grid.places[tile].row)) > far:
            came_far += came
        if came == gone and 0 < came <= _MOST_SHIP_BIRTHS:
            lift_ship_in(work, tile)
    work.activity[work.samples - 1] = total
    return came_far


def _population(work: Workspace) -> int:
    grid, total = work.grid, population_of_ships(work)
    words = view(blocks_of(grid, grid.current, 0, grid.tiles), np.int64)
    for index in range(len(words)):
        total += bit_count(words[index])
    return total


def _repeating(samples: Array[int]) -> int:
    """For how many of the latest samples they have been repeating; 0 if it is too soon to tell."""
    last = len(samples) - 1
    for lag in range(1, min(_MAX_LAG, len(samples) // 2) + 1):
        matches = 0
        while matches + lag <= last and samples[last - matches] == samples[last - matches - lag]:
            matches += 1
        if matches >= max(lag, 3):
            return matches + lag
    return 0
