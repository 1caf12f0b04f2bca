"""Tilings: a lattice at one size of cell, which turns an array of cells into pixels or outlines."""

from abc import ABC, abstractmethod
from copy import copy
from functools import cached_property
from math import ceil
from typing import Any

import numpy as np
from numpy.typing import NDArray

from lifegame.cells.bits import States
from lifegame.space.geometry import Point, Rect, Size
from lifegame.space.lattices import BLOCKS, HEXAGONAL, SQUARE, TRIANGULAR, triangle_at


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

    def placed(self, corner: Point, generation: int) -> "SquareTiling":
        """The tiling for a frame whose `cells_needed` start at this cell, in this generation."""
        return self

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

    def block_lines(self, scroll: Point) -> tuple[range, range]:
        """The x and the y of the pixels at which heavier lines run between blocks of cells."""
        return range(0), range(0)


class BlockTiling(SquareTiling):
    """Squares, with heavier lines round the Margolus blocks that the next step replaces."""

    lattice = BLOCKS
    _first_block = 0, 0

    def placed(self, corner: Point, generation: int) -> "BlockTiling":
        placed = copy(self)
        placed._first_block = (corner[0] + generation) % 2, (corner[1] + generation) % 2
        return placed

    def block_lines(self, scroll: Point) -> tuple[range, range]:
        period = 2 * self.cell
        across, down = (
            range((first * self.cell - 1 - hidden) % period, side * self.has_lines, period)
            for first, hidden, side in zip(self._first_block, scroll, self.size, strict=True)
        )
        return across, down


class _PolygonTiling(SquareTiling, ABC):
    """A grid of cells of another shape, each `cell` pixels wide. It scrolls only by whole cells."""

    def pixels(self, colours: States, line: int, scroll: Point) -> States:
        cells, is_edge = self._cell_of_pixel
        pixels = colours.take(cells)
        if self.has_lines:
            pixels[is_edge] = line
        return pixels

    def outline(self, cells: NDArray[np.bool_]) -> str:
        paths = []
        for row, column in np.argwhere(cells).tolist():
            (x, y), *others = corners = self._corners(column, row)
            if min(x for x, _ in corners) < self.size[0] and max(x for x, _ in corners) > 0:
                paths.append(f"M{x:g} {y:.2f}{''.join(f'L{x:g} {y:.2f}' for x, y in others)}z")
        return "".join(paths)

    def lines(self) -> str:
        return self.outline(np.ones(self.cells_needed(0, 0).size[::-1], np.bool_))

    @abstractmethod
    def _corners(self, column: int, row: int) -> list[tuple[float, float]]:
        """The outline in pixels of the cell at this column and row of `cells_needed`."""

    @abstractmethod
    def _cells_at(self, x: NDArray[Any], y: NDArray[Any]) -> NDArray[Any]:
        """The flat index in `cells_needed` of the cell at each of these points."""

    @cached_property
    def _cell_of_pixel(self) -> tuple[NDArray[Any], NDArray[np.bool_]]:
        """For each pixel, the flat index of its cell, and whether it is on the cell's edge."""
        width, height = self.size
        y, x = np.ogrid[: height + 1, : width + 1]
        cells = self._cells_at(x + 0.499, y + 0.5).astype(np.int32)
        own = cells[:-1, :-1]
        is_edge = (own != cells[1:, :-1]) | (own != cells[:-1, 1:])
        return np.minimum(own, self.cells_needed(0, 0).area - 1), is_edge


class TriangleTiling(_PolygonTiling):
    """A grid of triangles. Each column is half a triangle wide."""

    lattice = TRIANGULAR

    def __init__(self, columns: int, rows: int, cell: int, has_lines: bool) -> None:
        super().__init__(columns, rows, cell, has_lines)
        self._starts_odd = False
        self._other: TriangleTiling | None = None

    @property
    def size(self) -> Size:
        return ceil((self.columns + 1) * self.cell / 2), round(self.rows * self._row_height)

    def cells_needed(self, x: int, y: int) -> Rect:
        return Rect(x - 1, y, self.columns + 3, self.rows + 1)

    def placed(self, corner: Point, generation: int) -> "TriangleTiling":
        if sum(corner) % 2 == 0:
            return self
        if not self._other:
            self._other = TriangleTiling(self.columns, self.rows, self.cell, self.has_lines)
            self._other._starts_odd = True
        return self._other

    @property
    def _row_height(self) -> float:
        return self.cell / 2 * self.lattice.row_height

    def _corners(self, column: int, row: int) -> list[tuple[float, float]]:
        corners = self.lattice.corners_of(column + self._starts_odd, row)
        return [
            ((column + dx) * self.cell / 2, (row + 0.5 + dy) * self._row_height)
            for dx, dy in corners
        ]

    def _cells_at(self, x: NDArray[Any], y: NDArray[Any]) -> NDArray[Any]:
        across, down = 2 * x / self.cell + 0.5 + self._starts_odd, y / self._row_height
        column = triangle_at(across, down) - self._starts_odd
        return np.asarray(np.floor(down) * self.cells_needed(0, 0).width + column)


class HexagonTiling(_PolygonTiling):
    """A grid of hexagons."""

    lattice = HEXAGONAL

    @property
    def size(self) -> Size:
        return self.columns * self.cell, round((self.rows + 1 / 3) * self._row_height)

    def cells_needed(self, x: int, y: int) -> Rect:
        return Rect(
            x - 2, y - 1, self.columns + self.lattice.row_shift(self.rows) + 5, self.rows + 2
        )

    @property
    def _row_height(self) -> float:
        return self.cell * self.lattice.row_height

    def _centre(self, column: Any, row: Any) -> tuple[Any, Any]:
        """The centre in pixels of the cell at this column and row of `cells_needed`."""
        across = column - 1.5 - (row - 1) * self.lattice.lean
        return across * self.cell, (row - 1 / 3) * self._row_height

    def _corners(self, column: int, row: int) -> list[tuple[float, float]]:
        x, y = self._centre(column, row)
        return [(x + dx * self.cell, y + dy * self._row_height) for dx, dy in self.lattice.corners]

    def _cells_at(self, x: NDArray[Any], y: NDArray[Any]) -> NDArray[Any]:
        """A point belongs to the nearest centre, which is in the row above it or the row below."""
        candidates = []
        for row in (np.floor(y / self._row_height + 1 / 3) + below for below in (0, 1)):
            column = np.round(x / self.cell + 1.5 + (row - 1) * self.lattice.lean)
            left, top = self._centre(column, row)
            distance = (x - left) ** 2 + (y - top) ** 2
            candidates.append((distance, row * self.cells_needed(0, 0).width + column))
        (to_upper, upper), (to_lower, lower) = candidates
        return np.asarray(np.where(to_upper <= to_lower, upper, lower))
