"""Which cells a screen shows, and where.

Positions are exact, since a pattern can be far larger than a float can count. They are measured in
the *drawn* plane, where the rows of a hexagonal world lean to the left and lie closer together,
and those of a triangular one lie further apart.
"""

from dataclasses import dataclass, replace
from fractions import Fraction
from functools import cached_property
from math import ceil, floor, log2

from lifegame.space.geometry import Point, Rect, Size
from lifegame.space.lattices import SQUARE, Lattice, triangle_at
from lifegame.worlds.world import MAX_ZOOM

Pixel = tuple[float, float]
Place = tuple[Fraction, Fraction]

MAX_RASTER_SIDE = 4096
_CLOSEST, _CLOSEST_FIT, _CLOSEST_COARSE_FIT = 7, log2(24), 2
_HALF = Fraction(1, 2)
_FOLLOW_SLACK = 3
_CHARACTER_HEIGHT = 4
_BAR_DOTS = 80  # The bar of states, and an object's name under it.


@dataclass(frozen=True)
class Viewport:
    """A screen's size, position and zoom. It is immutable: each move gives a new one."""

    width: int = 800
    height: int = 600
    dot: int = 1
    """The screen's pixels across the smallest thing worth drawing."""
    margins: Point = (0, 0)
    """The pixels at each side, and at the top and bottom, that controls may cover."""
    x: Fraction = Fraction(0)
    y: Fraction = Fraction(0)
    """The middle of the screen."""
    level: float = 4
    """A cell is about 2^level dots wide."""
    lattice: Lattice = SQUARE
    is_coarse: bool = False
    """Whether the screen is made of characters. Squares are then powers of two, to align."""
    has_states: bool = False
    """Whether the rule has states to choose from, which a page shows in a bar over the world."""

    @cached_property
    def zoom(self) -> int:
        """A square on the screen stands for 2^zoom cells a side."""
        return max(0, round(-self.level))

    @cached_property
    def square(self) -> int:
        """A square's width in pixels, which is a whole number so that edges are sharp."""
        level = max(floor(self.level) if self.is_coarse else self.level, 0)
        return round(self.dot * 2.0**level)

    @cached_property
    def scale(self) -> Fraction:
        """Pixels for each cell."""
        return Fraction(self.square, 1 << self.zoom)

    @cached_property
    def lean(self) -> Fraction:
        return Fraction(self.lattice.lean)

    @cached_property
    def row_height(self) -> Fraction:
        return Fraction(self.lattice.row_height)

    @cached_property
    def area(self) -> Rect:
        """A rectangle that holds every cell in view."""
        corners = [self._cells_at((x, y)) for x in (0, self.width) for y in (0, self.height)]
        xs, ys = zip(*corners, strict=True)
        seen = Rect.between(floor(min(xs)), floor(min(ys)), ceil(max(xs)), ceil(max(ys)))
        return seen.grown(0 if self.lattice.has_squares else 1)

    @property
    def size(self) -> Size:
        return self.width, self.height

    @property
    def middle(self) -> Point:
        """The cell in the middle of the screen."""
        return self.cell_at((self.width / 2, self.height / 2))

    def pixel_of(self, x: int | Fraction, y: int | Fraction) -> Pixel:
        """Where on the screen a cell's top left corner lies. The cell must be in view or near."""
        across, down = self._drawn(x, y)
        left, top = self._corner
        return float(across * self.scale - left), float(down * self.scale - top)

    def cell_at(self, pixel: Pixel) -> Point:
        """The cell under a pixel."""
        x, y = map(floor, self._cells_at(pixel))
        if self.zoom or self.lattice.has_squares:
            return x, y
        if self.lattice.has_triangles:
            return triangle_at(*self._cells_at(pixel)), y

        def distance(cell: Point) -> float:
            across, down = self.pixel_of(cell[0] + _HALF, cell[1] + _HALF)
            return (across - pixel[0]) ** 2 + (down - pixel[1]) ** 2

        return min(((x + dx, y + dy) for dx in (0, -1, 1) for dy in (0, -1, 1)), key=distance)

    def outline(self, area: Rect) -> list[Pixel]:
        """The corners of the part of an area that is in view, or an empty list."""
        if not (part := area.intersection(self.area.grown(4 << self.zoom))).area:
            return []
        left, top, right, bottom = part.x, part.y, part.right, part.bottom
        if self.lattice.has_triangles and not self.zoom and part.area > 1:
            return self._zigzag(part)
        if self.lattice.has_squares or part.area > 1 or self.zoom:
            corners = (left, top), (right, top), (right, bottom), (left, bottom)
            return [self.pixel_of(*corner) for corner in corners]
        x, y = self.pixel_of(left + _HALF, top + _HALF)
        height = self.square * self.lattice.row_height
        return [
            (x + dx * self.square, y + dy * height) for dx, dy in self.lattice.corners_of(left, top)
        ]

    def _zigzag(self, area: Rect) -> list[Pixel]:
        """The outline of an area of triangles, which stick out at the end of every other line."""
        lines, sides = range(area.y, area.bottom + 1), []
        for x, outwards in ((area.right - 1, 1), (area.x, -1)):
            left, top = self.pixel_of(x + _HALF, area.y)
            height, width = self.square * self.lattice.row_height, outwards * self.square
            sides.append(
                [(left + width * ((x + y + 1) % 2), top + (y - area.y) * height) for y in lines]
            )
        return sides[0] + sides[1][::-1]

    def resized(
        self, width: int, height: int, density: float, margins: Point = (0, 0)
    ) -> "Viewport":
        """The viewport for a screen of this size, with `density` device pixels for each dot."""
        dot = max(1, round(density), ceil(max(width, height) / MAX_RASTER_SIDE))
        return replace(self, width=width, height=height, dot=dot, margins=margins)

    def on_lattice(self, lattice: Lattice) -> "Viewport":
        """The viewport for another lattice, with the same cell in the middle."""
        if lattice == self.lattice:
            return self
        other = replace(self, lattice=lattice)
        if (other.lean, other.row_height) == (self.lean, self.row_height):
            return other
        return other._centred(other._drawn(*self.middle))

    def panned(self, dx: float, dy: float) -> "Viewport":
        """The viewport in which the cells have moved by this many pixels."""
        return self._centred((self.x - _exact(dx) / self.scale, self.y - _exact(dy) / self.scale))

    def zoomed(self, levels: float, pixel: Pixel | None = None) -> "Viewport":
        """The viewport zoomed by 2^levels about a pixel, or else about the middle."""
        other = replace(self, level=min(max(self.level + levels, -MAX_ZOOM), _CLOSEST))
        if pixel is None:
            return other
        dx, dy = _exact(pixel[0]) - self.width // 2, _exact(pixel[1]) - self.height // 2
        change = 1 / self.scale - 1 / other.scale
        return other._centred((self.x + dx * change, self.y + dy * change))

    def fitted(self, area: Rect, share: float = 0.86) -> "Viewport":
        """The viewport with the area in the middle, across at most this share of the screen."""
        closest = _CLOSEST_COARSE_FIT if self.is_coarse else _CLOSEST_FIT
        if not area.area:
            return replace(self, level=closest)
        level = min(self._level_for(area, 1 if self.is_coarse else share), closest)
        return replace(self, level=level)._centred(self._middle_of(area))

    def around(self, cell: Point, level: float) -> "Viewport":
        """The viewport with this cell in the middle, at this level of zoom."""
        return replace(self, level=level)._centred(self._middle_of(Rect(*cell, 1, 1)))

    def following(self, area: Rect) -> "Viewport":
        """The viewport moved to keep up with the area, with slack so that oscillators stay put."""
        if not area.area:
            return self
        if self.scale > replace(self, level=min(self._level_for(area, 1), _CLOSEST)).scale:
            return self.fitted(area)
        slack = _FOLLOW_SLACK << self.zoom
        x, y = (
            min(max(now, wanted - slack), wanted + slack)
            for now, wanted in zip((self.x, self.y), self._middle_of(area), strict=True)
        )
        return self._centred((x, y))

    def showing_row(self, row: int, first_row: int) -> "Viewport":
        """The viewport scrolled to a diagram's latest row.

        The first row stays near the top until the latest nears the bottom.
        """
        reach = max(min(self.height * 4 // 10, self.height // 2 - self.margins[1]), 1) / self.scale
        return self._centred((self.x, max(first_row + reach, row - reach)))

    @cached_property
    def _corner(self) -> Point:
        """The screen's first pixel, counted from the cell (0, 0)."""
        left, top = floor(self.x * self.scale), floor(self.y * self.scale)
        left, top = left - self.width // 2, top - self.height // 2
        grain = min(self.square, _CHARACTER_HEIGHT) if self.is_coarse else 1
        return left - left % grain, top - top % grain

    def _drawn(self, x: int | Fraction, y: int | Fraction) -> Place:
        return x - y * self.lean, y * self.row_height

    def _cells_at(self, pixel: Pixel) -> Place:
        left, top = self._corner
        y = (top + Fraction(pixel[1])) / self.scale / self.row_height
        return (left + Fraction(pixel[0])) / self.scale + y * self.lean, y

    def _middle_of(self, area: Rect) -> Place:
        return self._drawn(area.x + area.width * _HALF, area.y + area.height * _HALF)

    def _level_for(self, area: Rect, share: float) -> float:
        across, down = area.width + area.height * self.lean, area.height * self.row_height
        is_under_bar = self.has_states and not self.is_coarse
        margins = self.margins[0], self.margins[1] + (_BAR_DOTS * self.dot if is_under_bar else 0)
        width, height = (
            max(min(floor(side * share), side - 2 * margin), side // 2, 1)
            for side, margin in zip((self.width, self.height), margins, strict=True)
        )
        scale = min(width / across, height / down)
        if scale >= self.dot:
            return log2(floor(scale) / self.dot)
        return -min((ceil(self.dot / scale) - 1).bit_length(), MAX_ZOOM)

    def _centred(self, place: Place) -> "Viewport":
        # Without a limit, the denominators would grow with every turn of the wheel.
        x, y = (each.limit_denominator(1 << 20) for each in place)
        return replace(self, x=x, y=y)


def _exact(pixels: float) -> Fraction:
    return Fraction(round(pixels * 16), 16)
