"""Cells: an immutable quadtree, kept level by level in NumPy arrays.

Leaves are 32x32 blocks of bits. Level k holds the nodes that cover 2^k leaves a side, each as the
indices of its four children in the level below. A node may have many parents, which is how 10^15
cells fit in a small file, and index 0 is the one blank node of each level, which is why two cells
far apart cost nothing. Every operation handles a whole level at a time, so none has a Python loop
over cells, leaves or nodes.
"""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from lifegame.cells.bits import Indices, bit_span, live_bits, state_bits, unpack
from lifegame.space.geometry import Rect

LEAF_LOG = 5
LEAF = 1 << LEAF_LOG

Leaves = NDArray[np.uint32]
"""Indexed [leaf, plane, y]; bit x of a word is the cell in column x."""

NW, NE, SW, SE = range(4)
_WEST, _NORTH, _EAST, _SOUTH = [NW, SW], [NW, NE], [NE, SE], [SW, SE]


class Placed(NamedTuple):
    """Nodes of one level, and their columns and rows in a grid of such nodes."""

    nodes: Indices
    columns: Indices
    rows: Indices


@dataclass(frozen=True, eq=False)
class Cells:
    """A quadtree with its top-left corner at (x, y). The root is the top level's last node."""

    leaves: Leaves
    levels: tuple[Indices, ...] = ()
    x: int = 0
    y: int = 0

    @property
    def planes(self) -> int:
        """The number of bit planes in each leaf."""
        return int(self.leaves.shape[1])

    @property
    def depth(self) -> int:
        """The number of levels above the leaves."""
        return len(self.levels)

    @property
    def root(self) -> int:
        """The index of the root in the top level. It is 0 if there are no cells."""
        return len(self.levels[-1] if self.levels else self.leaves) - 1

    @property
    def square(self) -> Rect:
        """The square of cells that the root covers."""
        return Rect(self.x, self.y, LEAF << self.depth, LEAF << self.depth)

    @cached_property
    def nbytes(self) -> int:
        """The memory that the tree's arrays take, in bytes."""
        return sum(table.nbytes for table in (self.leaves, *self.levels))

    def __bool__(self) -> bool:
        return self.root != 0

    def shift(self, dx: int, dy: int) -> "Cells":
        """The same tree, moved right by dx and down by dy."""
        return Cells(self.leaves, self.levels, self.x + dx, self.y + dy) if dx or dy else self

    def state_at(self, x: int, y: int) -> int:
        """The state of one cell, which is 0 outside the tree."""
        if not self.square.covers(Rect(x, y, 1, 1)):
            return 0
        x, y, node = x - self.x, y - self.y, self.root
        for bit, level in reversed(list(enumerate(self.levels, start=LEAF_LOG))):
            node = level[node, (y >> bit & 1) * 2 + (x >> bit & 1)]
        words = self.leaves[node, :, y % LEAF].tolist()
        return sum((word >> x % LEAF & 1) << plane for plane, word in enumerate(words))

    @cached_property
    def population(self) -> int:
        """The number of cells that are not dead."""
        return self._total(np.bitwise_count(live_bits(self.leaves)).sum(axis=1, dtype=np.int64))

    def populations(self, states: int) -> tuple[int, ...]:
        """The number of cells in each state from 1 to `states - 1`."""

        def count(state: int) -> int:
            matches = state_bits(self.leaves, state)
            return self._total(np.bitwise_count(matches).sum(axis=1, dtype=np.int64))

        return tuple(count(state) if state <= self.top_state else 0 for state in range(1, states))

    @cached_property
    def leaf_count(self) -> int:
        """The number of leaves that are not blank, counting a shared leaf each time it appears."""
        return self._total(np.minimum(np.arange(len(self.leaves)), 1))

    @cached_property
    def top_state(self) -> int:
        """The highest state that any cell has."""
        if self.planes == 1:
            return int(bool(self))
        return int(unpack(self.leaves, LEAF * LEAF).max())

    @cached_property
    def bounds(self) -> Rect:
        """The smallest rectangle around the cells that are not dead."""
        if not self:
            return Rect()
        left, columns = self._outermost(_WEST, _EAST)
        left += bit_span(int(np.bitwise_or.reduce(columns, axis=None)))[0]
        right, columns = self._outermost(_EAST, _WEST)
        right += LEAF - bit_span(int(np.bitwise_or.reduce(columns, axis=None)))[1]
        top, rows = self._outermost(_NORTH, _SOUTH)
        top += int(rows.any(axis=(0, 1)).argmax())
        bottom, rows = self._outermost(_SOUTH, _NORTH)
        bottom += int(rows[..., ::-1].any(axis=(0, 1)).argmax())
        x, y, side, _ = self.square
        return Rect.between(x + left, y + top, x + side - right, y + side - bottom)

    @cached_property
    def densities(self) -> list[NDArray[np.floating[Any]]]:
        """For the leaves and then each level, the share of each node's cells that are not dead."""
        shares = [np.bitwise_count(live_bits(self.leaves)).sum(axis=1) / LEAF**2]
        for level in self.levels:
            shares.append(shares[-1][level].mean(axis=1))
        return shares

    def deepened(self, depth: int) -> "Cells":
        """The same cells in a tree of at least this depth."""
        if depth <= self.depth or not self:
            return self
        above = [self.root] + [1] * (depth - self.depth - 1)
        levels = [with_blank(np.array([[root, 0, 0, 0]], np.int32)) for root in above]
        return replace(self, levels=(*self.levels, *levels))

    def nodes_in(self, grid: Rect, height: int = 0) -> Placed:
        """The non-blank nodes that are `height` levels above the leaves and inside `grid`.

        `grid` is measured in such nodes from the tree's corner. The columns and rows of the result
        count from the corner of `grid`.
        """
        side = 1 << max(self.depth - height, 0)
        if not (self and grid.intersection(Rect(0, 0, side, side)).area):
            return Placed(*np.zeros((3, 0), np.int64))
        nodes, columns, rows = np.array([[self.root], [0], [0]])
        # Positions count from the first node in view, so they stay small in a vast tree.
        inside, seen = grid.intersection(Rect(0, 0, side, side)), Rect(0, 0, 1, 1)
        for above, level in reversed(list(enumerate(self.levels[height:]))):
            before, seen = seen, inside.in_units(1 << above)
            nodes = level[nodes]
            columns = 2 * columns[:, None] + np.add([0, 1, 0, 1], 2 * before.x - seen.x)
            rows = 2 * rows[:, None] + np.add([0, 0, 1, 1], 2 * before.y - seen.y)
            keep = (nodes != 0) & (columns >= 0) & (rows >= 0)
            keep &= (columns < seen.width) & (rows < seen.height)
            nodes, columns, rows = nodes[keep], columns[keep], rows[keep]
        return Placed(nodes, columns + (seen.x - grid.x), rows + (seen.y - grid.y))

    def leaf_grid(self, area: Rect) -> Rect:
        """The leaves that an area of cells touches, counted from the tree's corner."""
        return area.shift(-self.x, -self.y).in_units(LEAF)

    def _total(self, per_leaf: NDArray[Any]) -> int:
        """The sum over the whole tree of one number for each leaf, exact however large it is."""
        totals = per_leaf
        for level in self.levels:
            if totals.dtype != object and totals.max() >= 1 << 60:
                totals = totals.astype(object)
            totals = totals[level].sum(axis=1)
        return int(totals[self.root])

    def _outermost(self, near: list[int], far: list[int]) -> tuple[int, Leaves]:
        """The non-blank leaves nearest to one side of the square, after their distance from it.

        `near` lists the two quadrants on that side, and `far` the other two.
        """
        distance, nodes = 0, np.array([self.root])
        for level in reversed(self.levels):
            children = level[nodes]
            if children[:, near].any():
                distance, nodes = 2 * distance, distinct(children[:, near])
            else:
                distance, nodes = 2 * distance + 1, distinct(children[:, far])
        return distance * LEAF, self.leaves[nodes]


