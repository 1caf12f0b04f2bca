"""Tilings: a lattice at one size of cell, which turns an array of cells into pixels or outlines."""

from collections.abc import Iterator
from functools import cached_property
from itertools import pairwise
from typing import Any

import numpy as np
from numpy.typing import NDArray

from lifegame.cells.bits import States
from lifegame.space.geometry import Point, Rect, Size
from lifegame.space.lattices import HEXAGONAL, SQUARE


class SquareTiling:
    """A grid of square cells, each `cell` pixels a side, with or without lines between them."""

    lattice = SQUARE

    def __init__(self, columns: int, rows: int, cell: int, has_lines: bool) -> None:
        self.columns, self.rows, self.cell, self.has_lines = columns, rows, cell, has_lines

    @property
    def size(self) -> Size:
        """The width and height in pixels."""
        return self.columns * self.cell, self.rows * self.cell

    @property
    def line_width(self) -> int:
        return 1 + self.cell // 40

    def cells_needed(self, x: int, y: int) -> Rect:
        """The cells to pass to `pixels`, for a view whose top-left corner lies in cell (x, y)."""
        return Rect(x, y, self.columns + 1, self.rows + 1)

    def pixels(self, colours: States, line: int, scroll: Point) -> States:
        """The picture of cells with these palette indices, and with grid lines of index `line`.

        `scroll` is the number of pixels to leave out at the left and at the top.
        """
        offsets = range(self.cell - self.line_width, self.cell) if self.has_lines else ()
        wide = colours.repeat(self.cell, axis=1)
        for offset in offsets:
            wide[:, offset :: self.cell] = line
        pixels = wide.repeat(self.cell, axis=0)
        for offset in offsets:
            pixels[offset :: self.cell] = line
        (x, y), (width, height) = scroll, self.size
        return pixels[y : y + height, x : x + width]

    def outline(self, cells: NDArray[np.bool_]) -> str:
        """An SVG path that encloses these cells."""
        edges = np.diff(cells[: self.rows, : self.columns], axis=1, prepend=False, append=False)
        ys, xs = (self.cell * each for each in np.nonzero(edges))
        runs = zip(xs[::2].tolist(), xs[1::2].tolist(), ys[::2].tolist(), strict=True)
        return "".join(f"M{left} {y}H{right}v{self.cell}H{left}z" for left, right, y in runs)

    def lines(self) -> str:
        """An SVG path of the grid lines."""
        width, height = self.size
        across = (f"M0 {y - 0.5}h{width}" for y in range(self.cell, height + 1, self.cell))
        down = (f"M{x - 0.5} 0v{height}" for x in range(self.cell, width + 1, self.cell))
        return "".join([*across, *down])


class HexagonTiling(SquareTiling):
    """A grid of hexagons, each `cell` pixels wide. It does not scroll by parts of a cell."""

    lattice = HEXAGONAL

    @property
    def size(self) -> Size:
        return self.columns * self.cell, round((self.rows + 1 / 3) * self._row_height)

    def cells_needed(self, x: int, y: int) -> Rect:
        return Rect(
            x - 2, y - 1, self.columns + self.lattice.row_shift(self.rows) + 5, self.rows + 2
        )

    def pixels(self, colours: States, line: int, scroll: Point) -> States:
        cells, is_edge = self._cell_of_pixel
        pixels = colours.take(cells)
        if self.has_lines:
            pixels[is_edge] = line
        return pixels

    def outline(self, cells: NDArray[np.bool_]) -> str:
        return "".join(self._hexagons(cells))

    def lines(self) -> str:
        return self.outline(np.ones(self.cells_needed(0, 0).size[::-1], np.bool_))

    @property
    def _row_height(self) -> float:
        return self.cell * self.lattice.row_height

    def _centre(self, column: Any, row: Any) -> tuple[Any, Any]:
        """The centre in pixels of the cell at this column and row of `cells_needed`."""
        across = column - 1.5 - (row - 1) * self.lattice.lean
        return across * self.cell, (row - 1 / 3) * self._row_height

    def _hexagons(self, cells: NDArray[np.bool_]) -> Iterator[str]:
        corners = [(dx * self.cell, dy * self._row_height) for dx, dy in self.lattice.corners]
        sides = "".join(f"l{x - a:g} {y - b:.2f}" for (a, b), (x, y) in pairwise(corners))
        (first_dx, first_dy), half = corners[0], self.cell / 2
        for row, column in np.argwhere(cells).tolist():
            x, y = self._centre(column, row)
            if -half < x < self.size[0] + half:
                yield f"M{x + first_dx} {y + first_dy:.2f}{sides}z"

    @cached_property
    def _cell_of_pixel(self) -> tuple[NDArray[Any], NDArray[np.bool_]]:
        """For each pixel, the flat index of its cell, and whether it is on the cell's edge.

        A pixel belongs to the nearest centre, which is in the row above it or the row below it.
        """
        width, height = self.size
        y, x = np.ogrid[: height + 1, : width + 1]
        y, x = y + 0.5, x + 0.499
        candidates = []
        for row in (np.floor(y / self._row_height + 1 / 3) + below for below in (0, 1)):
            column = np.round(x / self.cell + 1.5 + (row - 1) * self.lattice.lean)
            left, top = self._centre(column, row)
            distance = (x - left) ** 2 + (y - top) ** 2
            candidates.append((distance, row * self.cells_needed(0, 0).width + column))
        (to_upper, upper), (to_lower, lower) = candidates
        cells = np.where(to_upper <= to_lower, upper, lower).astype(np.int32)
        own = cells[:-1, :-1]
        is_edge = (own != cells[1:, :-1]) | (own != cells[:-1, 1:])
        return np.minimum(own, self.cells_needed(0, 0).area - 1), is_edge
