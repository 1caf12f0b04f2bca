"""Putting many trees together at once."""

from collections.abc import Iterable, Sequence
from functools import reduce
from itertools import groupby

import numpy as np

from lifegame.cells import bits, convert
from lifegame.cells.algebra import union, with_planes
from lifegame.cells.quadtree import EMPTY, LEAF, Cells, Placed, distinct_rows

_MAX_LISTED_DEPTH, _MAX_LISTED_PLACE, _AT_ONCE = 3, 1 << 60, 4096


def joined(trees: Iterable[Cells]) -> Cells:
    """The cells of all the trees. Where they overlap, a later one's states win."""
    parts: list[Cells] = []
    for is_small, run in groupby(filter(None, trees), key=_is_small):
        alike = list(run)
        starts = range(0, len(alike), _AT_ONCE)
        parts += (_by_coordinates(alike[n : n + _AT_ONCE]) for n in starts) if is_small else alike
    while len(parts) > 1:  # Joining in pairs keeps the large trees few.
        parts = [reduce(union, parts[n : n + 2]) for n in range(0, len(parts), 2)]
    return parts[0] if parts else EMPTY


def repeated(cells: Cells, count: int, dx: int, dy: int) -> Cells:
    """So many copies, each (dx, dy) from the last. They are doubled, and equal nodes are shared."""
    if count <= 1 or not cells:
        return cells if count else EMPTY
    half = repeated(cells, count // 2, dx, dy)
    copies = [half, half.shift(count // 2 * dx, count // 2 * dy)]
    copies += [cells.shift((count - 1) * dx, (count - 1) * dy)] * (count % 2)
    return _with_equal_nodes_shared(reduce(union, copies))


def _with_equal_nodes_shared(cells: Cells) -> Cells:
    """Sorting keeps the blank node of each level first."""
    rows, numbers = distinct_rows(cells.leaves.reshape(len(cells.leaves), -1).astype(np.int64))
    levels = []
    for level in cells.levels:
        nodes, numbers = distinct_rows(numbers[level])
        levels.append(nodes)
    leaves = rows.astype(np.uint32).reshape(-1, cells.planes, LEAF)
    return Cells(leaves, tuple(levels), cells.x, cells.y)


def _is_small(cells: Cells) -> bool:
    is_near = max(abs(cells.x), abs(cells.y)) < _MAX_LISTED_PLACE
    return is_near and cells.depth <= _MAX_LISTED_DEPTH


def _by_coordinates(trees: Sequence[Cells]) -> Cells:
    planes, pieces, corners = max(each.planes for each in trees), [], []
    for cells in trees:
        side = 1 << cells.depth
        placed = cells.nodes_in(cells.leaf_grid(cells.square)) if side > 1 else _ONE_LEAF
        pieces.append(with_planes(cells.leaves, planes)[placed.nodes])
        places = zip(placed.columns.tolist(), placed.rows.tolist(), strict=True)
        corners += [(cells.x + LEAF * column, cells.y + LEAF * row) for column, row in places]
    states = bits.unpack(np.concatenate(pieces), LEAF * LEAF)
    piece, place = np.divmod(np.flatnonzero(states != 0), LEAF * LEAF)
    points = np.array(corners)[piece] + np.stack([place % LEAF, place // LEAF], axis=1)
    _, cell = distinct_rows(points - points.min(axis=0))
    latest = np.zeros(cell.max() + 1, np.int64)
    np.maximum.at(latest, cell, np.arange(len(cell)))
    xs, ys = points[latest].T
    return convert.from_coordinates(xs, ys, states[piece, place][latest].astype(np.int64))


_ONE_LEAF = Placed(*np.array([[1], [0], [0]]))
