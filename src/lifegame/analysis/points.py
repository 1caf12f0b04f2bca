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
"""Floats still tell the cells of so wide a pattern apart."""


class Points(NamedTuple):
    xs: Numbers
    ys: Numbers
    states: Numbers


def is_listable(cells: Cells) -> bool:
    return cells.population <= MAX_CELLS and max(cells.bounds.size) <= MAX_SPAN


def points_of(cells: Cells, origin: Point) -> Points:
    """In reading order, counted from the origin."""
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
        """One cell for each position."""
        return self._first

    def find(self, xs: Numbers, ys: Numbers) -> Numbers:
        """The number of the cell at each position, or -1."""
        if self._torus:
            xs, ys = xs % self._torus[0], ys % self._torus[1]
        (columns, has_column), (rows, has_row) = _places(self._columns, xs), _places(self._rows, ys)
        places, has_key = _places(self._keys, rows * len(self._columns) + columns)
        return np.where(has_column & has_row & has_key, self._first[places], -1)


def groups_of(
    xs: Numbers, ys: Numbers, distance: int, torus: Size | None, check: Callable[[], None]
) -> Numbers:
    """A number for each cell, which it shares with all that lie within the distance."""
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
            while ((higher := roots[roots]) != roots).any():
                roots = higher
    return roots


def _places(ordered: Numbers, values: Numbers) -> tuple[Numbers, NDArray[np.bool_]]:
    places = np.searchsorted(ordered, values).clip(max=len(ordered) - 1)
    return places, ordered[places] == values
