"""A pattern's cells as arrays of coordinates, however far apart they lie."""

from collections.abc import Callable
from itertools import product
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from lifegame.cells import convert
from lifegame.cells.quadtree import Cells, distinct
from lifegame.space.geometry import Point, Size

Numbers = NDArray[np.int64]
MAX_CELLS = 500_000
MAX_SPAN = 10**14
"""The longest side of a listed pattern. Up to this size, floats tell its cells apart."""
_PAIRS_AT_ONCE, _MAX_AXIS = 1 << 16, 1 << 31


class Points(NamedTuple):
    """Cells as three arrays of the same length."""

    xs: Numbers
    ys: Numbers
    states: Numbers


def points_of(cells: Cells, origin: Point) -> Points:
    """The cells in reading order, with their coordinates relative to `origin`."""
    dx, dy = (cells.bounds.x - origin[0], cells.bounds.y - origin[1]) if cells else (0, 0)
    parts = [np.zeros((3, 0), np.int64)]
    for xs, ys, states in convert.to_segments(cells):
        segment, offset = np.nonzero(states)
        parts.append(
            np.stack([xs[segment] + offset + dx, ys[segment] + dy, states[segment, offset]])
        )
    return Points(*np.concatenate(parts, axis=1))


class Index:
    """Finds cells by position. With a torus's size, positions wrap round."""

    def __init__(self, xs: Numbers, ys: Numbers, torus: Size | None = None) -> None:
        self._torus = torus
        self._columns, self._rows = _Axis(xs), _Axis(ys)
        self._keys, self._first = np.unique(self._key_of(xs, ys), return_index=True)

    @property
    def distinct(self) -> Numbers:
        """The index of the first cell at each distinct position."""
        return self._first

    def find(self, xs: Numbers, ys: Numbers) -> Numbers:
        """The index of the cell at each position, or -1 where there is none."""
        if self._torus:
            xs, ys = xs % self._torus[0], ys % self._torus[1]
        places, has_key = _search(self._keys, self._key_of(xs, ys))
        return np.where(has_key, self._first[places], -1)

    def _key_of(self, xs: Numbers, ys: Numbers) -> Numbers:
        return self._rows.numbered(ys) * self._columns.count + self._columns.numbered(xs)


class _Axis:
    """Numbers some coordinates in order, with numbers that are small enough to combine in a key.

    No other coordinate gets the number of one of them.
    """

    def __init__(self, used: Numbers) -> None:
        self._before, self._after = int(used.min()) - 1, int(used.max()) + 1
        self.count = self._after - self._before + 1
        self._used = distinct(used) if self.count > _MAX_AXIS else None
        if self._used is not None:
            self.count = len(self._used) + 1

    def numbered(self, values: Numbers) -> Numbers:
        if self._used is None:
            return np.minimum(np.maximum(values, self._before), self._after) - self._before
        places, is_used = _search(self._used, values)
        return np.where(is_used, places + 1, 0)


def groups_of(
    xs: Numbers, ys: Numbers, distance: int, torus: Size | None, check: Callable[[], None]
) -> Numbers:
    """A group number for each cell. Cells within `distance` of each other are in one group.

    This is union-find, on all the pairs of cells at some offsets at a time. A position may be
    given more than once.
    """
    index = Index(xs, ys, torus)
    cells, roots = index.distinct, index.find(xs, ys)
    xs, ys = xs[cells], ys[cells]
    half_of_offsets = product(range(distance + 1), range(-distance, distance + 1))
    offsets = np.array([(dx, dy) for dy, dx in half_of_offsets if (dy, dx) > (0, 0)])
    at_once = 1 + _PAIRS_AT_ONCE // len(cells)
    for first in range(0, len(offsets), at_once):
        check()
        dxs, dys = offsets[first : first + at_once].T[:, :, None]
        others = index.find(xs + dxs, ys + dys)
        firsts, seconds = cells[np.nonzero(others >= 0)[1]], others[others >= 0]
        while (is_apart := roots[firsts] != roots[seconds]).any():
            firsts, seconds = roots[firsts[is_apart]], roots[seconds[is_apart]]
            roots[np.maximum(firsts, seconds)] = np.minimum(firsts, seconds)
            while ((grandparents := roots[roots]) != roots).any():
                roots = grandparents
    return roots


def _search(ordered: Numbers, values: Numbers) -> tuple[Numbers, NDArray[np.bool_]]:
    """Each value's index in a sorted array, and whether the value is really there."""
    places = np.minimum(np.searchsorted(ordered, values), len(ordered) - 1)
    return places, ordered[places] == values
