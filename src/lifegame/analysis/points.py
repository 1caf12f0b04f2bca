"""A pattern's cells as arrays of coordinates, however far apart they lie."""

from collections.abc import Callable
from itertools import product
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from lifegame.cells import convert
from lifegame.cells.quadtree import Cells
from lifegame.space.geometry import Point, Size

Numbers = NDArray[np.int64]
MAX_CELLS = 500_000
MAX_SPAN = 10**14
"""The longest side of a listed pattern. Up to this size, floats tell its cells apart."""


class Points(NamedTuple):
    """Cells as three arrays of the same length."""

    xs: Numbers
    ys: Numbers
    states: Numbers


def is_listable(cells: Cells) -> bool:
    """Whether the cells are few enough, and close enough together, for `points_of`."""
    return cells.population <= MAX_CELLS and max(cells.bounds.size) <= MAX_SPAN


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
        self._columns, columns = np.unique(xs, return_inverse=True)
        self._rows, rows = np.unique(ys, return_inverse=True)
        self._keys, self._first = np.unique(rows * len(self._columns) + columns, return_index=True)

    @property
    def distinct(self) -> Numbers:
        """The index of the first cell at each distinct position."""
        return self._first

    def find(self, xs: Numbers, ys: Numbers) -> Numbers:
        """The index of the cell at each position, or -1 where there is none."""
        if self._torus:
            xs, ys = xs % self._torus[0], ys % self._torus[1]
        (columns, has_column), (rows, has_row) = _search(self._columns, xs), _search(self._rows, ys)
        places, has_key = _search(self._keys, rows * len(self._columns) + columns)
        return np.where(has_column & has_row & has_key, self._first[places], -1)


def groups_of(
    xs: Numbers, ys: Numbers, distance: int, torus: Size | None, check: Callable[[], None]
) -> Numbers:
    """A group number for each cell. Cells within `distance` of each other are in one group.

    This is union-find, on all the pairs of cells at one offset at a time.
    """
    index, roots = Index(xs, ys, torus), np.arange(len(xs))
    for dy, dx in product(range(distance + 1), range(-distance, distance + 1)):
        if (dy, dx) <= (0, 0):
            continue
        check()
        others = index.find(xs + dx, ys + dy)
        firsts, seconds = np.flatnonzero(others >= 0), others[others >= 0]
        while (is_apart := roots[firsts] != roots[seconds]).any():
            firsts, seconds = roots[firsts[is_apart]], roots[seconds[is_apart]]
            roots[np.maximum(firsts, seconds)] = np.minimum(firsts, seconds)
            while ((grandparents := roots[roots]) != roots).any():
                roots = grandparents
    return roots


def _search(ordered: Numbers, values: Numbers) -> tuple[Numbers, NDArray[np.bool_]]:
    """Each value's index in a sorted array, and whether the value is really there."""
    places = np.searchsorted(ordered, values).clip(max=len(ordered) - 1)
    return places, ordered[places] == values
