"""Rectangles of cells. x grows right, y grows down, and no coordinate ever wraps."""

from collections.abc import Iterator
from typing import Any, NamedTuple

from lifegame.errors import LifeError, quoted
from lifegame.util.integers import as_integer

Point = tuple[int, int]
Size = tuple[int, int]


class Rect(NamedTuple):
    """A rectangle of cells: a named tuple (x, y, width, height), with (x, y) its top-left cell.

    x grows right and y grows down. The column `right` and the row `bottom` are just outside.

    >>> rect = lg.Rect(1, 2, 10, 5)
    >>> rect.right, rect.bottom, rect.area
    (11, 7, 50)
    >>> rect.intersection(lg.Rect(0, 0, 4, 4))
    Rect(x=1, y=2, width=3, height=2)
    """

    x: int = 0
    y: int = 0
    width: int = 0
    height: int = 0

    @classmethod
    def between(cls, left: int, top: int, right: int, bottom: int) -> "Rect":
        """The rectangle with these edges, of which `right` and `bottom` are exclusive.

        If the edges enclose no cells, the result is `Rect(0, 0, 0, 0)`.
        """
        if right <= left or bottom <= top:
            return cls()
        return cls(left, top, right - left, bottom - top)

    @property
    def right(self) -> int:
        """The x of the first column past the rectangle."""
        return self.x + self.width

    @property
    def bottom(self) -> int:
        """The y of the first row below the rectangle."""
        return self.y + self.height

    @property
    def size(self) -> Size:
        """The pair (width, height)."""
        return self.width, self.height

    @property
    def area(self) -> int:
        """The number of cells in the rectangle."""
        return self.width * self.height

    def shift(self, dx: int, dy: int) -> "Rect":
        """The rectangle moved `dx` cells to the right and `dy` cells down."""
        return Rect(self.x + dx, self.y + dy, self.width, self.height)

    def grown(self, margin: int) -> "Rect":
        """The rectangle extended by `margin` cells on each of its four sides."""
        x, y, width, height = self
        return Rect(x - margin, y - margin, width + 2 * margin, height + 2 * margin)

    def intersection(self, other: "Rect") -> "Rect":
        """The rectangle of the cells that are in both; `Rect(0, 0, 0, 0)` if there are none."""
        left, top = max(self.x, other.x), max(self.y, other.y)
        return Rect.between(left, top, min(self.right, other.right), min(self.bottom, other.bottom))

    def union(self, other: "Rect") -> "Rect":
        """The smallest rectangle that covers both. An empty rectangle is ignored."""
        if not (self.area and other.area):
            return self if self.area else other
        left, top = min(self.x, other.x), min(self.y, other.y)
        return Rect.between(left, top, max(self.right, other.right), max(self.bottom, other.bottom))

    def covers(self, other: "Rect") -> bool:
        """Whether every cell of `other` is in this rectangle, which is true if `other` is empty."""
        return not other.area or self.intersection(other) == other

    def in_units(self, side: int) -> "Rect":
        """The squares that this rectangle touches, in a grid of squares `side` cells wide.

        The grid has a corner at (0, 0), and the result is measured in squares.

        >>> lg.Rect(5, 0, 10, 10).in_units(10)
        Rect(x=0, y=0, width=2, height=1)
        """
        if not self.area:
            return Rect()
        right, bottom = -(-self.right // side), -(-self.bottom // side)
        return Rect.between(self.x // side, self.y // side, right, bottom)

    def bands(self, rows: int) -> Iterator["Rect"]:
        """Yield the rectangle from top to bottom, as full-width bands of at most `rows` rows."""
        for top in range(self.y, self.bottom, rows):
            yield Rect(self.x, top, self.width, min(rows, self.bottom - top))


Area = Rect | tuple[int, int, int, int]


def as_area(area: Area) -> Rect:
    """A user's (x, y, width, height) as a Rect. Raises LifeError if it is not valid."""
    try:
        x, y, width, height = area
    except (TypeError, ValueError):
        raise LifeError(f"an area is (x, y, width, height), not {quoted(area)}") from None
    return Rect(
        as_integer(x, "x"),
        as_integer(y, "y"),
        as_integer(width, "width", 0),
        as_integer(height, "height", 0),
    )


def as_size(size: Size) -> Size:
    """A user's (width, height), checked."""
    try:
        width, height = size
    except (TypeError, ValueError):
        raise LifeError(f"a size is (width, height), not {quoted(size)}") from None
    return as_integer(width, "width", 0), as_integer(height, "height", 0)


def lies_in(area: Rect, x: Any, y: Any) -> Any:
    """Whether the cell (x, y) lies in the area. Given arrays, it answers for each cell."""
    return (x >= area.x) & (x < area.right) & (y >= area.y) & (y < area.bottom)


def with_even_corner(area: Rect, offset: int = 0) -> Rect:
    """The area, grown left and up by a cell where needed to make x and y plus `offset` even."""
    left, top = (place - (place + offset) % 2 for place in area[:2])
    return Rect.between(left, top, area.right, area.bottom) if area.area else area