EMPTY = Cells(np.zeros((1, 1, LEAF), np.uint32))


def distinct(values: NDArray[Any]) -> NDArray[Any]:
    """The distinct values, sorted. numpy.unique would import numpy.ma, which slows start-up."""
    ordered = np.sort(values, axis=None)
    is_new = np.concatenate([[True], ordered[1:] != ordered[:-1]])
    return ordered.compress(is_new[: len(ordered)])


def distinct_rows(rows: Indices) -> tuple[Indices, Indices]:
    """The distinct rows of non-negative numbers, sorted, and each input row's index among them."""
    radix = int(rows.max(initial=0)) + 1
    is_new = np.ones(len(rows), np.bool_)
    if radix ** rows.shape[1] < 1 << 63:
        keys = rows @ radix ** np.arange(rows.shape[1])[::-1]
        order = np.argsort(keys, kind="stable")
        keys = keys[order]
        is_new[1:] = keys[1:] != keys[:-1]
    else:
        order = np.lexsort(rows.T[::-1])
        ordered = rows[order]
        is_new[1:] = (ordered[1:] != ordered[:-1]).any(axis=1)
    places = np.empty(len(rows), np.int32)
    places[order] = np.cumsum(is_new) - 1
    return rows[order[is_new]], places


def with_blank(nodes: NDArray[Any]) -> NDArray[Any]:
    """The leaves or nodes with a blank one inserted at index 0."""
    return np.concatenate([np.zeros((1, *nodes.shape[1:]), nodes.dtype), nodes])


def assemble(leaves: Leaves, columns: Indices, rows: Indices, x: int, y: int) -> Cells:
    """The tree that has leaves[i + 1] at (columns[i], rows[i]), in a grid that starts at (x, y).

    leaves[0] must be blank, and no other leaf may be.
    """
    if len(leaves) == 1:
        return EMPTY
    places = np.stack([rows, columns], axis=1)
    top, left = places.min(axis=0).tolist()
    places -= [top, left]
    levels = []
    while len(places) > 1:
        parents, parent_of = distinct_rows(places >> 1)
        level = np.zeros((len(parents) + 1, 4), np.int32)
        level[parent_of + 1, (places & 1) @ [2, 1]] = np.arange(1, len(places) + 1)
        levels.append(level)
        places = parents
    return Cells(leaves, tuple(levels), x + LEAF * left, y + LEAF * top)


def pruned(
    leaves: Leaves, levels: Sequence[Indices], x: int, y: int, least_depth: int = 0
) -> Cells:
    """The tree of these leaves and levels, without duplicate blank nodes or needless top levels.

    In the input any node may be blank, and the root is the last node of the last level.
    """
    filled = leaves.any(axis=(1, 2))
    leaves, kept = with_blank(leaves[filled]), []
    for level in levels:
        renumbered = (np.cumsum(filled, dtype=np.int32) * filled)[level]
        filled = renumbered.any(axis=1)
        kept.append(with_blank(renumbered[filled]))
    # While the root has only one child, make that child the root.
    while len(kept) > least_depth and np.count_nonzero(kept[-1][-1]) == 1:
        row, column = divmod(int(kept.pop()[-1].argmax()), 2)
        x, y = x + (column * LEAF << len(kept)), y + (row * LEAF << len(kept))
    return Cells(leaves, tuple(kept), x, y) if len(leaves) > 1 else EMPTY
