"""Finding a small shape in a quadtree, and stamping one at many places, by its distinct nodes.

A *window* is a leaf together with those to its right and below it. It holds every cell that a shape
of up to 32 by 32 can reach from a corner in that leaf. Equal windows give equal answers, so each is
looked at once, and the answers form a tree with the same sharing. Larger shapes are cut in pieces.
"""

from collections import defaultdict
from collections.abc import Collection, Iterator, Mapping
from functools import reduce

import numpy as np

from lifegame.cells import algebra, convert
from lifegame.cells.bits import live_bits
from lifegame.cells.joining import joined
from lifegame.cells.quadtree import EMPTY, LEAF, Cells, pruned
from lifegame.space.geometry import Point

_TESTS_BETWEEN_SIFTS, _MAX_DEPTH_FOR_INTEGERS = 3, 55
_ROW = np.uint64((1 << LEAF) - 1)


class Windows:
    """The distinct windows of a tree that has cells."""

    def __init__(self, cells: Cells) -> None:
        self._corner = cells.x - LEAF, cells.y - LEAF
        groups, self._levels = algebra.groups_across(cells, *self._corner, cells.depth + 1)
        halves = np.empty((len(groups), cells.planes, 2, LEAF, 2), np.uint32)
        for quarter in range(4):
            halves[:, :, quarter // 2, :, quarter % 2] = cells.leaves.take(groups[:, quarter], 0)
        words = halves.view(np.uint64).reshape(len(groups), cells.planes, 2 * LEAF)
        self._count = len(groups)
        # Each is flat, with 64 rows for a window.
        self._planes = [words[:, plane].ravel() for plane in range(cells.planes)]
        self._live = live_bits(words).ravel()
        self._filled_rows = np.flatnonzero(self._live != 0)

    def matches(self, shape: Mapping[Point, int]) -> Cells:
        """The positions at which the cell at each offset has its state. Not all states are 0."""
        pieces = sorted(_pieces_of(shape).items(), key=lambda each: not any(each[1].values()))
        found = None
        for (x, y), piece in pieces:
            if not any(piece.values()):
                assert found
                found = algebra.difference(found, self._any_alive(piece).shift(-x, -y))
            else:
                own = self._all_equal(piece).shift(-x, -y)
                found = own if found is None else algebra.intersection(found, own)
            if not found:
                break
        return found or EMPTY

    def stamped(self, offsets: Collection[Point]) -> Cells:
        """The positions that lie at any of these offsets from a cell."""
        pieces = _pieces_of({(-dx, -dy): 1 for dx, dy in offsets})
        return joined(self._any_alive(piece).shift(-x, -y) for (x, y), piece in pieces.items())

    def _all_equal(self, piece: Mapping[Point, int]) -> Cells:
        """Live cells are tested first, since they soon leave few rows to go on with."""
        tests = sorted(piece.items(), key=lambda each: not each[1])
        rows = self._filled_rows - tests[0][0][1]
        rows = rows[rows & LEAF == 0]  # A corner lies in the upper half of its window.
        found = np.full(len(rows), _ROW)
        for number, ((dx, dy), state) in enumerate(tests):
            if state >> len(self._planes) or not len(rows):
                return EMPTY
            for plane, words in enumerate(self._planes if state else [self._live]):
                cells = words[dy:].take(rows) >> np.uint64(dx)
                found &= cells if state >> plane & 1 else ~cells
            if number % _TESTS_BETWEEN_SIFTS == _TESTS_BETWEEN_SIFTS - 1:
                left = np.flatnonzero(found != 0)
                rows, found = rows.take(left), found.take(left)
        words = np.zeros(2 * LEAF * self._count, np.uint32)
        words[rows] = found
        return self._tree_of(words.reshape(-1, 2 * LEAF)[:, :LEAF])

    def _any_alive(self, offsets: Collection[Point]) -> Cells:
        live = self._live.reshape(-1, 2 * LEAF)
        shifted = (live[:, dy : dy + LEAF] >> np.uint64(dx) for dx, dy in offsets)
        return self._tree_of((reduce(np.bitwise_or, shifted) & _ROW).astype(np.uint32))

    def _tree_of(self, rows: np.ndarray) -> Cells:
        return pruned(rows[:, None], self._levels, *self._corner)


def positions_in(cells: Cells) -> Iterator[Point]:
    """The positions of a few cells, in no order. This is quicker than `convert.to_points`."""
    if cells.depth > _MAX_DEPTH_FOR_INTEGERS:
        convert.check_listable(cells, "use count, or crop the pattern")
        return (point for point, _ in convert.to_points(cells))
    nodes, columns, rows = cells.nodes_in(cells.leaf_grid(cells.square))
    words = live_bits(cells.leaves)[nodes].ravel()
    filled = np.flatnonzero(words != 0)
    line, bit = np.nonzero(words[filled, None] >> np.arange(LEAF, dtype=np.uint32) & 1)
    leaf, row = np.divmod(filled[line], LEAF)
    xs, ys = (LEAF * columns[leaf] + bit).tolist(), (LEAF * rows[leaf] + row).tolist()
    return ((cells.x + x, cells.y + y) for x, y in zip(xs, ys, strict=True))


def _pieces_of(shape: Mapping[Point, int]) -> dict[Point, dict[Point, int]]:
    """The shape in squares of 32 by 32, each under its corner, with offsets from that."""
    left, top = (min(each) for each in zip(*shape, strict=True))
    pieces = defaultdict[Point, dict[Point, int]](dict)
    for (x, y), state in shape.items():
        dx, dy = (x - left) % LEAF, (y - top) % LEAF
        pieces[x - dx, y - dy][dx, dy] = state
    return pieces
