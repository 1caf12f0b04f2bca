"""Set algebra, cropping and symmetry on quadtrees, without expanding shared nodes."""

from collections.abc import Callable

import numpy as np

from lifegame.cells.bits import Indices, States, live_bits, pack, planes_for, unpack
from lifegame.cells.quadtree import (
    EMPTY,
    LEAF,
    LEAF_LOG,
    NE,
    NW,
    SE,
    SW,
    Cells,
    Leaves,
    distinct_rows,
    pruned,
    with_blank,
)
from lifegame.space.geometry import Rect

_REVERSED_BYTES = np.array([int(f"{byte:08b}"[::-1], 2) for byte in range(256)], np.uint8)


def union(a: Cells, b: Cells) -> Cells:
    """The cells of both; where they overlap, those of b."""
    return _combine(a, b, a.bounds.union(b.bounds), lambda a, b: a & ~_live(b) | b)


def intersection(a: Cells, b: Cells) -> Cells:
    """The cells of a where b has one."""
    return _combine(a, b, a.bounds.intersection(b.bounds), lambda a, b: a & _live(b))


def difference(a: Cells, b: Cells) -> Cells:
    """The cells of a where b has none."""
    return _combine(a, b, a.bounds, lambda a, b: a & ~_live(b))


def symmetric_difference(a: Cells, b: Cells) -> Cells:
    """The cells of each where the other has none."""
    return _combine(a, b, a.bounds.union(b.bounds), lambda a, b: a & ~_live(b) | b & ~_live(a))


def equal(a: Cells, b: Cells) -> bool:
    """Whether the two trees hold the same cells, however their nodes are arranged."""
    if a.population != b.population or a.bounds != b.bounds:
        return False
    return not _combine(a, b, a.bounds, np.bitwise_xor)


def crop(cells: Cells, area: Rect) -> Cells:
    """The cells in a rectangle."""
    area = area.intersection(cells.bounds)
    if area == cells.bounds:
        return cells
    if not area.area:
        return EMPTY
    # The rectangle is the overlap of two solid squares, each of which needs one node a level.
    solid = _solid_square(_depth_for(max(area.size)))
    side = solid.square.width
    inside = intersection(cells, solid.shift(area.x, area.y))
    return intersection(inside, solid.shift(area.right - side, area.bottom - side))


def map_states(cells: Cells, states: States) -> Cells:
    """The cells with each state s changed to states[s]. states[0] must be 0."""
    new = states[unpack(cells.leaves, LEAF * LEAF)]
    words = pack(new, planes_for(int(new.max()) + 1))
    return pruned(words.view(np.uint32), cells.levels, cells.x, cells.y)


def as_two_states(cells: Cells) -> Cells:
    """The cells with every state that is not dead changed to 1."""
    return Cells(_live(cells.leaves).copy(), cells.levels, cells.x, cells.y)


def mirror_y(cells: Cells) -> Cells:
    """The cells mirrored top to bottom: (x, y) becomes (x, -1 - y)."""
    levels = tuple(level[:, [SW, SE, NW, NE]] for level in cells.levels)
    return Cells(cells.leaves[:, :, ::-1].copy(), levels, cells.x, -cells.square.bottom)


def mirror_x(cells: Cells) -> Cells:
    """The cells mirrored left to right: (x, y) becomes (-1 - x, y)."""
    levels = tuple(level[:, [NE, NW, SE, SW]] for level in cells.levels)
    leaves = _REVERSED_BYTES[cells.leaves.byteswap().view(np.uint8)].view(np.uint32)
    return Cells(leaves, levels, -cells.square.right, cells.y)


