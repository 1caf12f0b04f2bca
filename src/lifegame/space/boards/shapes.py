"""Each kind of board, defined by where a position past its edge leads."""

from dataclasses import KW_ONLY, dataclass
from functools import cached_property
from typing import Any, ClassVar, Literal

from lifegame.errors import BoardError, quoted
from lifegame.space.geometry import Point, Rect
from lifegame.util.integers import readable, whole

Coordinate = Any
"""An integer or an array of them: `fold` uses only arithmetic, so that it serves both."""


@dataclass(frozen=True)
class Board:
    """An immutable space that starts at (0, 0). A width or height of 0 is endless.

    `str(board)` is what `board=` and `--board` take.
    """

    width: int
    height: int
    kind: ClassVar[str]
    letter: ClassVar[str]
    endless_sides: ClassVar[int] = 0

    def __post_init__(self) -> None:
        for side in ("width", "height"):
            size = whole(getattr(self, side), f"a board's {side}", 0 if self.endless_sides else 1)
            object.__setattr__(self, side, size)
        if (self.width, self.height).count(0) != self.endless_sides:
            raise BoardError(f"a {self.kind} is endless one way: give 0 as its width or its height")

    @cached_property
    def area(self) -> Rect | None:
        """All the cells of a finite board."""
        return None if self.endless_sides else Rect(0, 0, self.width, self.height)

    @property
    def suffix(self) -> str:
        """What follows the rule in a pattern file."""
        return f":{self.letter}{','.join(self._sides())}"

    @property
    def file_origin(self) -> Point:
        """Where pattern files put the cell (0, 0): they centre a board."""
        return -(self.width // 2), -(self.height // 2)

    def fold(self, x: Coordinate, y: Coordinate) -> tuple[Coordinate, Coordinate]:
        """Where a position leads. If that is off the board, it is always dead."""
        return x, y

    def locate(self, x: int, y: int) -> Point | None:
        """The cell that a neighbour finds at this position, if there is one."""
        x, y = self.fold(x, y)
        is_inside = (not self.width or 0 <= x < self.width) and (
            not self.height or 0 <= y < self.height
        )
        return (x, y) if is_inside else None

    def span(self, bounds: Rect) -> Rect:
        """The rectangle stretched, or cut, from edge to edge wherever the board has edges."""
        x, width = (0, self.width) if self.width else (bounds.x, bounds.width)
        y, height = (0, self.height) if self.height else (bounds.y, bounds.height)
        return Rect.between(x, y, x + width, y + height)

    def covers(self, bounds: Rect) -> bool:
        return self.span(bounds).covers(bounds)

    def fit(self, bounds: Rect) -> Point:
        """The shift that puts cells on the board: none if they are on it, else to its centre."""
        area = self.span(bounds)
        if area.covers(bounds):
            return 0, 0
        if bounds.width > area.width or bounds.height > area.height:
            size = f"{readable(bounds.width)} by {readable(bounds.height)}"
            raise BoardError(f"the pattern is {size} cells and does not fit the board {self}")
        left, top = (area.width - bounds.width) // 2, (area.height - bounds.height) // 2
        return area.x + left - bounds.x, area.y + top - bounds.y

    def __str__(self) -> str:
        return f"{self.kind}:{'x'.join(self._sides())}"

    def _sides(self) -> tuple[str, ...]:
        return str(self.width), str(self.height)


@dataclass(frozen=True, init=False, repr=False)
class Plane(Board):
    """Endless in every direction."""

    kind, endless_sides = "plane", 2

    def __init__(self) -> None:
        super().__init__(0, 0)

    @property
    def suffix(self) -> str:
        return ""

    def __str__(self) -> str:
        return "plane"

    def __repr__(self) -> str:
        return "Plane()"


class Box(Board):
    """Everything past the edges is dead and stays dead."""

    kind, letter = "box", "P"


class Fixed(Board):
    """The outermost cells keep their states, and still count as neighbours."""

    kind, letter = "fixed", "F"

    @property
    def interior(self) -> Rect:
        """The cells that change. A board of one row is a line, with only its two ends fixed."""
        rim = int(self.height > 1)
        return Rect.between(1, rim, self.width - 1, self.height - rim)


class Channel(Board):
    """Endless one way, between two dead edges."""

    kind, letter, endless_sides = "channel", "P", 1


class Tube(Board):
    """Endless one way, and joined up the other way."""

    kind, letter, endless_sides = "tube", "T", 1

    def fold(self, x: Coordinate, y: Coordinate) -> tuple[Coordinate, Coordinate]:
        return (x % self.width, y) if self.width else (x, y % self.height)


@dataclass(frozen=True, repr=False)
class Torus(Board):
    """Opposite edges are joined.

    Crossing the bottom edge also moves `shift_x` to the right, or the right edge `shift_y` down.
    """

    _: KW_ONLY
    shift_x: int = 0
    shift_y: int = 0
    kind, letter = "torus", "T"

    def __post_init__(self) -> None:
        super().__post_init__()
        for name, side in (("shift_x", self.width), ("shift_y", self.height)):
            shift = whole(getattr(self, name), "a shift") % side
            object.__setattr__(self, name, shift - side * (2 * shift > side))
        if self.shift_x and self.shift_y:
            raise BoardError("a torus can have a shift on one pair of edges, not on both")

    def fold(self, x: Coordinate, y: Coordinate) -> tuple[Coordinate, Coordinate]:
        dx, dy = y // self.height * self.shift_x, x // self.width * self.shift_y
        return (x + dx) % self.width, (y + dy) % self.height

    def __repr__(self) -> str:
        shifts = [f", {name}={n}" for name in ("shift_x", "shift_y") if (n := getattr(self, name))]
        return f"Torus(width={self.width}, height={self.height}{''.join(shifts)})"

    def _sides(self) -> tuple[str, ...]:
        sides = (self.width, self.shift_x), (self.height, self.shift_y)
        return tuple(f"{side}{shift:+}" if shift else str(side) for side, shift in sides)


@dataclass(frozen=True)
class KleinBottle(Board):
    """Opposite edges are joined, and one pair is reversed first, perhaps with a shift of 1."""

    _: KW_ONLY
    twisted: Literal["horizontal", "vertical"] = "vertical"
    shift: int = 0
    kind, letter = "klein", "K"

    def __post_init__(self) -> None:
        super().__post_init__()
        if self.twisted not in ("horizontal", "vertical"):
            raise BoardError(
                f"the twisted edges are horizontal or vertical, not {quoted(self.twisted)}"
            )
        length = self.width if self.twisted == "horizontal" else self.height
        if self.shift not in (0, 1) or (self.shift and length % 2):
            raise BoardError("a Klein bottle's shift must be +1, on a twisted edge of even length")

    def fold(self, x: Coordinate, y: Coordinate) -> tuple[Coordinate, Coordinate]:
        if self.twisted == "horizontal":
            return _reversed_if(y // self.height, x, self.width, self.shift), y % self.height
        return x % self.width, _reversed_if(x // self.width, y, self.height, self.shift)

    def _sides(self) -> tuple[str, ...]:
        marks = "*+1" if self.shift else "*", ""
        width_mark, height_mark = marks if self.twisted == "horizontal" else marks[::-1]
        return f"{self.width}{width_mark}", f"{self.height}{height_mark}"


class CrossSurface(Board):
    """Both pairs of opposite edges are reversed and joined."""

    kind, letter = "cross", "C"

    def fold(self, x: Coordinate, y: Coordinate) -> tuple[Coordinate, Coordinate]:
        width, height = self.width, self.height
        return _reversed_if(y // height, x, width), _reversed_if(x // width, y, height)


@dataclass(frozen=True, init=False, repr=False)
class Sphere(Board):
    """A square whose top edge is joined to its left edge, and its right edge to its bottom edge."""

    kind, letter = "sphere", "S"

    def __init__(self, size: int) -> None:
        super().__init__(size, size)

    def fold(self, x: Coordinate, y: Coordinate) -> tuple[Coordinate, Coordinate]:
        across, down = x // self.width, y // self.width
        x, y = _reversed_if(across, x, self.width), _reversed_if(down, y, self.width)
        swap = ((across + down) % 2) * (y - x)
        return x + swap, y - swap

    def __repr__(self) -> str:
        return f"Sphere({self.width})"

    def _sides(self) -> tuple[str, ...]:
        return (str(self.width),)


def _reversed_if(
    crossings: Coordinate, place: Coordinate, length: int, shift: int = 0
) -> Coordinate:
    """The place along an edge, which each crossing reverses."""
    return (place + crossings % 2 * (-1 - shift - 2 * place)) % length
