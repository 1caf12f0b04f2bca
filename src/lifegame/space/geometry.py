"""Rectangles of cells. x grows right, y grows down, and no coordinate ever wraps."""

from collections.abc import Iterator
from typing import NamedTuple

Point = tuple[int, int]
Size = tuple[int, int]


class Rect(NamedTuple):
    """The cells from (x, y) up to, but not including, (right, bottom)."""

    x: int = 0
    y: int = 0
    width: int = 0
    height: int = 0

    @classmethod
    def between(cls, left: int, top: int, right: int, bottom: int) -> "Rect":
        """The rectangle with these edges, or the zero-sized one if they enclose nothing."""
        if right <= left or bottom <= top:
            return cls()
        return cls(left, top, right - left, bottom - top)

    @property
    def right(self) -> int:
        return self.x + self.width

    @property
    def bottom(self) -> int:
        return self.y + self.height

    @property
    def size(self) -> Size:
        return self.width, self.height

    @property
    def area(self) -> int:
        return self.width * self.height

    def shift(self, dx: int, dy: int) -> "Rect":
        return Rect(self.x + dx, self.y + dy, self.width, self.height)

    def grown(self, margin: int) -> "Rect":
        x, y, width, height = self
        return Rect(x - margin, y - margin, width + 2 * margin, height + 2 * margin)

    def intersection(self, other: "Rect") -> "Rect":
        left, top = max(self.x, other.x), max(self.y, other.y)
        return Rect.between(left, top, min(self.right, other.right), min(self.bottom, other.bottom))

    def union(self, other: "Rect") -> "Rect":
        """The smallest rectangle that covers both."""
        if not (self.area and other.area):
            return self if self.area else other
        left, top = min(self.x, other.x), min(self.y, other.y)
        return Rect.between(left, top, max(self.right, other.right), max(self.bottom, other.bottom))

    def covers(self, other: "Rect") -> bool:
        return not other.area or self.intersection(other) == other

    def in_units(self, side: int) -> "Rect":
        """The squares that this rectangle touches, in a grid of squares of this side."""
        if not self.area:
            return Rect()
        right, bottom = -(-self.right // side), -(-self.bottom // side)
        return Rect.between(self.x // side, self.y // side, right, bottom)

    def bands(self, rows: int) -> Iterator["Rect"]:
        """This rectangle cut into full-width bands of at most so many rows."""
        for top in range(self.y, self.bottom, rows):
            yield Rect(self.x, top, self.width, min(rows, self.bottom - top))