def transpose(cells: Cells) -> Cells:
    """The cells mirrored in the main diagonal: (x, y) becomes (y, x)."""
    leaves = cells.leaves.copy()
    # Swap the two off-diagonal quarters of each block, for blocks of 32, 16, ... 2.
    for half in (16, 8, 4, 2, 1):
        upper, lower = np.moveaxis(leaves.reshape(-1, 2, half), 1, 0)
        left_columns = np.uint32(0xFFFFFFFF // ((1 << half) + 1))
        differing = (upper >> half ^ lower) & left_columns
        upper ^= differing << half
        lower ^= differing
    levels = tuple(level[:, [NW, SW, NE, SE]] for level in cells.levels)
    return Cells(leaves, levels, cells.y, cells.x)


def reframed(cells: Cells, x: int, y: int, depth: int) -> tuple[Leaves, list[Indices]]:
    """The leaves and levels of a tree with this corner and depth, in the form that `pruned` takes.

    Cells outside the new tree are dropped. Each new node lies across a 2x2 group of old nodes, at
    the same offset throughout its level. So equal groups make equal nodes, and shared nodes stay
    shared.
    """
    wanted = Rect(x, y, LEAF << depth, LEAF << depth)
    if cells.square == wanted:
        return cells.leaves, list(cells.levels)
    if not (cells and cells.square.intersection(wanted).area):
        return EMPTY.leaves, [np.zeros((1, 4), np.int32)] * depth
    groups, levels = groups_across(cells, x, y, depth)
    return _leaves_across(cells.leaves, groups, (x - cells.x) % LEAF, (y - cells.y) % LEAF), levels


def groups_across(cells: Cells, x: int, y: int, depth: int) -> tuple[Indices, list[Indices]]:
    """For `reframed`: the 2x2 group of old leaves under each new leaf, and the new levels."""
    cells = cells.deepened(depth)
    side, dx, dy = cells.square.width, x - cells.x, y - cells.y
    groups = np.zeros((1, 4), np.int32)
    # The old root is the eastern or southern member of the first group if the new corner lies to
    # its west or north.
    west, east = (SW, SE) if dy < 0 else (NW, NE)
    groups[0, east if dx < 0 else west] = cells.root
    dx, dy, levels = dx % side, dy % side, []
    for bit, level in reversed(list(enumerate(cells.levels, start=LEAF_LOG))):
        below = level[groups].reshape(-1, 2, 2, 2, 2).swapaxes(2, 3).reshape(-1, 4, 4)
        below = below[:, dy >> bit & 1 :, dx >> bit & 1 :]
        children = [below[:, r : r + 2, c : c + 2] for r in (0, 1) for c in (0, 1)]
        if bit >= LEAF_LOG + depth:  # Still above the new root.
            groups = children[NW].reshape(1, 4)
        else:
            groups, places = distinct_rows(np.stack(children, axis=1).reshape(-1, 4))
            levels.append(places.reshape(-1, 4))
    return groups, levels[::-1]


def centred(cells: Cells) -> Cells:
    """The same cells in a tree whose nodes all start at multiples of their sides."""
    x, y, _, _ = bounds = cells.bounds
    depth = _depth_for(2 * max(-x, -y, bounds.right, bounds.bottom, LEAF))
    corner = -(LEAF << depth - 1)
    return pruned(*reframed(cells, corner, corner, depth), corner, corner)


def with_planes(leaves: Leaves, planes: int) -> Leaves:
    """The leaves with exactly this many bit planes: blank ones are added, or the last dropped."""
    missing = planes - leaves.shape[1]
    return np.pad(leaves, [(0, 0), (0, missing), (0, 0)]) if missing > 0 else leaves[:, :planes]


def _combine(a: Cells, b: Cells, area: Rect, merge: Callable[[Leaves, Leaves], Leaves]) -> Cells:
    """Merge the trees leaf by leaf, where all of the result is known to lie in `area`."""
    if not area.area:
        return EMPTY
    # Keep the larger tree's grid, which costs nothing to reframe.
    larger = a if len(a.leaves) >= len(b.leaves) else b
    grain = LEAF << min(larger.depth, _depth_for(max(area.size)))
    x, y = area.x - (area.x - larger.x) % grain, area.y - (area.y - larger.y) % grain
    depth = _depth_for(max(area.right - x, area.bottom - y))
    (a_leaves, a_levels), (b_leaves, b_levels) = reframed(a, x, y, depth), reframed(b, x, y, depth)
    roots = [len(a_levels[-1] if depth else a_leaves), len(b_levels[-1] if depth else b_leaves)]
    pairs, levels = np.array([roots]) - 1, []
    for a_level, b_level in zip(a_levels[::-1], b_levels[::-1], strict=True):
        children = np.stack([a_level[pairs[:, 0]], b_level[pairs[:, 1]]], axis=-1)
        pairs, places = distinct_rows(children.reshape(-1, 2))
        levels.append(places.reshape(-1, 4))
    planes = max(a.planes, b.planes)
    a_leaves, b_leaves = a_leaves[pairs[:, 0]], b_leaves[pairs[:, 1]]
    leaves = merge(with_planes(a_leaves, planes), with_planes(b_leaves, planes))
    return pruned(leaves, levels[::-1], x, y)


def _leaves_across(leaves: Leaves, groups: Indices, dx: int, dy: int) -> Leaves:
    """For each 2x2 group of leaves, the 32x32 cells that start at (dx, dy) in it."""

    def column(upper: int, lower: int) -> Leaves:
        return np.concatenate(
            [leaves[groups[:, upper], :, dy:], leaves[groups[:, lower], :, :dy]], 2
        )

    left, right = np.uint32(dx), np.uint32(LEAF - dx)
    return column(NW, SW) >> left | column(NE, SE) << right if dx else column(NW, SW)


def _solid_square(depth: int) -> Cells:
    leaves = with_blank(np.full((1, 1, LEAF), 0xFFFFFFFF, np.uint32))
    return Cells(leaves, (with_blank(np.ones((1, 4), np.int32)),) * depth)


def _depth_for(side: int) -> int:
    return max(0, (side - 1).bit_length() - LEAF_LOG)


def _live(leaves: Leaves) -> Leaves:
    return live_bits(leaves)[:, None]
