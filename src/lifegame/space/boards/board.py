"""Board: the base class of all boards, which say what lies past their edges."""

from dataclasses import dataclass
from enum import Enum, auto
from functools import cached_property
from typing import Any, ClassVar, NamedTuple

from lifegame.errors import BoardError
from lifegame.space.geometry import Point, Rect
from lifegame.util.integers import as_integer, readable

Coordinate = Any
"""An integer or an array of integers. `fold` uses only arithmetic, so that it works on both."""

MISPLACED_TWIST = "a * marks the one twisted pair of edges of a Klein bottle"


class Edges(Enum):
    """What lies past a board's edges. Engines have fast paths for all but `FOLDED`."""

    DEAD = auto()
    """Nothing: every position off the board is dead."""
    WRAPPED = auto()
    """The opposite edge, neither reversed nor shifted."""
    FOLDED = auto()
    """The cell that the board's `fold` method gives."""
    FROZEN = auto()
    """Nothing, and the cells outside the board's `interior` never change."""


class TypedSide(NamedTuple):
    """The width or height in a board's spelling, with its twist and shift, as in `30*+1`."""

    length: int
    is_twisted: bool = False
    shift: int = 0


@dataclass(frozen=True)
class Board:
    """The base class of all boards: the space that cells live in, and what lies past its edges.

    The kinds are Plane, Torus, Box, Fixed, KleinBottle, CrossSurface, Sphere, Tube and Channel. A
    board is immutable and covers 0 <= x < width and 0 <= y < height. A width or height of 0 means
    that the board is endless in that direction.

    `str(board)` is the spelling that `board=` and `--board` accept.

    >>> str(lg.Torus(64, 48))
    'torus:64x48'
    """

    width: int
    height: int
    kind: ClassVar[str]
    """The name of this kind of board, as in `torus:64x48`."""
    letter: ClassVar[str]
    """The letter of this kind in a pattern file, as in `B3/S23:T64,48`."""
    label: ClassVar[str]
    """The name of this kind in a menu."""
    endless_sides: ClassVar[int] = 0
    """How many of the width and the height are 0."""
    is_square: ClassVar[bool] = False
    """Whether its height is always its width."""
    is_in_golly: ClassVar[bool] = False

    def __init_subclass__(cls) -> None:
        # A subclass that overrides `fold` must not inherit simpler `edges`, or engines would never
        # call its `fold`.
        if "fold" in vars(cls) and "edges" not in vars(cls):
            cls.edges = property(_folded_edges)  # type: ignore[assignment, method-assign]

    @classmethod
    def from_sides(cls, across: TypedSide, down: TypedSide) -> "Board":
        """The board of this kind for a parsed spelling: `across` is its width, `down` its height.

        Raises BoardError for a twist or a shift that this kind cannot have.
        """
        if across.is_twisted or down.is_twisted:
            raise BoardError(MISPLACED_TWIST)
        if across.shift or down.shift:
            raise BoardError("only a finite torus or a Klein bottle can have a shift")
        return cls._of_size(across.length, down.length)

    def __post_init__(self) -> None:
        for side in ("width", "height"):
            size = as_integer(
                getattr(self, side), f"a board's {side}", 0 if self.endless_sides else 1
            )
            object.__setattr__(self, side, size)
        if (self.width, self.height).count(0) != self.endless_sides:
            raise BoardError(f"a {self.kind} is endless one way: give 0 as its width or its height")

    @cached_property
    def area(self) -> Rect | None:
        """The Rect of all the cells, or None if the board is endless in either direction."""
        return None if self.endless_sides else Rect(0, 0, self.width, self.height)

    @property
    def has_edges(self) -> bool:
        """Whether the board has any edge, which is true of every board but the plane."""
        return self.endless_sides < 2

    @property
    def edges(self) -> Edges:
        """What lies past the edges: `DEAD`, `WRAPPED`, `FOLDED` or `FROZEN`."""
        return Edges.DEAD

    @property
    def has_straight_edges(self) -> bool:
        """Whether cells that cross an edge are at most moved, and never turned or mirrored."""
        return self.edges is not Edges.FOLDED

    @property
    def periods(self) -> tuple[Point, ...]:
        """For each pair of edges joined without a twist, the shift from a cell round to itself."""
        return ()

    @property
    def measures(self) -> dict[str, int]:
        """The board's sides and any shifts, by the names of their fields."""
        return {"width": self.width, "height": self.height}

    @property
    def interior(self) -> Rect | None:
        """The Rect of the cells that can change, or None if the board is endless."""
        return self.area

    @property
    def suffix(self) -> str:
        """The text that follows the rule in a pattern file, such as ":T64,48"."""
        return f":{self.letter}{','.join(self._sides())}"

    @property
    def file_origin(self) -> Point:
        """The coordinates of the cell (0, 0) in pattern files, which centre the board."""
        return -(self.width // 2), -(self.height // 2)

    def fold(self, x: Coordinate, y: Coordinate) -> tuple[Coordinate, Coordinate]:
        """The position that (x, y) stands for, after crossing any joined edges.

        x and y are integers or arrays of them. A result that is off the board is always dead.
        """
        return x, y

    def locate(self, x: int, y: int) -> Point | None:
        """The cell of the board that (x, y) stands for, or None if (x, y) is past a dead edge.

        >>> lg.Torus(10, 10).locate(-1, 3), lg.Box(10, 10).locate(-1, 3)
        ((9, 3), None)
        """
        x, y = self.fold(x, y)
        is_inside = (not self.width or 0 <= x < self.width) and (
            not self.height or 0 <= y < self.height
        )
        return (x, y) if is_inside else None

    def span(self, bounds: Rect) -> Rect:
        """The Rect that spans the board where it is finite, and `bounds` where it is endless."""
        x, width = (0, self.width) if self.width else (bounds.x, bounds.width)
        y, height = (0, self.height) if self.height else (bounds.y, bounds.height)
        return Rect.between(x, y, x + width, y + height)

    def covers(self, bounds: Rect) -> bool:
        """Whether the whole rectangle `bounds` lies on the board."""
        return self.span(bounds).covers(bounds)

    def fit(self, bounds: Rect) -> Point:
        """The shift (dx, dy) that puts the rectangle `bounds` on the board.

        The shift is (0, 0) if the rectangle is on the board already, and otherwise centres it.
        Raises BoardError if the rectangle is too large.
        """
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

    @classmethod
    def _of_size(cls, width: int, height: int) -> "Board":
        return cls(width, height)

    def _sides(self) -> tuple[str, ...]:
        """The width and the height as they are spelt, with any twist and shift."""
        return str(self.width), str(self.height)


def _folded_edges(_: Board) -> Edges:
    """`FOLDED`: the board's `fold` says what lies past the edges."""
    return Edges.FOLDED


def reversed_if(
    crossings: Coordinate, place: Coordinate, length: int, shift: int = 0
) -> Coordinate:
    """The place along a twisted edge after crossing it: an odd number of crossings mirrors it."""
    return (place + crossings % 2 * (-1 - shift - 2 * place)) % length
