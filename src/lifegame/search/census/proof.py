"""The part of the census's driver that proves a soup settled, from the shapes that it knows.

It argues as `analysis/ash.py` does. The cells are cut into clusters, and each is looked up among
the shapes that Python has explained. The soup has settled if every shape repeats, and no two
trajectories ever meet.
"""

from lifegame.analysis.moving_boxes import time_within
from lifegame.compiler.block_layout import TILE
from lifegame.engines.native import Array, bit_count, lowest_bit
from lifegame.engines.tiled.grid import BETWEEN, LINKS, blocks_of, row_of
from lifegame.search.census.workspace import (
    DONE,
    MAX_CELLS,
    MAX_CLUSTERS,
    MAX_SIDE,
    NEAR,
    NEW_SHAPE,
    NOT_YET,
    SHAPE_SLOTS,
    STATIONARY,
    UNDECIDED,
    UNSETTLED,
    Cell,
    Cluster,
    Workspace,
)

_NEAR_COLUMNS = (1 << 2 * NEAR + 1) - 1
_OWN_LINK = LINKS // 2
_FAR = 1 << 60
_NONE = -1


def prove_settled(work: Workspace) -> int:
    """Add the soup's shapes to the sightings and return DONE, or return why that cannot be done."""
    count = _gather_clusters(work)
    if count == _NONE:
        return UNDECIDED
    clusters = work.clusters[:count]
    for group in range(count):
        outcome = _look_up(work, clusters[: group + 1], group)
        if outcome != DONE:
            return outcome
    outcome = _join_groups_that_meet(work, clusters)
    if outcome != DONE:
        return outcome
    for group in range(count):
        if clusters[group].group == group:
            sighting = work.sightings[work.sighting_count]
            sighting.soup, sighting.shape = work.soup, clusters[group].shape
            work.sighting_count += 1
    return DONE


