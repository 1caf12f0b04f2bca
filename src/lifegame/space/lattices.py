"""Lattices: the shape of cells, and the one geometry by which pictures and the app draw them.

Cells are always stored at whole (x, y). A lattice says where they are *drawn*, in columns:

    across = x - lean * y        down = row_height * y
"""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from itertools import permutations
from math import sqrt
from typing import Any

from lifegame.space.geometry import Point

Matrix = tuple[int, int, int, int]
"""(a, b, c, d) takes the cell (x, y) to (a * x + b * y, c * x + d * y)."""
Orientation = Callable[[int, int], Point]
"""Takes each cell to its place after a rotation or a reflection of the lattice."""
Corners = tuple[tuple[float, float], ...]

_SQUARE_CORNERS = ((-0.5, -0.5), (0.5, -0.5), (0.5, 0.5), (-0.5, 0.5))
_QUARTER_TURNS = ((1, 0, 0, 1), (0, -1, 1, 0), (-1, 0, 0, -1), (0, 1, -1, 0))
_SIXTH_TURNS = (
    (1, 0, 0, 1),
    (1, -1, 1, 0),
    (0, -1, 1, -1),
    (-1, 0, 0, -1),
    (-1, 1, -1, 0),
    (0, 1, -1, 1),
)


@dataclass(frozen=True)
class Lattice:
    """A way of tiling space with cells."""

    name: str
    is_line: bool = False
    """Whether each row evolves by itself. One such row is best seen as a space-time diagram."""
    lean: float = 0.0
    """How far each row is drawn to the left of the row above it, in columns."""
    row_height: float = 1.0
    """The distance between rows as they are drawn, in columns."""
    corners: Corners = _SQUARE_CORNERS
    """The outline of the cell (0, 0), clockwise round its middle, in columns and in rows."""
    has_triangles: bool = False
    """Whether a cell whose x + y is odd is drawn upside down."""
    has_blocks: bool = False
    """Whether cells form 2x2 blocks: from even x and y in even generations, else from odd."""

    @property
    def has_squares(self) -> bool:
        """Whether the cells are drawn as squares."""
        return self.corners == _SQUARE_CORNERS

    def row_shift(self, y: int) -> int:
        """How many whole cells row y is drawn to the left of row 0. It is exact for any y."""
        cells, rows = self.lean.as_integer_ratio()
        return y * cells // rows

    def offset_at(self, generation: int) -> int:
        """1 if in this generation blocks start at odd x and y, and otherwise 0."""
        return generation % 2 if self.has_blocks else 0

    def corners_of(self, x: int, y: int) -> Corners:
        """The outline of this cell round its middle."""
        sign = -1 if self.has_triangles and (x + y) % 2 else 1
        return tuple((dx, sign * dy) for dx, dy in self.corners)

    def orientations(self) -> list[Orientation]:
        """Each rotation and reflection that maps the lattice onto itself, the identity first."""
        if self.has_triangles:
            orders = permutations(range(3))
            return [partial(_turned_triangle, each, sign) for each in orders for sign in (1, -1)]
        turns = _SIXTH_TURNS if self.lean else _QUARTER_TURNS
        matrices = [each for a, b, c, d in turns for each in [(a, b, c, d), (c, d, a, b)]]
        if self.is_line:  # Rows must stay rows.
            matrices = [(a, b, c, d) for a, b, c, d in matrices if not c]
        return [partial(_turned_block if self.has_blocks else _turned, each) for each in matrices]


def triangle_at(across: Any, down: Any) -> Any:
    """The x of the triangle at a point, or at each of an array of points, as a whole number.

    The point is measured in columns and rows from the top left of a cell that points down.
    """
    return (2 * (across - down) + 1) // 4 + (2 * (across + down) + 1) // 4


def _turned(matrix: Matrix, x: int, y: int) -> Point:
    a, b, c, d = matrix
    return a * x + b * y, c * x + d * y


def _turned_block(matrix: Matrix, x: int, y: int) -> Point:
    """It turns round the middle of the block at (0, 0), so that blocks stay blocks."""
    across, down = _turned(matrix, 2 * x - 1, 2 * y - 1)
    return (across + 1) // 2, (down + 1) // 2


def _turned_triangle(order: tuple[int, ...], sign: int, x: int, y: int) -> Point:
    """A triangle lies in three strips, one in each direction, and a symmetry swaps their roles."""
    strips = y, (x - y) // 2, -((x + y + 1) // 2)
    row, falling, rising = (sign * strips[each] for each in order)
    return falling - rising, row if sign > 0 else row - 1


SQUARE = Lattice("square")
LINE = Lattice("line", is_line=True)
BLOCKS = Lattice("Margolus", has_blocks=True)
# The lean moves the north-east and south-west neighbours away from a cell, which leaves six.
HEXAGONAL = Lattice(
    "hexagonal",
    lean=0.5,
    row_height=sqrt(3) / 2,
    corners=((0, -2 / 3), (0.5, -1 / 3), (0.5, 1 / 3), (0, 2 / 3), (-0.5, 1 / 3), (-0.5, -1 / 3)),
)
# A triangle is two columns wide, and reaches halfway into those of the cells beside it.
TRIANGULAR = Lattice(
    "triangular", row_height=sqrt(3), corners=((-1, -0.5), (1, -0.5), (0, 0.5)), has_triangles=True
)
