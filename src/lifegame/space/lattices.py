"""Lattices: the shape of cells, and the one geometry by which pictures and the app draw them.

Cells are always stored at whole (x, y). A lattice says where they are *drawn*, in cell widths:

    across = x - lean * y        down = row_height * y
"""

from dataclasses import dataclass
from math import sqrt

Matrix = tuple[int, int, int, int]
"""(a, b, c, d) takes the cell (x, y) to (a * x + b * y, c * x + d * y)."""


@dataclass(frozen=True)
class Lattice:
    """A way of tiling space with cells."""

    name: str
    is_line: bool
    """Whether each row evolves by itself. One such row is best seen as a space-time diagram."""
    lean: float
    """How far each row is drawn to the left of the row above it, in cell widths."""
    row_height: float
    """The distance between rows as they are drawn, in cell widths."""
    corners: tuple[tuple[float, float], ...]
    """A cell's outline, clockwise round its centre, in cell widths across and in rows down."""
    rotations: tuple[Matrix, ...]
    """Each rotation that maps the lattice onto itself."""

    def row_shift(self, y: int) -> int:
        """How many whole cells row y is drawn to the left of row 0. It is exact for any y."""
        cells, rows = self.lean.as_integer_ratio()
        return y * cells // rows


_SQUARE_CORNERS = ((-0.5, -0.5), (0.5, -0.5), (0.5, 0.5), (-0.5, 0.5))
_QUARTER_TURNS = ((1, 0, 0, 1), (0, -1, 1, 0), (-1, 0, 0, -1), (0, 1, -1, 0))

SQUARE = Lattice("square", False, 0.0, 1.0, _SQUARE_CORNERS, _QUARTER_TURNS)
LINE = Lattice("line", True, 0.0, 1.0, _SQUARE_CORNERS, _QUARTER_TURNS)
# The lean moves the north-east and south-west neighbours away from a cell, which leaves six.
HEXAGONAL = Lattice(
    "hexagonal",
    is_line=False,
    lean=0.5,
    row_height=sqrt(3) / 2,
    corners=((0, -2 / 3), (0.5, -1 / 3), (0.5, 1 / 3), (0, 2 / 3), (-0.5, 1 / 3), (-0.5, -1 / 3)),
    rotations=(
        (1, 0, 0, 1),
        (1, -1, 1, 0),
        (0, -1, 1, -1),
        (-1, 0, 0, -1),
        (-1, 1, -1, 0),
        (0, 1, -1, 1),
    ),
)
