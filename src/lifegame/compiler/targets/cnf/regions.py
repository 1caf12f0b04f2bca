"""Sets of cells of any shape, and the literals that stand for their states."""

from collections.abc import Mapping
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray

from lifegame.cells.quadtree import distinct
from lifegame.compiler.targets.cnf.formula import (
    FALSE,
    Formula,
    Literals,
    Model,
    constants,
    values_in,
)
from lifegame.space.boards import Board
from lifegame.space.geometry import Point, Rect, lies_in

Numbers = NDArray[np.int64]
MAX_COORDINATE = 10**9
_ROW = 1 << 32


class Region:
    """A set of positions, in reading order. No coordinate may be much past `MAX_COORDINATE`."""

    def __init__(self, xs: ArrayLike, ys: ArrayLike) -> None:
        self._keys = distinct(_keys_of(xs, ys))
        self.ys: Numbers = (self._keys + _ROW // 2) // _ROW
        self.xs: Numbers = self._keys - self.ys * _ROW

    @classmethod
    def of_area(cls, area: Rect) -> "Region":
        return cls(np.arange(area.x, area.right), np.arange(area.y, area.bottom)[:, None])

    def __len__(self) -> int:
        return len(self._keys)

    def index_of(self, xs: ArrayLike, ys: ArrayLike) -> Numbers:
        """The place of each position in the region, or its length for one that is outside."""
        keys = _keys_of(xs, ys)
        places = np.searchsorted(self._keys, keys)
        return np.where(np.append(self._keys, 0)[places] == keys, places, len(self))

    def where(self, is_kept: NDArray[np.bool_]) -> "Region":
        """The positions for which this array is true."""
        return Region(self.xs[is_kept], self.ys[is_kept])

    def without(self, other: "Region") -> "Region":
        return self.where(other.index_of(self.xs, self.ys) == len(other))

    def grown(self, across: int, down: int, board: Board) -> "Region":
        """The region with every cell of the board that is within so many columns and rows of it."""
        dy, dx = np.mgrid[-down : down + 1, -across : across + 1].reshape(2, -1, 1)
        xs, ys = board.fold(self.xs + dx, self.ys + dy)
        is_on_board = lies_in(board.span(Rect().grown(_ROW)), xs, ys)
        return Region(xs[is_on_board], ys[is_on_board])


class Grid(NamedTuple):
    """One generation: literals for the states in a region. Every other cell is dead."""

    region: Region
    literals: Literals
    """Indexed [cell, bit plane]."""

    @classmethod
    def known(cls, region: Region, states: Numbers, planes: int) -> "Grid":
        """The grid whose cells have these states."""
        return cls(region, constants(states[:, None] >> np.arange(planes) & 1))

    @classmethod
    def of_cells(cls, cells: Mapping[Point, int], planes: int) -> "Grid":
        """The grid of just these cells, in their states."""
        in_order = sorted((y, x, state) for (x, y), state in cells.items())
        ys, xs, states = np.array(in_order, np.int64).reshape(-1, 3).T
        return cls.known(Region(xs, ys), states, planes)

    @classmethod
    def unknown(cls, formula: Formula, region: Region, states: int) -> "Grid":
        """A grid whose cells can each be in any of so many states."""
        top = states - 1
        bits = formula.new_variables(len(region), top.bit_length())
        # A number is past `top` if it has a bit that `top` lacks, and all of its higher ones.
        ones = [plane for plane in range(top.bit_length()) if top >> plane & 1]
        for plane in sorted(set(range(top.bit_length())) - set(ones)):
            formula.add_rows(-bits[:, [plane, *(each for each in ones if each > plane)]])
        return cls(region, bits)

    def at(self, xs: ArrayLike, ys: ArrayLike) -> Literals:
        """The literals at these positions, with the bit planes as a last axis."""
        dead = np.full((1, self.literals.shape[1]), FALSE, np.int32)
        return np.concatenate([self.literals, dead])[self.region.index_of(xs, ys)]

    def require_cells(self, formula: Formula, part: "Grid") -> None:
        """Require that this grid agrees with another throughout that one's region."""
        formula.require_equal(self.at(part.region.xs, part.region.ys), part.literals)

    def forbid(self, formula: Formula, state: int) -> None:
        """Require that no cell has this state."""
        is_set = state >> np.arange(self.literals.shape[1]) & 1
        formula.add_rows(np.where(is_set, -self.literals, self.literals))

    def shift(self, dx: int, dy: int) -> "Grid":
        return Grid(Region(self.region.xs + dx, self.region.ys + dy), self.literals)

    def cells_in(self, model: Model) -> dict[Point, int]:
        """The cells that are not dead in a solution, with their states."""
        states = values_in(model, self.literals) @ (1 << np.arange(self.literals.shape[1]))
        cells = np.stack([self.region.xs, self.region.ys, states], axis=1)[states > 0]
        return {(x, y): state for x, y, state in cells.tolist()}


def _keys_of(xs: ArrayLike, ys: ArrayLike) -> Numbers:
    return np.asarray(ys, np.int64) * _ROW + np.asarray(xs, np.int64)