def _gather_clusters(work: Workspace) -> int:
    """Cut the cells of two generations into clusters. Return how many, or `_NONE` if too many."""
    grid, ungathered = work.grid, work.ungathered
    population = count = stop = 0
    for tile in range(1, grid.tiles):
        last, now = blocks_of(grid, BETWEEN, tile, 1), blocks_of(grid, grid.current, tile, 1)
        for row in range(TILE):
            ungathered[TILE * tile + row] = row_of(grid, last, 0, row) | row_of(grid, now, 0, row)
            population += bit_count(ungathered[TILE * tile + row])
    if population > MAX_CELLS:
        return _NONE
    for word in range(TILE, TILE * grid.tiles):
        while ungathered[word]:
            if count == MAX_CLUSTERS:
                return _NONE
            cluster, first = work.clusters[count], stop
            one_cell = ungathered[word] & -ungathered[word]
            stop = _take_cells(work, stop, word // TILE, word % TILE, one_cell)
            stop = _grow_cluster(work, first, stop)
            cluster.first_cell, cluster.stop_cell, cluster.group = first, stop, count
            count += 1
    return count


def _grow_cluster(work: Workspace, index: int, stop: int) -> int:
    """Take every cell near those from `index` on, and near those in turn. Return the new stop."""
    grid = work.grid
    while index < stop:
        cell = work.cells[index]
        tile, x, y = cell.tile, cell.x, cell.y
        for across in range(-1 if x < NEAR else 0, 2 if x >= TILE - NEAR else 1):
            shift = x - NEAR - TILE * across
            near = _NEAR_COLUMNS << shift if shift >= 0 else _NEAR_COLUMNS >> -shift
            for row in range(y - NEAR, y + NEAR + 1):
                down = int(row >= TILE) - int(row < 0)
                other = grid.links[LINKS * tile + _OWN_LINK + 3 * down + across]
                stop = _take_cells(work, stop, other, row - TILE * down, near)
        cell.was_alive = row_of(grid, blocks_of(grid, BETWEEN, tile, 1), 0, y) >> x & 1
        cell.is_alive = row_of(grid, blocks_of(grid, grid.current, tile, 1), 0, y) >> x & 1
        cell.x, cell.y = TILE * grid.places[tile].column + x, TILE * grid.places[tile].row + y
        index += 1
    return stop


def _take_cells(work: Workspace, stop: int, tile: int, row: int, columns: int) -> int:
    """List the ungathered cells in some columns of a tile's row. Return the list's new stop."""
    taken = work.ungathered[TILE * tile + row] & columns
    work.ungathered[TILE * tile + row] ^= taken
    while taken:
        cell = work.cells[stop]
        cell.tile, cell.x, cell.y = tile, lowest_bit(taken), row
        taken &= taken - 1
        stop += 1
    return stop


def _cells_in_group(work: Workspace, cluster: Cluster, group: int) -> Array[Cell]:
    """The cluster's cells if it belongs to the group, and otherwise none."""
    stop = cluster.stop_cell if cluster.group == group else cluster.first_cell
    return work.cells[cluster.first_cell : stop]


def _look_up(work: Workspace, clusters: Array[Cluster], group: int) -> int:
    """Give a group its shape and its trajectory. All its members are among these clusters."""
    left, top, right, bottom = _FAR, _FAR, -_FAR, -_FAR
    for member in range(group, len(clusters)):
        cells = _cells_in_group(work, clusters[member], group)
        for index in range(len(cells)):
            left, right = min(left, cells[index].x), max(right, cells[index].x)
            top, bottom = min(top, cells[index].y), max(bottom, cells[index].y)
    if max(right - left, bottom - top) >= MAX_SIDE:
        return UNDECIDED
    work.key_length = 2 * (bottom - top + 1)
    key = work.key[: work.key_length]
    for index in range(len(key)):
        key[index] = 0
    for member in range(group, len(clusters)):
        cells = _cells_in_group(work, clusters[member], group)
        for index in range(len(cells)):
            x, y = cells[index].x - left, cells[index].y - top
            key[2 * y] |= cells[index].was_alive << x
            key[2 * y + 1] |= cells[index].is_alive << x
    leader = clusters[group]
    leader.shape = shape_with(work, key)
    if not leader.shape:
        return NEW_SHAPE
    shape = work.shapes[leader.shape]
    leader.left, leader.right, leader.dx = shape.left + left, shape.right + left, shape.dx
    leader.top, leader.bottom, leader.dy = shape.top + top, shape.bottom + top, shape.dy
    return UNDECIDED if shape.kind == UNSETTLED else DONE


def shape_with(work: Workspace, key: Array[int]) -> int:
    """The shape that has this key. If there is none it returns 0, and sets `free_slot`."""
    code = len(key)
    for index in range(len(key)):
        code = (code ^ key[index]) * 0x2545F4914F6CDD1D
        code ^= code >> 29
    slot = code >> 20 & SHAPE_SLOTS - 1
    while work.shape_slots[slot]:
        shape = work.shapes[work.shape_slots[slot]]
        if _are_equal(key, work.shape_keys[shape.key_start : shape.key_start + shape.key_length]):
            return work.shape_slots[slot]
        slot = slot + 1 & SHAPE_SLOTS - 1
    work.free_slot = slot
    return 0


def _are_equal(first: Array[int], second: Array[int]) -> bool:
    if len(first) != len(second):
        return False
    index = 0
    while index < len(first) and first[index] == second[index]:
        index += 1
    return index == len(first)


def _join_groups_that_meet(work: Workspace, clusters: Array[Cluster]) -> int:
    """Groups that keep pace and may touch become one shape. Any others that meet may collide."""
    group = 0
    while group < len(clusters):
        other = _group_met_by(work, clusters, group)
        if other == _NONE:
            group += 1
            continue
        if clusters[group].dx != clusters[other].dx or clusters[group].dy != clusters[other].dy:
            return NOT_YET
        earlier, later = min(group, other), max(group, other)
        for member in range(len(clusters)):
            if clusters[member].group == later:
                clusters[member].group = earlier
        outcome = _look_up(work, clusters, earlier)
        if outcome != DONE:
            return outcome
        group = 0
    return DONE


def _group_met_by(work: Workspace, clusters: Array[Cluster], group: int) -> int:
    """Another group that this one may come near, or `_NONE`."""
    leader = clusters[group]
    if leader.group == group and work.shapes[leader.shape].kind != STATIONARY:
        for other in range(len(clusters)):
            if other != group and clusters[other].group == other:
                start, end = time_within(leader, clusters[other], NEAR)
                if max(start, 0.0) <= end:
                    return other
    return _NONE
